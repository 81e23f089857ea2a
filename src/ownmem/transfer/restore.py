"""Loading an archive into a person's memory, in one transaction. What they have always stays."""

from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any, Final
from uuid import UUID

from ownmem.corpus import redaction, settings, todo, writing
from ownmem.documents import sync
from ownmem.errors import InvalidInputError, ProviderError, StaleError, StoreError
from ownmem.index import fingerprints
from ownmem.providers.embedder import Embedder, unit_vectors
from ownmem.records.transfer import Restored
from ownmem.scope import Scope
from ownmem.spaces import members
from ownmem.store.base import Transaction, Vectors
from ownmem.transfer import archive, layout, ledger, marks, private_text, tags
from ownmem.transfer.archive import Archive
from ownmem.transfer.export import Target
from ownmem.transfer.loading import decisions, entities, histories, items
from ownmem.transfer.loading.files import FilePlan
from ownmem.values.owner import Owner

_SAME_VECTOR: Final = 0.98  # the cosine that two processors' runs of one model still reach
_RETENTION: Final = ("keep_turns_days", "keep_statements")
_OWN_RETENTION: Final = (
    "The archive's retention was not taken over, since it could delete turns. "
    "To have it, set keep_turns_days and keep_statements."
)


def restore(
    scope: Scope,
    source: Target,
    *,
    review: str | None = None,
    follow_links: bool = False,
    fence: int | None = None,
) -> Restored:
    """With `review`, what is added is tagged for its undo.

    With `fence`, it raises `StaleError` unless the account's `removed_seq` is still that.
    Links come back detached unless `follow_links`: an archive could name any file of this machine.
    """
    at_start = scope.pinned()  # reading takes time, and must not outlast an erase
    with archive.opened(source) as given_archive:
        opened = private_text.removed(given_archive)
        contents = opened.contents
        authors = _authors(scope, opened)
        given = {} if review else opened.manifest.settings.model_dump(exclude_none=True)
        holds = (given, opened.paths, opened.manifest.tombstones, *dict(contents).values())
        if not any(holds):
            return Restored(memories=0, files=0, skipped=0, warnings=())
        with at_start.read() as tx:
            is_new = tx.account.incarnation is None
        scope = scope.pinned(create=True) if is_new else at_start
        if authors and scope.owner.space_id:  # a copy of the store has brought its members
            members.note_authors(scope, authors)
        drafts = _embedded(scope, opened)
        with scope.write() as tx:
            if fence not in (None, tx.account.removed_seq):
                raise StaleError
            now = scope.now()
            notices = _add_settings(tx, given)
            plan = FilePlan(tx, opened)
            plan.add_rows(tx, follow_links=follow_links)
            wanted = [item for item in contents.memories if plan.admits(item)]
            added, twins = items.missing(tx, wanted, contents, drafts, now)
            # A review's undo could not take back a change to a memory that the person had.
            shared = histories.compare(tx, contents, may_advance=review is None)
            changed = [*added, *histories.catch_up(tx, contents, shared)]
            ids = {item.id for item in changed}
            conflicts = decisions.missing_conflicts(tx, contents, ids)
            conflict_seqs = items.add(tx, changed, drafts, conflicts, now)
            entities.add(tx, contents, changed, drafts, now)
            if opened.manifest.version < layout.OWN_WORDS_SINCE:
                todo.requeue(tx, "extract", (drafts[item.id][-1].seq for item in changed))
            decisions.add(tx, contents, conflict_seqs, ids, set() if review else shared.in_step)
            decisions.add_dismissals(tx, added if review else contents.memories)
            decisions.add_pins(tx, added if review else contents.memories, twins)
            tags.record(tx, contents, added, twins, plan, review)
            plan.write(tx)
            marks.add(tx, opened.manifest, twins, review)
            if review is None:  # its undo could not take them out again
                _add_imports(tx, opened)
    if log := scope.parts.erasure_log:
        log.recheck(scope.owner.id)  # an archive is a backup too
    if plan.renamed or opened.edited:
        with suppress(ProviderError, StoreError):  # the next index() reads them
            sync.sync_all(scope)
    memories = sum(item.place is None for item in changed)
    return Restored(
        memories=memories,
        files=len(plan.files),
        skipped=sum(item.place is None for item in contents.memories) - memories,
        warnings=(*shared.warnings, *plan.warnings, *notices),
    )


def _authors(scope: Scope, opened: Archive) -> set[str]:
    """A person's archive would fill a space with all that is private, and a space's a person."""
    authors = {item.author for item in opened.contents.memories if item.author}
    is_of_space = bool(authors) or Owner(UUID(opened.manifest.owner_id)).is_space
    if is_of_space != scope.owner.is_space:
        raise InvalidInputError(
            "A space's archive restores into a space, and a person's into a person. "
            "Nothing changed."
        )
    return authors


def _add_settings(tx: Transaction, given: dict[str, Any]) -> list[str]:
    """Before the items. Only a person who has none takes the archive's retention."""
    own = settings.of(tx.account)
    unset = {name: value for name, value in given.items() if asdict(own)[name] is None}
    has_items = tx.row("SELECT 1 FROM items WHERE owner_id = :owner LIMIT 1") is not None
    taken = {name: value for name, value in unset.items() if not (has_items and name in _RETENTION)}
    if taken:
        settings.store(tx, replace(own, **taken))
    return [_OWN_RETENTION] * (taken != unset)


def _add_imports(tx: Transaction, opened: Archive) -> None:
    """So that importing the same workspace again still leaves what the person has changed."""
    if ledger.FILE in opened.paths:
        own = ledger.stored(tx)
        if (merged := ledger.parse(opened.file(ledger.FILE)) | own) != own:
            ledger.store(tx, merged)


def _embedded(scope: Scope, opened: Archive) -> items.Drafts:
    embedder = scope.parts.embedder
    drafts = items.drafts(opened.contents.memories)
    if drafts:
        with scope.read() as tx:
            fingerprints.require(tx.account, embedder.fingerprint)
        every = [draft for versions in drafts.values() for draft in versions]
        for draft in every:
            if scope.parts.masks(is_said=draft.role is not None):
                redaction.mask(draft)
        # It brings its vectors so as to embed nothing.
        writing.embed(embedder, every, _usable_vectors(opened, embedder), with_sentences=False)
    return drafts


def _usable_vectors(opened: Archive, embedder: Embedder) -> dict[str, Vectors]:
    """The archive's vectors, if a sample bears out its claim that they are this embedder's."""
    if not opened.vectors or opened.manifest.fingerprint != embedder.fingerprint:
        return {}
    text, claimed = next(iter(opened.vectors.items()))
    [own] = unit_vectors(embedder, [text])
    return opened.vectors if len(own) == len(claimed) and own @ claimed > _SAME_VECTOR else {}
