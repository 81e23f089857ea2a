"""Writing all that is held about a person as one ZIP archive."""

import os
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import IO, Final

from pydantic import JsonValue
from pydantic_core import to_json

from ownmem import limits
from ownmem.corpus import message_order, settings, todo, tombstones
from ownmem.documents import names
from ownmem.errors import InvalidInputError
from ownmem.index import blocks
from ownmem.memories import scratchpad
from ownmem.records.transfer import Exported
from ownmem.runtime.disk import whole_file
from ownmem.scope import Scope
from ownmem.spaces.reading import written_by
from ownmem.store import packing
from ownmem.store.base import Transaction
from ownmem.transfer import layout, ledger
from ownmem.transfer.contents import gather
from ownmem.values.times import from_micros

Target = str | os.PathLike[str] | IO[bytes]

_README: Final = """\
This is everything that ownmem held about one person.

memories.jsonl           memories, conversation turns and document passages, with every version
files/                   notes, uploads and the scratchpad, as they were
files/imported.json      hashes of what was imported from a workspace, if anything was
spaces.jsonl             what the person wrote in spaces, if anything
conflicts.jsonl          memories that disagreed, and how that was settled
entities.jsonl           the people, places and things that are named
entity-conflicts.jsonl   names that may mean the same thing
contexts.jsonl           uploads, and the files and folders that were linked
documents.jsonl          each file that was read
manifest.json            the person's settings, and what the archive holds
journal.jsonl, copies.jsonl, vectors.f32   for undoing changes and for searching

A .jsonl file has one JSON record on each line. `ownmem restore` loads this archive.
"""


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
    shared = [to_json({"space": space} | asdict(each)) + b"\n" for space, each in written_by(scope)]
    with tempfile.SpooledTemporaryFile(limits.SPOOL_BYTES) as stream:
        with scope.read() as tx, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("README.txt", _README)
            if shared:
                archive.writestr(layout.SPACES, b"".join(shared))
            for field, records in gather(tx).items():
                with archive.open(layout.member(field), "w", force_zip64=True) as member:
                    for record in records:
                        member.write(record.model_dump_json(exclude_defaults=True).encode() + b"\n")
            counts = ("SELECT count(*) FROM items", "SELECT -count(*) FROM passages")
            memories = sum(n for c in counts for n in tx.column(f"{c} WHERE owner_id = :owner"))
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
                tombstones=tombstones.everyone(tx),
                mark_secrets=tombstones.secrets_of(tx),
                message_order=message_order.everyone(tx),
                settings=layout.Settings(**asdict(settings.of(tx.account))),
            )
            archive.writestr(layout.MANIFEST, manifest.model_dump_json(indent=2))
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
    is_unfinished = tx.account.reembedding_to or todo.has_any(tx, "embed")
    dimensions = 0 if is_unfinished else blocks.width(tx)
    with archive.open(zipfile.ZipInfo(layout.VECTORS), "w", force_zip64=True) as member:
        for some in blocks.since(tx, 0) if dimensions else ():
            stored = [chunk.vector for block in some for chunk in packing.unpacked(block)]
            member.write(packing.vectors_of(stored).astype("<f4").tobytes())
    return dimensions


def _identity_signals(scope: Scope) -> list[dict[str, JsonValue]]:
    """Their values are stored only as keyed hashes, so there is no more to tell."""
    with scope.parts.store.engine_transaction(on=()) as sql:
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
