"""The scratchpad: a few fields about what is going on right now."""

from typing import Annotated

import typer

from ownmem.cli import options, output, person, values
from ownmem.cli.options import AsJson

app = typer.Typer()
commands = options.group(app, "scratchpad", "Read and set fields on what is going on right now.")


@commands.command()
def show(as_json: AsJson = False) -> None:
    """Show every field."""
    found = person.memory().get_scratchpad()
    (output.json if as_json else output.fields)(found.fields)
    if not as_json:
        output.note(f"Version {found.version}")


@commands.command("set")
def set_fields(
    changes: Annotated[list[str], typer.Argument(help="KEY=VALUE. KEY=null removes a field.")],
    if_version: Annotated[
        str | None, typer.Option(help="Refuse if it is no longer at the version that show gave.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Set some fields, and keep the rest."""
    body = values.pairs(changes)
    fields = person.memory().update_scratchpad(**{"if_version": if_version} | (body or {}))
    (output.json if as_json else output.fields)(fields)
