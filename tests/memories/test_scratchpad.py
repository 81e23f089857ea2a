import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from ownmem import InvalidInputError, StaleError, limits

DEFAULT = {
    "session_id": None,
    "active_topic": None,
    "last_interaction": None,
    "pending_decisions": [],
    "entities_seen": [],
    "updated_at": None,
}


def put(mem, data):
    mem.update_scratchpad()
    with mem._scope.write() as tx:
        tx.files.write("context.json", data)


def test_with_no_file_reading_gives_a_fresh_default(mem, other):
    other.update_scratchpad(active_topic="salary")
    mem.read_scratchpad()["entities_seen"].append("Ghent")
    assert mem.read_scratchpad() == DEFAULT


def test_setting_is_a_shallow_merge_stamped_at_each_write(mem, clock):
    mem.update_scratchpad(active_topic="trip", plan={"city": "Porto", "days": 3})
    stamp = clock.advance(hours=1).isoformat()
    merged = mem.update_scratchpad(plan={"days": None}, updated_at="ignored")
    expected = {"active_topic": "trip", "plan": {"days": None}, "updated_at": stamp}
    assert merged == mem.read_scratchpad() == DEFAULT | expected


def test_none_removes_a_field(mem, clock):
    mem.update_scratchpad(plan="Porto", entities_seen=["Porto"])
    merged = mem.update_scratchpad(plan=None, entities_seen=None, never_set=None)
    assert merged == mem.read_scratchpad() == DEFAULT | {"updated_at": clock.now.isoformat()}


def test_concurrent_merges_lose_no_field(opened, location):
    handles = [opened(location).for_user("kim") for _ in range(2)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: handles[n % 2].update_scratchpad(**{f"f{n}": n}), range(20)))
    assert handles[0].read_scratchpad().items() >= {f"f{n}": n for n in range(20)}.items()


def test_the_limit_is_on_the_merged_whole(mem):
    half = "x" * (limits.SCRATCHPAD_BYTES // 2)
    before = mem.update_scratchpad(first=half)
    with pytest.raises(InvalidInputError, match="smaller"):
        mem.update_scratchpad(second=half)
    assert mem.read_scratchpad() == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_from_an_editor_is_read(mem, encoding):
    put(mem, '\r\n{"active_topic": "café"}\r\n'.encode(encoding))
    assert mem.read_scratchpad() == DEFAULT | {"active_topic": "café"}


@pytest.mark.parametrize(
    "corrupt", [b'{"secret": "insul', b"", b"[1]", b"\xff\xfe\xfd", b"[" * 9999], ids=len
)
def test_a_corrupt_file_is_set_aside_with_a_warning(mem, caplog, corrupt):
    put(mem, corrupt)
    assert mem.read_scratchpad() == DEFAULT
    assert "set aside" in caplog.text
    assert "insul" not in caplog.text
    put(mem, b"broken again")
    assert mem.update_scratchpad(active_topic="trip")["active_topic"] == "trip"
    with mem._scope.read() as tx:
        kept = [tx.files.read(f"context.corrupt-{n}.json", 10_000) for n in (1, 2)]
    assert kept == [corrupt, b"broken again"]


def test_on_disk_it_is_a_readable_json_file(opened, folder):
    merged = opened(folder).for_user("kim").update_scratchpad(active_topic="café")
    text = (folder / "users/kim/context.json").read_text("utf-8")
    assert json.loads(text) == merged
    assert "café" in text


def test_an_update_can_be_held_to_a_version(mem):
    empty = mem.get_scratchpad().version
    written = mem.update_scratchpad(if_version=empty, active_topic="Madrid")
    with pytest.raises(StaleError):
        mem.update_scratchpad(if_version=empty, active_topic="Rome")
    now = mem.get_scratchpad()
    assert now.fields == written == mem.read_scratchpad()
    assert "if_version" not in mem.update_scratchpad(if_version=now.version, active_topic="Rome")


def test_an_update_from_before_an_erase_brings_nobody_back(engine, mem):
    mem.update_scratchpad(active_topic="Madrid")
    version = mem.get_scratchpad().version
    mem.erase()
    with pytest.raises(StaleError):
        mem.update_scratchpad(if_version=version, active_topic="Rome")
    assert engine.owners() == []
