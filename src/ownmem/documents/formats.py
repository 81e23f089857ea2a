"""From a file's bytes to its passages. Parsers are imported when their format is first met."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Final

from ownmem import limits
from ownmem.documents import html
from ownmem.documents.outline import Passage, at_most, cut, storable, too_deep
from ownmem.errors import InvalidInputError

# Older code pages are left out: a guess between them garbles short texts, even valid UTF-8.
_ENCODINGS: Final = ["utf_8", "utf_16", "utf_32"]
_INLINE_FILE: Final = re.compile(r"data:[\w/+.;=-]{0,100}base64,[A-Za-z0-9+/=]{64,}")


def decode(data: bytes) -> str:
    """Unicode text, with plain newlines."""
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf).best()
    if match is None or "\0" in str(match):
        raise InvalidInputError(
            "The file is binary, or its encoding is not UTF-8 or UTF-16. Save it as UTF-8 text."
        )
    return storable(str(match).removeprefix("\ufeff"))


def _lines(data: bytes) -> str:
    text = decode(data)
    at_most(len(text), limits.DOCUMENT_CHARS, "characters of text")
    at_most(text.count("\n"), limits.DOCUMENT_LINES, "lines")
    text = _INLINE_FILE.sub("data:", text)
    # Differences that nobody sees must not count as edits.
    return "\n".join(line.rstrip(" \t") for line in text.replace("\xa0", " ").split("\n"))


def _text(data: bytes) -> Iterator[Passage]:
    return cut(_lines(data), numbered=True)


def _markdown(data: bytes) -> Iterator[Passage]:
    from ownmem.documents import markdown

    text = _lines(data)
    metadata, at = markdown.properties(text)
    for number, passage in enumerate(cut(text, markdown.headings(text), numbered=True)):
        own = {name: value for name, value in metadata.items() if name == "tags" or not number}
        yield replace(passage, metadata=own, at=at)


def _html(data: bytes) -> Iterator[Passage]:
    return cut(*html.outline(decode(data)))


def _pdf(data: bytes) -> Iterator[Passage]:
    from ownmem.documents import pdf

    for number, text in enumerate(pdf.pages(data), start=1):
        yield from cut(text, page=number)


def _docx(data: bytes) -> Iterator[Passage]:
    from ownmem.documents import docx

    return cut(*html.outline(docx.as_html(data)))


_EXTRACTORS: Final[dict[str, Callable[[bytes], Iterator[Passage]]]] = {
    ".md": _markdown,
    ".markdown": _markdown,
    ".mdx": _markdown,
    ".txt": _text,
    ".html": _html,
    ".htm": _html,
    ".pdf": _pdf,
    ".docx": _docx,
}
SUFFIXES: Final = tuple(_EXTRACTORS)


def is_supported(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


def passages(name: str, data: bytes) -> list[Passage]:
    """A file's passages. An error gives the reason, with neither the file's name nor its text."""
    if not is_supported(name):
        raise InvalidInputError(
            f"This type of file is not supported. Convert it to one of: {', '.join(SUFFIXES)}."
        )
    at_most(len(data), limits.DOCUMENT_BYTES, "bytes")
    if not data:
        return []
    extract = _EXTRACTORS["." + name.lower().rpartition(".")[2]]
    try:
        found = list(islice(extract(data), limits.DOCUMENT_PASSAGES + 1))
    except (InvalidInputError, ImportError):
        raise
    except RecursionError:
        raise too_deep() from None
    except Exception:  # parsers raise anything at all, and their messages quote the document
        raise InvalidInputError(
            "The file is damaged, or is not of the type that its ending says. "
            "Open it in its own program and save it again."
        ) from None
    at_most(len(found), limits.DOCUMENT_PASSAGES, "passages")
    return found
