"""Deleted stays deleted, by marks from which no text can be guessed.

A message with an id is marked by that. One with only a time is marked by its *slot* (its session,
time and speaker) and its place among the messages of that slot.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Final

from ownmem.corpus import reading
from ownmem.corpus.reading import Version
from ownmem.corpus.writing import Draft
from ownmem.digests import digest
from ownmem.store.base import Transaction

BY_SLOT: Final = "0"


def find(tx: Transaction, drafts: Sequence[Draft]) -> dict[str, str]:
    """For each draft that was deleted before, by its id, the id that it had then."""
    places: Counter[str] = Counter()
    marks = {}
    for draft in drafts:
        if draft.mark == BY_SLOT:
            marks[draft.id] = digest(slot := _slot(draft), places[slot])
            places[slot] += 1
        elif draft.mark:
            marks[draft.id] = draft.mark
    buried = _stored(tx, list(marks.values()))
    return {draft_id: buried[mark] for draft_id, mark in marks.items() if mark in buried}


def bury(tx: Transaction, item_ids: list[str]) -> None:
    """Before the items are deleted."""
    query = "SELECT id, mark, message_key FROM items WHERE owner_id = :owner AND id IN :ids"
    rows = [row for row in tx.rows(query, ids=item_ids) if row[1] or row[2]]
    firsts = reading.versions(
        tx, "v.item_id IN :ids ORDER BY v.number DESC", ids=[r[0] for r in rows]
    )
    turns, marks, slotted = {each.id: each for each in firsts}, {}, set()
    for item_id, mark, key in rows:
        turn = turns[item_id]
        # Format 1 kept no mark, and its key may be a hash of the text.
        if mark == BY_SLOT or key == digest(
            turn.session_id, turn.at, turn.role, turn.name, turn.content
        ):
            slotted.add(item_id)
        else:
            marks[mark or key] = item_id
    for session_id in {turns[item_id].session_id for item_id in slotted}:
        marks |= {mark: id for mark, id in _slot_marks(tx, session_id).items() if id in slotted}
    add(tx, marks)


def add(tx: Transaction, marks: Mapping[str, str]) -> None:
    known = _stored(tx, list(marks))
    tx.insert("tombstones", [{"mark": m, "item_id": marks[m]} for m in marks if m not in known])


def everyone(tx: Transaction) -> dict[str, str]:
    rows = tx.rows("SELECT mark, item_id FROM tombstones WHERE owner_id = :owner ORDER BY mark")
    return {row[0]: row[1] for row in rows}


def _slot_marks(tx: Transaction, session_id: str | None) -> dict[str, str]:
    """A conversation's turns take the places that earlier deletions have left."""
    within = "i.session_id IS NULL" if session_id is None else "i.session_id = :id"
    condition = f"{within} AND i.message_key IS NOT NULL AND coalesce(i.mark, :slot) = :slot"
    turns = reading.versions_of_items(
        tx, f"{condition} ORDER BY i.seq", id=session_id, slot=BY_SLOT
    )
    buried, places, marks = everyone(tx), Counter[str](), {}
    for turn in {each.id: each for each in turns}.values():
        while (mark := digest(slot := _slot(turn), places[slot])) in buried:
            places[slot] += 1
        marks[mark] = turn.id
        places[slot] += 1
    return marks


def _slot(turn: Draft | Version) -> str:
    return digest(turn.session_id, turn.at, turn.role, turn.name)


def _stored(tx: Transaction, marks: list[str]) -> dict[str, str]:
    query = "SELECT mark, item_id FROM tombstones WHERE owner_id = :owner AND mark IN :marks"
    return {row[0]: row[1] for row in (tx.rows(query, marks=marks) if marks else ())}
