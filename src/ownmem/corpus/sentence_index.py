"""One person's sentences as arrays, kept beside the index of their chunks."""

from dataclasses import dataclass, field
from typing import Final

import numpy as np

from ownmem import limits
from ownmem.corpus.columns import Column, Ints, with_room
from ownmem.store.base import Transaction, Vectors

_LOAD_ROWS: Final = 8192
_NEW: Final = f"""
SELECT seq, chunk_seq, start, stop, wording, subject, lasting, certainty, marks, embedding
FROM sentences WHERE owner_id = :owner AND seq > :after ORDER BY seq LIMIT {_LOAD_ROWS}"""
_SLOT: Final = 9
_ROW: Final = 10


def packed(vector: Vectors) -> bytes:
    """Its direction in a quarter of the room. A cosine with it is off by less than 0.002."""
    return (vector * (127 / (np.abs(vector).max() or 1))).round().astype(np.int8).tobytes()


@dataclass(frozen=True)
class Sentences:
    """Each column has a value for each sentence. Those of one version are together, in order."""

    table: Ints = field(default_factory=lambda: np.empty((11, 0), np.int64))
    buffer: Vectors = field(default_factory=lambda: np.empty((0, 0), np.float32))
    slots: int = 0  # how much of the buffer is this snapshot's
    has_unread: bool = False  # some versions still wait to be read
    # Recall's own notes on conversations, by a hash of each, which later snapshots take over.
    framed: dict[int, list[int]] = field(default_factory=dict)

    seq = Column(0)
    chunk_seq = Column(1)
    start = Column(2)
    stop = Column(3)
    wording = Column(4)
    subject = Column(5)  # a position in SUBJECTS
    lasting = Column(6)  # in thousandths
    certainty = Column(7)
    marks = Column(8)
    slot = Column(_SLOT)  # in the buffer, or -1 if its chunk's vector stands for it
    row = Column(_ROW)  # its chunk's, in the index

    def __len__(self) -> int:
        return int(self.table.shape[1])

    @property
    def nbytes(self) -> int:
        return self.table.nbytes + self.buffer.nbytes

    def cosines(self, vector: Vectors, of_chunks: Vectors) -> Vectors:
        found = of_chunks.take(self.row)
        if self.slots:
            found[self.slot >= 0] = np.vecdot(self.buffer[: self.slots], vector)
        return found

    def without_removed(self, tx: Transaction) -> "Sentences":
        left = tx.column("SELECT seq FROM sentences WHERE owner_id = :owner")
        table = self.table.take(np.flatnonzero(np.isin(self.seq, left)), axis=1)
        has_slot = table[_SLOT] >= 0
        buffer = self.buffer[table[_SLOT, has_slot]]
        table[_SLOT, has_slot] = np.arange(len(buffer))
        return Sentences(table, buffer, len(buffer))

    def caught_up(self, tx: Transaction, after: int, chunk_seqs: Ints) -> "Sentences":
        parts, buffer, slots = [self.table], self.buffer, self.slots
        while rows := tx.rows(_NEW, after=after):
            *numbers, embeddings = zip(*rows, strict=True)
            part = np.full((_ROW + 1, len(rows)), -1, np.int64)
            part[:_SLOT] = numbers
            own = [n for n, embedding in enumerate(embeddings) if embedding is not None]
            if own and buffer.nbytes < limits.SENTENCE_VECTOR_BYTES:
                steps = np.frombuffer(b"".join(filter(None, embeddings)), np.int8)
                buffer = with_room(buffer, slots, slots + len(own), len(steps) // len(own))
                vectors = buffer[slots : slots + len(own)]
                vectors[:] = steps.reshape(vectors.shape)
                vectors /= np.sqrt(np.vecdot(vectors, vectors)).clip(min=1)[:, None]
                part[_SLOT, own] = range(slots, slots := slots + len(own))
            parts.append(part)
            after = rows[-1][0]
            if len(rows) < _LOAD_ROWS:
                break
        table = np.ascontiguousarray(np.concatenate(parts, axis=1))
        table[_ROW] = chunk_seqs.searchsorted(table[1])
        unread = tx.row("SELECT 1 FROM todo WHERE owner_id = :owner AND task = 'read' LIMIT 1")
        return Sentences(table, buffer, slots, unread is not None, dict(self.framed))
