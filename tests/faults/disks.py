"""Writes and erases on a full disk: python -m tests.faults.disks FOLDER.

The limit on file size that stands in for the disk holds for a whole process, hence this one.
"""

import errno
import io
import json
import os
import resource
import sys
from collections import Counter
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path

import ownmem
from tests.faults.people import SECRET, QuickEmbedder, derived, fill, kept, rows
from tests.support.traces import traces

_STEP_BYTES = 12 * 1024


class SizeLimit:
    """No file may grow past `room`, until a person's database is deleted."""

    def __init__(self):
        self._usual = resource.getrlimit(resource.RLIMIT_FSIZE)
        sys.addaudithook(self._watch)

    @contextmanager
    def full(self, room):
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, self._usual[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, self._usual)

    def _watch(self, event, arguments):
        if event == "os.remove" and str(arguments[0]).endswith("memory.db"):
            resource.setrlimit(resource.RLIMIT_FSIZE, self._usual)


class SmallDisk:
    """A real file system, filled until only `room` is left."""

    def __init__(self, folder):
        self._filler = Path(folder, "filler")

    @contextmanager
    def full(self, room):
        try:
            with self._filler.open("wb", buffering=0) as filler:
                try:
                    while True:
                        filler.write(bytes(2**20))
                except OSError as error:
                    if error.errno != errno.ENOSPC:
                        raise
                filler.truncate(max(0, filler.tell() - room))
            yield
        finally:
            self._filler.unlink()


def writes(engine):
    """Each kind of write, for a person whom `fill` made."""
    fill(donor := engine.for_user("donor"), "heron")
    donor.export(archive := io.BytesIO())
    return {
        "save": lambda mem: mem.save("Keeps bees on the roof"),
        "update": lambda mem: mem.update(mem.memories().items[0].id, "Has a parrot"),
        "new note": lambda mem: mem.write_note("memory/new/roses.md", "Prune in February."),
        "changed note": lambda mem: mem.write_note("memory/birds.md", "Maya drew a wren."),
        "deleted note": lambda mem: mem.delete_note("memory/birds.md"),
        "changed upload": lambda mem: mem.upload_document(b"Wrens nest low.", name="nests.txt"),
        "deleted upload": lambda mem: mem.remove_document(mem.list_documents()[0].id),
        "scratchpad": lambda mem: mem.update_scratchpad(task="buy seed " * 2000),
        "restore": lambda mem: mem.restore(io.BytesIO(archive.getvalue())),
    }


def everything(mem):
    return kept(mem), rows(mem), derived(mem)


def files(folder):
    found = (path for path in folder.rglob("*") if not path.name.startswith("memory.db"))
    return {path: path.is_file() and path.read_bytes() for path in found}


def starve(folder, disk):
    """Give each write more and more room until it works. Return how often each was refused."""
    opened = partial(ownmem.open, folder, embedder=QuickEmbedder())
    refused = Counter()
    with opened() as engine:
        kinds = writes(engine)
    for name, write in kinds.items():
        with opened() as engine:
            (mem := engine.for_user("kim")).erase()
            fill(mem)
        with opened() as engine:  # anew, so that the write-ahead log has no room to reuse
            mem = engine.for_user("kim")
            before = everything(mem), files(folder / "users/kim")
            for room in count(0, _STEP_BYTES):
                try:
                    with disk.full(room):
                        write(mem)
                    break
                except ownmem.StoreError:
                    refused[name] += 1
                after = everything(mem), files(folder / "users/kim")
                assert after == before, f"{name} failed with {room} bytes free, yet changed data"
            assert everything(mem) != before[0], name
    return refused


def erase_without_room(folder, disk):
    """Of a person whose database is open, and of one whose is not. Return what is left."""
    opened = partial(ownmem.open, folder, embedder=QuickEmbedder())
    left = []
    for is_open in (True, False):
        with opened() as engine:
            fill(engine.for_user("leaver"))
            fill(engine.for_user("stayer"), "heron")
            before = kept(engine.for_user("stayer"))
        with opened() as engine:
            mem = engine.for_user("leaver")
            if is_open:
                kept(mem)
            with disk.full(0):
                mem.erase()
            left += traces(folder, SECRET, "leaver", str(mem.owner_id))
            assert engine.owners() == [engine.for_user("stayer").owner_id]
            assert kept(engine.for_user("stayer")) == before
    return left


def fill_up(folder, disk):
    return {
        "refused": starve(Path(folder, "writes"), disk),
        "left": erase_without_room(Path(folder, "erases"), disk),
    }


if __name__ == "__main__":
    print(json.dumps(fill_up(os.path.realpath(sys.argv[1]), SizeLimit())))
