"""From the network's scores for each piece to the spans of a text.

A span is a sentence, less the parts that the network is sure tell nothing. A sentence is divided
only where it surely says two different things: scraps of one would each be read as a statement.
"""

import math
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Final, NamedTuple

import numpy as np

from ownmem.language.sentences import every_place, split
from ownmem.language.words import UNSPACED
from ownmem.profile import labels
from ownmem.profile.labels import Voice
from ownmem.profile.pieces import Piece
from ownmem.profile.subjects import DELICATE, SUBJECTS
from ownmem.store.base import Vectors

_MARKED: Final = 0.1  # how likely some piece must be to tell something
_BEST_RUN: Final = 4  # a span is as likely as that many of its pieces in a row
_TERSE: Final = 7  # pieces: so short a request to forget may mark one alone, such as "that"
_LIKELY: Final = 0.5  # of a subject
_SURE: Final = 0.85  # of each side of a division
_KEPT: Final = 0.02  # how likely a piece at a span's edge must be, over its likeliest
_KEPT_OF_A_QUESTION: Final = 0.1  # which mostly asks for something
_KEPT_OF_A_REQUEST: Final = 0.5  # to forget, which marks only what it names
_REACH: Final = 24  # characters that a span may grow by, on each side, to end with its clause
# A sensitive sentence tints its neighbours, and one of many looks sensitive by chance.
_PER_DOUBLING, _HIGHEST_BAR = 0.5, 1.0
_IN_WORD: Final = re.compile(rf"(?:(?![{UNSPACED}])[\w'’]){{2}}")
_BETWEEN_CLAUSES: Final = re.compile(r"[,;:]\s|[，；：]|\s[-–—]\s")
_EDGES: Final = " \t,;:，；：、-–—"


class Span(NamedTuple):
    start: int
    stop: int
    voice: Voice
    likelihood: float  # of that voice
    subject: int  # a position in SUBJECTS
    certainty: float  # of the subject
    is_change: bool
    is_answer: bool
    is_sensitive: bool = False


def softmax(scores: Vectors) -> Vectors:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Vectors = raised / raised.sum(axis=-1, keepdims=True)
    return shares


def sensitivity_of(scores: Vectors) -> float:
    """Of a run of pieces. Above zero, it is sensitive."""
    return float(softmax(scores[:, labels.TELLING]) @ scores[:, labels.SENSITIVE])


def sensitive_sentences(
    text: str, pieces: list[Piece], scores: Vectors, spans: list[Span]
) -> Iterator[tuple[int, int]]:
    """Code and quotes count too, since a hit shows them."""
    stops = np.array([piece.stop for piece in pieces])
    places = list(every_place(text))
    bar = min(_PER_DOUBLING * math.log2(len(places) or 1), _HIGHEST_BAR)
    for start, stop in places:
        run = scores[slice(*stops.searchsorted((start, stop), "right"))]
        is_stated = any(s.is_sensitive and s.start < stop and start < s.stop for s in spans)
        if is_stated or (len(run) and sensitivity_of(run) > bar):
            yield start, stop


def spans_of(text: str, pieces: list[Piece], scores: Vectors) -> list[Span]:
    """`scores` has a row for each piece."""
    scored = _Scored(text, pieces, scores)
    if scored.marked.max() < _MARKED:
        return []
    stops = np.array([piece.stop for piece in pieces])
    sentences = (stops.searchsorted(sentence, "right").tolist() for sentence in split(text))
    return [
        scored.trimmed(part)
        for first, stop in sentences
        if scored.marked[first:stop].max(initial=0) >= _MARKED
        for part in scored.parts(first, stop)
    ]


class _Scored:
    """Its methods take positions among the pieces."""

    def __init__(self, text: str, pieces: list[Piece], scores: Vectors) -> None:
        self._text, self._pieces, self._scores = text, pieces, scores
        self._voices = softmax(scores[:, labels.VOICES])
        self.marked = 1 - self._voices[:, Voice.NONE]

    def parts(self, first: int, stop: int) -> Iterator[slice]:
        cuts = [
            n
            for n in range(first + 1, stop)
            if self._scores[n, labels.BEGINS] > 0
            and not _IN_WORD.match(self._text, self._pieces[n].start - 1)
        ]
        for cut, end in pairwise([*cuts, stop]):
            one, other = self._judged(slice(first, cut)), self._judged(slice(cut, end))
            is_sure = min(one.likelihood, other.likelihood, one.certainty, other.certainty) >= _SURE
            if is_sure and (one.voice, one.subject) != (other.voice, other.subject):
                yield slice(first, cut)
                first = cut
        yield slice(first, stop)

    def trimmed(self, part: slice) -> Span:
        span, text = self._judged(part), self._text
        shares, is_request = self._voices[part, span.voice], span.voice == Voice.FORGET
        least = _KEPT_OF_A_QUESTION if text[span.stop - 1] in "?？" else _KEPT
        kept = np.flatnonzero(
            shares >= shares.max() * (_KEPT_OF_A_REQUEST if is_request else least)
        )
        start, stop = (
            self._pieces[part.start + kept[0]].start,
            self._pieces[part.start + kept[-1]].stop,
        )
        while start > span.start and _IN_WORD.match(text, start - 1):
            start -= 1
        while 0 < stop < span.stop and _IN_WORD.match(text, stop - 1):
            stop += 1
        if not is_request:
            gaps = [each.span() for each in _BETWEEN_CLAUSES.finditer(text, span.start, span.stop)]
            opening = max([span.start, *(after for _, after in gaps if after <= start)])
            closing = min([span.stop, *(before for before, after in gaps if after >= stop)])
            start = opening if start - opening <= _REACH else start
            stop = closing if closing - stop <= _REACH else stop
        if words := text[start:stop].strip(_EDGES):
            start = text.index(words, start)
            stop = start + len(words)
            shown = [start < each.stop and each.start < stop for each in self._pieces[part]]
            is_sensitive = SUBJECTS[span.subject].name in DELICATE and span.certainty >= _LIKELY
            is_sensitive |= any(shown) and sensitivity_of(self._scores[part][shown]) > 0
            return span._replace(start=start, stop=stop, is_sensitive=is_sensitive)
        return span._replace(likelihood=0)

    def _judged(self, part: slice) -> Span:
        size = min(_BEST_RUN, part.stop - part.start)
        runs = np.lib.stride_tricks.sliding_window_view(self._voices[part], size, axis=0)
        likelihoods = runs.mean(axis=2).max(axis=0)
        if part.stop - part.start <= _TERSE:
            likelihoods[Voice.FORGET] = self._voices[part, Voice.FORGET].max()
        voice = Voice(1 + int(likelihoods[1:].argmax()))
        weights = self._voices[part, voice] + 1e-9
        weights /= weights.sum()
        subjects = weights @ softmax(self._scores[part, labels.SUBJECT])
        flags = weights @ self._scores[part] > 0
        return Span(
            start=self._pieces[part.start].start,
            stop=self._pieces[part.stop - 1].stop,
            voice=voice,
            likelihood=float(likelihoods[voice]),
            subject=int(subjects.argmax()),
            certainty=float(subjects.max()),
            is_change=bool(flags[labels.CHANGE]),
            is_answer=bool(flags[labels.ANSWER]),
        )
