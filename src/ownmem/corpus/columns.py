"""What the snapshots of chunks and of sentences are both made of."""

from typing import Final, Protocol

import numpy as np
from numpy.typing import NDArray

from ownmem.store.base import Vectors

Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

_SPARE_ROWS: Final = 1.1  # room to append vectors without copying them


class _Snapshot(Protocol):
    @property
    def table(self) -> Ints: ...


class Column:
    def __init__(self, position: int) -> None:
        self._position = position

    def __set_name__(self, _owner: type, name: str) -> None:
        self._name = name

    def __get__(self, snapshot: _Snapshot, _owner: type) -> Ints:
        column: Ints = snapshot.table[self._position]
        vars(snapshot)[self._name] = column  # found there from now on
        return column


def with_room(buffer: Vectors, used: int, rows: int, width: int) -> Vectors:
    """Earlier snapshots may share the buffer: they never look past their own rows."""
    if rows <= len(buffer):
        return buffer
    grown = np.empty((int(rows * _SPARE_ROWS) + 8, width), np.float32)
    if used:
        grown[:used] = buffer[:used]
    return grown
