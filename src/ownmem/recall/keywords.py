"""BM25 over one person's postings, with that person's own term statistics."""

import math
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Final

import numpy as np

from ownmem.index.chunks import Index, Ints, Mask
from ownmem.index.postings import USES_BITS
from ownmem.store.base import Transaction, Vectors
from ownmem.store.packing import MOST_USES

_K1: Final = 0.9
_B: Final = 0.3


@dataclass(frozen=True, slots=True)
class Keywords:
    scores: Vectors  # for every row of the index
    matches: list[tuple[Ints, Vectors]]  # for each term: the rows that hold it, and their scores
    weight: float  # the rarity of all the query's terms, found or not


def search(tx: Transaction, index: Index, terms: list[str], allowed: Mask) -> Keywords:
    total = int(np.count_nonzero(allowed))
    postings = [each for each in index.holding(tx, sorted(set(terms))) if len(each)]
    if total < len(index):
        postings = [each[allowed[each >> USES_BITS]] for each in postings]
    counts = [len(each) for each in postings]
    rarities = [_rarity(count, total) for count in counts]
    weight = sum(rarities) + (len(terms) - len(postings)) * _rarity(0, total)
    if not postings:
        return Keywords(np.zeros(len(index), np.float32), [], weight)

    packed = np.concatenate(postings)
    rows, uses = packed >> USES_BITS, packed & MOST_USES
    lengths = index.terms if total == len(index) else index.terms[allowed]
    average_length = max(int(lengths.sum()) / total, 1)
    damping = _K1 * (1 - _B) + (_K1 * _B / average_length) * index.terms[rows]
    scores = np.array(rarities).repeat(counts) * (_K1 + 1) * uses / (uses + damping)
    summed = np.bincount(rows, scores, len(index)).astype(np.float32)
    scores = scores.astype(np.float32)
    bounds = pairwise(accumulate(counts, initial=0))
    return Keywords(summed, [(rows[a:b], scores[a:b]) for a, b in bounds], weight)


def _rarity(having: int, total: int) -> float:
    return math.log(1 + (total - having + 0.5) / (having + 0.5))
