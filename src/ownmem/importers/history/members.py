"""The files of a source, which is a file, a ZIP or a folder."""

import io
import json
import os
import re
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any, Final, cast

from ownmem import limits
from ownmem.errors import InvalidInputError
from ownmem.importers import fields, json_limits, left_out, sources
from ownmem.importers.json_limits import Place
from ownmem.importers.run import Run
from ownmem.runtime import extras

_HEAD_CHARS: Final = 256 * 1024
_ENDINGS: Final = (".json", ".jsonl", ".txt", ".md")
_CONVERSATIONS: Final = re.compile(r"(?i)/conversations[^/]*\.json$")
_DAMAGE: Final = (OSError, EOFError, RuntimeError, ValueError, OverflowError)
_ZIP_DAMAGE: Final = (*_DAMAGE, zipfile.BadZipFile, zlib.error)


class BadFileError(Exception):
    """The rest of a member cannot be read, so skipping a record is no help."""

    def __init__(self, name: str, reason: str) -> None:
        super().__init__(f"{name}: {reason}")
        self.name, self.reason = name, reason


@dataclass(slots=True)
class Member:
    """One file of a source. It is streamed, never held whole."""

    name: str
    size: int
    _open: Callable[[], IO[bytes]]
    position: int = 0

    def head(self) -> str:
        with self._text(errors="replace") as text:
            return text.read(_HEAD_CHARS)

    def start(self, size: int) -> bytes:
        with self.opened() as data:
            return data.read(size)

    def lines(self) -> Iterator[str]:
        """One that is past the limit is cut just after it."""
        with self._text() as text:
            while line := text.readline(limits.IMPORT_RECORD_BYTES + 1):
                rest = line
                while rest and not rest.endswith("\n"):
                    rest = text.readline(_HEAD_CHARS)
                self.position = min(self.position + len(line), self.size)
                yield line.rstrip("\n")

    def objects(self, run: Run) -> Iterator[tuple[int, dict[str, Any]]]:
        """Of JSON Lines, each with its number among the lines that are not blank."""
        for number, line in enumerate(filter(str.strip, self.lines()), 1):
            with run.record(f"{self.name}, line {number}"):
                yield number, fields.record(sources.parse(line.encode()))

    def values(self, *paths: str) -> Iterator[tuple[Place, Any]]:
        """At these paths of one JSON document, such as "*" for the items of an array."""
        with extras.needed("documents", by="Reading an export in JSON"):
            import ijson

        with self._text() as text:
            try:
                for each in json_limits.streamed(text, *paths):
                    self.position = cast(IO[bytes], text.buffer).tell()
                    yield each
            except ijson.JSONError:
                raise InvalidInputError("It is cut short, or not valid JSON.") from None

    @contextmanager
    def _text(self, errors: str = "strict") -> Iterator[io.TextIOWrapper]:
        encoding = json.detect_encoding(self.start(4))
        with self.opened() as data:
            yield io.TextIOWrapper(data, encoding, errors)

    @contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        try:
            with self._open() as data:
                yield data
        except InvalidInputError as error:
            raise BadFileError(self.name, str(error)) from None
        except UnicodeError:
            raise BadFileError(self.name, "Its encoding is not UTF-8 or UTF-16.") from None
        except _ZIP_DAMAGE:
            raise BadFileError(self.name, "It is unreadable, damaged or encrypted.") from None


@contextmanager
def members(path: Path, run: Run, bad: list[BadFileError]) -> Iterator[list[Member]]:
    """Those that some reader may know. The others are counted, or added to `bad`."""
    with ExitStack() as stack:
        if path.is_dir():
            every = list(_in_folder(path, run.store_root))
        elif not path.is_file():
            raise InvalidInputError(f"{path.name} is neither a regular file nor a folder.")
        elif archive := _archive(path):
            every = _in_archive(stack.enter_context(archive), "")
        else:
            yield [_member(path, path.name)]
            return
        found = [each for each in every if each.name.lower().endswith(_ENDINGS)]
        inner = [each for each in every if each.name.lower().endswith(".zip")]
        run.ignore(left_out.OTHER_FILE, len(every) - len(found) - len(inner))
        packed = sum(each.size for each in every) if path.is_dir() else path.stat().st_size
        _require_no_bomb(path, packed, found + inner)
        for each in inner:
            try:
                found += _conversations_in(each, stack, run)
            except BadFileError as error:
                bad.append(error)
        _require_no_bomb(path, packed, found)
        yield found


def _in_folder(path: Path, store_root: Path | None) -> Iterator[Member]:
    files = []
    for folder, below, names in os.walk(path):
        below[:] = [n for n in below if not sources.is_store(Path(folder, n), store_root)]
        files += [Path(folder, name) for name in names]
    for file in sorted(files):
        with suppress(OSError):  # it has just gone, as an agent's files do
            if file.is_file() and not file.is_symlink():
                yield _member(file, file.relative_to(path.parent).as_posix())


def _in_archive(archive: zipfile.ZipFile, prefix: str) -> list[Member]:
    files = (each for each in archive.infolist() if not each.filename.endswith("/"))
    return [Member(prefix + e.filename, e.file_size, partial(_unpacked, archive, e)) for e in files]


def _conversations_in(inner: Member, stack: ExitStack, run: Run) -> list[Member]:
    """OpenAI's privacy portal packs them twice. Whatever else is inside was only uploaded."""
    with ExitStack() as own, inner.opened() as data:
        # A copy, since each step back in a packed file would unpack it from its start.
        copy, entries = own.enter_context(tempfile.TemporaryFile()), 0
        while block := data.read(_HEAD_CHARS):
            copy.write(block)
            if (entries := entries + block.count(b"PK\1\2")) > limits.IMPORT_INNER_FILES:
                raise InvalidInputError(
                    f"It holds over {limits.IMPORT_INNER_FILES:,} files. Import it by itself."
                )
        every = _in_archive(own.enter_context(zipfile.ZipFile(copy)), f"{inner.name}/")
        found = [each for each in every if _CONVERSATIONS.search(each.name)]
        run.ignore(left_out.OTHER_FILE, len(every) - len(found))
        if found:
            stack.push(own.pop_all())
        return found


def _require_no_bomb(path: Path, packed: int, inside: list[Member]) -> None:
    if sum(each.size for each in inside) > max(limits.SPOOL_BYTES, limits.ARCHIVE_RATIO * packed):
        raise InvalidInputError(
            f"{path.name} unpacks to over {limits.ARCHIVE_RATIO} times its size, as no "
            "export does. If you trust it, unpack it and import the folder."
        )


def _archive(path: Path) -> zipfile.ZipFile | None:
    try:
        with path.open("rb") as file:
            is_zip = file.read(4) == b"PK\3\4" or zipfile.is_zipfile(file)
        return zipfile.ZipFile(path) if is_zip else None
    except _ZIP_DAMAGE:
        raise InvalidInputError(
            f"{path.name} is unreadable, damaged or cut short. Download or export it again."
        ) from None


def _unpacked(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    # The other methods unpack a block whole, whatever size the directory gives.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InvalidInputError("It is not packed with Deflate. Unpack the ZIP, and import that.")
    return archive.open(entry)


def _member(file: Path, name: str) -> Member:
    return Member(name, file.stat().st_size, lambda: file.open("rb"))
