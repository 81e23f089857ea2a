from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from uuid import UUID

import pytest

from ownmem import InvalidInputError, Saved


def test_a_memory_comes_back_as_it_was_saved(mem, clock):
    text = "  Robert'); DROP TABLE items; -- :owner %s 100%\r\n游泳 🏊\n"
    metadata = {"tags": ["a", 1, 2.5, None], "in": {"ok": True}}
    saved = mem.save(text, kind="procedure", metadata=metadata, at="2024-05-01T09:30:00+02:00")
    memory = mem.get(saved.id)
    assert saved == Saved(memory.id, "added", None, ())
    assert UUID(saved.id).version == 4
    assert (memory.content, memory.kind, memory.metadata) == (text, "procedure", metadata)
    assert memory.at.isoformat() == "2024-05-01T09:30:00+02:00"
    assert (memory.version, memory.recorded_at) == (1, clock.now)
    assert mem.passage(saved.id) == text


def test_an_exact_repeat_is_a_duplicate_but_not_across_people(mem, other):
    first = mem.save("Drinks oolong", metadata={"a": 1, "b": 2})
    assert mem.save("Drinks oolong", metadata={"b": 2, "a": 1}) == Saved(first.id, "duplicate")
    theirs = other.save("Drinks oolong", metadata={"a": 1, "b": 2})
    assert theirs.outcome == "added"
    assert theirs.id != first.id
    assert len(mem.history(first.id)) == len(mem.memories().items) == 1


@pytest.mark.parametrize("difference", [{"kind": "preference"}, {"metadata": {"app": "shop"}}])
def test_another_kind_or_metadata_is_another_memory(mem, difference):
    first = mem.save("Drinks oolong")
    assert mem.save("Drinks oolong", **difference).id != first.id


@pytest.mark.parametrize("end", ["expired", "updated", "deleted"])
def test_only_a_current_memory_makes_a_duplicate(mem, clock, end):
    first = mem.save("Drinks oolong", expires_at=clock.now + timedelta(days=1))
    {
        "expired": lambda: clock.advance(days=1),
        "updated": lambda: mem.update(first.id, "Plays the oboe"),
        "deleted": lambda: mem.delete_memory(first.id),
    }[end]()
    assert mem.save("Drinks oolong").outcome == "added"


def test_an_episode_can_happen_twice(mem):
    days = ["2025-01-04T10:00Z", "2025-01-11T10:00Z", "2025-01-04T10:00Z"]
    outcomes = [mem.save("Went swimming", kind="episode", at=at).outcome for at in days]
    assert outcomes == ["added", "added", "duplicate"]


def test_a_duplicate_with_another_expiry_warns(mem):
    first = mem.save("Drinks oolong")
    [warning] = mem.save("Drinks oolong", expires_at="2030-01-01T00:00Z").warnings
    assert "update()" in warning
    assert mem.get(first.id).expires_at is None


def test_racing_repeats_are_one_memory(mem):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(mem.save, ["Drinks oolong"] * 8))
    assert len({saved.id for saved in results}) == 1
    assert [saved.outcome for saved in results].count("added") == 1


def test_save_many_answers_in_order_and_finds_its_own_repeats(mem):
    given = ["Drinks oolong", {"content": "Likes maps", "kind": "preference"}, "Drinks oolong"]
    tea, maps, repeat = mem.save_many(iter(given))
    assert repeat == Saved(tea.id, "duplicate")
    assert mem.get(maps.id).kind == "preference"


def test_save_many_is_all_or_nothing(mem):
    with pytest.raises(InvalidInputError, match=r"memories\[1\]"):
        mem.save_many(["Drinks oolong", " "])
    assert mem.memories().items == []
