"""Forgetting a topic, and looking through conversations."""

from typing import Annotated

import typer

from ownmem.cli import options, output, person
from ownmem.cli.options import AsJson, Limit, Yes
from ownmem.errors import NotFoundError

SessionId = Annotated[str, typer.Argument(help="The conversation's id.")]

app = typer.Typer()
commands = options.group(app, "sessions", "List, show and delete conversations.")


@app.command()
def forget(
    topic: Annotated[list[str], typer.Argument(help="A name, or a few words.")],
    everything: Annotated[bool, typer.Option("--all", help="What is only near it too.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the plan.")] = False,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Forget everything about a topic. It shows what would go, and asks."""
    mem = person.memory()
    plan = mem.plan_forget(" ".join(topic))
    ids = [each.id for each in plan.items if each.sure or everything]
    if not as_json:
        rows = (
            (
                output.short(m.id),
                "goes" if m.sure or everything else "stays",
                "sentence" if m.part_of else "whole",
                f"{m.reason} It is in {m.space}." if m.space else m.reason,
                m.content,
            )
            for m in plan.items
        )
        output.table(("id", "plan", "part", "why", "content"), rows, "No memory is about that.")
        output.warn(
            f"{path} mentions it. Edit that yourself." for path in plan.notes + plan.documents
        )
        output.warn(f"The scratchpad's {field} mentions it." for field in plan.scratchpad)
    if ids and not (yes or dry_run):
        output.confirm(
            f"Forget {output.count(len(ids), 'item')}? It cannot be undone.", "forgotten"
        )
    count = 0 if dry_run else mem.forget(ids)
    hint = " --all takes the rest too." * (len(ids) < len(plan.items))
    done = (
        f"Would forget {output.count(len(ids), 'item')}"
        if dry_run
        else f"Forgot {output.count(count, 'item')}"
    )
    sentence = f"{done}.{hint}"
    output.result({"plan": plan, "deleted": count}, as_json, sentence)


@commands.command("list")
def list_sessions(
    limit: Limit = 50,
    after: Annotated[str | None, typer.Option(help="The cursor that a page ended with.")] = None,
    as_json: AsJson = False,
) -> None:
    """List conversations, the last begun first."""
    page = person.memory().sessions(limit=limit, after=after)
    if as_json:
        output.json(page)
        return
    rows = (
        (*map(output.local_time, (s.first_at, s.last_at)), s.turns, s.id, s.title)
        for s in page.items
    )
    output.table(("first", "last", "turns", "id", "title"), rows, "No conversations.")
    if page.next:
        output.note(f"There are more. To go on, add: --after {page.next}")


@commands.command()
def show(id: SessionId, as_json: AsJson = False) -> None:
    """Show a conversation's turns."""
    if not (turns := person.memory().messages(id)):
        raise NotFoundError("No conversation has that id.")
    if as_json:
        output.json(turns)
        return
    rows = (
        (output.short(t.id), output.local_time(t.at), t.name or t.role, t.content) for t in turns
    )
    output.table(("id", "time", "speaker", "content"), rows, "")


@commands.command()
def delete(id: SessionId, as_json: AsJson = False) -> None:
    """Delete a conversation."""
    if not (count := person.memory().delete_session(id)):
        raise NotFoundError("No conversation has that id.")
    output.result({"deleted": count}, as_json, f"Deleted {output.count(count, 'turn')}.")
