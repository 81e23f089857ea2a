import os
import shutil
import sqlite3
from contextlib import closing
from uuid import uuid4

import pytest

from ownmem import StoreError, limits
from ownmem.store import schema
from tests.support.embedders import OtherSpace


@pytest.fixture
def database(opened, folder):
    """Kim's file, in a closed store that also holds Lee."""
    with opened(folder) as engine:
        engine.for_user("kim").save("has asthma")
        engine.for_user("lee").save("likes tea")
    return folder / "users/kim/memory.db"


def execute(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(sql)


def newer(path):
    execute(path, "PRAGMA user_version = 999")


def foreign(path):
    path.unlink()
    execute(path, "CREATE TABLE recipes (name TEXT)")


def garbage(path):
    path.write_bytes(b"not a database " * 500)


def truncated(path):
    os.truncate(path, 10_000)


def misplaced(path):
    shutil.copy(path.parent.with_name("lee") / path.name, path)


CAUSES = {newer: "Upgrade ownmem", foreign: "not made by ownmem", garbage: "not a database"}


@pytest.mark.parametrize(
    ("spoil", "cause"), [*CAUSES.items(), (truncated, "malformed"), (misplaced, "another owner")]
)
def test_a_bad_memory_db_is_refused_untouched(database, opened, folder, spoil, cause):
    spoil(database)
    before = database.read_bytes()
    with opened(folder) as engine:
        for call in (engine.for_user("kim").save, engine.for_user("kim").recall):
            with pytest.raises(StoreError, match=cause):
                call("tea")
        assert engine.for_user("lee").recall("tea")
    assert database.read_bytes() == before
    assert os.listdir(database.parent) == ["memory.db"]


@pytest.mark.parametrize(("spoil", "cause"), CAUSES.items())
def test_a_bad_engine_db_is_refused_untouched(database, opened, folder, spoil, cause):
    spoil(folder / "engine.db")
    before = (folder / "engine.db").read_bytes()
    with pytest.raises(StoreError, match=cause):
        opened(folder)
    assert (folder / "engine.db").read_bytes() == before


@pytest.mark.parametrize("spoil", [garbage, truncated])
def test_a_damaged_person_can_be_erased(database, opened, folder, spoil):
    spoil(database)
    assert opened(folder).for_user("kim").erase().files >= 1
    assert os.listdir(folder / "users") == ["lee"]


def test_a_damaged_person_does_not_stop_the_reembedding_of_others(database, opened, folder):
    garbage(database)
    engine = opened(folder, embedder=OtherSpace())
    with pytest.raises(StoreError, match="1 of 2"):
        engine.reembed()
    assert engine.for_user("lee").recall("tea")


def test_an_older_format_is_upgraded(database, opened, folder, monkeypatch):
    step = schema.Migration("", "ALTER TABLE items ADD COLUMN extra TEXT")
    with monkeypatch.context() as patch:
        patch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, step])
        with opened(folder) as engine:
            assert engine.migrate() == len(schema.MIGRATIONS)
            assert engine.for_user("kim").recall("asthma")
    execute(folder / "users/lee/memory.db", "SELECT extra FROM items")


def test_a_lost_registry_is_rebuilt_from_the_folders(opened, folder):
    with opened(folder) as engine:
        people = [*map(engine.for_user, ["kim", "Kim"]), engine.for_owner(uuid4())]
        people.append(engine.default_owner())
        ids = [mem.save("likes tea").id for mem in people]
        owners = engine.owners()
    (folder / "engine.db").unlink()
    engine = opened(folder)
    assert engine.owners() == owners
    again = [*(engine.for_owner(mem.owner_id) for mem in people[:3]), engine.default_owner()]
    assert [mem.recall("tea")[0].id for mem in again] == ids


def test_everything_is_private_to_the_os_user(opened, folder):
    umask = os.umask(0)
    try:
        engine = opened(folder)
        for mem in map(engine.for_user, ["kim", "lee"]):
            mem.save("likes tea")
            mem.update_scratchpad(active_topic="tea")
        mem.erase()
    finally:
        os.umask(umask)
    assert [path for path in (folder, *folder.rglob("*")) if path.stat().st_mode & 0o077] == []


def test_open_files_are_bounded_and_released(database, opened, folder, monkeypatch):
    monkeypatch.setattr(limits, "IDLE_DATABASES", 3)
    before = len(os.listdir("/dev/fd"))
    with opened(folder) as engine:
        for person in range(12):
            engine.for_user(person).save("likes tea")
        assert len(os.listdir("/dev/fd")) <= before + 1 + 3 * 3
        assert engine.for_user(0).recall("tea")
    assert len(os.listdir("/dev/fd")) <= before


def test_a_file_in_place_of_the_folder_is_a_store_error(opened, folder):
    folder.touch()
    with pytest.raises(StoreError, match="data folder"):
        opened(folder)
