import shutil
import subprocess

import pytest

import ownmem
from tests.support.programs import program


@pytest.fixture
def backup(location, store_kind, tmp_path):
    """Takes one, and returns what restores it."""

    def take():
        copy = tmp_path / "backup"
        if store_kind == "folder":
            shutil.copytree(location, copy)
            return lambda: (shutil.rmtree(location), shutil.copytree(copy, location))
        subprocess.run([program("pg_dump"), "-Fc", "-f", copy, location], check=True)
        restore = [program("pg_restore"), "--clean", "-d", location, copy]
        return lambda: subprocess.run(restore, check=True)

    return take


def test_a_restored_backup_brings_nothing_back(opened, location, backup, tmp_path):
    log = tmp_path / "erasures.log"
    with opened(location, erasure_log=log) as engine:
        kim, lee, ida = map(engine.for_user, ("kim", "lee", "ida"))
        [gone, kept] = lee.save_many(["Keeps bees", "Plays the oboe"])
        kim.save("Owns a canoe")
        ida.save("Grows leeks")
        ida.erase()
        back = ida.save("Reads Icelandic")
        restore = backup()
        kim.erase()
        lee.forget([gone.id])
    restore()
    engine = opened(location, erasure_log=log)
    assert set(engine.owners()) == {lee.owner_id, ida.owner_id}
    assert [each.id for each in engine.for_user("lee").memories().items] == [kept.id]
    assert [each.id for each in engine.for_user("ida").memories().items] == [back.id]
    assert not any(word in log.read_text() for word in ("kim", str(kim.owner_id), gone.id))


def test_a_live_engine_applies_another_processes_entries(opened, database, tmp_path):
    live, second = (opened(database, erasure_log=tmp_path / "log") for _ in range(2))
    live.for_user("kim").save("Owns a canoe")
    subprocess.run([program("pg_dump"), "-Fc", "-f", tmp_path / "dump", database], check=True)
    second.for_user("kim").erase()
    subprocess.run(
        [program("pg_restore"), "--clean", "-d", database, tmp_path / "dump"], check=True
    )
    assert live.for_user("kim").recall("canoe") == []
    assert live.owners() == []


def test_a_log_inside_the_store_is_refused(folder):
    with pytest.raises(ownmem.InvalidInputError, match="outside"):
        ownmem.open(folder, erasure_log=folder / "log")
