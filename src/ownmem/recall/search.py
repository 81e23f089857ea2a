"""From a query to hits, in three steps: candidates, their signals, and the best as hits."""

from ownmem import checks
from ownmem.corpus.filters import Filters
from ownmem.corpus.index import Index, Mask
from ownmem.recall.candidates import allowed_rows, candidates
from ownmem.recall.hits import Found, hits
from ownmem.recall.query import Query
from ownmem.recall.signals import signals
from ownmem.records import Hit
from ownmem.scope import Scope
from ownmem.store.base import Transaction

__all__ = ["Found", "find", "ranked", "recall"]


def recall(scope: Scope, query: str, filters: Filters, limit: int) -> list[Hit]:
    return [found.hit for found in find(scope, query, filters, checks.count(limit, "limit"))]


def find(scope: Scope, text: str, filters: Filters, limit: int) -> list[Found]:
    if (query := Query.embedded(scope, text)) is None:
        return []
    with scope.search() as (tx, index):
        return ranked(tx, index, query, allowed_rows(tx, index, filters, query.now), limit)


def ranked(tx: Transaction, index: Index, query: Query, allowed: Mask, limit: int) -> list[Found]:
    """The best of the allowed rows, for a caller that is already inside `scope.search()`."""
    if not allowed.any():
        return []
    among = candidates(tx, index, query, allowed)
    return hits(tx, index, query, among, signals(index, query, among), limit)
