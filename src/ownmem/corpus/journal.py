"""The one undo journal. An entry holds ids and no text, and is undone only if nothing moved on."""

import json
import re
from contextlib import suppress
from itertools import pairwise
from typing import Any, Final

from ownmem.corpus import reading, removing, writing
from ownmem.corpus.reading import Version
from ownmem.corpus.writing import Draft
from ownmem.errors import InvalidInputError
from ownmem.store import schema
from ownmem.store.base import Transaction

Step = dict[str, Any]

_CHANGED: Final = "This cannot be undone: what it touched has changed again since."
_THIS_ROW: Final = "owner_id = :owner AND id = :id"


class Entry:
    """Makes changes and notes how to reverse them. Tables must have an `id` column."""

    def __init__(self, tx: Transaction, now: int) -> None:
        self._tx = tx
        self._now = now
        self._steps: list[Step] = []

    def set(self, table: str, row_id: str, **values: str | int | None) -> None:
        """Change columns that hold ids or states."""
        before = _values(self._tx, table, row_id, values)
        _update(self._tx, table, row_id, values)
        self._steps.append({"table": table, "id": row_id, "before": before, "after": values})

    def inserted(self, table: str, row_id: str, **still: str | int | None) -> None:
        """Note a new row, which an undo deletes if it still has these values."""
        self._steps.append({"table": table, "id": row_id, "before": None, "after": still})

    def retire(self, version: Version, valid_until: int | None = None) -> None:
        writing.retire(self._tx, [version.seq], self._now, valid_until)
        self._steps.append({"item": version.id, "number": version.number, "retired": True})

    def add(self, draft: Draft) -> None:
        """Add a later version of an item."""
        writing.add(self._tx, [draft], self._now)
        self._steps.append({"item": draft.id, "number": draft.number, "retired": False})

    def rely_on(self, version: Version) -> None:
        """Note a version left current, so that an undo is refused once it no longer is."""
        self._steps.append({"item": version.id, "current": version.number})

    def disown(self, item_id: str) -> None:
        """Let a distilled fact outlive its turns."""
        if turns := reading.origins(self._tx, [item_id]).get(item_id):
            writing.disown(self._tx, [item_id])
            self._steps.append({"item": item_id, "turns": turns})

    def include(self, other: "Entry") -> None:
        """Let an undo of this entry reverse the other's changes too."""
        self._steps += other._steps

    def record(self, action: str, subject: str, entry_id: str | None = None) -> str:
        entry_id = entry_id or writing.new_id()
        row = {
            "id": entry_id,
            "seq": self._tx.take_seqs()[0],
            "action": action,
            "subject": subject,
            "at": self._now,
            "steps": json.dumps(self._steps),
        }
        self._tx.insert("journal", [row])
        return entry_id


def entries_about(tx: Transaction, subject: str) -> list[str]:
    """The ids of the entries about a subject, the latest first."""
    return tx.column(
        "SELECT id FROM journal WHERE owner_id = :owner AND subject = :subject ORDER BY seq DESC",
        subject=subject,
    )


def can_undo(tx: Transaction, subject: str) -> bool:
    """Whether the latest entry about a subject can be undone."""
    stored = tx.column(
        "SELECT steps FROM journal WHERE owner_id = :owner AND subject = :subject "
        "ORDER BY seq DESC LIMIT 1",
        subject=subject,
    )
    steps: list[Step] = json.loads(stored[0]) if stored else []
    # A version that the entry itself built upon is the latest again once that step is undone.
    added = {(step["item"], step["number"] - 1) for step in steps if step.get("retired") is False}
    checked = (step for step in steps if (step.get("item"), step.get("number")) not in added)
    return bool(stored) and all(_still_holds(tx, step) for step in checked)


def undo(tx: Transaction, entry_id: str) -> list[Step]:
    """Reverse an entry, drop it and return its steps. On a refusal, the caller must roll back."""
    steps = _taken(tx, entry_id)
    for step in reversed(steps):
        _undo_step(tx, step)
    return steps


def unwind(tx: Transaction, entry_id: str) -> None:
    """Undo all that still can be. A version that it added goes with those built upon it."""
    for step in reversed(_taken(tx, entry_id)):
        if step.get("retired") is False:
            condition = "v.item_id = :id AND v.number >= :number"
            added = reading.versions(tx, condition, id=step["item"], number=step["number"])
            removing.remove_versions(tx, [version.seq for version in added])
        else:
            with suppress(InvalidInputError):
                _undo_step(tx, step)


def _taken(tx: Transaction, entry_id: str) -> list[Step]:
    stored = tx.column(f"DELETE FROM journal WHERE {_THIS_ROW} RETURNING steps", id=entry_id)
    steps: list[Step] = json.loads(stored[0]) if stored else []
    return steps


def _undo_step(tx: Transaction, step: Step) -> None:
    if not _still_holds(tx, step):
        raise InvalidInputError(_CHANGED)
    if "table" in step and step["before"] is None:
        tx.run(f"DELETE FROM {step['table']} WHERE {_THIS_ROW}", id=step["id"])
    elif "table" in step:
        _update(tx, step["table"], step["id"], step["before"])
    elif "turns" in step:
        writing.disown(tx, [step["item"]])
        tx.insert("origins", [{"item_id": step["item"], "turn_id": t} for t in step["turns"]])
    elif "retired" in step and (latest := reading.latest(tx, step["item"])):
        if step["retired"]:
            writing.retire(tx, [latest.seq], None)
        else:
            removing.remove_versions(tx, [latest.seq])


def _still_holds(tx: Transaction, step: Step) -> bool:
    """Whether things are as the step left them."""
    if "table" in step:
        return _is_row_as_left(tx, step)
    if "current" in step:
        return _is_current(tx, step["item"], step["current"])
    if "turns" in step:
        return len(reading.latest_of(tx, [step["item"], *step["turns"]])) > len(step["turns"])
    latest = reading.latest(tx, step["item"])
    state = latest and (latest.number, latest.retired_at is not None)
    return state == (step["number"], step["retired"])


def _is_current(tx: Transaction, item_id: str, number: int) -> bool:
    """It may have been said again since, which moves only its date."""
    since = reading.versions(
        tx, "v.item_id = :id AND v.number >= :number ORDER BY v.number", id=item_id, number=number
    )
    if not since or since[0].number != number or since[-1].retired_at is not None:
        return False
    return all(
        (old.content, old.setting) == (new.content, new.setting) and old.at != new.at
        for old, new in pairwise(since)
    )


def _is_row_as_left(tx: Transaction, step: Step) -> bool:
    # A restored archive brings its own journal, and these names go into SQL.
    names = [*step["after"], *(step["before"] or ())]
    is_plain = all(re.fullmatch("[a-z_]+", name) and name != "owner_id" for name in names)
    if step["table"] not in schema.person_tables() or not is_plain:
        return False
    return bool(_values(tx, step["table"], step["id"], step["after"]) == step["after"])


def _values(tx: Transaction, table: str, row_id: str, columns: Step) -> Step | None:
    row = tx.row(f"SELECT {', '.join(['id', *columns])} FROM {table} WHERE {_THIS_ROW}", id=row_id)
    return None if row is None else dict(zip(columns, row[1:], strict=True))


def _update(tx: Transaction, table: str, row_id: str, values: Step) -> None:
    assignments = ", ".join(f"{column} = :{column}" for column in values)
    tx.run(f"UPDATE {table} SET {assignments} WHERE {_THIS_ROW}", **(values | {"id": row_id}))
