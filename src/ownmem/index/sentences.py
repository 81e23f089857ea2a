"""One person's sentences as arrays, kept beside the index of their chunks."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ownmem.index.columns import Column, Ints, Table
from ownmem.index.directions import Directions, steps_in
from ownmem.store import packing
from ownmem.store.base import Vectors


@dataclass(frozen=True)
class Sentences:
    """Each column has a value for each sentence, in the order of their chunks."""

    table: Table = field(default_factory=Table)
    directions: Directions = field(default_factory=Directions)
    embedded: Table = field(default_factory=Table)  # the sentence that each direction is of

    start = Column(0)
    stop = Column(1)
    row = Column(2)  # its chunk's, in the index

    def __len__(self) -> int:
        return self.table.count

    @property
    def numbers(self) -> Ints:
        return self.table.rows

    @property
    def nbytes(self) -> int:
        return self.table.room.nbytes + self.directions.nbytes + self.embedded.room.nbytes

    def in_row(self, row: int) -> list[int]:
        return list(range(*self.row.searchsorted((row, row + 1))))

    def cosines(self, vector: Vectors, of_chunks: Vectors) -> Vectors:
        """Its chunk's stands for that of a sentence with no direction."""
        found = of_chunks.take(self.row)
        if len(self.directions):
            found[self.embedded.rows] = self.directions.cosines(vector[None])[0]
        return found

    def plus(self, blocks: Sequence[packing.Block], rows: Ints) -> "Sentences":
        """`rows` has the row of each sentence. The last blocks may lack their vectors."""
        if not len(rows):
            return self
        spans = packing.sentence_rows(b"".join(block.sentences for block in blocks))
        table = self.table.plus([np.column_stack([spans[:, :2], rows])])
        steps = [steps_in(block.sentence_vectors, block.width) for block in blocks]
        embedded = len(self) + np.flatnonzero(spans[:, 2])[: sum(map(len, steps))]
        return Sentences(table, self.directions.plus(steps), self.embedded.plus([embedded]))
