"""Cutting text into sentences. Those of `split` are stored, so a change needs a migration."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import Final

from ownmem import limits

_LONGEST: Final = 280  # characters; a longer sentence says several things

_CODE: Final = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_LINE: Final = re.compile(r"[^\r\n]+")
# A quoted reply, a heading, a table's row, or a line of a brief
_NOT_SAID: Final = re.compile(r"\s*(?:>|#{1,6} |\||- \[\d{4}-\d\d-\d\d)")
_BULLET: Final = re.compile(r"\s*(?:(?:[-*+•]|\d{1,2}[.)])\s+(?:\[[ xX]\]\s+)?)?")
_ABBREVIATIONS: Final = "Dr Mr Mrs Ms St Mt Prof Jr Sr Sra vs approx e.g i.e a.m p.m"
_NOT_SHORTENED: Final = "".join(rf"(?<!\b{re.escape(w)})" for w in _ABBREVIATIONS.split())
SENTENCE_END: Final = re.compile(
    rf"(?:(?=\.)(?<!\b[A-Z])(?i:{_NOT_SHORTENED})\.|[!?…])[\"”')]?\s+|[。！？]"
)
# Where to cut a sentence that is too long, the best first
_BREATHS: Final = [
    re.compile(pattern)
    for pattern in (r"; |, (?=and |but |so )", r" (?=(?:and|but|so) [Ii]\b)", r", |，", r" ")
]


def split(text: str) -> list[tuple[int, int]]:
    """The sentences of a text, without its code. Of very many, the first and the last."""
    prose = _CODE.sub(lambda code: "\n" * len(code[0]), text)
    found = [(start, stop) for start, stop in _sentences(prose) if _is_prose(prose[start:stop])]
    half = limits.SENTENCES // 2
    return found if len(found) <= limits.SENTENCES else found[:half] + found[-half:]


def whole(text: str, start: int, stop: int) -> Iterator[tuple[int, int]]:
    """Every sentence of a stretch, however long, and with its bullet."""
    for line in _LINE.finditer(text, start, stop):
        for first, last in pairwise([line.start(), *_edges(text, *line.span())[1:]]):
            if piece := text[first:last].rstrip():
                yield first + len(piece) - len(piece.lstrip()), first + len(piece)


def every_sentence(text: str) -> list[str]:
    """Every sentence, those of code and quotes too, so that no word is left out."""
    return [
        piece.strip() for line in _LINE.findall(text) for piece in _pieces(line) if piece.strip()
    ]


def every_place(text: str) -> Iterator[tuple[int, int]]:
    """Where each of `every_sentence` stands."""
    stop = 0
    for sentence in every_sentence(text):
        start = text.index(sentence, stop)
        stop = start + len(sentence)
        yield start, stop


def without(text: str, sentences: Collection[str]) -> str:
    """A text less some of `every_sentence`. It is empty if no word is left."""
    kept, is_cut = [], False
    for line, end in re.findall(r"([^\r\n]*)(\r\n?|\n|\Z)", text):
        rest = "".join(piece for piece in _pieces(line) if piece.strip() not in sentences)
        is_cut |= rest != line
        if rest == line:
            kept.append(line + end)
        elif rest.strip():
            kept.append(rest.rstrip() + end)
    if not is_cut:
        return text
    left = "".join(kept).strip()
    return left if any(map(str.isalnum, left)) else ""


def _pieces(line: str) -> list[str]:
    """They add up to the line."""
    starts = [start for start, stop in _of_line(line, 0, len(line)) if start < stop]
    return [line[start:stop] for start, stop in pairwise([0, *starts[1:], len(line)])]


def _sentences(text: str) -> Iterator[tuple[int, int]]:
    for line in _LINE.finditer(text):
        if not _NOT_SAID.match(line[0]):
            yield from _of_line(text, *line.span())


def _of_line(text: str, start: int, stop: int) -> Iterator[tuple[int, int]]:
    for sentence in pairwise(_edges(text, start, stop)):
        yield from _shortened(text, *sentence)


def _edges(text: str, start: int, stop: int) -> list[int]:
    """Where each sentence of a line starts, and where the line stops."""
    bullet = _BULLET.match(text, start, stop)
    first = bullet.end() if bullet else start
    return [first, *(end.end() for end in SENTENCE_END.finditer(text, first, stop)), stop]


def _shortened(text: str, start: int, stop: int) -> Iterator[tuple[int, int]]:
    while stop - start > _LONGEST:
        window = (start + _LONGEST // 4, start + _LONGEST)
        cuts = (cut.end() for breath in _BREATHS for cut in breath.finditer(text, *window))
        end = next(cuts, window[1])
        yield _trimmed(text, start, end)
        start = end
    yield _trimmed(text, start, stop)


def _trimmed(text: str, start: int, stop: int) -> tuple[int, int]:
    piece = text[start:stop].rstrip().rstrip(",;-–— ")
    return start + len(piece) - len(piece.lstrip()), start + len(piece)


def _is_prose(piece: str) -> bool:
    """Code and logs are mostly not letters, or are dense with brackets."""
    symbols = sum(map(piece.count, "{}[]<>=_\\"))
    return 2 * sum(map(str.isalpha, piece)) > len(piece) * 0.7 and 16 * symbols < len(piece)
