"""Finding the documents at a linked path, and never those of a store."""

import os
import stat
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final

from ownmem import limits
from ownmem.documents import formats, names
from ownmem.errors import InvalidInputError
from ownmem.records.documents import Problem

BAD_NAME: Final = "Its name is not valid Unicode. Rename it."
_SKIPPED: Final = ("node_modules",)
_LOCK_FILE: Final = "~$"  # Word keeps one beside each open document


@dataclass(slots=True)
class Walk:
    """Paths are as the link spells them. Only `real` and `folders` are resolved."""

    real: Path
    is_folder: bool
    device: str
    files: dict[str, os.stat_result] = field(default_factory=dict)
    folders: list[Path] = field(default_factory=list)  # those that were listed, resolved
    unreadable: list[str] = field(default_factory=list)  # folders, whose files may well be there
    problems: list[Problem] = field(default_factory=list)


def walk(path: str, store_root: Path | None, apart: Collection[str] = ()) -> Walk:
    """List a link's files, leaving out the paths in `apart`.

    Raises OSError if the path cannot be reached, and InvalidInputError if it is refused.
    """
    real = Path(os.path.realpath(path))
    root = store_root.stat() if store_root else None
    # Before anything is looked up, so that the answer does not tell who or what is in a store.
    if any(_is_store(each, root) for each in (real, *real.parents)):
        raise InvalidInputError(
            "It is in an ownmem store, or in a folder that holds a memory.db. People's files "
            "cannot be linked: copy yours elsewhere, or use write_note() or upload_document()."
        )
    status = real.stat()
    found = Walk(real, stat.S_ISDIR(status.st_mode), str(status.st_dev))
    if found.is_folder:
        _descend(found, path, root, apart)
    elif stat.S_ISREG(status.st_mode):
        found.files[path] = status
    else:
        raise InvalidInputError("It is neither a regular file nor a folder.")
    return found


def is_skipped(name: str) -> bool:
    return name.startswith((".", _LOCK_FILE)) or name in _SKIPPED


def unreadable(error: OSError) -> str:
    return f"It could not be read: {error.strerror}."


def _descend(found: Walk, top: str, root: os.stat_result | None, apart: Collection[str]) -> None:
    waiting = [(top, found.real)]
    while waiting:
        folder, real = waiting.pop()
        try:
            entries = _entries(real)
        except OSError as error:
            if folder == top:
                raise
            found.unreadable.append(folder + os.sep)
            found.problems.append(Problem(folder, unreadable(error)))
            continue
        found.folders.append(real)
        for name, status in entries:
            path = str(Path(folder, name))
            is_folder = stat.S_ISDIR(status.st_mode)
            if path in apart or (is_folder and _is_store(real / name, root)):
                continue
            if names.printable(path) != path:
                found.problems.append(Problem(names.printable(path), BAD_NAME))
            elif is_folder:
                waiting.append((path, real / name))
            else:
                found.files[path] = status
        if len(found.files) > limits.FOLDER_FILES:
            raise InvalidInputError(
                f"It holds over {limits.FOLDER_FILES:,} documents. Link smaller folders."
            )


def _entries(folder: Path) -> list[tuple[str, os.stat_result]]:
    """Visible subfolders and documents. No symbolic link is among them, so a walk cannot loop."""
    found = []
    with os.scandir(folder) as entries:
        for entry in entries:
            if is_skipped(entry.name):
                continue
            is_document = entry.is_file(follow_symlinks=False) and formats.is_supported(entry.name)
            if is_document or entry.is_dir(follow_symlinks=False):
                try:
                    found.append((entry.name, os.lstat(entry.path)))
                except FileNotFoundError:
                    continue
    return sorted(found, key=lambda pair: pair[0])


def _is_store(folder: Path, root: os.stat_result | None) -> bool:
    """This store's root under any spelling, or the people of any other store."""
    try:
        # A database is never opened here: closing it would drop this process's locks on it.
        return (
            (root is not None and os.path.samestat(folder.stat(), root))
            or (folder / "memory.db").exists()
            or (folder.name in ("users", "trash") and (folder.parent / "engine.db").exists())
        )
    except OSError:
        return False  # then nothing in it can be read either
