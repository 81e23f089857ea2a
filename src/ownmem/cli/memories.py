"""Saving, changing, deleting and looking through memories."""

import sys
from typing import Annotated, Any

import typer

from ownmem import limits
from ownmem.cli import ids, output, person, values
from ownmem.cli.options import KINDS, AsJson, Id, Kinds, Limit, Session, Where
from ownmem.client.wire import plain
from ownmem.errors import InvalidInputError, NotFoundError
from ownmem.language import dates
from ownmem.records import Standing
from ownmem.values.encodings import text_of

_STDIN_BYTES = 4 * (limits.CONTENT_CHARS + 1)
_OUTCOMES = {
    "added": "Saved {id}.",
    "duplicate": "Already known as {id}.",
    "versioned": "Saved as a new version of {id}.",
    "conflict": "Saved {id}, which conflicts with another memory. See `ownmem conflicts`.",
}

Metadata = Annotated[
    list[str] | None,
    typer.Option("--meta", "--metadata", "-m", metavar="KEY=VALUE", help="May be repeated."),
]
Expires = Annotated[
    str | None,
    typer.Option("--expires", "--expires-at", metavar="TIME", help="When it stops being true."),
]

app = typer.Typer()


@app.command()
def save(
    text: Annotated[
        list[str] | None, typer.Argument(help="What to remember. Left out, or -, reads stdin.")
    ] = None,
    kind: Annotated[str, typer.Option("--kind", "-k", help=f"A {KINDS}.")] = "fact",
    metadata: Metadata = None,
    at: Annotated[str | None, typer.Option(metavar="TIME", help="When it happened.")] = None,
    expires: Expires = None,
    space: Annotated[str | None, typer.Option(help="Keep it in this space alone.")] = None,
    as_json: AsJson = False,
) -> None:
    """Remember something."""
    if not text and sys.stdin.isatty():
        raise InvalidInputError('Give the text, as in: ownmem save "Prefers short answers"')
    body: dict[str, Any] = {
        "kind": kind.lower(),
        "metadata": values.pairs(metadata),
        "at": dates.start(at, "--at"),
        "expires_at": dates.end(expires, "--expires"),
        "content": _content(" ".join(text or ["-"])),
    }
    saved = person.memory().save(**body, project=person.project(), space=space)
    output.warn(saved.warnings)
    person.advise_on_language(body["content"])
    output.result(saved, as_json, _OUTCOMES[saved.outcome].format(id=output.short(saved.id)))


@app.command()
def update(
    id: Id,
    text: Annotated[list[str] | None, typer.Argument(help="The new text. - reads stdin.")] = None,
    kind: Annotated[str | None, typer.Option("--kind", "-k", help=f"A {KINDS}.")] = None,
    metadata: Metadata = None,
    expires: Expires = None,
    as_json: AsJson = False,
) -> None:
    """Add a version of a memory, keeping what is left out.

    --meta replaces all of the metadata, and `--expires never` removes the expiry.
    """
    given = {
        "content": _content(" ".join(text)) if text else None,
        "kind": kind and kind.lower(),
        "metadata": values.pairs(metadata),
    }
    changes: dict[str, Any] = {name: new for name, new in given.items() if new is not None}
    if expires is not None:
        is_removed = expires.lower() == "never"
        changes["expires_at"] = None if is_removed else dates.end(expires, "--expires")
    if not changes:
        raise InvalidInputError("Nothing to change. Give new text, --kind, --meta or --expires.")
    mem = person.memory()
    memory = mem.update(ids.memory(mem, id), **changes)
    sentence = f"{output.short(memory.id)} is at version {memory.version}."
    output.result(memory, as_json, sentence)


@app.command()
def delete(id: Id, as_json: AsJson = False) -> None:
    """Delete a memory with all of its versions."""
    mem = person.memory()
    whole = ids.memory(mem, id)
    mem.delete_memory(whole)
    output.result({"deleted": whole}, as_json, f"Deleted {output.short(whole)}.")


def _content(text: str) -> str:
    if text != "-":
        return text
    data = sys.stdin.buffer.read(_STDIN_BYTES + 1)
    if len(data) > _STDIN_BYTES:
        raise InvalidInputError(
            f"A memory has at most {limits.CONTENT_CHARS:,} characters. "
            "For a document, use `ownmem documents add`."
        )
    return text_of(data).replace("\r\n", "\n").strip()


@app.command("list")
def list_memories(
    limit: Limit = 50,
    kind: Kinds = None,
    where: Where = None,
    session: Session = None,
    after: Annotated[str | None, typer.Option(help="The cursor that a page ended with.")] = None,
    state: Annotated[
        Standing, typer.Option(case_sensitive=False, help="Which to list.")
    ] = "current",
    as_json: AsJson = False,
) -> None:
    """List memories, the newest first."""
    kinds, wanted = values.kinds(kind), values.pairs(where)
    page = person.memory().memories(
        kinds=kinds,
        where=wanted,
        session_id=session,
        limit=limit,
        after=after,
        state=state,
        project=person.project(),
    )
    if as_json:
        output.json(page)
        return
    rows = (
        (
            output.short(m.id),
            m.kind,
            output.local_time(m.at),
            output.spoken(m.name or m.role, m.content),
        )
        for m in page.items
    )
    output.table(("id", "kind", "time", "content"), rows, "No memories.")
    if page.next:
        output.note(f"There are more. To go on, add: --after {page.next}")


@app.command()
def show(id: Id, as_json: AsJson = False) -> None:
    """Show a memory or a passage in full."""
    mem = person.memory()
    whole = ids.memory(mem, id)
    try:
        item = plain(mem.get(whole))
    except NotFoundError:
        text = mem.passage(whole)
        item = {"id": whole, "kind": "context", "content": text}
    if as_json:
        output.json(item)
        return
    details = {name: value for name, value in item.items() if value and name != "content"}
    times = [name for name in details if name == "at" or name.endswith("_at")]
    output.fields(details | {name: output.local_time(details[name]) for name in times})
    output.say(f"\n{item['content']}")


@app.command()
def history(id: Id, as_json: AsJson = False) -> None:
    """Show every version of a memory, the oldest first."""
    mem = person.memory()
    versions = mem.history(ids.memory(mem, id))
    if as_json:
        output.json(versions)
        return
    rows = (
        (each.version, output.local_time(each.recorded_at), each.kind, each.content)
        for each in versions
    )
    output.table(("version", "recorded", "kind", "content"), rows, "No versions.")
