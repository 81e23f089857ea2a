"""One person's damaged memory.db. They come first in every walk over the store."""

import random
import sqlite3
from contextlib import closing, suppress
from uuid import UUID

import pytest

from ownmem import StoreError
from ownmem.daemon.background import Background
from ownmem.store import schema
from tests.faults.people import SECRET, QuickEmbedder, derived, fill, kept
from tests.support.daemons import eventually
from tests.support.traces import traces

DAMAGED, HEALTHY = UUID(int=1), UUID(int=2)
PAGE = 4096


def overwritten(start, stop=None):
    def spoil(path):
        data = bytearray(path.read_bytes())
        data[start:stop] = random.Random(0).randbytes(len(data[start:stop]))
        path.write_bytes(data)

    return spoil


def truncated(path):
    path.write_bytes(path.read_bytes()[: 3 * PAGE + 100])


def unreadable_schema(path):
    path.write_bytes(
        path.read_bytes().replace(b"CREATE TABLE blocks", b"CREATE \xff\xfeBLE blocks")
    )


def lost_rows(path):
    """Damage that SQLite cannot see."""
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript("DELETE FROM versions; UPDATE blocks SET vectors = x'00'")


def unreadable_text(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript("UPDATE versions SET content = content || CAST(x'ff' AS TEXT)")


SPOILS = {
    "text": unreadable_text,
    "noise": overwritten(0),
    "format number": overwritten(44, 48),
    "later pages": overwritten(20 * PAGE),
    "truncated": truncated,
    "schema": unreadable_schema,
    "lost rows": lost_rows,
}


@pytest.fixture(params=SPOILS)
def healthy(request, opened, folder):
    """What the healthy person holds, in a closed store where the other is damaged."""
    with opened(folder, embedder=QuickEmbedder()) as engine:
        fill(engine.for_owner(DAMAGED))
        fill(engine.for_owner(HEALTHY), "heron")
        held = kept(engine.for_owner(HEALTHY))
    SPOILS[request.param](folder / f"users/{DAMAGED}/memory.db")
    return held


def test_store_wide_work_goes_on_for_the_rest(healthy, opened, folder, tmp_path):
    engine = opened(folder, embedder=QuickEmbedder("noise:2"))
    mem = engine.for_owner(HEALTHY)
    assert engine.owners() == [DAMAGED, HEALTHY]
    with pytest.raises(StoreError, match=f"1 of 2 people .* {DAMAGED}") as refusal:
        engine.reembed()
    assert SECRET not in str(refusal.value)
    assert len(derived(mem)["hits"]) == 5
    assert list(engine.reconcile().failures) == [DAMAGED]
    copy = opened(tmp_path / "copy", embedder=QuickEmbedder("noise:2"))
    assert HEALTHY not in engine.copy_to(copy).failures
    assert kept(copy.for_owner(HEALTHY)) == kept(mem) == healthy


def test_the_rest_are_migrated(healthy, opened, folder, monkeypatch):
    added = schema.Migration(engine="", person="CREATE TABLE later (owner_id {uuid} NOT NULL)")
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, added])
    with opened(folder) as engine, suppress(StoreError):
        engine.migrate()
    with closing(sqlite3.connect(folder / f"users/{HEALTHY}/memory.db")) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (schema.current_version(),)


def test_the_daemon_still_indexes_the_rest(healthy, opened, folder):
    engine = opened(folder, embedder=QuickEmbedder())
    with Background(engine, workers=1, debounce=0.02, poll=0.05) as background:
        eventually(engine.for_owner(HEALTHY).list_entities)
        assert HEALTHY not in [trouble.owner_id for trouble in background.status().troubles]


def test_the_damaged_person_can_be_erased(healthy, opened, folder):
    engine = opened(folder, embedder=QuickEmbedder())
    engine.for_owner(DAMAGED).erase()
    assert engine.owners() == [HEALTHY]
    assert traces(folder, SECRET, str(DAMAGED)) == []
    assert kept(engine.for_owner(HEALTHY)) == healthy
