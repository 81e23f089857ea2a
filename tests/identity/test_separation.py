"""After an undo nothing of the visitor's is with the candidate, and all of theirs is as it was."""

import io
import random
import zipfile
from contextlib import suppress

import pytest

import ownmem
from ownmem.handle import scope_of
from ownmem.identity import separation
from ownmem.integrations import keyed as values
from ownmem.transfer import restore
from tests.identity.cast import contents, pair

KEY = (("prefs",), "drink")


def everything(mem):
    mem.export(stream := io.BytesIO())
    with zipfile.ZipFile(stream) as archive:
        return b"".join(archive.read(n) for n in archive.namelist() if "vectors" not in n).lower()


def put(mem, value):
    values.change(scope_of(mem), {KEY: values.draft(KEY, value, None)})


def live(mem, word, city):
    mem.save(f"Collects {word} stamps", metadata={"from": word})
    mem.save(f"I live in {city}")
    mem.add_messages([{"role": "user", "content": f"{word} here", "id": word[0]}], session_id="s")
    mem.append_note(f"memory/{word}.md", f"{word} plans")
    mem.upload_document(f"All about {word}".encode(), name=f"{word}.txt")
    put(mem, {"likes": word})


def act(mem, chance, word):  # noqa: C901
    """One write by the candidate. Returns its word if an undo must keep it, or else report it."""
    copies = [m for m in mem.memories().items if "zorblat" in m.content or "Porto" in m.content]
    copy = chance.choice(copies) if copies else None
    conflict = next(iter(mem.conflicts()), None)
    match chance.randrange(12):
        case 0 if copy:
            mem.update(copy.id, f"{copy.content} twice")
        case 1 if copy and not copy.metadata.get("langgraph"):
            mem.update(copy.id, word)
        case 2 if copy and "Lisbon" not in copy.content:  # a merged one is partly their own
            mem.delete_memory(copy.id)
        case 3 if conflict:
            mem.resolve_conflict(conflict.id, "keep_new")
        case 4 if conflict:
            mem.resolve_conflict(conflict.id, "merge", content="I live in Lisbon and Porto")
            mem.update(conflict.existing.id, metadata={"checked": True})
        case 5:
            mem.append_note("MEMORY.md", word)
            return word
        case 6:
            mem.update_scratchpad(todo=[*mem.read_scratchpad()["todo"], word])
            return word
        case 7:
            turn = {"role": "user", "content": word, "id": "z"}
            return mem.get(mem.add_messages([turn], session_id="s")[0]).content
        case 8:
            put(mem, {"likes": word})
            return word
        case 9:
            mem.index()
        case 10:
            mem.save(word, kind="episode")
            return word
        case 11:
            with suppress(ownmem.NotFoundError):
                mem.write_note("memory/zorblat.md", mem.read_note("memory/zorblat.md").upper())
    return None


class KilledError(BaseException):
    pass


def with_a_kill(call, chance, monkeypatch):
    """The process dies after some step, and the call is then made again."""
    module, name = chance.choice(
        [(restore, "restore"), (separation, "part"), (separation, "carry_deletions")]
    )
    step = getattr(module, name)

    def dying(*arguments, **options):
        step(*arguments, **options)
        raise KilledError

    with monkeypatch.context() as patch, suppress(KilledError):
        patch.setattr(module, name, dying)
        call()
    return call()


@pytest.mark.parametrize("seed", range(6))
def test_any_writes_between_approval_and_undo(engine, ids, seed, monkeypatch):
    chance = random.Random(seed)
    person, visitor, review = pair(engine)
    live(person, "quillon", "Lisbon")
    live(visitor, "zorblat", "Porto")
    visitor.write_note("MEMORY.md", "zorblat first\n\nzorblat second\n")
    visitor.update_scratchpad(todo=["zorblat chores"])
    own = [each for each in person.memories().items if not each.metadata.get("langgraph")]
    with_a_kill(lambda: ids.approve(review), chance, monkeypatch)
    person.index()
    kept = [act(person, chance, f"own{'abcdefghijklmnopqrst'[n]}x") for n in range(20)]

    with_a_kill(lambda: ids.undo(review), chance, monkeypatch)

    held = everything(person)
    assert [word for word in (b"zorblat", b"porto", b"asthma") if word in held] == []
    assert [word for word in kept if word and word.encode() not in held] == []
    assert [person.get(each.id) for each in own] == own
    assert values.get(scope_of(person), KEY)
    assert b"quillon" not in everything(visitor)


def test_what_cannot_be_told_apart_is_reported(engine, ids):
    person, visitor, review = pair(engine)
    visitor.write_note("MEMORY.md", "Has a canoe\n")
    ids.approve(review)
    [copy] = person.memories().items
    person.update(copy.id, "has mild asthma")
    person.write_note("MEMORY.md", "Has a red canoe\nPlays chess\n")
    assert set(ids.undo(review).removed) == {copy.id, "MEMORY.md"}
    assert (contents(person), person.read_note("MEMORY.md")) == ([], "Plays chess\n")


def test_what_is_deleted_of_a_copy_goes_under_the_visitor_too(engine, ids):
    person, visitor, review = pair(engine)
    visitor.write_note("memory/a.md", "Has a canoe")
    visitor.save("likes tea")
    person.save("likes tea")
    ids.approve(review)
    for each in person.memories().items:
        person.delete_memory(each.id)
    person.delete_note("memory/a.md")
    assert (contents(visitor), visitor.list_notes()) == ([], ["MEMORY.md"])
    ids.undo(review)
    ids.approve(review)
    assert contents(person) == []


def test_a_copy_that_is_overtaken_by_an_undo_and_a_rejection_never_lands(engine, ids, monkeypatch):
    person, _, review = pair(engine)
    person.save("likes tea")
    copy = restore.restore

    def late(*arguments, **options):
        ids.undo(review)
        ids.reject(review)
        copy(*arguments, **options)
        raise KilledError

    monkeypatch.setattr(restore, "restore", late)
    with pytest.raises(ownmem.InvalidInputError, match="undone"):
        ids.approve(review)
    assert contents(person) == ["likes tea"]
