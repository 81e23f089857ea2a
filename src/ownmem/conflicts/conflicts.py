"""Opening and listing conflicts. One is open while it is unresolved and both memories are live.

Until it is resolved, its `new` side is the one with the later `at`, whichever was saved first.
"""

from collections.abc import Collection, Mapping
from typing import Final

from ownmem.corpus import journal, reading, writing
from ownmem.corpus.reading import Version
from ownmem.records import Conflict
from ownmem.scope import Scope
from ownmem.store.base import Row, Transaction
from ownmem.values import checks
from ownmem.values.times import from_micros

_SELECT: Final = (
    "SELECT id, existing_id, new_id, reason, opened_at, resolution, seq FROM conflicts "
    "WHERE owner_id = :owner AND "
)
# The reason of a row that is no dispute, and is never listed: it remembers an undone fold.
_UNFOLDED: Final = "Their fold was undone."


def known_pairs(tx: Transaction, item_ids: Collection[str]) -> set[frozenset[str]]:
    """The pairs with any of these memories that await an answer, or are both to be kept.

    Any other answer retired one of the two. If an update brings it back, that is a new question.
    """
    rows = _involving(tx, item_ids)
    return {frozenset(row[1:3]) for row in rows if row[5] in (None, "keep_both")}


def keep_apart(tx: Transaction, survivor_id: str, twin_id: str, now: int) -> None:
    """Remember that a fold was undone."""
    _insert(tx, survivor_id, twin_id, _UNFOLDED, now, "keep_both")


def unfolded(tx: Transaction, item_ids: Collection[str]) -> set[str]:
    """The twins whose fold was undone."""
    return {row[2] for row in _involving(tx, item_ids) if _is_unfolding(row)}


def open_between(
    tx: Transaction, existing_id: str, new_id: str, reason: str, now: int
) -> str | None:
    """Open a conflict and return its id, unless the pair has been asked about before."""
    if existing_id == new_id or frozenset((existing_id, new_id)) in known_pairs(tx, [new_id]):
        return None
    return _insert(tx, existing_id, new_id, reason, now, None)


def revise(tx: Transaction, item_id: str, reasons: Mapping[str, str], now: int) -> None:
    """Leave a reworded memory in dispute with just these others. One that goes on keeps its id."""
    for row in _involving(tx, [item_id]):
        other_id = row[2] if row[1] == item_id else row[1]
        if row[5] is None and other_id in reasons:
            tx.run(
                "UPDATE conflicts SET reason = :reason WHERE owner_id = :owner AND id = :id",
                reason=reasons[other_id],
                id=row[0],
            )
        elif row[5] is None or _is_unfolding(row):
            _drop(tx, row[0])
    for other_id, reason in reasons.items():
        open_between(tx, other_id, item_id, reason, now)


def drop_since(tx: Transaction, item_id: str, version_seq: int) -> None:
    """Drop the unresolved conflicts that are about a version which is being taken back."""
    for row in _involving(tx, [item_id]):
        if row[5] is None and row[6] > version_seq:
            _drop(tx, row[0])


def listed(scope: Scope, *, resolved: bool, limit: int | None, after: str | None) -> list[Conflict]:
    with scope.read() as tx:
        state = "IS NOT NULL" if resolved else "IS NULL"
        rows = tx.rows(f"{_SELECT} resolution {state} ORDER BY seq DESC")
        found = _records(tx, [row for row in rows if not _is_unfolding(row)])
        order = tx.column("SELECT id FROM conflicts WHERE owner_id = :owner ORDER BY seq DESC")
    found = [conflict for conflict in found if resolved or is_open(conflict, scope.now())]
    return checks.page(found, order, limit, after)


def find(tx: Transaction, conflict_id: str) -> Conflict | None:
    found = _records(tx, tx.rows(f"{_SELECT} id = :id", id=conflict_id))
    return found[0] if found else None


def open_ids(tx: Transaction, item_ids: Collection[str], now: int) -> dict[str, list[str]]:
    """The open conflicts of each of these memories that has any."""
    found: dict[str, list[str]] = {}
    for conflict in open_among(tx, item_ids, now):
        for side in (conflict.existing, conflict.new):
            found.setdefault(side.id, []).append(conflict.id)
    return found


def open_among(tx: Transaction, item_ids: Collection[str], now: int) -> list[Conflict]:
    unresolved = _records(tx, [row for row in _involving(tx, item_ids) if row[5] is None])
    return [conflict for conflict in unresolved if is_open(conflict, now)]


def rivals(tx: Transaction, item_id: str, now: int) -> list[Version]:
    """The live memories whose conflict with this one awaits an answer."""
    sides = {side for row in _involving(tx, [item_id]) if row[5] is None for side in row[1:3]}
    latest = reading.latest_of(tx, list(sides - {item_id}))
    return [version for version in latest.values() if version.is_live(now)]


def ever_disputed(tx: Transaction, item_ids: Collection[str]) -> list[Version]:
    """The memories that these are or were in conflict with, unless both were kept."""
    rows = [row for row in _involving(tx, item_ids) if row[5] != "keep_both"]
    sides = {side for row in rows for side in row[1:3]}.difference(item_ids)
    return list(reading.latest_of(tx, list(sides)).values())


def fix_sides(tx: Transaction, conflict_id: str, existing_id: str, new_id: str) -> None:
    """Store the sides as a resolution means them."""
    tx.run(
        "UPDATE conflicts SET existing_id = :existing, new_id = :new "
        "WHERE owner_id = :owner AND id = :id",
        existing=existing_id,
        new=new_id,
        id=conflict_id,
    )


def is_open(conflict: Conflict, now: int) -> bool:
    moment = from_micros(now)
    return conflict.resolution is None and all(
        side.superseded_at is None and (side.expires_at is None or side.expires_at > moment)
        for side in (conflict.existing, conflict.new)
    )


def _insert(
    tx: Transaction, existing_id: str, new_id: str, reason: str, now: int, resolution: str | None
) -> str:
    conflict_id = writing.new_id()
    row = {
        "id": conflict_id,
        "seq": tx.take_seqs()[0],
        "existing_id": existing_id,
        "new_id": new_id,
        "reason": reason,
        "opened_at": now,
        "resolution": resolution,
    }
    tx.insert("conflicts", [row])
    return conflict_id


def _drop(tx: Transaction, conflict_id: str) -> None:
    tx.run("DELETE FROM conflicts WHERE owner_id = :owner AND id = :id", id=conflict_id)


def _is_unfolding(row: Row) -> bool:
    return (row[3], row[5]) == (_UNFOLDED, "keep_both")


def _involving(tx: Transaction, item_ids: Collection[str]) -> list[Row]:
    if not item_ids:
        return []
    query = f"{_SELECT} existing_id IN :ids UNION ALL {_SELECT} new_id IN :ids"
    return sorted(set(tx.rows(query, ids=list(item_ids))), key=lambda row: row[-1])


def _records(tx: Transaction, rows: list[Row]) -> list[Conflict]:
    latest = reading.latest_of(tx, [side for row in rows for side in row[1:3]])
    sides = {memory.id: memory for memory in reading.memories(tx, list(latest.values()))}
    found = []
    for conflict_id, existing_id, new_id, reason, at, resolution, _ in rows:
        existing, new = sides[existing_id], sides[new_id]
        if resolution is None and new.at < existing.at:
            existing, new = new, existing
        version = f"{existing.version}.{new.version}"
        opened, can_revert = from_micros(at), bool(resolution) and journal.can_undo(tx, conflict_id)
        found.append(
            Conflict(conflict_id, existing, new, reason, opened, resolution, version, can_revert)
        )
    return found


def sides(tx: Transaction) -> dict[str, Row]:
    """The ids of each conflict's two memories."""
    rows = tx.rows("SELECT id, existing_id, new_id FROM conflicts WHERE owner_id = :owner")
    return {row[0]: row[1:] for row in rows}
