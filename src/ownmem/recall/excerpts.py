"""The span of a hit that matters to the query."""

import re
from typing import Final, NamedTuple

from ownmem.corpus.index import Index
from ownmem.corpus.reading import Version
from ownmem.languages import fold
from ownmem.recall.candidates import Said
from ownmem.recall.query import Query
from ownmem.records import CONTEXT

_SHORT_MEMORY: Final = 280  # characters; whoever saved it meant it whole
_ENOUGH: Final = 200  # characters of somebody else's words, which are not read one by one
_SENTENCE: Final = re.compile(r"\S.*?(?:(?<!\b\d)[.!?](?=\s)|[。！？]|$)", re.MULTILINE)
_PER_TERM: Final = 1.0  # as `Model.closeness` counts
_IF_LASTING: Final = 1.5
_NEARLY: Final = 0.5


class Excerpt(NamedTuple):
    start: int
    stop: int
    sentences: range = range(0)  # their positions in the index, if it is the person's own


def own_sentences(index: Index, said: Said, query: Query, row: int, text: str) -> list[int]:
    """A chunk's best sentence first, and then those beside it that are nearly as good."""
    sentences = index.sentences
    positions = said.statements.in_row(row)
    if len(positions) < 2:
        return positions
    scores = {
        n: said.closeness[n]
        + _IF_LASTING * said.statements.lasting[n]
        + _PER_TERM * matches(query, text[sentences.start[n] : sentences.stop[n]])
        for n in positions
    }
    best = max(scores, key=scores.__getitem__)
    bar = scores[best] - _NEARLY
    return [best, *(n for n in (best - 1, best + 1) if n in scores and scores[n] >= bar)]


def excerpt(index: Index, query: Query, row: int, version: Version, best: list[int]) -> Excerpt:
    text, start, stop = version.content, int(index.start[row]), int(index.stop[row])
    if version.kind in (CONTEXT, "procedure") or not (version.role or len(text) > _SHORT_MEMORY):
        return Excerpt(start, stop)
    if best:
        first, last, sentences = min(best), max(best), index.sentences
        span = Excerpt(
            int(sentences.start[first]), int(sentences.stop[last]), range(first, last + 1)
        )
        # Of a very long text, only some sentences are read.
        if matches(query, text[span.start : span.stop]) or not matches(query, text[start:stop]):
            return span
    spans = [each.span() for each in _SENTENCE.finditer(text, start, stop)] or [(start, stop)]
    counts = [matches(query, text[slice(*span)]) for span in spans]
    if not any(counts):
        return Excerpt(start, stop)
    start, stop = spans[counts.index(max(counts))]
    if not best:  # an answer often follows the sentence that repeats the question
        stop = max(stop, *(end for _, end in spans if end - start <= _ENOUGH or end == stop))
    return Excerpt(start, stop)


def matches(query: Query, text: str) -> int:
    """Roughly, and much faster than cutting the text into terms."""
    folded = fold(text)
    return sum(term in folded for term in query.terms)
