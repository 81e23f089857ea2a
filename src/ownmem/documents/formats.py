"""From a file's bytes to its passages. Parsers are imported when their format is first met."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Final

from ownmem import limits
from ownmem.documents import html
from ownmem.documents.outline import Heading, Passage, at_most, cut, storable, too_deep
from ownmem.errors import InvalidInputError
from ownmem.runtime import extras
from ownmem.values import private
from ownmem.values.encodings import text_of

AS_TEXT: Final = ".txt"  # added to the name of a file of which only the text is kept

_INLINE_FILE: Final = re.compile(r"data:[\w/+.;=-]{0,100}base64,[A-Za-z0-9+/=]{64,}")


def decode(data: bytes) -> str:
    """Unicode text, with plain newlines."""
    return storable(text_of(data))


def encode(name: str, text: str) -> bytes:
    """A page gets a byte order mark, which overrides the encoding that it declares."""
    return text.encode("utf-8-sig" if name.lower().endswith((".html", ".htm")) else "utf-8")


def is_editable(name: str) -> bool:
    return not name.lower().endswith((".pdf", ".docx"))


def public_file(name: str, data: bytes) -> bytes:
    """A text file without its private spans. Any other file, or one with none, is left as it is."""
    if is_editable(name) and b"private" in data.replace(b"\0", b"").lower():  # decoding is slow
        with suppress(InvalidInputError):
            if private.is_in(text := decode(data)):
                return encode(name, private.removed(text, keep_lines=True))
    return data


def as_text(found: list[Passage]) -> bytes:
    return "\n\n".join(each.text for each in found).encode()


def _lines(data: bytes) -> str:
    text = private.removed(decode(data), keep_lines=True)
    at_most(len(text), limits.DOCUMENT_CHARS, "characters of text")
    at_most(text.count("\n"), limits.DOCUMENT_LINES, "lines")
    text = _INLINE_FILE.sub("data:", text)
    # Differences that nobody sees must not count as edits.
    return "\n".join(line.rstrip(" \t") for line in text.replace("\xa0", " ").split("\n"))


def _text(data: bytes, _: private.Filter) -> Iterator[Passage]:
    return cut(_lines(data), numbered=True)


def _markdown(data: bytes, _: private.Filter) -> Iterator[Passage]:
    from ownmem.documents import markdown

    text = _lines(data)
    metadata, at = markdown.properties(text)
    for number, passage in enumerate(cut(text, markdown.headings(text), numbered=True)):
        own = {name: value for name, value in metadata.items() if name == "tags" or not number}
        yield replace(passage, metadata=own, at=at)


def _html(data: bytes, seen: private.Filter) -> Iterator[Passage]:
    return _page(private.removed(decode(data)), seen)


def _page(markup: str, seen: private.Filter) -> Iterator[Passage]:
    """Without the spans whose tags a reader sees, as in Word. The headings move to match."""
    text, headings = html.outline(markup)
    parts, kept, length, done = [], [], 0, 0
    for heading in headings:
        before = seen.public(text[done : heading.start])
        title = seen.public(text[heading.start : heading.stop])
        parts += [before, title]
        length, done = length + len(before) + len(title), heading.stop
        if title.strip():
            kept.append(Heading(heading.level, title.strip(), length - len(title), length))
    return cut("".join([*parts, seen.public(text[done:])]), kept)


def _pdf(data: bytes, seen: private.Filter) -> Iterator[Passage]:
    with extras.needed("documents", by="Reading a PDF"):
        from ownmem.documents import pdf

    for number, text in enumerate(pdf.pages(data), start=1):
        yield from cut(seen.public(text), page=number)


def _docx(data: bytes, seen: private.Filter) -> Iterator[Passage]:
    with extras.needed("documents", by="Reading a Word file"):
        from ownmem.documents import docx

    return _page(docx.as_html(data), seen)


_EXTRACTORS: Final[dict[str, Callable[[bytes, private.Filter], Iterator[Passage]]]] = {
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


def passages(name: str, data: bytes, seen: private.Filter | None = None) -> list[Passage]:
    """A file's passages. An error gives the reason, with neither the file's name nor its text.

    `seen` takes out the private spans that `public_file` cannot.
    """
    if not is_supported(name):
        raise InvalidInputError(
            f"This type of file is not supported. Convert it to one of: {', '.join(SUFFIXES)}."
        )
    at_most(len(data), limits.DOCUMENT_BYTES, "bytes")
    if not data:
        return []
    extract = _EXTRACTORS["." + name.lower().rpartition(".")[2]]
    try:
        found = list(islice(extract(data, seen or private.Filter()), limits.DOCUMENT_PASSAGES + 1))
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
