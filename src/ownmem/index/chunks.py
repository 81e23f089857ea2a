"""One person's chunks as arrays, so that a search reads few rows.

An index is a snapshot and never changes. Catching up makes a new one from what has changed since.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Final, Generic, TypeVar

import numpy as np

from ownmem import limits
from ownmem.index import blocks, fingerprints
from ownmem.index.columns import Column, Ints, Mask, Table
from ownmem.index.directions import Directions, steps_in
from ownmem.index.postings import Postings, keys_of
from ownmem.index.sentences import Sentences
from ownmem.index.traits import is_assistant
from ownmem.records import ALL_KINDS
from ownmem.store import packing
from ownmem.store.base import Account, Transaction, Vectors
from ownmem.store.packing import NEVER, NUMBERS, Block

__all__ = ["ASSISTANT", "NEVER", "NONE", "USER", "Index", "Ints", "Mask"]

T = TypeVar("T")

NONE: Final = -1  # the session, speaker or voice of what has none
USER: Final = 0
ASSISTANT: Final = 1
_DERIVED_BYTES: Final = 192  # for each chunk, what ranking computes once and keeps
_VOICE: Final = 11
_SESSION: Final = 12
_RETIRED_AT: Final = 14


@dataclass(frozen=True)
class Index:
    """Each column has a value for each chunk, in the order of the versions' `seq`."""

    account: Account = field(default_factory=Account)
    table: Table = field(default_factory=Table)
    # Both are None for a person with too many to hold
    directions: Directions | None = field(default_factory=Directions)
    postings: Postings | None = field(default_factory=Postings)
    width: int = 0
    sessions: dict[str | None, int] = field(default_factory=dict)
    speakers: dict[str, int] = field(default_factory=dict)
    sentences: Sentences = field(default_factory=Sentences)
    _derived: dict["Derived[Any]", Any] = field(default_factory=dict, init=False)
    _carried: dict["Carried[Any]", tuple[int, Any]] = field(default_factory=dict, init=False)

    version_seq = Column(0)
    item_seq = Column(1)
    terms = Column(2)
    traits = Column(3)
    at = Column(4)
    offset = Column(5)  # of `at`, in seconds east of UTC
    recorded_at = Column(6)
    expires_at = Column(7)
    start = Column(8)
    stop = Column(9)
    kind = Column(10)  # a position in ALL_KINDS
    voice = Column(_VOICE)  # USER or ASSISTANT
    session = Column(_SESSION)  # every turn has one, shared by those sent with no session id
    speaker = Column(13)
    retired_at = Column(_RETIRED_AT)

    def __len__(self) -> int:
        return self.table.count

    @property
    def numbers(self) -> Ints:
        return self.table.rows

    @property
    def nbytes(self) -> int:
        held = sum(part.nbytes for part in (self.directions, self.postings) if part)
        return held + self.table.room.nbytes + self.sentences.nbytes + _DERIVED_BYTES * len(self)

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
        if not len(rows):
            return np.empty((0, self.width), np.float32)
        if self.directions is not None:
            return self.directions.vectors(rows)
        seqs, starts = self.version_seq[rows].tolist(), self.start[rows].tolist()
        stored = blocks.chunks_of(tx, seqs)
        by_place = {(seq, c.start): c.vector for seq, chunks in stored.items() for c in chunks}
        return packing.vectors_of([by_place[place] for place in zip(seqs, starts, strict=True)])

    def cosines(self, tx: Transaction, vector: Vectors) -> Vectors:
        found: Vectors = self.cosines_of_each(tx, vector[None])[0]
        return found

    def cosines_of_each(self, tx: Transaction, vectors: Vectors) -> Vectors:
        if not len(self):
            return np.empty((len(vectors), 0), np.float32)
        fingerprints.require_width(self.width, vectors.shape[1])
        if self.directions is not None:
            return self.directions.cosines(vectors)
        each = (Directions().plus(_steps(some)) for some in blocks.since(tx, 0))
        return np.concatenate([part.cosines(vectors) for part in each], axis=1)

    def holding(self, tx: Transaction, terms: Sequence[str]) -> list[Ints]:
        """As `Postings.of`."""
        if self.postings is not None:
            return self.postings.of(terms)
        parts = [Postings().plus([keys]).of(terms) for *_, keys in _read(tx, 0, 0)]
        return [np.concatenate(each) for each in zip(*parts, strict=True)]

    def caught_up(self, tx: Transaction) -> "Index":
        """This index as of a transaction that began after it was made."""
        seen, account = self.account, tx.account
        if seen == account:
            return self
        is_same_past = seen.seq <= account.seq and all(
            getattr(seen, name) == getattr(account, name)
            for name in ("incarnation", "fingerprint", "copy", "removed_seq")
        )
        has_same_rows = is_same_past and len(self) > 0
        index = self if has_same_rows and seen.repacked_seq == account.repacked_seq else Index()
        later = index._with_additions(tx)._with_retirements(tx, index.account.seq)
        if has_same_rows:
            later._carried.update(self._carried)
        return later

    def _with_retirements(self, tx: Transaction, after: int) -> "Index":
        changes = tx.rows(
            f"SELECT seq, coalesce(retired_at, {NEVER}) FROM versions "
            "WHERE owner_id = :owner AND retired_seq > :after",
            after=after,
        )
        if not changes:
            return self
        seqs, times = np.array(sorted(changes), np.int64).T
        rows = np.flatnonzero(np.isin(self.version_seq, seqs))
        index = replace(self, table=self.table.copied()) if after else self  # or it is shared
        index.retired_at[rows] = times[seqs.searchsorted(self.version_seq[rows])]
        return index

    def _with_additions(self, tx: Transaction) -> "Index":
        sessions, speakers = dict(self.sessions), dict(self.speakers)
        width, count = self.width, len(self)
        held = count * width + (self.postings.nbytes if self.postings else np.inf)
        room = limits.SENTENCE_VECTOR_BYTES - len(self.sentences.directions) * width
        tables, steps, keys, with_sentences, in_rows = [], [], [], [], []
        for some, numbers, their_keys in _read(tx, self.account.seq, count):
            width = some[0].width
            tables.append(_rows(some, numbers, sessions, speakers))
            if (
                held := held + len(numbers) * width + their_keys.nbytes
            ) <= limits.OWNER_VECTOR_BYTES:
                steps += _steps(some)
                keys.append(their_keys)
            for block in some:
                own = block.sentence_vectors if room > 0 else b""
                with_sentences.append(block._replace(vectors=b"", sentence_vectors=own))
                room -= len(own)
            rows = np.arange(count, count := count + len(numbers))
            in_rows.append(rows.repeat(numbers[:, packing.SENTENCES]))
        if not tables:
            return replace(self, account=replace(tx.account))
        directions, postings = None, None
        if held <= limits.OWNER_VECTOR_BYTES and self.directions is not None and self.postings:
            directions, postings = self.directions.plus(steps), self.postings.plus(keys)
        table = self.table.plus(tables)
        sentences = self.sentences.plus(with_sentences, np.concatenate(in_rows))
        return Index(
            replace(tx.account), table, directions, postings, width, sessions, speakers, sentences
        )


def _read(tx: Transaction, after: int, row: int) -> Iterator[tuple[list[Block], Ints, Ints]]:
    """Some blocks at a time, with their chunks' numbers and their postings' keys."""
    for some in blocks.since(tx, after):
        numbers = packing.chunk_rows(b"".join(block.chunks for block in some))
        postings = b"".join(block.postings for block in some)
        yield some, numbers, keys_of(postings, numbers[:, packing.POSTINGS], row)
        row += len(numbers)


def _steps(some: list[Block]) -> list[packing.Steps]:
    return [steps_in(block.vectors, block.width) for block in some]


def _rows(
    some: list[Block], numbers: Ints, sessions: dict[str | None, int], speakers: dict[str, int]
) -> Ints:
    each = json.loads(f"[{','.join(block.labels for block in some)}]")
    labels = [label for own in each for label in own]
    sizes = [len(block.chunks) // numbers[0].nbytes for block in some]
    firsts = np.cumsum([0, *map(len, each[:-1])]).repeat(sizes)
    codes: tuple[Callable[[Any], int], ...] = (
        ALL_KINDS.index,
        lambda role: NONE if role is None else ASSISTANT if is_assistant(role) else USER,
        lambda session_id: sessions.setdefault(session_id, len(sessions)),
        lambda name: NONE if name is None else speakers.setdefault(name, len(speakers)),
    )
    rows = np.full((len(numbers), _RETIRED_AT + 1), NEVER, np.int64, "F")
    rows[:, :NUMBERS] = numbers[:, :NUMBERS]
    for column, code in enumerate(codes, NUMBERS):
        places = numbers[:, column] + firsts
        coded = np.bincount(places)
        used = coded.nonzero()[0].tolist()
        coded[used] = [code(labels[n]) for n in used]
        rows[:, column] = coded.take(places)
    rows[rows[:, _VOICE] == NONE, _SESSION] = NONE
    return rows


class Derived(Generic[T]):
    """Something that is worked out once for each index, and goes with it."""

    def of(self, index: Index, make: Callable[[], T]) -> T:
        if self not in index._derived:
            index._derived[self] = make()
        found: T = index._derived[self]
        return found


class Carried(Generic[T]):
    """Something that an index hands on to the next, to be brought up to date. A removal ends it."""

    def of(self, index: Index, update: Callable[[T | None, int], T]) -> T:
        """`update` gets the last value, if any, and the person's `seq` when that was made."""
        seq, value = index._carried.get(self, (0, None))
        if value is None or seq != index.account.seq:
            value = update(value, seq)
            index._carried[self] = index.account.seq, value
        found: T = value
        return found
