"""Memories that disagree, and entities that may be one."""

from typing import Annotated, cast

import typer

from ownmem.cli import ids, options, output, person
from ownmem.cli.options import AsJson, Id
from ownmem.client.http import Json
from ownmem.client.wire import plain
from ownmem.errors import InvalidInputError
from ownmem.handle import OwnerMemory
from ownmem.records import ACTIONS, Action

app = typer.Typer()
commands = options.group(app, "conflicts", "Review memories that disagree, and doubtful entities.")


@commands.command("list")
def list_conflicts(
    resolved: Annotated[bool, typer.Option("--resolved", help="Show settled ones.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the open conflicts."""
    found = _conflicts(person.memory(), resolved)
    if as_json:
        output.json(found)
        return
    rows = []
    for conflict in found:
        id, state = output.short(conflict["id"]), conflict["resolution"] or "open"
        rows += [
            (id, conflict["type"], state, "existing", _text(conflict["existing"])),
            ("", "", "", "new", _text(conflict["new"])),
            ("", "", "", "reason", conflict["reason"]),
        ]
    output.table(("id", "type", "state", "", "text"), rows, "No conflicts.")


@commands.command()
def resolve(
    id: Id,
    action: Annotated[str, typer.Argument(help=f"One of {', '.join(ACTIONS)}.")],
    content: Annotated[str | None, typer.Option(help="For merge: the text to keep.")] = None,
    as_json: AsJson = False,
) -> None:
    """Settle a conflict."""
    if (action := action.lower().replace("-", "_")) not in ACTIONS:
        raise InvalidInputError(f"The action must be one of: {', '.join(ACTIONS)}.")
    mem = person.memory()
    whole = _whole_id(mem, id)
    conflict = mem.resolve_conflict(whole, cast(Action, action), content=content)
    undo = f"ownmem conflicts revert {output.short(whole)}"
    output.result(conflict, as_json, f"Resolved with {action}. To undo it: {undo}")


@commands.command()
def revert(id: Id, as_json: AsJson = False) -> None:
    """Undo a resolution, which opens the conflict again."""
    mem = person.memory()
    whole = _whole_id(mem, id)
    conflict = mem.revert_conflict(whole)
    output.result(conflict, as_json, f"{output.short(whole)} is open again.")


def _conflicts(mem: OwnerMemory, resolved: bool) -> list[Json]:
    memories, entities = mem.conflicts(resolved=resolved), mem.entity_conflicts(resolved=resolved)
    kinds = {"memory": plain(memories), "entity": plain(entities)}
    return [{**each, "type": about} for about, found in kinds.items() for each in found]


def _whole_id(mem: OwnerMemory, typed: str) -> str:
    every = _conflicts(mem, resolved=False) + _conflicts(mem, resolved=True)
    return ids.among((conflict["id"] for conflict in every), typed, "conflict")


def _text(side: Json) -> str:
    return str(side["content"] if "content" in side else side["name"])
