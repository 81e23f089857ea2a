"""One person's statements and their links as arrays, which catch up as their index does."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Final

import numpy as np

from ownmem.index.chunks import Carried, Index
from ownmem.index.columns import Column, Ints
from ownmem.index.directions import Directions
from ownmem.profile import rows
from ownmem.store.base import Transaction

_NEW: Final = f"""
SELECT s.seq, s.version_seq, {rows.COLUMNS} FROM statements s
WHERE s.owner_id = :owner AND s.seq > :after ORDER BY s.seq"""
_LINKS: Final = "SELECT earlier_seq, later_seq, strength FROM successions WHERE owner_id = :owner"
_NEW_LINKS: Final = f"""
{_LINKS} AND later_seq > :after
UNION ALL {_LINKS} AND earlier_seq > :after AND later_seq <= :after"""
_ROW: Final = 10
_STORED: Final = Carried["Stored"]()


@dataclass(frozen=True)
class Stored:
    """A statement is known by its position here. Those of one version are together, in order."""

    numbers: Ints = field(default_factory=lambda: np.empty((0, _ROW + 1), np.int64))
    directions: Directions = field(default_factory=Directions)
    # A row for each link, in the order of its first column: earlier, later, and its strength
    links: Ints = field(default_factory=lambda: np.empty((0, 3), np.int64))

    seq = Column(0)
    version_seq = Column(1)
    start = Column(2)
    stop = Column(3)
    wording = Column(4)
    voice = Column(5)
    likelihood = Column(6)
    subject = Column(7)
    certainty = Column(8)
    marks = Column(9)
    row = Column(_ROW)  # of the chunk that it starts in, in the index

    def __len__(self) -> int:
        return len(self.numbers)

    @cached_property
    def _by_row(self) -> tuple[Ints, Ints]:
        order = self.row.argsort(kind="stable")
        return order, self.row[order]

    def in_rows(self, first: int, last: int) -> list[int]:
        order, sorted_rows = self._by_row
        return list(order[slice(*sorted_rows.searchsorted((first, last + 1)))].tolist())

    def links_of(self, earlier: int) -> list[list[int]]:
        """Each later statement with the strength of its link."""
        own = slice(*self.links[:, 0].searchsorted((earlier, earlier + 1)))
        return list(self.links[own, 1:].tolist())

    def plus(self, tx: Transaction, index: Index, after: int) -> "Stored":
        if not (new := tx.rows(_NEW, after=after)):
            return self
        *columns, embeddings = zip(*new, strict=True)
        added = np.array([*columns, columns[0]], np.int64).T
        first = index.version_seq.searchsorted(added[:, 1])
        added[:, _ROW] = first
        for n in np.flatnonzero(added[:, 2] >= index.stop[first]):
            last = index.version_seq.searchsorted(added[n, 1], "right")
            added[n, _ROW] += index.start[first[n] + 1 : last].searchsorted(added[n, 2], "right")
        numbers = np.asfortranarray(np.concatenate([self.numbers, added]))
        steps = np.frombuffer(b"".join(embeddings), np.int8).reshape(len(new), -1)
        linked = tx.rows(_NEW_LINKS, after=after) if after else tx.rows(_LINKS)
        found = np.array(linked, np.int64).reshape(-1, 3)
        found[:, :2] = numbers[:, 0].searchsorted(found[:, :2])
        links = np.concatenate([self.links, found])
        links = np.asfortranarray(links[links[:, 0].argsort(kind="stable")])
        # Copied, since two threads may be adding to the same vectors.
        return Stored(numbers, self.directions.copied(slice(None)).plus([steps]), links)


def stored_of(tx: Transaction, index: Index) -> Stored:
    return _STORED.of(
        index, lambda known, after: (Stored() if known is None else known).plus(tx, index, after)
    )
