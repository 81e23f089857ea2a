"""`MEMORY.md` and the notes under `memory/`."""

import io
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from ownmem import limits
from ownmem.documents import catalog, formats, merging, names, origins, revisions
from ownmem.documents.catalog import Document
from ownmem.errors import InvalidInputError, NotFoundError, StaleError
from ownmem.records.documents import EMPTY, Note
from ownmem.scope import Scope
from ownmem.store.base import Transaction
from ownmem.values import checks, private


def read(scope: Scope, path: str, start_line: int | None, end_line: int | None) -> str:
    path = names.note_path(path)
    first = 1 if start_line is None else checks.count(start_line, "start_line", sys.maxsize)
    last = None if end_line is None else checks.count(end_line, "end_line", sys.maxsize)
    if last is not None and last < first:
        raise InvalidInputError("end_line must not be before start_line.")
    # Not `splitlines`, which also breaks at characters that editors do not count as line ends.
    return "".join(io.StringIO(get(scope, path).text, newline="").readlines()[first - 1 : last])


def get(scope: Scope, path: str) -> Note:
    """Without the private spans that were put into its file by hand."""
    note = _whole(scope, path)
    return replace(note, text=private.removed(note.text, keep_lines=True))


def _whole(scope: Scope, path: str) -> Note:
    path = names.note_path(path)
    with scope.read() as tx:
        is_there = _is_there(tx, path)
        data = tx.files.read(path, limits.NOTE_BYTES)  # says so if a symbolic link is in the way
    if data is None or not is_there:
        if path != names.MAIN:
            raise _not_found(path)
        data = b""
    try:
        return Note(path, formats.decode(data), version_of(data))
    except InvalidInputError as error:
        raise InvalidInputError(f"{path}: {error}") from None


def version_of(data: bytes) -> str:
    """By content, since an editor keeps no count. An empty note and a missing one share theirs."""
    return revisions.content_digest(data)[:16] if data else EMPTY


def write(
    scope: Scope, path: str, text: str, if_version: str | None = None, base: str | None = None
) -> str:
    text = checks.text(text, "text", limits.NOTE_BYTES, blank=True)
    if base is None:
        return _write(scope, path, text, if_version)
    if if_version is not None:
        raise InvalidInputError("Give base to merge with a change, or if_version to refuse one.")
    before = checks.text(base, "base", limits.NOTE_BYTES, blank=True)

    def merged(now: str) -> str:
        return merging.merged(before, private.removed(now, keep_lines=True), text)

    return _revise(scope, path, merged)


def _write(scope: Scope, path: str, text: str, if_version: str | None) -> str:
    path, data = names.note_path(path), scope.masked(text).encode()
    if len(data) > limits.NOTE_BYTES:
        raise InvalidInputError(
            f"{path} would be over {limits.NOTE_BYTES:,} bytes. Split it into several notes."
        )
    with scope.read() as tx:
        _require_writable(tx, path)
        _require_version(tx, path, if_version)
    _store(scope, path, data, lambda tx: _require_version(tx, path, if_version))
    return version_of(data)


def append(scope: Scope, path: str, text: str) -> str:
    """Add lines at the end, as the note ends its own. A private span put there by hand stays."""
    text = checks.text(text, "text", limits.NOTE_BYTES)

    def extended(old: str) -> str:
        if private.removed(f"{old}.") == private.removed(old):
            raise InvalidInputError(
                f"{path} has a <private> that is never closed, which would hide this. Close it."
            )
        end = "\r\n" if "\r\n" in old else "\n"
        return "".join(each if each.endswith("\n") else each + end for each in (old, text) if each)

    return _revise(scope, path, extended)


def _revise(scope: Scope, path: str, revised: Callable[[str], str]) -> str:
    """Write what `revised` makes of the latest text."""
    while True:
        try:
            old = _whole(scope, path)
        except NotFoundError:
            old = Note(path, "", EMPTY)
        with suppress(StaleError):  # someone else's write landed, so this cannot spin alone
            return _write(scope, path, revised(old.text), old.version)


def put(
    scope: Scope, path: str, data: bytes, only_if: Callable[[Transaction], bool] | None = None
) -> bool:
    """Store a note whose path and size are checked. `only_if` is asked in the same transaction."""
    return _store(scope, path, revisions.masked_file(scope, path, data), only_if)


def _store(
    scope: Scope, path: str, data: bytes, only_if: Callable[[Transaction], bool] | None
) -> bool:
    note = Document(catalog.address("note", path), None, path, "", revisions.content_digest(data))
    revision = revisions.Revision(note.address, path, revisions.parsed(path, data))
    scope = scope.pinned(create=True)
    with revision.embedded(scope) as tx:
        _require_writable(tx, path)
        if only_if and not only_if(tx):
            return False
        revision.keep(tx, note, path, data, scope.now())
    return True


def delete(scope: Scope, path: str, if_version: str | None = None) -> None:
    path = names.note_path(path)
    if path == names.MAIN:
        raise InvalidInputError(f'{names.MAIN} cannot be deleted. To empty it, write "" to it.')
    with scope.write() as tx:
        is_there = _is_there(tx, path)
        note = catalog.document(tx, catalog.address("note", path))
        if note is None and not is_there:
            raise _not_found(path)
        _require_version(tx, path, if_version)
        # A note that was deleted by hand may still have passages.
        tx.compact = True
        catalog.remove_documents(tx, [note] if note else [])
        if is_there:
            tx.files.delete(path)


def listed(scope: Scope) -> list[str]:
    with scope.read() as tx:
        paths = {path for path in origins.note_stamps(tx) if names.printable(path) == path}
    return sorted(paths | {names.MAIN})


def _is_there(tx: Transaction, path: str) -> bool:
    """By exact spelling. A note put there by hand may have a name that a new one may not."""
    if path in origins.workspace_stamps(tx):
        return True
    names.require_portable(path)
    return False


def _require_version(tx: Transaction, path: str, wanted: str | None) -> bool:
    wanted = checks.optional_name(wanted, "if_version")
    if wanted and wanted != version_of(tx.files.read(path, limits.NOTE_BYTES) or b""):
        raise StaleError
    return True


def _require_writable(tx: Transaction, path: str) -> None:
    existing = origins.workspace_stamps(tx)
    if path not in existing:
        names.require_portable(path)
        names.require_room(path, existing)


def _not_found(path: str) -> NotFoundError:
    return NotFoundError(f"There is no note {path!r}.")
