"""From a query to hits, in three steps: candidates, their signals, and the best as hits."""

import heapq
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from ownmem.corpus.filters import Filters
from ownmem.index.chunks import Index
from ownmem.profile import backlog
from ownmem.profile.gauge import Gauge
from ownmem.profile.statements import statements_of
from ownmem.recall.candidates import Candidates, candidates
from ownmem.recall.hits import best_scores, flagged, hits
from ownmem.recall.query import Query
from ownmem.recall.signals import signals
from ownmem.recall.view import View, samples_for
from ownmem.records import Hit
from ownmem.scope import Scope
from ownmem.store.base import Transaction, Vectors


@dataclass(frozen=True, slots=True)
class _Scored:
    index: Index
    among: Candidates
    shares: dict[str, Vectors]


def find(
    scope: Scope, text: str, filters: Filters, limit: int, others: Sequence[Scope] = ()
) -> list[Hit]:
    """With `others`, each owner is scored alone, and only what makes the merged list is read."""
    if (query := Query.embedded(scope, text)) is None:
        return []
    samples = samples_for(scope, filters)

    def scored(tx: Transaction, index: Index, gauge: Gauge) -> _Scored | None:
        view = View(tx, statements_of(tx, index, gauge), samples, filters, query.now)
        if not view.for_hits.any():
            return None
        among = candidates(tx, index, gauge, query, view.for_hits)
        return _Scored(index, among, signals(index, query, among))

    def read(tx: Transaction, own: _Scored | None, most: int) -> list[Hit]:
        if own is None or not most:
            return []
        found = hits(tx, own.index, query, own.among, own.shares, most, sensitive=filters.sensitive)
        return flagged(tx, own.among, found)

    theirs = []
    for other in others:
        with backlog.search(other) as seen:
            theirs.append(scored(*seen))
    with backlog.search(scope) as seen:
        own = scored(*seen)
        # What is left out as sensitive makes room that the scores do not show.
        is_shared_out = others and filters.sensitive
        places = _places([own, *theirs], limit) if is_shared_out else [limit] * (1 + len(others))
        lists = [read(seen[0], own, places[0])]
    for other, known, most in zip(others, theirs, places[1:], strict=True):
        if known and most:
            with backlog.search(other) as (tx, index, gauge):
                current = known if index is known.index else scored(tx, index, gauge)
                lists.append(read(tx, current, most))
    return list(islice(heapq.merge(*lists, key=lambda hit: -hit.score), limit))


def _places(owners: list[_Scored | None], limit: int) -> list[int]:
    """How many of the best hits each has. A tie goes to the earlier owner."""
    best = sorted(
        (-score, n)
        for n, own in enumerate(owners)
        if own
        for score in best_scores(own.index, own.among, own.shares, limit)
    )
    counts = Counter(n for _, n in best[:limit])
    return [counts[n] for n in range(len(owners))]
