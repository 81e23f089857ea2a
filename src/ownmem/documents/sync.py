"""Bringing the passages up to date with the files. Nothing here creates a person."""

import json
import logging
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Final

from ownmem.documents import catalog, folder_walk, formats, names, origins, revisions
from ownmem.documents.catalog import ContextRow, Document
from ownmem.documents.origins import Origin
from ownmem.documents.outline import Passage
from ownmem.errors import InvalidInputError, MissingExtraError, OwnmemError, ProviderError
from ownmem.records.documents import Problem
from ownmem.scope import Scope
from ownmem.store.base import Transaction

_MISSING: Final = "It is missing or not mounted. Its text is kept until you remove it."

log = logging.getLogger("ownmem")


@dataclass(frozen=True, slots=True)
class Mirror:
    scope: Scope  # pinned
    origin: Origin
    context_id: str | None
    rebuild: bool

    def match(self, stamps: Mapping[str, str], unseen: tuple[str, ...] = ()) -> int:
        """Return how many files were added, edited or gone. Those under `unseen` are left be."""
        with self.scope.read() as tx:
            known = catalog.documents(tx, self.context_id)
        gone = [d for d in known.values() if d.path not in stamps and not d.path.startswith(unseen)]
        changed = self._drop(gone) if gone else 0
        for path, stamp in sorted(stamps.items()):
            if self.rebuild or path not in known or known[path].stamp != stamp:
                changed += self._take(path, stamp)
        return changed

    def _drop(self, gone: list[Document]) -> int:
        with self.scope.write() as tx:
            # A row that has changed since belongs to a file that is back.
            now = catalog.documents(tx, self.context_id)
            gone = [each for each in gone if now.get(each.path) == each and self._left(tx, each)]
            catalog.remove_documents(tx, gone)
        return len(gone)

    def _left(self, tx: Transaction, document: Document) -> bool:
        """A note may have been written since the listing. A linked file may just be excluded."""
        return self.origin.area == "link" or self.origin.stamp(tx, document.path) is None

    def _take(self, path: str, stamp: str) -> bool:
        new = Document(catalog.address(self.origin.area, path), self.context_id, path)
        with self.scope.read() as tx:
            if self._is_unlinked(tx):
                return False
            old = catalog.document(tx, new.address)
        passages: list[Passage] | None = []
        try:
            data = self.origin.read(self.scope, path)
            if data is None:
                return False
            lasting = stamp if self.origin.is_settled(path) else ""
            new = new._replace(stamp=lasting, digest=revisions.content_digest(data))
            if old and old.digest == new.digest and not self.rebuild:
                new, passages = new._replace(problem=old.problem), None
            else:
                passages = formats.passages(path, data)
        except InvalidInputError as error:
            new = new._replace(problem=str(error))
        except MissingExtraError as error:  # it is read again once that is installed
            new = new._replace(problem=str(error), stamp="", digest="")
        if new == old and not self.rebuild:
            return False
        if passages is None:
            with self.scope.write() as tx:
                if catalog.document(tx, new.address) == old and not self._is_unlinked(tx):
                    catalog.put_document(tx, new)
            return False
        return self._revise(old, new, stamp, passages)

    def _revise(
        self, old: Document | None, new: Document, stamp: str, passages: list[Passage]
    ) -> bool:
        with self.scope.read() as tx:
            link = catalog.context(tx, self.context_id) if self.context_id else None
        revision = revisions.Revision(
            new.address, new.path, passages, link.project if link else None
        )
        with revision.embedded(self.scope) as tx:
            stored, stamp_now = catalog.document(tx, new.address), self.origin.stamp(tx, new.path)
            is_overtaken = stamp_now is None or (stamp_now != stamp and stored != old)
            if is_overtaken or self._is_unlinked(tx):
                return False
            catalog.put_document(tx, new)
            revision.store(tx, self.scope.now())
        return stored is None or stored.digest != new.digest

    def _is_unlinked(self, tx: Transaction) -> bool:
        return self.context_id is not None and catalog.context(tx, self.context_id) is None


@dataclass(frozen=True, slots=True)
class Synced:
    changed: int = 0  # files added, edited or gone
    problems: tuple[str, ...] = ()
    # These two are only for one link or upload.
    is_missing: bool = False
    folders: tuple[Path, ...] = ()  # those that were listed, for a watcher


@dataclass(frozen=True, slots=True)
class Watched:
    """A path, which may not exist just now, whose changes call for a sync."""

    path: Path
    # For `sync_context`. None marks the person's folder, where only `names.is_note` paths count.
    context_id: str | None


def watched(scope: Scope) -> list[Watched]:
    with scope.read() as tx:
        if tx.account.incarnation is None:
            return []
        links = [Watched(Path(c.path), c.id) for c in catalog.contexts(tx) if c.is_followed]
    folder = scope.parts.store.folder_of(scope.owner)
    return [Watched(folder, None), *links] if folder else links


def sync_all(scope: Scope, *, rebuild: bool = False) -> Synced:
    """With `rebuild`, files that look unchanged are read again too."""
    scope = scope.pinned()
    with scope.read() as tx:
        contexts = catalog.contexts(tx)
    steps: list[Callable[..., Synced]] = [partial(sync_workspace, scope)]
    steps += [partial(sync_context, scope, each.id) for each in contexts]
    changed, problems = 0, list[str]()
    for step in steps:
        try:
            synced = step(rebuild=rebuild)
        except ProviderError as error:
            synced = Synced(problems=(f"{error} The next index() tries again.",))
        changed += synced.changed
        problems += synced.problems
    return Synced(changed, tuple(dict.fromkeys(problems)))


def sync_workspace(scope: Scope, *, rebuild: bool = False) -> Synced:
    scope = scope.pinned()
    with scope.read() as tx:
        stamps, problems = _notes(tx)
    changed = Mirror(scope, origins.NOTES, None, rebuild).match(stamps)
    with scope.read() as tx:
        problems += catalog.file_problems(catalog.documents(tx, None).values())
    return Synced(changed, _worded(problems))


def sync_context(scope: Scope, context_id: str, *, rebuild: bool = False) -> Synced:
    """Sync one link or upload. One that has been removed is no error."""
    scope = scope.pinned()
    with scope.read() as tx:
        before = catalog.context(tx, context_id)
    if before is None or before.is_detached:
        return Synced()
    sync = _sync_upload if before.type == "upload" else _sync_link
    synced, after = sync(scope, before._replace(is_missing=0).having([]), rebuild)
    if after != before:
        with scope.write() as tx:
            catalog.update_context(tx, after)
    with scope.read() as tx:
        problems = problems_of(after, catalog.documents(tx, context_id).values())
    return replace(synced, problems=_worded(problems), is_missing=bool(after.is_missing))


def problems_of(context: ContextRow, documents: Iterable[catalog.Document]) -> list[Problem]:
    return [*context.own_problems, *catalog.file_problems(documents)]


def at_first_use(scope: Scope) -> None:
    """Take in the notes that were edited by hand before this process first served the person."""
    if scope.owner.id in scope.parts.visited:
        return
    with scope.read() as tx:
        stamps, _ = _notes(tx)
        known = {path: each.stamp for path, each in catalog.documents(tx, None).items()}
    if stamps != known:
        try:
            sync_workspace(scope)
        except OwnmemError as error:
            log.warning("Edited notes wait for index(), after a %s.", type(error).__name__)
    scope.parts.visited.add(scope.owner.id)


def other_links(tx: Transaction, path: str) -> set[str]:
    """A file belongs to the innermost link that holds it, so that it is never taken in twice."""
    return {each.path for each in catalog.contexts(tx) if each.is_followed} - {path}


def _notes(tx: Transaction) -> tuple[dict[str, str], list[Problem]]:
    stamps = origins.note_stamps(tx)
    misnamed = [path for path in stamps if names.printable(path) != path]
    for path in misnamed:
        del stamps[path]
    return stamps, [Problem(names.printable(path), folder_walk.BAD_NAME) for path in misnamed]


def _sync_upload(scope: Scope, upload: ContextRow, rebuild: bool) -> tuple[Synced, ContextRow]:
    with scope.read() as tx:
        stamp = origins.UPLOADS.stamp(tx, upload.path)
    if stamp is None:
        return Synced(), _missing(upload)
    changed = Mirror(scope, origins.UPLOADS, upload.id, rebuild).match({upload.path: stamp})
    return Synced(changed), upload


def _sync_link(scope: Scope, link: ContextRow, rebuild: bool) -> tuple[Synced, ContextRow]:
    with scope.read() as tx:
        apart, had_files = other_links(tx, link.path), bool(catalog.documents(tx, link.id))
    try:
        found = folder_walk.walk(link.path, scope.parts.store.root, apart, link.patterns)
    except (InvalidInputError, MissingExtraError) as error:
        return Synced(), link.having([Problem(link.path, str(error))])
    except PermissionError as error:
        return Synced(), link.having([Problem(link.path, folder_walk.unreadable(error))])
    except OSError:
        return Synced(), _missing(link)
    # Where a disk was mounted, an empty folder of the disk beneath it is left.
    if had_files and not found.files and link.device not in ("", found.device):
        return Synced(), _missing(link)
    origin = origins.Linked(link.path, found)
    changed = Mirror(scope, origin, link.id, rebuild).match(origin.stamps, tuple(found.unreadable))
    seen = link._replace(type="folder" if found.is_folder else "file", device=found.device)
    seen = seen._replace(skipped=json.dumps(folder_walk.summary(found)))
    return Synced(changed, folders=tuple(found.folders)), seen.having(found.problems)


def _missing(context: ContextRow) -> ContextRow:
    return context._replace(is_missing=1).having([Problem(context.path, _MISSING)])


def _worded(problems: list[Problem]) -> tuple[str, ...]:
    return tuple(f"{each.path}: {each.reason}" for each in problems)
