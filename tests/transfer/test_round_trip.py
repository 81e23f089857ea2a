import io
import os
import stat
from datetime import timedelta
from itertools import pairwise

import pytest

import ownmem
from ownmem import limits
from ownmem.errors import InvalidInputError
from ownmem.transfer import layout
from tests.support.administering import admin, transaction
from tests.support.archives import exported
from tests.support.chunks import stored_chunks
from tests.support.embedders import OtherSpace
from tests.transfer.people import fill, held, restore, seen

# Where each per-person table goes. The others are rebuilt from these.
TABLES = {
    "memories.jsonl": (
        "items",
        "versions",
        "origins",
        "todo",
        "passages",
        "mentions",
        "relations",
        "copied_items",
        "dismissals",
        "pins",
    ),
    "conflicts.jsonl": ("conflicts",),
    "entities.jsonl": ("entities",),
    "entity-conflicts.jsonl": ("doubts",),
    "contexts.jsonl": ("contexts",),
    "documents.jsonl": ("documents",),
    "journal.jsonl": ("journal",),
    "copies.jsonl": ("copied_files",),
    layout.VECTORS: ("blocks",),
    layout.FILES: ("files",),
    layout.MANIFEST: ("tombstones", "mark_secrets", "message_order"),
}
DERIVED_TABLES = (
    "accounts",
    "labels",
    "readings",
    "statements",
    "successions",
)
# What belongs to one store or one machine. Sequence numbers are compared by their order, in `seen`.
LOCAL_COLUMNS = {"owner_id", "incarnation", "stamp", "device"}


def tables_of(mem, location):
    if "://" in location:
        query = (
            "SELECT table_name FROM information_schema.columns "
            "WHERE table_schema = 'ownmem' AND column_name = 'owner_id'"
        )
        return {name for (name,) in admin(location, query)}
    with transaction(mem, "read") as tx:
        names = tx.column("SELECT name FROM sqlite_master WHERE type = 'table'")
        return {name for name in names if "owner_id" in tx.column_names(name)}


def rows_of(mem, table):
    with transaction(mem, "read") as tx:
        columns = [
            name
            for name in tx.column_names(table)
            if name not in LOCAL_COLUMNS and not name.endswith("seq")
        ]
        rows = tx.rows(f"SELECT {', '.join(columns)} FROM {table} WHERE owner_id = :owner")
    return sorted(repr([bytes(v) if isinstance(v, memoryview) else v for v in r]) for r in rows)


def chunks_of(mem):
    mem.index()  # a restore leaves the sentences to be cut
    with transaction(mem, "read") as tx:
        return [each._replace(version_seq=0, item_seq=0) for each in stored_chunks(tx)]


def test_every_table_is_exported_or_derived_and_every_column_survives(mem, other, location, clock):
    fill(mem, clock)
    mem.forget(mem.add_messages([{"role": "user", "content": "Oops", "id": "gone"}]))
    mem.add_messages([{"role": "user", "content": "Hello"}], session_id="bare")
    mem.dismiss_statement(mem.profile()[0].id)
    mem.pin(mem.profile()[0].id)
    mem.update_entity("Acme", name="Acme Ltd", type="product")
    mem.remove_entity("Maya")
    mem.save("Waits to be indexed")
    tables = tables_of(mem, location)
    exported_tables = {table for group in TABLES.values() for table in group}
    assert tables | {"files"} == exported_tables | {*DERIVED_TABLES}
    restore(other, exported(mem))
    assert other.profile() == mem.profile()  # each store reads sentences for itself
    for table in tables - {"blocks"}:  # they are cut by the sequence, which each has their own
        assert rows_of(other, table) == rows_of(mem, table) != [], table
    assert chunks_of(other) == chunks_of(mem) != []


def test_a_person_goes_from_folders_to_postgres_and_back(opened, tmp_path, database, clock):
    places = (tmp_path / "first", database, tmp_path / "last")
    people = [opened(place).for_user(f"person_{n}") for n, place in enumerate(places)]
    moments = [clock.now + timedelta(days=days) for days in (0, 1, 2)]
    ids = fill(people[0], clock)
    for source, target in pairwise(people):
        assert restore(target, exported(source)).warnings == ()
    before = seen(people[0], *moments)
    assert all(before["hits"][0])
    for mem in people[1:]:
        assert seen(mem, *moments) == before
        assert held(mem) == held(people[0])
    for mem in people:
        assert mem.revert_conflict(ids["conflict"]).resolution is None
        mem.revert_entity_merge(ids["fold"])
    after = seen(people[0], *moments)
    assert after["graph"] != before["graph"]
    assert [seen(mem, *moments) for mem in people[1:]] == [after, after]


def test_reverting_a_merge_keeps_the_conflicts_from_before_it(mem, other):
    oslo, *_ = mem.save_many(["Lives in Oslo", "Lives in Rome", "Lives in Paris"])
    merged, kept = (each for each in mem.conflicts() if each.existing.id == oslo.id)
    mem.resolve_conflict(merged.id, "merge", content="Has two homes")
    restore(other, exported(mem))
    for person in (mem, other):
        person.revert_conflict(merged.id)
    assert kept.id in [each.id for each in other.conflicts()]
    assert other.conflicts() == mem.conflicts()


def test_the_same_embedder_is_only_sampled_and_another_embeds_everything(
    mem, opened, new_location, clock
):
    fill(mem, clock)
    embedder = OtherSpace(96)
    engine = opened(new_location(), embedder=embedder)
    first, second = engine.for_user("first"), engine.for_user("second")
    restore(first, exported(mem))
    assert "Lives in Oslo" in embedder.texts
    embedder.texts.clear()
    restore(second, exported(first))
    assert len(embedder.texts) == 1
    assert second.recall("which insects do they look after?")[0].content.startswith("Keeps bees")


def test_export_works_under_a_mismatch_and_restore_does_not(mem, opened, location, clock):
    fill(mem, clock)
    stale, before = opened(location, embedder=OtherSpace()).for_user("first_user"), held(mem)
    assert held(stale) == before
    with pytest.raises(ownmem.EmbeddingMismatchError):
        restore(stale, exported(mem))
    assert held(mem) == before


def test_streams_need_not_seek(mem, other):
    mem.save("Likes tea")
    reading, writing = os.pipe()
    with open(reading, "rb") as source:
        with open(writing, "wb") as sink:  # the archive fits the pipe's buffer
            mem.export(sink)
        assert other.restore(source).memories == 1


def test_a_file_is_private_and_a_wrong_target_is_refused(mem, other, tmp_path):
    mem.save("Likes tea")
    mem.export(path := tmp_path / "kim.zip")
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert other.restore(str(path)).memories == 1
    os.mkfifo(pipe := tmp_path / "pipe")
    for wrong in (pipe, tmp_path, tmp_path / "no" / "kim.zip", io.StringIO(), None):
        with pytest.raises(InvalidInputError):
            mem.export(wrong)
    assert pipe.is_fifo()
    for wrong in (tmp_path, tmp_path / "none.zip", io.StringIO("text"), None, b"PK"):
        with pytest.raises(InvalidInputError):
            mem.restore(wrong)


def test_an_unknown_person_exports_nothing_and_nobody_is_created(engine, mem, other):
    assert restore(other, exported(mem)).memories == 0
    assert engine.owners() == []


def test_whatever_can_be_stored_comes_back(mem, other):
    odd = "\ufeff a\r\nb\u2028c\x1b\x7f \U0001f41d e\u0301 '\"\\ "
    deep = []
    for _ in range(limits.JSON_DEPTH - 1):
        deep = [deep]
    numbers = [2**4000, -(2**63) - 1, 1.0, -0.0, 1e308, 5e-324, 0.1 + 0.2, True, None]
    mem.save(odd, metadata={odd: odd, "": numbers, "deep": deep}, at="0001-01-01T00:00:00Z")
    mem.save("\x1b", at="9999-12-31T23:59:59.999999Z", expires_at="0001-01-01T00:00:00Z")
    mem.save("word " * 500, metadata={"big": "é" * (limits.METADATA_BYTES // 2 - 10)})
    long = "N" * limits.NAME_CHARS
    turns = [{"role": r, "name": r, "id": r, "content": "I met Ana"} for r in (odd, long)]
    mem.add_messages(turns, session_id=long)
    for name in ("C:/D:/a.txt", "Å/ü b.MD", "con.txt", "a" * 500 + ".txt", " .txt.md", "A.txt"):
        mem.upload_document(f"# {'h' * 900}\n\n{odd}".encode(), name=name)
    for path in ("MEMORY.md", "memory/é/Ü n.MD"):
        mem.write_note(path, odd)
    mem.write_note("memory/empty.md", "")
    mem.update_scratchpad(**{odd: numbers})
    mem.index()
    assert restore(other, exported(mem)).warnings == ()
    assert held(other) == held(mem)
    assert repr(other.memories().items) == repr(mem.memories().items)


def test_a_reconcile_run_can_be_undone_after_a_restore(engine, mem, other):
    mem.save("Likes green tea")
    mem.update(mem.save("Owns a bicycle").id, "Likes green tea.")
    run = engine.reconcile()
    assert run.folded == 1
    restore(other, exported(mem))
    assert engine.undo_reconcile(run.id).undone == 2
    assert len(other.memories().items) == 2


def test_an_archive_that_packs_too_well_is_written_unpacked(mem, other, monkeypatch):
    monkeypatch.setattr(limits, "SPOOL_BYTES", 1000)
    mem.write_note("MEMORY.md", "Tea" + " " * 900_000)
    assert restore(other, exported(mem)).files == 1
    assert held(other) == held(mem)


def test_notes_named_by_hand_come_back_under_names_that_any_disk_takes(opened, folder, mem):
    source = opened(folder).for_user("kim")
    source.write_note("memory/a.md", "Note 0")
    for number, name in enumerate(("A.md", "b\\..\\c.md", "con.md", "d:e.md"), 1):
        (folder / "users/kim/memory" / name).write_text(f"Note {number}")
    source.index()
    assert len(restore(mem, exported(source)).warnings) == 4
    texts = {hit.content for hit in mem.recall("note")}
    assert texts == {f"Note {number}" for number in range(5)}
    assert restore(mem, exported(source)).files == 0
