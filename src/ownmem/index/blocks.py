"""A person's chunks in the store, packed so that they are small and an index loads quickly.

Each write adds a block. The first in a new stretch of the sequence joins those of the last one.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Final

from ownmem.store import packing
from ownmem.store.base import Transaction
from ownmem.store.packing import Block, Chunk

_AT_ONCE: Final = 16  # stretches in one read
_SELECT: Final = f"SELECT {', '.join(Block._fields)} FROM blocks WHERE owner_id = :owner"
_BETWEEN: Final = f"{_SELECT} AND last_seq > :after AND last_seq <= :upto ORDER BY last_seq"
_NEXT: Final = f"{_SELECT} AND last_seq >= :seq ORDER BY last_seq LIMIT 1"
_LAST: Final = (
    "SELECT last_seq, width FROM blocks WHERE owner_id = :owner ORDER BY last_seq DESC LIMIT 1"
)
_STALE: Final = """
SELECT b.last_seq FROM blocks b WHERE b.owner_id = :owner AND b.versions <> (
    SELECT count(*) FROM versions v
    WHERE v.owner_id = :owner AND v.seq >= b.first_seq AND v.seq <= b.last_seq)"""


def since(tx: Transaction, after: int) -> Iterator[list[Block]]:
    """The versions after a number of the sequence, in order, some blocks at a time."""
    for start in range(after, tx.account.seq, step := _AT_ONCE * packing.SPAN):
        if found := _between(tx, start, start + step):
            if found[0].first_seq <= after:
                later = (each for each in packing.unpacked(found[0]) if each.version_seq > after)
                found[:1] = packing.packed(later)
            yield found


def chunks_of(tx: Transaction, version_seqs: Collection[int]) -> dict[int, list[Chunk]]:
    """Of those versions that are stored."""
    wanted, found = set(version_seqs), dict[int, list[Chunk]]()
    for block in _holding(tx, wanted):
        for chunk in packing.unpacked(block):
            if chunk.version_seq in wanted:
                found.setdefault(chunk.version_seq, []).append(chunk)
    return found


def width(tx: Transaction) -> int:
    """The number of dimensions of the person's vectors, or 0 if they have none."""
    return int((tx.row(_LAST) or (0, 0))[1])


def add(tx: Transaction, chunks: Sequence[Chunk]) -> None:
    """Those of the newest versions, in order."""
    last, _ = tx.row(_LAST) or (0, 0)
    if last and last // packing.SPAN < chunks[-1].version_seq // packing.SPAN:
        parts = _between(tx, last // packing.SPAN * packing.SPAN - 1, last)
        if len(parts) > 1:
            _delete(tx, parts)
            _insert(tx, (chunk for part in parts for chunk in packing.unpacked(part)))
    _insert(tx, chunks)


def replace(tx: Transaction, chunks: Iterable[Chunk]) -> None:
    """Give chunks other vectors or sentences, if they are still stored."""
    if new := {(chunk.version_seq, chunk.start): chunk for chunk in chunks}:
        change(tx, lambda old: new.get((old.version_seq, old.start), old), (seq for seq, _ in new))


def change(
    tx: Transaction, changed: Callable[[Chunk], Chunk], version_seqs: Iterable[int] | None = None
) -> None:
    """Put each chunk of the blocks that hold these versions, or of all, through a function."""
    if version_seqs is None:
        version_seqs = tx.column("SELECT last_seq FROM blocks WHERE owner_id = :owner")
    for block in _holding(tx, version_seqs):
        _delete(tx, [block])
        _insert(tx, map(changed, packing.unpacked(block)))
    tx.account.repacked_seq = tx.take_seqs()[0]
    tx.run("UPDATE accounts SET repacked_seq = seq WHERE owner_id = :owner")


def drop_deleted(tx: Transaction) -> None:
    """After deleting versions: no foreign key reaches their chunks."""
    query = "SELECT seq FROM versions WHERE owner_id = :owner AND seq >= :first AND seq <= :last"
    for block in _holding(tx, tx.column(_STALE)):
        left = set(tx.column(query, first=block.first_seq, last=block.last_seq))
        _delete(tx, [block])
        _insert(tx, (each for each in packing.unpacked(block) if each.version_seq in left))


def _between(tx: Transaction, after: int, upto: int) -> list[Block]:
    return list(map(Block._make, tx.rows(_BETWEEN, after=after, upto=upto)))


def _holding(tx: Transaction, version_seqs: Iterable[int]) -> Iterator[Block]:
    reached = 0
    for seq in sorted(version_seqs):
        if seq > reached and (row := tx.row(_NEXT, seq=seq)):
            yield (block := Block._make(row))
            reached = block.last_seq


def _insert(tx: Transaction, chunks: Iterable[Chunk]) -> None:
    tx.insert("blocks", [block._asdict() for block in packing.packed(chunks)])


def _delete(tx: Transaction, blocks: list[Block]) -> None:
    seqs = [block.last_seq for block in blocks]
    tx.run("DELETE FROM blocks WHERE owner_id = :owner AND last_seq IN :seqs", seqs=seqs)
