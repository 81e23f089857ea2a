"""The brief, and recall as Typer knows it: for help, completion and mistakes."""

from typing import Annotated

import typer

from ownmem.cli import output, person, quick_recall
from ownmem.cli.options import AsJson, Kinds, Limit, Session, Where
from ownmem.errors import InvalidInputError

Since = Annotated[str | None, typer.Option(metavar="TIME", help="Happened from then.")]
Until = Annotated[str | None, typer.Option(metavar="TIME", help="Happened by then.")]
AsOf = Annotated[str | None, typer.Option(metavar="TIME", help="As known then.")]

app = typer.Typer()


@app.command()
def recall(
    query: Annotated[list[str], typer.Argument(help="A question, or some words.")],
    limit: Limit = 10,
    kind: Kinds = None,
    where: Where = None,
    session: Session = None,
    since: Since = None,
    until: Until = None,
    as_of: AsOf = None,
    as_json: AsJson = False,
) -> None:
    """Find the memories, turns and passages that best answer a query."""
    quick_recall.recall(
        query,
        limit=limit,
        kind=kind,
        where=where,
        session=session,
        since=since,
        until=until,
        as_of=as_of,
        as_json=as_json,
    )


@app.command()
def brief(
    query: Annotated[list[str] | None, typer.Argument(help="What is being asked.")] = None,
    profile: Annotated[bool, typer.Option(help="Start with the person's profile.")] = True,
    max_tokens: Annotated[int, typer.Option(help="The most that it may take.")] = 500,
    kind: Kinds = None,
    where: Where = None,
    session: Session = None,
    since: Since = None,
    until: Until = None,
    as_of: AsOf = None,
    as_json: AsJson = False,
) -> None:
    """Print a block for a prompt: the profile, and what bears on a query."""
    body = quick_recall.search(query or (), kind, where, session, since, until, as_of)
    if not (profile or body["query"].strip()):
        raise InvalidInputError("With --no-profile, give a query.")
    text = person.memory().brief(**body, profile=profile, max_tokens=max_tokens)
    if text or as_json:
        output.result({"text": text}, as_json, text)
    else:
        output.note("Nothing found.")
