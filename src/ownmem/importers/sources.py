"""Reading a source's files, and never those of the store that they go into."""

import json
import os
import re
import stat
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Final, cast

from ownmem import limits
from ownmem.documents import folder_walk, names
from ownmem.errors import InvalidInputError
from ownmem.importers import json_limits
from ownmem.importers.fields import Fields
from ownmem.values import checks
from ownmem.values.encodings import text_of

IN_STORE: Final = "It is inside this store's own folders. Keep the source somewhere else."
_NOT_UNICODE: Final = "It is cut short, or its text is damaged. Save it as UTF-8."
_VALUE_START: Final = re.compile(r"[^\s,]")
# A link put there since the check is not followed, and a named pipe does not block.
_FLAGS: Final = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)


def located(path: object, store_root: Path | None) -> Path:
    """The resolved path of a source that exists."""
    text = os.fspath(path) if isinstance(path, os.PathLike) else path
    given = checks.exact(text, "path", limits.QUERY_CHARS)
    real = Path(os.path.realpath(os.path.expanduser(given)))
    # Before anything else, so that the answer does not tell who is in the store.
    if any(is_store(each, store_root) for each in (real, *real.parents)):
        raise InvalidInputError(f"{given}: {IN_STORE}")
    try:
        real.stat()
    except OSError as error:
        raise InvalidInputError(f"{given}: {folder_walk.unreadable(error)}") from None
    return real


def is_store(folder: Path, store_root: Path | None) -> bool:
    try:
        return store_root is not None and folder.samefile(store_root)
    except OSError:
        return False


def read(file: Path, limit: int) -> bytes:
    if not stat.S_ISREG(file.lstat().st_mode):
        raise InvalidInputError("It is not a regular file.")
    with open(file, "rb", opener=lambda path, flags: os.open(path, flags | _FLAGS)) as stream:
        if (size := os.fstat(stream.fileno()).st_size) > limit:
            raise InvalidInputError(f"It is over {limit:,} bytes. Split it.")
        return stream.read(size)  # a read sets aside all that it asks for


def read_json(file: Path) -> bytes:
    """A whole source of JSON or JSON Lines, with UTF-16 and UTF-32 turned into UTF-8."""
    try:
        data = read(file, limits.IMPORT_BYTES)
        encoding = json.detect_encoding(data)
        return data if encoding.startswith("utf-8") else data.decode(encoding).encode()
    except OSError as error:
        reason = folder_walk.unreadable(error)
    except UnicodeError:
        reason = _NOT_UNICODE
    except InvalidInputError as error:
        reason = str(error)
    raise InvalidInputError(f"{names.printable(str(file))}: {reason}")


def parse(data: bytes, *, is_one_record: bool = True) -> object:
    json_limits.check(data, is_one_record=is_one_record, has_results=not is_one_record)
    return _loaded(data, Fields)


def items(data: bytes) -> Iterator[object]:
    """Of a JSON array. All of it is checked at once, but one item is held at a time."""
    json_limits.check(data, is_one_record=False, has_results=False)
    count = len(cast(list[object], _loaded(data, lambda _: None)))
    text, decoder = text_of(data), json.JSONDecoder(object_pairs_hook=Fields)

    def each() -> Iterator[object]:
        end = text.index("[") + 1
        for _ in range(count):
            start = next(_VALUE_START.finditer(text, end)).start()
            item, end = decoder.raw_decode(text, start)
            yield item

    return each()


def _loaded(data: bytes, as_object: Callable[[list[tuple[str, Any]]], object]) -> object:
    text = text_of(data)  # a line at a time, so that a damaged one cannot garble the others
    try:
        return json.loads(text, object_pairs_hook=as_object)
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in error.doc else ""
        raise InvalidInputError(f"It is not valid JSON, at {line}column {error.colno}.") from None
    except ValueError:
        raise InvalidInputError("Its JSON has too long a number.") from None
