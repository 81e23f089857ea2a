"""Cutting a document's text into passages that follow its headings.

A passage has at most 256 estimated tokens, so that it fits the embedder's window. A longer section
is cut between paragraphs, then lines, sentences, words and characters. Each cut is chosen by the
text around it, so an edit changes only the passages near it.
"""

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Final

from ownmem import limits
from ownmem.corpus.chunking import CHUNK_TOKENS, estimate_tokens
from ownmem.errors import InvalidInputError
from ownmem.language.sentences import SENTENCE_END

# Where text may be cut, best first: paragraphs, lines, sentences, words, anywhere.
_BREAKS: Final = tuple(
    re.compile(pattern, re.DOTALL)
    for pattern in (r"\n\s*\n", r"\n", SENTENCE_END.pattern, r"\s+", r".{1,32}")
)
_WHOLE_LINE_BREAKS: Final = 2
_RANKED_CHARS: Final = 24


_Piece = tuple[int, int, int]  # start, stop, and no fewer tokens than it has


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    headings: tuple[str, ...] = ()
    page: int | None = None
    lines: tuple[int, int] | None = None  # from 1, both ends included
    # From front matter
    metadata: dict[str, Any] = field(default_factory=dict, hash=False)
    at: str | None = None


@dataclass(frozen=True, slots=True)
class Heading:
    """A heading, and where it starts and stops in the text."""

    level: int
    title: str
    start: int
    stop: int


def storable(text: str) -> str:
    """The text with plain newlines, and with nothing that a database refuses."""
    return limits.UNSTORABLE.sub("", text).replace("\r\n", "\n").replace("\r", "\n")


def at_most(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise InvalidInputError(
            f"The file is too large: it has over {limit:,} {what}. Split it into smaller files."
        )


def too_deep() -> InvalidInputError:
    return InvalidInputError(
        f"The file's markup nests over {limits.MARKUP_DEPTH} deep. Save it as plain text."
    )


def cut(
    text: str, headings: Sequence[Heading] = (), *, page: int | None = None, numbered: bool = False
) -> Iterator[Passage]:
    """The passages of storable text. With `numbered`, each cites its lines."""
    line, counted = 1, 0
    for path, first, body, last in _sections(text, headings):
        for start, stop, _ in _pieces(text, first, last, body, 0):
            words = text[start:stop].rstrip()
            if not words:
                continue
            blank_lines = words.rfind("\n", 0, len(words) - len(words.lstrip())) + 1
            words, begin = words[blank_lines:], start + blank_lines
            line, counted = line + text.count("\n", counted, begin), begin
            yield Passage(words, path, page, (line, line + words.count("\n")) if numbered else None)


def _sections(
    text: str, headings: Sequence[Heading]
) -> Iterator[tuple[tuple[str, ...], int, int, int]]:
    """Each section's heading path, its start, the start of its body, and its stop."""
    above: list[Heading] = []
    path: tuple[str, ...] = ()
    start = body = 0
    for heading in headings:
        # A heading with nothing before its first subheading opens that one's passage.
        if not above or heading.level <= above[-1].level or text[body : heading.start].strip():
            yield path, start, body, heading.start
            start = heading.start
        above = [*(outer for outer in above if outer.level < heading.level), heading]
        kept = path[: sum(1 for outer in above[:-1] if outer.title.strip())]
        title = " ".join(heading.title.split())[: limits.HEADING_CHARS]
        path, body = (*kept, title) if title else kept, heading.stop
    yield path, start, body, len(text)


def _pieces(text: str, start: int, stop: int, body: int, depth: int) -> list[_Piece]:
    if stop - start <= 4 * CHUNK_TOKENS:
        tokens = estimate_tokens(text[start:stop])
        if tokens <= CHUNK_TOKENS:
            return [(start, stop, tokens)]
    first = start
    if depth < _WHOLE_LINE_BREAKS and start < body:  # a heading stays with what follows it
        first = stop - len(text[body:stop].lstrip())
    breaks = (match.end() for match in _BREAKS[depth].finditer(text, first, stop))
    edges = [start, *(edge for edge in breaks if edge < stop), stop]
    return _joined(
        text, [piece for a, b in pairwise(edges) for piece in _pieces(text, a, b, body, depth + 1)]
    )


def _joined(text: str, pieces: list[_Piece]) -> list[_Piece]:
    """Join neighbours while they fit, in an order set by the text at each seam.

    Filling from the top would let one insertion move every later boundary, and each moved passage
    is embedded again. In this order a boundary depends only on the text near it.
    """
    if len(pieces) == 1:
        return pieces

    def rank(seam: int) -> int:
        at = pieces[seam][0]
        return zlib.crc32(text[max(at - _RANKED_CHARS, 0) : at + _RANKED_CHARS].encode())

    # Of each run of joined pieces, both ends know the other end, and the first knows the size.
    other_end = list(range(len(pieces)))
    sizes = [tokens for _, _, tokens in pieces]
    for seam in sorted(range(1, len(pieces)), key=rank):
        first, last = other_end[seam - 1], other_end[seam]
        if sizes[first] + sizes[seam] <= CHUNK_TOKENS:
            sizes[first] += sizes[seam]
            other_end[first], other_end[last] = last, first
    runs, first = [], 0
    while first < len(pieces):
        runs.append((pieces[first][0], pieces[other_end[first]][1], sizes[first]))
        first = other_end[first] + 1
    return runs
