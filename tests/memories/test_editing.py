from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from ownmem import NotFoundError

LATER = datetime(2030, 1, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    "change",
    [{"content": "Lives in Porto"}, {"kind": "episode"}, {"metadata": {}}, {"expires_at": None}],
)
def test_an_update_adds_a_version_and_keeps_what_is_omitted(mem, clock, change):
    first = mem.get(mem.save("Lives in Ghent", metadata={"app": "shop"}, expires_at=LATER).id)
    now = clock.advance(days=1)
    second = mem.update(first.id, **change)
    assert second == replace(first, version=2, recorded_at=now, **change) == mem.get(first.id)
    assert mem.history(first.id) == [replace(first, superseded_at=now), second]
    assert mem.memories().items == [second]


def test_an_update_that_changes_nothing_adds_no_version(mem):
    id = mem.save("Lives in Ghent").id
    assert [mem.update(id), mem.update(id, "Lives in Ghent")] == mem.history(id) * 2


def test_an_update_revives_an_expired_memory(mem, clock):
    id = mem.save("Lives in Ghent", expires_at=clock.now).id
    assert mem.recall("Ghent") == []
    mem.update(id, expires_at=LATER)
    assert [hit.id for hit in mem.recall("Ghent")] == [id]


def test_racing_updates_lose_no_change(mem):
    id = mem.save("Lives in Ghent").id
    changes = [{"content": "Lives in Porto"}, {"kind": "episode"}, {"metadata": {"a": 1}}]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda change: mem.update(id, **change), changes))
    last = mem.get(id)
    assert (last.content, last.kind, last.metadata) == ("Lives in Porto", "episode", {"a": 1})
    assert [version.version for version in mem.history(id)] == [1, 2, 3, 4]


def test_delete_removes_every_version_and_all_that_was_derived(mem, clock):
    id = mem.save("Lives in Ghent", metadata={"app": "shop"}).id
    then = clock.now
    clock.advance(days=1)
    mem.update(id, "Lives in Porto")
    assert mem.recall("Ghent", as_of=then)
    mem.delete_memory(id)
    assert mem.recall("Ghent", as_of=then) == mem.recall("Porto") == []
    for method in (mem.get, mem.history, mem.delete_memory):
        with pytest.raises(NotFoundError):
            method(id)
    with mem._scope.read() as tx:
        for table in ("items", "versions", "labels", "blocks"):
            assert tx.column(f"SELECT count(*) FROM {table} WHERE owner_id = :owner") == [0]
