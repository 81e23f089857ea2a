import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from ownmem import StaleError, limits
from ownmem.corpus.chunking import CHUNK_TOKENS, estimate_tokens, spans
from tests.support.embedders import Interrupted


def test_a_write_over_a_changed_note_is_refused(mem):
    mem.write_note("memory/a.md", "One\n")
    read = mem.get_note("memory/a.md")
    version = mem.write_note(read.path, "One\nTwo\n", if_version=read.version)
    with pytest.raises(StaleError):
        mem.write_note(read.path, "One\nThree\n", if_version=read.version)
    with pytest.raises(StaleError):
        mem.delete_note(read.path, if_version=read.version)
    assert (mem.read_note(read.path), mem.get_note(read.path).version) == ("One\nTwo\n", version)


def test_appends_at_once_all_land(mem):
    mem.write_note("MEMORY.md", "# Notes")
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda n: mem.append_note("MEMORY.md", f"- line {n}"), range(8)))
    assert sorted(mem.read_note("MEMORY.md").splitlines()) == [
        "# Notes",
        *(f"- line {n}" for n in range(8)),
    ]


def test_a_stale_edit_or_decision_is_refused(mem):
    first = mem.save("I live in Lisbon").id
    mem.save("I live in Porto")
    [conflict] = mem.conflicts()
    mem.update(first, metadata={"checked": True}, if_version=1)
    with pytest.raises(StaleError):
        mem.update(first, "I live in Faro", if_version=1)
    with pytest.raises(StaleError):
        mem.delete_memory(first, if_version=1)
    with pytest.raises(StaleError):
        mem.resolve_conflict(conflict.id, "keep_new", if_version=conflict.version)
    done = mem.resolve_conflict(conflict.id, "keep_new", if_version=mem.conflicts()[0].version)
    assert done.resolution == "keep_new"


def test_a_clock_that_steps_back_keeps_the_order(mem, clock):
    for role in ("user", "assistant"):
        mem.add_messages([{"role": role, "content": f"From the {role}"}], session_id="chat")
        clock.advance(seconds=-5)
    assert [turn.role for turn in mem.messages("chat")] == ["user", "assistant"]


def test_a_cancelled_save_holds_no_thread_of_the_host_and_stores_nothing(
    opened, location, monkeypatch
):
    entered, release, ended = threading.Semaphore(0), threading.Event(), threading.Semaphore(0)
    embedder = Interrupted(lambda: entered.release() or release.wait())
    mem = opened(location, embedder=embedder).for_user("kim")
    save = type(mem).save

    def noted(*arguments):
        try:
            save(*arguments)
        finally:
            ended.release()

    monkeypatch.setattr(type(mem), "save", noted)

    async def host():
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(1))
        call = asyncio.ensure_future(mem.aio.save("Keeps bees"))
        assert await asyncio.to_thread(entered.acquire, timeout=30)
        call.cancel()
        await asyncio.wait([call])

    try:
        asyncio.run(host())
    finally:
        release.set()
    assert ended.acquire(timeout=30)
    assert mem.memories().items == []


def test_the_longest_unspaced_text_is_covered_by_its_chunks():
    text = "我们明天去公园散步" * (limits.CONTENT_CHARS // 9)
    found = spans(text)
    assert (found[0][0], found[-1][1]) == (0, len(text))
    assert all(start < later <= stop for (start, stop), (later, _) in pairwise(found))
    assert max(estimate_tokens(text[start:stop]) for start, stop in found) <= CHUNK_TOKENS
