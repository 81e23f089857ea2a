"""The span of a hit that matters to the query."""

from typing import Final, NamedTuple

from ownmem.corpus.reading import Version
from ownmem.index.chunks import Index
from ownmem.language.sentences import whole
from ownmem.language.words import fold
from ownmem.recall.candidates import Candidates
from ownmem.recall.query import Query
from ownmem.records import CONTEXT

_SHORT_MEMORY: Final = 280  # characters; whoever saved it meant it whole
_ENOUGH: Final = 200  # characters of somebody else's words, which are not read one by one
_PER_TERM: Final = 1.0  # as `Gauge.closeness` counts
_IF_LASTING: Final = 1.5
_NEARLY: Final = 0.5

_Spans = dict[int, tuple[int, int]]  # of statements


class Excerpt(NamedTuple):
    start: int
    stop: int
    statements: tuple[int, ...] = ()  # those that it overlaps, the nearest to the query first


def excerpt(index: Index, query: Query, among: Candidates, row: int, version: Version) -> Excerpt:
    text, start, stop = version.content, int(index.start[row]), int(index.stop[row])
    stated = among.said.statements.spans_in(row)
    if version.kind not in (CONTEXT, "procedure") and (version.role or len(text) > _SHORT_MEMORY):
        own = _best_sentences(index, query, among, row, text, stated) if query.trust == 1 else None
        # Of a very long text, only some sentences have a vector.
        is_good = own and (own == (start, stop) or matches(query, text[slice(*own)]))
        if not is_good and matches(query, text[start:stop]):
            own = _best_match(query, text, start, stop, with_next=own is None)
        start, stop = own or (start, stop)
    within = _overlapping(stated, start, stop)
    return Excerpt(start, stop, tuple(sorted(within, key=lambda n: -among.said.closeness[n])))


def _overlapping(stated: _Spans, start: int, stop: int) -> list[int]:
    return [n for n, (first, last) in stated.items() if first < stop and start < last]


def _best_sentences(
    index: Index, query: Query, among: Candidates, row: int, text: str, stated: _Spans
) -> tuple[int, int] | None:
    """A chunk's best sentence, with those beside it that are nearly as good."""
    sentences, lasting = index.sentences, among.said.statements.lasting
    own = sentences.in_row(row)
    spans = list(zip(sentences.start[own].tolist(), sentences.stop[own].tolist(), strict=True))
    if len(spans) > 1:
        closeness = among.gauge.closeness(among.sentences[own]).tolist()
        scores = [
            near
            + _IF_LASTING * max((lasting[n] for n in _overlapping(stated, start, stop)), default=0)
            + _PER_TERM * matches(query, text[start:stop])
            for near, (start, stop) in zip(closeness, spans, strict=True)
        ]
        best = scores.index(max(scores))
        least = scores[best] - _NEARLY
        spans = [span for n, span in enumerate(spans) if abs(n - best) <= 1 and scores[n] >= least]
    return (spans[0][0], spans[-1][1]) if spans else None


def _best_match(
    query: Query, text: str, start: int, stop: int, *, with_next: bool
) -> tuple[int, int]:
    spans = list(whole(text, start, stop)) or [(start, stop)]
    counts = [matches(query, text[slice(*span)]) for span in spans]
    if not any(counts):
        return start, stop
    start, stop = spans[counts.index(max(counts))]
    if with_next:  # an answer often follows the sentence that repeats the question
        stop = max(stop, *(end for _, end in spans if end - start <= _ENOUGH or end == stop))
    return start, stop


def matches(query: Query, text: str) -> int:
    """Roughly, and much faster than cutting the text into terms."""
    return sum(map(fold(text).__contains__, query.terms))
