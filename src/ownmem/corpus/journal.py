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
    if "table" in step:
        _undo_row(tx, step)
    elif "current" in step:
        _require_current(tx, step["item"], step["current"])
    elif "turns" in step:
        _undo_disowning(tx, step["item"], step["turns"])
    else:
        _undo_version(tx, step)


def _require_current(tx: Transaction, item_id: str, number: int) -> None:
    """It may have been said again since, which moves only its date."""
    since = reading.versions(
        tx, "v.item_id = :id AND v.number >= :number ORDER BY v.number", id=item_id, number=number
    )
    if not since or since[0].number != number or since[-1].retired_at is not None:
        raise InvalidInputError(_CHANGED)
    for old, new in pairwise(since):
        if (old.content, old.setting) != (new.content, new.setting) or old.at == new.at:
            raise InvalidInputError(_CHANGED)


def _undo_disowning(tx: Transaction, item_id: str, turns: list[str]) -> None:
    if len(reading.latest_of(tx, [item_id, *turns])) <= len(turns):
        raise InvalidInputError(_CHANGED)
    writing.disown(tx, [item_id])
    tx.insert("origins", [{"item_id": item_id, "turn_id": turn} for turn in turns])


def _undo_row(tx: Transaction, step: Step) -> None:
    table, row_id = step["table"], step["id"]
    # A restored archive brings its own journal, and these names go into SQL.
    names = [*step["after"], *(step["before"] or ())]
    is_plain = all(re.fullmatch("[a-z_]+", name) and name != "owner_id" for name in names)
    if table not in schema.person_tables() or not is_plain:
        raise InvalidInputError(_CHANGED)
    if _values(tx, table, row_id, step["after"]) != step["after"]:
        raise InvalidInputError(_CHANGED)
    if step["before"] is None:
        tx.run(f"DELETE FROM {table} WHERE {_THIS_ROW}", id=row_id)
    else:
        _update(tx, table, row_id, step["before"])


def _undo_version(tx: Transaction, step: Step) -> None:
    latest = reading.latest(tx, step["item"])
    state = latest and (latest.number, latest.retired_at is not None)
    if latest is None or state != (step["number"], step["retired"]):
        raise InvalidInputError(_CHANGED)
    if step["retired"]:
        writing.retire(tx, [latest.seq], None)
    else:
        removing.remove_versions(tx, [latest.seq])


def _values(tx: Transaction, table: str, row_id: str, columns: Step) -> Step | None:
    row = tx.row(f"SELECT {', '.join(['id', *columns])} FROM {table} WHERE {_THIS_ROW}", id=row_id)
    return None if row is None else dict(zip(columns, row[1:], strict=True))


def _update(tx: Transaction, table: str, row_id: str, values: Step) -> None:
    assignments = ", ".join(f"{column} = :{column}" for column in values)
    tx.run(f"UPDATE {table} SET {assignments} WHERE {_THIS_ROW}", **(values | {"id": row_id}))
