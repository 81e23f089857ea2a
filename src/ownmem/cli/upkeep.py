"""Long work: indexing for one person, and re-embedding and reconciling for the whole store."""

import os
from collections.abc import Mapping
from typing import Annotated

import typer

from ownmem.cli import ids, options, output, person
from ownmem.cli.options import AsJson, Id
from ownmem.cli.output import count
from ownmem.client.http import Json
from ownmem.client.launcher import connect
from ownmem.client.wire import plain

_RECONCILE = "/v1/engine/reconcile"

app = typer.Typer()
commands = options.group(app, "reconcile", "Tidy everyone's memory: duplicates, expiry, conflicts.")


@app.command()
def index(
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Start from nothing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Index this person's new material now."""
    mem = person.memory()
    with output.progress("Indexing") as report:
        done = plain(mem.index(rebuild=rebuild, progress=report))
    output.warn(done["warnings"])
    sentence = (
        f"Read {count(done['files'], 'file')}, indexed {count(done['items'], 'item')} and "
        f"distilled {count(done['facts'], 'fact')}. {done['pending']:,} pending."
    )
    output.result(done, as_json, sentence)


@app.command()
def reembed(as_json: AsJson = False) -> None:
    """Give everyone vectors from the daemon's embedding model."""
    done = _follow("Embedding", "/v1/engine/reembed", None)
    sentence = f"Embedded {count(done['chunks'], 'chunk')} for {count(done['owners'], 'owner')}."
    output.result(done, as_json, sentence)


@commands.command()
def run(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only count the changes.")] = False,
    use_llm: Annotated[bool, typer.Option("--use-llm", help="Let the LLM judge too.")] = False,
    as_json: AsJson = False,
) -> None:
    """Reconcile now. `ownmem reconcile` alone does the same."""
    done = _follow("Reconciling", _RECONCILE, {"dry_run": dry_run, "use_llm": use_llm})
    title = "A dry run, which changed nothing" if dry_run else f"Run {output.short(done['id'])}"
    sentence = (
        f"{title}: {count(done['folded'], 'duplicate')}, {done['purged']:,} expired and "
        f"{count(done['conflicts'], 'conflict')}, among {count(done['owners'], 'owner')}."
    )
    output.result(done, as_json, sentence)
    _report(done["failures"])


@commands.command()
def runs(as_json: AsJson = False) -> None:
    """List past runs."""
    found = connect(os.environ).call("GET", f"{_RECONCILE}/runs")
    if as_json:
        output.json(found)
        return
    counts = ("owners", "folded", "purged", "conflicts")
    rows = (
        (
            output.short(each["id"]),
            output.local_time(each["started_at"]),
            *(each[name] for name in counts),
            len(each["failures"]),
            "dry run" if each["dry_run"] else "undone" if each["undone_at"] else "done",
        )
        for each in found
    )
    output.table(("id", "started", *counts, "failures", "state"), rows, "No runs.")


@commands.command()
def undo(id: Id, as_json: AsJson = False) -> None:
    """Reverse a run's changes, except those that were changed again."""
    client = connect(os.environ)
    whole = ids.among((each["id"] for each in client.call("GET", f"{_RECONCILE}/runs")), id, "run")
    done = client.call("POST", f"{_RECONCILE}/runs/{whole}/undo")
    sentence = f"Undid {count(done['undone'], 'change')}; {done['refused']:,} had changed again."
    output.result(done, as_json, sentence)
    _report(done["failures"])


@commands.command()
def settings(
    enabled: Annotated[bool | None, typer.Option("--enable/--disable", help="Timed runs.")] = None,
    interval_hours: Annotated[float | None, typer.Option(help="Between timed runs.")] = None,
    fold_duplicates: bool | None = None,
    purge_expired: bool | None = None,
    find_conflicts: bool | None = None,
    as_json: AsJson = False,
) -> None:
    """Show or change when runs happen, and what they do."""
    given = {
        "enabled": enabled,
        "interval_hours": interval_hours,
        "fold_duplicates": fold_duplicates,
        "purge_expired": purge_expired,
        "find_conflicts": find_conflicts,
    }
    changes = {name: value for name, value in given.items() if value is not None}
    method = "PATCH" if changes else "GET"
    current = connect(os.environ).call(method, f"{_RECONCILE}/settings", changes or None)
    (output.json if as_json else output.fields)(current)


def _follow(label: str, path: str, body: object) -> Json:
    client = connect(os.environ)
    with output.progress(label) as report:
        return client.follow(path, body, report)


def _report(failures: Mapping[str, str]) -> None:
    for owner_id, reason in failures.items():
        output.fail(f"For {owner_id}: {reason}")
    if failures:
        raise typer.Exit(1)
