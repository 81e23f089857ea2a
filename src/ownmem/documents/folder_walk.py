"""Finding the documents at a linked path, and never those of a store."""

import os
import stat
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final

from ownmem import limits
from ownmem.documents import formats, names
from ownmem.documents.ignores import Ignores
from ownmem.errors import InvalidInputError
from ownmem.records.documents import Problem

BAD_NAME: Final = "Its name is not valid Unicode. Rename it."
_SKIPPED: Final = ("node_modules",)
_NAMED: Final = 10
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
    skipped: dict[str, list[str]] = field(default_factory=dict)  # paths, by the reason


def walk(
    path: str,
    store_root: Path | None,
    apart: Collection[str] = (),
    exclude: list[str] | None = None,
) -> Walk:
    """List a link's files, leaving out the paths in `apart`.

    Given a list to `exclude`, it leaves those patterns out too, and what a .gitignore names.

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
        _descend(found, path, root, apart, exclude)
    elif stat.S_ISREG(status.st_mode):
        found.files[path] = status
    else:
        raise InvalidInputError("It is neither a regular file nor a folder.")
    return found


def is_skipped(name: str) -> bool:
    return name.startswith((".", _LOCK_FILE)) or name in _SKIPPED


def unreadable(error: OSError) -> str:
    return f"It could not be read: {error.strerror}."


def _descend(
    found: Walk,
    top: str,
    root: os.stat_result | None,
    apart: Collection[str],
    exclude: list[str] | None,
) -> None:
    waiting = [(top, found.real, Ignores.above(found.real, exclude))]
    while waiting:
        folder, real, ignores = waiting.pop()
        try:
            entries = _entries(real)
        except OSError as error:
            if folder == top:
                raise
            found.unreadable.append(folder + os.sep)
            found.problems.append(Problem(folder, unreadable(error)))
            continue
        found.folders.append(real)
        ignores = ignores.within(real)
        for name, status in entries:
            path = str(Path(folder, name))
            is_folder = stat.S_ISDIR(status.st_mode)
            if path in apart or (is_folder and _is_store(real / name, root)):
                continue
            if reason := _why_skipped(name, status) or ignores.reason(
                real / name, is_folder=is_folder
            ):
                found.skipped.setdefault(reason, []).append(names.printable(path))
            elif names.printable(path) != path:
                found.problems.append(Problem(names.printable(path), BAD_NAME))
            elif is_folder:
                waiting.append((path, real / name, ignores))
            else:
                found.files[path] = status
        if len(found.files) > limits.FOLDER_FILES:
            raise InvalidInputError(
                f"It holds over {limits.FOLDER_FILES:,} documents. Link smaller folders."
            )


def _entries(folder: Path) -> list[tuple[str, os.stat_result]]:
    found = []
    with os.scandir(folder) as entries:
        for entry in entries:
            with suppress(FileNotFoundError):
                found.append((entry.name, os.lstat(entry.path)))
    return sorted(found, key=lambda pair: pair[0])


def _why_skipped(name: str, status: os.stat_result) -> str | None:
    if is_skipped(name):
        return "It is hidden, or holds a program's own files."
    if stat.S_ISLNK(status.st_mode):  # so a walk cannot loop
        return "It is a symbolic link. Link what it points to."
    is_document = stat.S_ISREG(status.st_mode) and formats.is_supported(name)
    return None if is_document or stat.S_ISDIR(status.st_mode) else "Its type is not supported."


def summary(found: Walk) -> list[tuple[str, str]]:
    """The first few paths that were skipped for each reason, and a count of the rest."""
    lines = []
    for reason, paths in found.skipped.items():
        lines += [(path, reason) for path in paths[:_NAMED]]
        lines += [(f"{len(paths) - _NAMED:,} more", reason)] * (len(paths) > _NAMED)
    return lines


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
