"""One person's folder is in trouble, and nobody else notices."""

import errno
import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from ownmem import StoreError


def folder_of(mem):
    return mem._scope.parts.store.folder_of(mem._scope.owner)


@pytest.fixture
def kim(opened, folder):
    mem = opened(folder).for_user("kim")
    mem.write_note("memory/old/plan.md", "Keep bees")
    return mem


def refuse_unlink(monkeypatch, is_refused):
    """Root may delete anything, so the system's refusal is played here."""
    unlink = Path.unlink

    def refusing(path, **options):
        if is_refused(path):
            raise PermissionError(errno.EACCES, "Permission denied")
        unlink(path, **options)

    monkeypatch.setattr(Path, "unlink", refusing)


def test_a_read_only_subfolder_is_erased(kim, folder, monkeypatch):
    (folder_of(kim) / "memory/old").chmod(0o500)
    refuse_unlink(monkeypatch, lambda path: not path.parent.stat().st_mode & 0o200)
    kim.erase()
    assert list(folder.rglob("*.md")) == []


def test_a_file_that_cannot_be_deleted_fails_one_erase_alone(kim, opened, folder, monkeypatch):
    refuse_unlink(monkeypatch, lambda path: path.name == "plan.md")
    with pytest.raises(StoreError, match=f"left in {folder / 'trash'}"):
        kim.erase()
    lee = opened(folder).for_user("lee")
    lee.save("Likes tea")
    assert lee.erase().rows
    assert list(folder.rglob("memory.db")) == []


def test_erase_where_an_open_file_pins_its_folder(kim, folder, monkeypatch):
    rename = Path.rename

    def as_on_windows(path, target):
        if any(Path(os.path.realpath(fd)).is_relative_to(path) for fd in Path("/dev/fd").iterdir()):
            raise PermissionError(errno.EACCES, "Access is denied")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", as_on_windows)
    assert kim.erase().rows
    assert list(folder.rglob("memory.db")) == []


def test_a_locked_database_holds_up_nobody_else(kim, opened, folder):
    path = folder_of(kim) / "memory.db"
    kim._scope.parts.store.close()
    engine = opened(folder)
    with ThreadPoolExecutor(1) as thread:
        with closing(sqlite3.connect(path)) as outsider:
            outsider.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
            waiting = thread.submit(engine.for_user("kim").list_notes)
            for n in range(10):
                assert engine.for_user(n).save("Likes tea").outcome == "added"
            assert not waiting.done()
        assert "memory/old/plan.md" in waiting.result()
