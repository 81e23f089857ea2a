"""Vectors as they are searched: a signed byte for each dimension, as they are stored."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import simsimd

from ownmem.index.columns import Ints, Mask, Table
from ownmem.store.base import Vectors
from ownmem.store.packing import Steps, steps_of


def steps_in(stored: bytes, width: int) -> Steps:
    return np.frombuffer(stored, np.int8).reshape(-1, width)


def _scales(steps: Steps) -> Vectors:
    """What brings each to length one."""
    squares = np.array(simsimd.dot(steps, steps), np.float32, ndmin=1)
    scales: Vectors = np.reciprocal(np.sqrt(squares.clip(min=1)))
    return scales


@dataclass(frozen=True, slots=True)
class Directions:
    steps: Table = field(default_factory=lambda: Table("C"))
    scales: Table = field(default_factory=Table)

    def __len__(self) -> int:
        return self.steps.count

    @property
    def nbytes(self) -> int:
        return self.steps.room.nbytes + self.scales.room.nbytes

    def plus(self, parts: Sequence[Steps]) -> "Directions":
        steps = self.steps.plus(parts)
        added = steps.rows[len(self) :]
        return Directions(steps, self.scales.plus([_scales(added)])) if len(added) else self

    def copied(self, rows: Ints | Mask | slice) -> "Directions":
        return Directions(self.steps.copied(rows), self.scales.copied(rows))

    def vectors(self, rows: Ints | slice) -> Vectors:
        found: Vectors = self.steps.rows[rows] * self.scales.rows[rows, None]
        return found

    def cosines(self, vectors: Vectors) -> Vectors:
        """A row for each of `vectors`. Whole numbers are summed, so every processor agrees."""
        asked = steps_of(vectors)
        if not len(self) or not len(asked):
            return np.empty((len(asked), len(self)), np.float32)
        # Never `out=`: each such call drops a reference to None, until Python 3.11 aborts.
        products = simsimd.cdist(asked, self.steps.rows, metric="dot", out_dtype="float32")
        found: Vectors = np.asarray(products) * self.scales.rows
        found *= _scales(asked)[:, None]
        return found
