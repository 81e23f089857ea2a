"""Writing all that is held about a person as one ZIP archive."""

import json
import os
import shutil
import tempfile
import zipfile
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any, Final, get_args

from pydantic import JsonValue

from ownmem import limits
from ownmem.corpus import reading, settings, space
from ownmem.corpus.names import Spellings
from ownmem.disk import whole_file
from ownmem.documents import catalog, names
from ownmem.errors import InvalidInputError
from ownmem.graph import doubts, merges
from ownmem.memories import scratchpad
from ownmem.records.transfer import Exported
from ownmem.scope import Scope
from ownmem.store.base import Row, Transaction
from ownmem.times import from_micros, from_optional_micros
from ownmem.transfer import layout, ledger

Target = str | os.PathLike[str] | IO[bytes]

_VECTORS_AT_ONCE: Final = 4096
_README: Final = """\
This is everything that ownmem held about one person.

memories.jsonl           memories, conversation turns and document passages, with every version
files/                   notes, uploads and the scratchpad, as they were
files/imported.json      hashes of what was imported from a workspace, if anything was
conflicts.jsonl          memories that disagreed, and how that was settled
entities.jsonl           the people, places and things that are named
entity-conflicts.jsonl   names that may mean the same thing
contexts.jsonl           uploads, and the files and folders that were linked
documents.jsonl          each file that was read
manifest.json            the person's settings, and what the archive holds
journal.jsonl, copies.jsonl, vectors.f32   for undoing changes and for searching

A .jsonl file has one JSON record on each line. `ownmem restore` loads this archive.
"""


def gather(tx: Transaction) -> layout.Contents:
    spellings = Spellings(tx)
    names = {spelling.seq: spelling.name for spelling in spellings}
    documents = _documents(tx)
    return layout.Contents(
        memories=_items(tx, names, documents),
        conflicts=_conflicts(tx),
        entities=_entities(tx, spellings),
        entity_conflicts=[
            layout.EntityConflict(
                id=doubt.id,
                existing=names[doubt.existing_seq],
                new=names[doubt.new_seq],
                reason=doubt.reason,
                opened_at=from_micros(doubt.opened_at),
                resolution=doubt.resolution,
                fold_id=doubt.fold_id,
            )
            for doubt in doubts.load(tx)
        ],
        contexts=[
            layout.Context(
                id=each.id,
                type=each.type,
                path=each.path,
                added_at=from_micros(each.added_at),
                detached=bool(each.is_detached),
            )
            for each in catalog.contexts(tx)
        ],
        documents=list(documents.values()),
        journal=_journal(tx),
        copies=[
            layout.CopiedFile(review=review, address=address, digest=digest)
            for review, address, digest in _all(tx, "copied_files", "review, address, digest")
        ],
    )


def _all(tx: Transaction, table: str, columns: str, order: str = "") -> list[Row]:
    return tx.rows(
        f"SELECT {columns} FROM {table} WHERE owner_id = :owner ORDER BY {order or columns}"
    )


def _grouped(tx: Transaction, table: str, columns: str) -> defaultdict[Any, list[Row]]:
    """The other columns of each row, by the first."""
    groups = defaultdict(list)
    for row in _all(tx, table, columns):
        groups[row[0]].append(row[1:])
    return groups


def _versions(tx: Transaction, names: dict[int, str]) -> defaultdict[str, list[layout.Version]]:
    chunks = _grouped(tx, "chunks", "version_seq, start, stop")
    mentions = _grouped(tx, "mentions", "version_seq, entity_seq, type")
    relations = _grouped(tx, "relations", "version_seq, source_seq, type, target_seq")
    pending = _grouped(tx, "todo", "version_seq, task")
    found = defaultdict(list)
    for order, row in enumerate(reading.versions(tx, "v.seq > 0 ORDER BY v.seq")):
        fields = {
            "number": row.number,
            "content": row.content,
            "kind": row.kind,
            "metadata": json.loads(row.metadata),
            "at": from_micros(row.at, row.offset),
            "recorded_at": from_micros(row.recorded_at),
            "expires_at": from_optional_micros(row.expires_at),
            "superseded_at": from_optional_micros(row.retired_at),
            "valid_until": from_optional_micros(row.valid_until),
            "order": order,
            "chunks": chunks[row.seq],
            "mentions": {names[entity]: type_ for entity, type_ in mentions[row.seq]},
            "relations": [(names[s], type_, names[t]) for s, type_, t in relations[row.seq]],
            "pending": [task for (task,) in pending[row.seq] if task in get_args(layout.Task)],
        }
        found[row.id].append(layout.Version.model_validate(fields))
    return found


def _items(
    tx: Transaction, names: dict[int, str], documents: dict[str, layout.Document]
) -> list[layout.Item]:
    versions = _versions(tx, names)
    origins = _grouped(tx, "origins", "item_id, turn_id")
    dismissals = _grouped(tx, "dismissals", "item_id, wording")
    places = {
        item_id: layout.Place(
            area=documents[document].area,
            path=documents[document].path,
            ordinal=ordinal,
            headings=json.loads(headings),
            page=page,
            lines=None if first is None else (first, last),
        )
        for item_id, document, ordinal, headings, page, first, last in _all(
            tx, "passages", "item_id, document, ordinal, headings, page, first_line, last_line"
        )
    }
    copied = {
        item_id: layout.Copied(review=review, upto=upto, is_confirmed=is_confirmed)
        for item_id, review, upto, is_confirmed in _all(
            tx, "copied_items", "item_id, review, upto, is_confirmed"
        )
    }
    return [
        layout.Item(
            id=item_id,
            session_id=session_id,
            role=role,
            name=name,
            versions=versions[item_id],
            message_key=message_key,
            absorbed_by=absorbed_by,
            source_turns=[turn for (turn,) in origins[item_id]],
            place=places.get(item_id),
            copied=copied.get(item_id),
            dismissed=[wording for (wording,) in dismissals[item_id]],
        )
        for item_id, session_id, role, name, message_key, absorbed_by in _all(
            tx, "items", "id, session_id, role, name, message_key, absorbed_by", "seq"
        )
    ]


def _conflicts(tx: Transaction) -> list[layout.Conflict]:
    versions = [seq for (seq,) in _all(tx, "versions", "seq")]
    return [
        layout.Conflict(
            id=conflict_id,
            existing_id=existing_id,
            new_id=new_id,
            reason=reason,
            opened_at=from_micros(at),
            resolution=resolution,
            versions_before=bisect_left(versions, seq),
        )
        for seq, conflict_id, existing_id, new_id, reason, at, resolution in _all(
            tx, "conflicts", "seq, id, existing_id, new_id, reason, opened_at, resolution", "seq"
        )
    ]


def _entities(tx: Transaction, spellings: Spellings) -> list[layout.Entity]:
    journal = _all(tx, "journal", "id, subject, action, at", "seq")
    entries = [entry for entry in journal if entry[2] in merges.ACTIONS]
    folds = {
        subject: layout.Fold(
            id=fold_id,
            into=spellings.by_id[parent].name,
            automatic=action == merges.AUTOMATIC,
            at=from_micros(at),
            order=order,
        )
        for order, (fold_id, subject, action, at) in enumerate(entries)
        if (parent := spellings.by_id[subject].folded_into)
    }
    return [layout.Entity(id=s.id, name=s.name, fold=folds.get(s.id)) for s in spellings]


def _documents(tx: Transaction) -> dict[str, layout.Document]:
    uploads = {each.id for each in catalog.contexts(tx) if each.type == "upload"}
    return {
        address: layout.Document(
            area="note" if context_id is None else "upload" if context_id in uploads else "link",
            path=path,
            context_id=context_id,
            sha256=digest,
            problem=problem,
        )
        for path, address, context_id, digest, problem in _all(
            tx, "documents", "path, address, context_id, digest, problem"
        )
    }


def _journal(tx: Transaction) -> list[layout.Entry]:
    return [
        layout.Entry(
            id=entry_id, action=action, subject=subject, at=from_micros(at), steps=json.loads(steps)
        )
        for entry_id, action, subject, at, steps in _all(
            tx, "journal", "id, action, subject, at, steps", "seq"
        )
        if action not in merges.ACTIONS  # those go with their entities
    ]


def export(scope: Scope, to: Target) -> Exported:
    is_path = isinstance(to, str | os.PathLike)
    if not is_path and not hasattr(to, "write"):
        raise InvalidInputError("Export to a path, or to a stream that is open for binary writing.")
    with archived(scope) as (archive, exported):
        try:
            if isinstance(to, str | os.PathLike):
                _write_file(archive, Path(to).expanduser(), scope.parts.store.root)
            else:
                shutil.copyfileobj(archive, to)
        except InvalidInputError:
            raise
        except (OSError, TypeError, ValueError) as error:
            reason = getattr(error, "strerror", None) or "it does not take bytes"
            raise InvalidInputError(f"The archive could not be written there: {reason}.") from None
    return exported


@contextmanager
def archived(scope: Scope) -> Iterator[tuple[IO[bytes], Exported]]:
    """A nameless temporary archive, so that a slow reader holds no transaction open."""
    signals = _identity_signals(scope)
    with tempfile.SpooledTemporaryFile(limits.SPOOL_BYTES) as stream:
        with scope.read() as tx, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("README.txt", _README)
            contents = gather(tx)
            for field, records in contents:
                with archive.open(layout.member(field), "w", force_zip64=True) as member:
                    for record in records:
                        member.write(record.model_dump_json(exclude_defaults=True).encode() + b"\n")
            paths = kept_files(tx)
            for path in paths:
                if (data := tx.files.read(path, limits.ARCHIVE_FILE_BYTES)) is not None:
                    archive.writestr(layout.FILES + path, data)
            if imported := ledger.stored(tx):
                archive.writestr(layout.FILES + ledger.FILE, ledger.encode(imported))
            dimensions = _write_vectors(tx, archive)
            manifest = layout.Manifest(
                format="ownmem-archive",
                version=layout.VERSION,
                exported_at=from_micros(scope.now()),
                owner_id=str(scope.owner.id),
                fingerprint=tx.account.fingerprint if dimensions else None,
                dimensions=dimensions,
                members={each.filename: each.file_size for each in archive.infolist()},
                identity_signals=signals,
                settings=layout.Settings(**asdict(settings.of(tx.account))),
            )
            archive.writestr(layout.MANIFEST, manifest.model_dump_json(indent=2))
        memories = sum(item.place is None for item in contents.memories)
        if sum(each.file_size for each in archive.infolist()) > layout.most_unpacked(stream.tell()):
            _decompress(stream)  # or a restore would take it for a bomb
        stream.seek(0)
        yield stream, Exported(memories=memories, files=len(paths))


def kept_files(tx: Transaction) -> list[str]:
    places = (names.MAIN, names.NOTES, names.UPLOADS, *scratchpad.files(tx))
    paths = (path for place in places for path in tx.files.stamps(place))
    return [path for path in paths if is_kept(path) and names.printable(path) == path]


def is_kept(path: str) -> bool:
    """Whether ownmem itself keeps a file at this path."""
    top, _, below = path.partition("/")
    is_upload = top == names.UPLOADS and below[:1] not in ("", ".") and "/" not in below
    return names.is_note(path) or is_upload or scratchpad.is_file(path) or path == ledger.FILE


def _decompress(stream: IO[bytes]) -> None:
    with tempfile.TemporaryFile() as packed:
        stream.seek(0)
        shutil.copyfileobj(stream, packed)
        stream.seek(0)
        stream.truncate()
        with zipfile.ZipFile(packed) as source, zipfile.ZipFile(stream, "w") as target:
            for name in source.namelist():
                with source.open(name) as old, target.open(name, "w", force_zip64=True) as new:
                    shutil.copyfileobj(old, new)


def _write_vectors(tx: Transaction, archive: zipfile.ZipFile) -> int:
    """Write them in the order of the versions, and return their dimensions."""
    dimensions = 0 if tx.account.reembedding_to else space.stored_width(tx)
    with archive.open(zipfile.ZipInfo(layout.VECTORS), "w", force_zip64=True) as member:
        after = 0
        while dimensions and (
            rows := tx.rows(
                "SELECT seq, embedding FROM chunks WHERE owner_id = :owner AND seq > :after "
                "ORDER BY seq LIMIT :most",
                after=after,
                most=_VECTORS_AT_ONCE,
            )
        ):
            member.write(tx.matrix([row[1] for row in rows]).astype("<f4").tobytes())
            after = rows[-1][0]
    return dimensions


def _identity_signals(scope: Scope) -> list[dict[str, JsonValue]]:
    """Their values are stored only as keyed hashes, so there is no more to tell."""
    with scope.parts.store.engine_transaction() as sql:
        rows = sql.rows(
            "SELECT kind, is_verified, seen_at FROM signals WHERE owner = :id "
            "ORDER BY seen_at, kind",
            id=str(scope.owner.id),
        )
    return [
        {"kind": kind, "verified": bool(verified), "seen_at": from_micros(at).isoformat()}
        for kind, verified, at in rows
    ]


def _write_file(archive: IO[bytes], path: Path, store_root: Path | None) -> None:
    if store_root and path.resolve().is_relative_to(store_root / "users"):
        raise InvalidInputError("That is inside the store's own folders. Export somewhere else.")
    if path.exists() and not path.is_file():  # renaming onto a device or a pipe would replace it
        raise InvalidInputError("That is not a plain file. Name one, or pass an open stream.")
    with whole_file(path) as file:
        shutil.copyfileobj(archive, file)
