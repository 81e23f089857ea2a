"""Erase while other engines save and index."""

import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

from ownmem.errors import ErasedError
from tests.faults.people import QuickEmbedder
from tests.support.archives import exported
from tests.support.daemons import eventually
from tests.support.traces import traces
from tests.transfer.people import unpacked

ERASES = 12
WRITES = [
    lambda mem, mark: mem.save(f"Ana works at {mark} in Porto"),
    lambda mem, mark: mem.add_messages([{"role": "user", "content": f"I met Tom at {mark}"}]),
    lambda mem, mark: mem.write_note(f"memory/{mark}.md", f"Maya works at {mark}."),
    lambda mem, mark: mem.upload_document(f"Lee works at {mark}.".encode(), name=f"{mark}.txt"),
    lambda mem, mark: mem.update_scratchpad(**{mark: 1}),
]


def test_nothing_from_before_an_erase_outlives_it(location, store_kind, opened):
    eraser, writer, indexer = (
        opened(location, embedder=QuickEmbedder()).for_user("kim") for _ in range(3)
    )
    dice, numbers, acknowledged, stop = random.Random(0), count(), [], threading.Event()

    def write():
        mark = f"Zq{(number := next(numbers))}x"
        WRITES[number % len(WRITES)](writer, mark)
        acknowledged.append(mark)

    def repeat(work):
        while not stop.wait(0.002):
            with suppress(ErasedError):
                work()

    with ThreadPoolExecutor(3) as pool:
        for _ in range(ERASES):
            stop.clear()
            enough = len(acknowledged) + len(WRITES)
            jobs = (write, write, lambda: indexer.index(rebuild=True))
            running = [pool.submit(repeat, work) for work in jobs]
            try:
                eventually(lambda enough=enough: len(acknowledged) >= enough)
                time.sleep(dice.uniform(0, 0.02))
                earlier = list(acknowledged)
                eraser.erase()
            finally:
                stop.set()
            for each in running:
                each.result()
            held = b"".join(unpacked(exported(eraser)).values()).decode(errors="replace")
            held += str([mem.recall("works", limit=100) for mem in (writer, indexer)])
            assert [mark for mark in earlier if mark in held] == []
            if store_kind == "folder":
                assert traces(location, *earlier, *map(str.lower, earlier)) == []
