"""Cutting what a person wrote into sentences, and a question off the end of a remark."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Final, NamedTuple

from ownmem import limits

_LONGEST: Final = 280  # characters; a longer sentence says several things
_SHORTEST_CLAUSE: Final = 3  # words
_LONG_QUOTE: Final = 7  # words; a shorter one that does not say "I" is a title or a term

_FIRST_PERSON: Final = r"(?:i|i['’]?m|i['’]?ve|my|we|our)\b"
_SAYS_I: Final = re.compile(rf"\b{_FIRST_PERSON}", re.IGNORECASE)
_CODE: Final = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_QUOTE: Final = re.compile(
    r"""(?<!\w)(?:"[^"]{1,4000}"|“[^“”]{1,4000}”|«[^«»]{1,4000}»"""
    r"""|['‘](?=\w)(?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,1000}['’](?!\w))"""
)
_LINE: Final = re.compile(r"[^\r\n]+")
# A quoted reply, a heading, a table's row, or a line of a brief
_NOT_SAID: Final = re.compile(r"\s*(?:>|#{1,6} |\||- \[\d{4}-\d\d-\d\d)")
_BULLET: Final = re.compile(r"\s*(?:(?:[-*+•]|\d{1,2}[.)])\s+(?:\[[ xX]\]\s+)?)?")
_ABBREVIATIONS: Final = "Dr Mr Mrs Ms St Mt Prof Jr Sr Sra vs approx e.g i.e a.m p.m"
_NOT_SHORTENED: Final = "".join(rf"(?<!\b{re.escape(w)})" for w in _ABBREVIATIONS.split())
_SENTENCE_END: Final = re.compile(
    rf"(?:(?<!\b[A-Z])(?i:{_NOT_SHORTENED})\.|[!?…])[\"”')]?\s+|[。！？]"
)
_CLAUSE_END: Final = re.compile(
    r"(?:[,;]|\s[-–—])\s(?=(?:so |and |but )?(?:(?:can|could|would|will|do) (?:you|u|i)\b|what"
    r"|how\b|should i\b|(?:is|are|does) (?:it|there|that|this)\b|any (?:idea|tip|sugg|rec)|¿))"
    rf"|:\s(?=(?:\S{{1,20}}\s){{0,3}}{_FIRST_PERSON})",
    re.IGNORECASE,
)
# A remark run on after a request: "find me a desk, we moved last week"
_RUN_ON: Final = re.compile(rf",\s(?={_FIRST_PERSON})", re.IGNORECASE)
_DEPENDS: Final = re.compile(
    r"\b(?:if|when(?:ever)?|since|as|because|(?:al)?though|while|unless|suppose|imagine|pretend"
    r"|say|says|said|wrote|goes|like|after|before|once|way|speaking|note|honest)\b"
    r"|^\W*(?:in|on|for)\b",
    re.IGNORECASE,
)
# Where to cut a sentence that is too long, the best first
_BREATHS: Final = [
    re.compile(pattern)
    for pattern in (r"; |, (?=and |but |so )", r" (?=(?:and|but|so) [Ii]\b)", r", |，", r" ")
]


class Span(NamedTuple):
    start: int
    stop: int
    is_quoted: bool = False


def split(text: str) -> list[Span]:
    """The sentences of a text, without its code. Of very many, the first and the last."""
    prose = _CODE.sub(lambda code: "\n" * len(code[0]), text)
    found = [
        Span(start, stop, part.is_quoted)
        for part in _parts(prose)
        for start, stop in _sentences(prose, part.start, part.stop)
        if _is_prose(prose[start:stop])
    ]
    half = limits.SENTENCES // 2
    return found if len(found) <= limits.SENTENCES else found[:half] + found[-half:]


def _parts(text: str) -> Iterator[Span]:
    """The text as quotations and what lies between them."""
    start = 0
    for quote in _QUOTE.finditer(text):
        words = len(quote[0].split())
        if words >= _LONG_QUOTE or (words >= _SHORTEST_CLAUSE and _SAYS_I.search(quote[0])):
            yield Span(start, quote.start())
            yield Span(quote.start() + 1, quote.end() - 1, is_quoted=True)
            start = quote.end()
    yield Span(start, len(text))


def _sentences(text: str, start: int, stop: int) -> Iterator[tuple[int, int]]:
    for line in _LINE.finditer(text, start, stop):
        if _NOT_SAID.match(line[0]):
            continue
        bullet = _BULLET.match(text, line.start(), line.end())
        first = bullet.end() if bullet else line.start()
        ends = [end.end() for end in _SENTENCE_END.finditer(text, first, line.end())]
        for sentence in pairwise([first, *ends, line.end()]):
            for clause in _clauses(text, *sentence):
                for part in _run_ons(text, *clause):
                    yield from _shortened(text, *part)


def _clauses(text: str, start: int, stop: int) -> Iterator[tuple[int, int]]:
    for cut in _CLAUSE_END.finditer(text, start, stop):
        if cut[0][0] == ":" or text.count(" ", start, cut.end()) >= _SHORTEST_CLAUSE:
            yield start, cut.end()
            start = cut.end()
    yield start, stop


def _run_ons(text: str, start: int, stop: int) -> Iterator[tuple[int, int]]:
    cut = _RUN_ON.search(text, start, stop)
    before = text[start : cut.start()] if cut else ""
    if cut and before.count(" ") >= _SHORTEST_CLAUSE and not _DEPENDS.search(before):
        yield start, cut.end()
        start = cut.end()
    yield start, stop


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
