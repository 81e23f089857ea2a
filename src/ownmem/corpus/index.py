"""One person's chunks as arrays, so that a search reads few rows.

An index is a snapshot and never changes. Catching up makes a new one from what has changed since.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Final, Generic, TypeVar

import numpy as np

from ownmem import limits
from ownmem.corpus import space
from ownmem.corpus.columns import Column, Ints, Mask, with_room
from ownmem.corpus.sentence_index import Sentences
from ownmem.corpus.traits import is_assistant
from ownmem.records import ALL_KINDS
from ownmem.store.base import Account, Row, Transaction, Vectors

__all__ = ["ASSISTANT", "NEVER", "NONE", "USER", "Index", "Ints", "Mask"]

NEVER: Final = np.iinfo(np.int64).max
T = TypeVar("T")

NONE: Final = -1  # the session, speaker or voice of what has none
USER: Final = 0
ASSISTANT: Final = 1
_LOAD_ROWS: Final = 8192
_DERIVED_BYTES: Final = 192  # for each chunk, what ranking computes once and keeps

_NEW_CHUNKS: Final = f"""
SELECT c.seq, v.seq, i.seq, c.terms, c.traits, v.at, v.recorded_at,
       coalesce(v.retired_at, {NEVER}), coalesce(v.expires_at, {NEVER}), c.start, c.stop,
       v.kind, i.role, i.session_id, i.name{{embedding}}
FROM chunks c
CROSS JOIN versions v ON (v.owner_id = :owner AND v.seq = c.version_seq)
CROSS JOIN items i ON (i.owner_id = :owner AND i.id = v.item_id)
WHERE c.owner_id = :owner AND c.seq > :after AND c.seq <= :upto
ORDER BY c.seq"""
_NUMBERS: Final = 11  # the leading columns of that query, which are stored as they come
_RETIRED_AT: Final = 7
_SESSION: Final = 12
_SPEAKER: Final = 13


@dataclass(frozen=True)
class Index:
    """Each column has a value for each chunk, in the order of the chunks' `seq`."""

    account: Account = field(default_factory=Account)
    table: Ints = field(default_factory=lambda: np.empty((15, 0), np.int64))
    # Longer than the table, and None for a person with too many vectors to hold.
    buffer: Vectors | None = field(default_factory=lambda: np.empty((0, 0), np.float32))
    width: int = 0
    sessions: dict[str | None, int] = field(default_factory=dict)
    speakers: dict[str, int] = field(default_factory=dict)
    sentences: Sentences = field(default_factory=Sentences)
    _derived: dict["Derived[Any]", Any] = field(default_factory=dict, init=False)

    chunk_seq = Column(0)
    version_seq = Column(1)
    item_seq = Column(2)
    terms = Column(3)
    traits = Column(4)
    at = Column(5)
    recorded_at = Column(6)
    retired_at = Column(_RETIRED_AT)
    expires_at = Column(8)
    start = Column(9)
    stop = Column(10)
    kind = Column(11)  # a position in ALL_KINDS
    session = Column(_SESSION)  # every turn has one, shared by those sent with no session id
    speaker = Column(_SPEAKER)
    voice = Column(14)  # USER or ASSISTANT

    def __len__(self) -> int:
        return int(self.table.shape[1])

    @property
    def nbytes(self) -> int:
        vectors = 0 if self.buffer is None else self.buffer.nbytes
        return vectors + self.table.nbytes + self.sentences.nbytes + _DERIVED_BYTES * len(self)

    @cached_property
    def _current(self) -> Mask:
        current: Mask = self.retired_at == NEVER
        return current

    def live(self, now: int, as_of: int | None = None) -> Mask:
        """The chunks that are believed now, or were at `as_of`."""
        if as_of is None:
            return self._current & (self.expires_at > now)
        return (self.recorded_at <= as_of) & (self.retired_at > as_of) & (self.expires_at > as_of)

    def kept(self, tx: Transaction) -> Mask:
        """The chunks that are not of turns past their retention."""
        kept: Mask = (self.at > tx.cutoff) | (self.session == NONE)
        return kept

    def vectors(self, tx: Transaction, rows: Ints) -> Vectors:
        if self.buffer is not None or not len(rows):
            return (
                np.empty((0, self.width), np.float32) if self.buffer is None else self.buffer[rows]
            )
        seqs = self.chunk_seq[rows].tolist()
        query = "SELECT seq, embedding FROM chunks WHERE owner_id = :owner AND seq IN :seqs"
        stored = {row[0]: row[1] for row in tx.rows(query, seqs=seqs)}
        return tx.matrix([stored[seq] for seq in seqs]).copy()

    def cosines(self, tx: Transaction, vector: Vectors) -> Vectors:
        if not len(self):
            return np.empty(0, np.float32)
        space.require_width(self.width, len(vector))
        if self.buffer is None:
            return tx.cosines(vector)
        # Row by row: a matrix product would start threads that fight those of other requests.
        found: Vectors = np.vecdot(self.buffer[: len(self)], vector)
        return found

    def cosines_of_each(self, tx: Transaction, vectors: Vectors) -> Vectors:
        if self.buffer is None or len(vectors) == 1:
            return np.array([self.cosines(tx, vector) for vector in vectors])
        space.require_width(self.width, vectors.shape[1])
        return vectors @ self.buffer[: len(self)].T

    def caught_up(self, tx: Transaction) -> "Index":
        """This index as of a transaction that began after it was made."""
        seen, account = self.account, tx.account
        if seen == account:
            return self
        is_same_past = seen.seq <= account.seq and all(
            getattr(seen, name) == getattr(account, name)
            for name in ("incarnation", "fingerprint", "copy")
        )
        index = self if is_same_past and len(self) else Index()
        if len(index):
            if seen.removed_seq != account.removed_seq:
                index = index._without_removed(tx)
            index = index._with_retirements(tx)
        after, sentences = index.account.seq, index.sentences
        index = index._with_new_chunks(tx)
        return replace(index, sentences=sentences.caught_up(tx, after, index.chunk_seq))

    def _without_removed(self, tx: Transaction) -> "Index":
        if self.buffer is None:
            return Index()  # the vectors may fit again
        left = tx.column("SELECT seq FROM chunks WHERE owner_id = :owner")
        kept = np.flatnonzero(np.isin(self.chunk_seq, left))
        table = self.table.take(kept, axis=1)
        if not kept.size:
            return Index()
        return replace(
            self,
            table=table,
            buffer=self.buffer[kept],
            sentences=self.sentences.without_removed(tx),
            sessions=_renumbered(self.sessions, table[_SESSION]),
            speakers=_renumbered(self.speakers, table[_SPEAKER]),
        )

    def _with_retirements(self, tx: Transaction) -> "Index":
        changes = tx.rows(
            f"SELECT seq, coalesce(retired_at, {NEVER}) FROM versions "
            "WHERE owner_id = :owner AND retired_seq > :after",
            after=self.account.seq,
        )
        if not changes:
            return self
        table = self.table.copy()
        for version_seq, retired_at in changes:
            first, stop = np.searchsorted(self.version_seq, (version_seq, version_seq + 1))
            table[_RETIRED_AT, first:stop] = retired_at
        return replace(self, table=table)

    def _with_new_chunks(self, tx: Transaction) -> "Index":
        seqs = tx.column(
            "SELECT seq FROM chunks WHERE owner_id = :owner AND seq > :after ORDER BY seq",
            after=self.account.seq,
        )
        if not seqs:
            return replace(self, account=replace(tx.account))
        width = self.width or space.stored_width(tx)
        buffer = self._buffer_for(len(self) + len(seqs), width)
        sessions, speakers, parts = dict(self.sessions), dict(self.speakers), [self.table]
        query = _NEW_CHUNKS.format(embedding="" if buffer is None else ", c.embedding")
        for start in range(0, len(seqs), _LOAD_ROWS):
            batch = seqs[start : start + _LOAD_ROWS]
            rows = tx.rows(query, after=batch[0] - 1, upto=batch[-1])
            columns = list(zip(*rows, strict=True))
            parts.append(_numbers(columns, sessions, speakers))
            if buffer is not None:
                first = len(self) + start
                buffer[first : first + len(rows)] = tx.matrix(columns[-1])
        table = np.ascontiguousarray(np.concatenate(parts, axis=1))
        return Index(replace(tx.account), table, buffer, width, sessions, speakers)

    def _buffer_for(self, rows: int, width: int) -> Vectors | None:
        if self.buffer is None or rows * width * 4 > limits.OWNER_VECTOR_BYTES:
            return None
        return with_room(self.buffer, len(self), rows, width)


def _numbers(columns: list[Row], sessions: dict[str | None, int], speakers: dict[str, int]) -> Ints:
    """Rows share their kind, role, session and speaker, so each such set is coded once."""
    labels = list(zip(*columns[_NUMBERS : _NUMBERS + 4], strict=True))
    places = {label: place for place, label in enumerate(dict.fromkeys(labels))}
    codes = np.array([_codes(label, sessions, speakers) for label in places], np.int64)
    coded = codes[[places[label] for label in labels]].T
    return np.concatenate([np.array(columns[:_NUMBERS], np.int64), coded])


def _codes(label: Row, sessions: dict[str | None, int], speakers: dict[str, int]) -> Row:
    kind, role, session_id, name = label
    return (
        ALL_KINDS.index(kind),
        NONE if role is None else sessions.setdefault(session_id, len(sessions)),
        NONE if role is None or name is None else speakers.setdefault(name, len(speakers)),
        NONE if role is None else ASSISTANT if is_assistant(role) else USER,
    )


def _renumbered(codes: dict[Any, int], column: Ints) -> dict[Any, int]:
    """Drop the names that no chunk has any more, and close the gaps in `column`."""
    used = np.unique(column[column != NONE])
    column[column != NONE] = np.searchsorted(used, column[column != NONE])
    names = list(codes)
    return {names[old]: new for new, old in enumerate(used)}


class Derived(Generic[T]):
    """Something that is worked out once for each index, and goes with it."""

    def of(self, index: Index, make: Callable[[], T]) -> T:
        if self not in index._derived:
            index._derived[self] = make()
        found: T = index._derived[self]
        return found
