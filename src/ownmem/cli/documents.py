"""Linked files and folders."""

import os
from itertools import chain, count
from typing import Annotated

import typer

from ownmem.cli import fetching, ids, options, output, person
from ownmem.cli.options import AsJson
from ownmem.errors import InvalidInputError, NotFoundError
from ownmem.records.documents import Document

app = typer.Typer()
commands = options.group(
    app, "documents", "Link files and folders, so that recall finds their text."
)


@commands.command("list")
def list_documents(as_json: AsJson = False) -> None:
    """List linked files, linked folders and uploads."""
    _show(person.memory().list_documents(), as_json)


@commands.command()
def add(
    paths: Annotated[list[str], typer.Argument(help="Files, folders or web addresses.")],
    exclude: Annotated[list[str] | None, typer.Option(help="A pattern, as in .gitignore.")] = None,
    as_json: AsJson = False,
) -> None:
    """Link files or folders, or keep a copy of a web page, a Notion export or a recording."""
    absolute = list(dict.fromkeys(p if fetching.is_url(p) else _absolute(p) for p in paths))
    if missing := [
        path for path in absolute if not (fetching.is_url(path) or os.path.lexists(path))
    ]:
        raise NotFoundError(f"There is no {missing[0]}. Nothing was linked.")
    mem = person.memory()
    added, taken = [], set[str]()
    try:
        with output.progress("Reading") as report:
            for done, path in enumerate(absolute, 1):
                if (files := fetching.uploads(path)) is None:
                    added.append(mem.add_document(path, exclude=exclude, project=person.project()))
                for name, data in files or ():
                    free = _unused(name, taken)
                    added.append(mem.upload_document(data, name=free, project=person.project()))
                report(done, len(absolute))
    finally:
        if added:
            _show(added, as_json)
            for each in (skip for document in added for skip in document.skipped):
                output.note(f"Skipped {each.path}: {each.reason}")


@commands.command()
def remove(
    which: Annotated[str, typer.Argument(help="Its path, or the start of its id.")],
    as_json: AsJson = False,
) -> None:
    """Forget a link or an upload. A linked file itself is left alone."""
    mem = person.memory()
    known = {each.id: each.path for each in mem.list_documents()}
    spellings = (which, os.path.normpath(_absolute(which)), os.path.realpath(_absolute(which)))
    by_path = [id for id, path in known.items() if path in spellings]
    id = by_path[0] if by_path else ids.among(known, which, "linked file, folder or upload")
    mem.remove_document(id)
    output.result({"removed": id}, as_json, f"Removed {known[id]} from memory.")


def _unused(name: str, taken: set[str]) -> str:
    """Take a name, so that two files of one command are both kept."""
    stem, ending = os.path.splitext(name)
    numbered = (f"{stem} ({number}){ending}" for number in count(2))
    free = next(each for each in chain([name], numbered) if each.casefold() not in taken)
    taken.add(free.casefold())
    return free


def _absolute(path: str) -> str:
    """The daemon has another working folder."""
    if not path.strip():  # an unset shell variable must not link the working folder
        raise InvalidInputError("The path is blank. For the working folder, give a dot.")
    return os.path.abspath(os.path.expanduser(path))


def _show(documents: list[Document], as_json: bool) -> None:
    if as_json:
        output.json(documents)
        return
    columns = ("type", "state", "files", "passages", "path")
    rows = (
        (output.short(each.id), *(getattr(each, name) for name in columns)) for each in documents
    )
    output.table(("id", *columns), rows, "Nothing is linked. Use `ownmem documents add PATH`.")
    output.warn(f"{p.path}: {p.reason}" for each in documents for p in each.problems)
