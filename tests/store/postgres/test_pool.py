"""How many connections an engine holds, and what happens when all are busy."""

import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import psycopg
import pytest

from ownmem import StoreError, limits
from ownmem.store.postgres import connections
from tests.isolation.scripts import OPERATIONS, SENTINEL, play, walk
from tests.support.administering import admin, fill, transaction
from tests.support.embedders import Interrupted, OtherSpace
from tests.support.programs import program


def held(database):
    [(count,)] = admin(
        database,
        "SELECT count(*) FROM pg_stat_activity "
        "WHERE datname = current_database() AND application_name = 'ownmem'",
    )
    return count


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def busy(mem, count):
    with ExitStack() as stack:
        for _ in range(count):
            stack.enter_context(transaction(mem, "read"))
        yield


def test_the_default_is_ten_and_exhaustion_is_named(database, mem, monkeypatch):
    fill(mem)
    with busy(mem, 10):
        monkeypatch.setattr(limits, "POOL_WAIT_SECONDS", 0.1)
        with pytest.raises(StoreError, match=r"exhausted: all 10 .*pool_size"):
            mem.memories()
        assert held(database) == 10
    assert mem.recall("bees")


def test_one_connection_is_enough_for_every_operation(database, opened, clock):
    engine = opened(database, pool_size=1)
    seen = play(engine, clock, ("kim", "lee", SENTINEL), walk())
    assert {step.operation for step in seen if step.worked} == set(OPERATIONS)
    assert engine.migrate() >= 1
    moved = opened(database, pool_size=1, embedder=OtherSpace())
    moved.reembed(progress=lambda *_: moved.owners())
    assert moved.for_user("kim").recall("anything")


def test_threads_share_one_connection(database, opened):
    engine = opened(database, pool_size=1)

    def work(number):
        mem = engine.for_user(number % 2)
        saved = mem.save(f"owns {number} hives")
        return saved.id in [hit.id for hit in mem.recall("hives", limit=20)]

    with ThreadPoolExecutor(8) as threads:
        assert all(threads.map(work, range(16)))


def test_no_connection_is_held_while_the_model_runs(database, opened):
    owners = []
    embedder = Interrupted(lambda: owners.append(engine.owners()))
    engine = opened(database, pool_size=1, embedder=embedder)
    engine.for_user("kim").save("keeps bees on the roof")
    assert len(owners) == 1


def test_waiting_calls_are_served_in_order(database, opened):
    engine, served = opened(database, pool_size=1), []
    pool = engine._parts.store._connections

    def call(number):
        with pool.transaction("BEGIN"):
            served.append(number)

    with ThreadPoolExecutor(4) as threads, busy(engine.for_user("kim"), 1):
        for number in range(4):
            threads.submit(call, number)
            wait_until(lambda number=number: len(pool._queue) > number)
    assert served == [0, 1, 2, 3]


def test_a_slow_connect_is_not_a_busy_pool(database, opened, monkeypatch):
    engine, connect = opened(database, pool_size=1), psycopg.connect
    monkeypatch.setattr(limits, "POOL_WAIT_SECONDS", 0.01)
    monkeypatch.setattr(psycopg, "connect", lambda *a, **k: time.sleep(0.1) or connect(*a, **k))
    assert engine.owners() == []


def test_writers_who_wait_for_one_person_leave_the_pool_to_others(database, opened):
    engine = opened(database, pool_size=1)
    kim, lee = engine.for_user("kim"), engine.for_user("lee")
    kim.save("keeps bees")
    with ThreadPoolExecutor(2) as threads:
        with transaction(opened(database).for_user("kim"), "write"):
            saves = [threads.submit(kim.save, f"owns {n} hives", kind="episode") for n in (2, 3)]
            for n in range(20):
                assert lee.get(lee.save(f"Ran lap {n}", kind="episode").id)
            assert not any(each.done() for each in saves)
        assert [each.result().outcome for each in saves] == ["added", "added"]


def test_a_transaction_that_has_ended_answers_nothing(mem):
    fill(mem)
    with transaction(mem, "read") as tx:
        pass
    with pytest.raises(psycopg.InterfaceError):
        tx.rows("SELECT content FROM versions")


def test_a_backup_restored_under_a_live_engine(database, opened, tmp_path):
    mem, dump = opened(database).for_user("kim"), tmp_path / "dump"
    mem.save("keeps bees")
    subprocess.run([program("pg_dump"), "-Fc", "-f", dump, database], check=True)
    mem.save("owns a canoe")
    assert len(mem.recall("canoe")) == 2
    subprocess.run([program("pg_restore"), "--clean", "-d", database, dump], check=True)
    opened(database).for_user("kim").save_many(["plays the oboe", "grows leeks"])
    mem.save("reads Icelandic")
    assert len(found := [hit.content for hit in mem.recall("oboe")]) == 4
    assert found[0] == "plays the oboe"


def test_an_idle_engine_holds_one_connection_and_a_closed_one_none(database, opened, monkeypatch):
    monkeypatch.setattr(connections, "_IDLE_SECONDS", 0.1)
    engine = opened(database)
    with busy(engine.for_user("kim"), 4):
        assert held(database) >= 4
    wait_until(lambda: held(database) == 1)
    engine.close()
    wait_until(lambda: held(database) == 0)
    with pytest.raises(StoreError, match="closed"):
        engine.owners()
