"""Restoring into someone who is there already."""

import io

import pytest

from ownmem.errors import ErasedError
from ownmem.handle import scope_of
from ownmem.identity import separation
from ownmem.transfer import restore as restoring
from tests.support.archives import exported
from tests.support.embedders import Interrupted
from tests.transfer.people import fill, held, restore, seen

REVIEW = "7c0d2a14-52e9-4b3f-8a61-0f9e3d5b7c22"


def contents(mem):
    return {each.content for each in mem.memories().items}


def fill_differently(mem):
    mem.save_many(["Lives in Madrid", "Ana lives in Porto"])
    mem.write_note("memory/garden.md", "# Tulips\n\nPlant them in October.\n")
    mem.upload_document(b"The lease ends in June.", name="a.txt")
    mem.add_messages([{"role": "user", "id": "1", "content": "Good morning"}], session_id="trip")
    mem.update_scratchpad(task="pay rent")
    mem.index()


@pytest.mark.parametrize("is_empty", [True, False])
def test_twice_is_the_same_as_once(mem, other, clock, is_empty):
    fill(mem, clock)
    if not is_empty:
        fill_differently(other)
    own = contents(other)
    first, once = restore(other, exported(mem)), held(other)
    second = restore(other, exported(mem))
    assert (second.memories, second.files, second.skipped) == (0, 0, first.memories)
    assert held(other) == once
    assert contents(other) == own | contents(mem)


def test_what_is_in_the_way_stays_and_the_archives_is_kept_beside_it(mem, other, clock):
    fill(mem, clock)
    fill_differently(other)
    assert len(restore(other, exported(mem)).warnings) == 3
    assert "Tulips" in other.read_note("memory/garden.md")
    assert other.read_scratchpad()["task"] == "pay rent"
    assert "restored-garden" in str(other.recall("prune roses", kinds=["context"])[0].source)
    assert len(other.list_documents()) == 2


def test_a_person_restored_onto_themselves_is_unchanged(mem, clock):
    fill(mem, clock)
    before = held(mem)
    assert restore(mem, exported(mem)).warnings == ()
    assert held(mem) == before


@pytest.mark.parametrize("action", ["keep_new", "keep_both", "merge"])
def test_a_newer_archive_continues_an_older_restore(mem, other, clock, action):
    ids = fill(mem, clock)
    mem.index()
    restore(other, older := exported(mem))
    other.recall("bees")  # so that its cached index has to catch up
    mem.update(ids["bees"], "Gave the bees to Noor")
    [conflict] = mem.conflicts()
    merged = "Tom was allergic to nuts as a child" if action == "merge" else None
    mem.resolve_conflict(conflict.id, action, content=merged)
    mem.index()
    for archive in (exported(mem), exported(mem), older):
        assert restore(other, archive).warnings == ()
        assert seen(other) == seen(mem)
    for person in (mem, other):
        person.revert_conflict(conflict.id)
    assert seen(other) == seen(mem)


def test_a_history_that_has_parted_is_kept_and_reported(mem, other):
    id = mem.save("Drinks tea").id
    restore(other, exported(mem))
    mem.update(id, "Drinks coffee")
    other.update(id, "Drinks water")
    [warning] = restore(other, exported(mem)).warnings
    assert id in warning
    assert contents(other) == {"Drinks water"}


def test_opposite_decisions_do_not_retire_both_sides(mem, other):
    *_, moved = mem.save_many(["Lives in Oslo", "Lives in Rome"])
    restore(other, exported(mem))
    mem.resolve_conflict(moved.conflict_id, "keep_new")
    other.resolve_conflict(moved.conflict_id, "keep_existing")
    assert restore(other, exported(mem)).warnings
    assert contents(other) == {"Lives in Oslo"}


def test_a_restored_link_is_not_read_until_it_is_added(mem, other, tmp_path):
    (linked := tmp_path / "linked").mkdir()
    (linked / "plan.md").write_text("Ship in May.")
    link = mem.add_document(linked)
    restore(other, exported(mem))
    (linked / "plan.md").write_text("Ship in June, at the latest.")
    other.index(rebuild=True)
    assert [each.state for each in other.list_documents()] == ["detached"]
    assert [hit.content for hit in other.recall("ship")] == ["Ship in May."]
    added = other.add_document(linked)
    assert (added.id, added.state) == (link.id, "ok")
    assert [hit.content for hit in other.recall("ship")] == ["Ship in June, at the latest."]


def test_an_erase_while_embedding_wins(engine, mem, other, opened, location):
    mem.save("Likes tea")
    racing = opened(location, embedder=Interrupted(other.erase)).for_user("second_user")
    with pytest.raises(ErasedError):
        restore(racing, exported(mem))
    assert engine.owners() == [mem.owner_id]


def test_an_erase_while_the_archive_is_read_wins(engine, mem, other):
    class Slow(io.BytesIO):
        def read(self, size):
            other.erase()
            return super().read(size)

    mem.save("Likes tea")
    other.save("Likes rain")
    with pytest.raises(ErasedError):
        other.restore(Slow(exported(mem)))
    assert engine.owners() == [mem.owner_id]


def copy(source, target):
    restoring.restore(scope_of(target), io.BytesIO(exported(source)), review=REVIEW)


def test_removing_a_copy_leaves_the_person_as_they_were(mem, other, clock):
    fill(mem, clock)
    fill_differently(other)
    before = seen(other)
    copy(mem, other)
    other.index()
    assert other.conflicts()
    separation.part(scope_of(mem), scope_of(other), REVIEW)
    assert seen(other) == before


def test_removing_a_copy_leaves_later_writes(mem, other):
    edited, *_ = mem.save_many(["Drinks tea", "Owns a kayak", "Plays the oboe"])
    for name in ("kept", "gone"):
        mem.write_note(f"memory/{name}.md", "The visitor's note")
    mem.update_scratchpad(kept=1, gone=2)
    copy(mem, other)
    other.update(edited.id, "Likes cocoa")
    other.save_many(["Owns a kayak", "Reads at night"])
    other.write_note("memory/kept.md", "Rewritten")
    other.update_scratchpad(kept=3)
    separation.part(scope_of(mem), scope_of(other), REVIEW)
    assert contents(other) == {"Likes cocoa", "Owns a kayak", "Reads at night"}
    assert [each.content for each in other.history(edited.id)] == ["Likes cocoa"]
    assert [path for path in other.list_notes() if path != "MEMORY.md"] == ["memory/kept.md"]
    assert (other.read_scratchpad()["kept"], other.read_scratchpad().get("gone")) == (3, None)
    mem.erase()
    restore(mem, exported(other))
    assert mem.history(edited.id) == other.history(edited.id)
