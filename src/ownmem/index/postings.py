"""Which chunks hold each term, as sorted numbers: the term's hash, the chunk's row and its uses."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Final

import numpy as np

from ownmem.index.columns import Ints
from ownmem.store import packing

USES_BITS: Final = 8
_TERM_SHIFT: Final = 32
_BELOW_TERM: Final = 2**_TERM_SHIFT - 1
_MOST_RECENT: Final = 8192


def keys_of(stored: bytes, counts: Ints, first_row: int) -> Ints:
    """`counts` has how many of the stored postings belong to each chunk."""
    postings = np.frombuffer(stored, packing.POSTING)
    keys: Ints = postings["term"].astype(np.int64) << _TERM_SHIFT
    keys |= (np.arange(first_row, first_row + len(counts)) << USES_BITS).repeat(counts)
    keys |= postings["uses"]
    return keys


@dataclass(frozen=True, slots=True)
class Postings:
    """The latest are kept apart, so that adding a few does not sort them all."""

    settled: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    recent: Ints = field(default_factory=lambda: np.empty(0, np.int64))

    @property
    def nbytes(self) -> int:
        return self.settled.nbytes + self.recent.nbytes

    def plus(self, keys: Sequence[Ints]) -> "Postings":
        recent = np.concatenate([self.recent, *keys])
        recent.sort()
        if len(recent) <= _MOST_RECENT:
            return Postings(self.settled, recent)
        if len(self.settled):
            recent = np.concatenate([self.settled, recent])
            recent.sort(kind="stable")  # which merges two sorted runs in one pass
        return Postings(recent)

    def of(self, terms: Sequence[str]) -> list[Ints]:
        """For each of distinct terms: its rows, each with its uses in the lowest USES_BITS."""
        asked = np.frombuffer(packing.postings_of(dict.fromkeys(terms, 0)), packing.POSTING)
        lowest = asked["term"].astype(np.int64) << _TERM_SHIFT
        bounds = np.array([lowest, lowest | _BELOW_TERM]).T
        old, new = (run.searchsorted(bounds).tolist() for run in (self.settled, self.recent))
        return [
            np.concatenate([self.settled[a:b], self.recent[c:d]]) & _BELOW_TERM
            for (a, b), (c, d) in zip(old, new, strict=True)
        ]
