"""The engine: what belongs to whoever runs the store. It has no per-person method."""

import os
import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Final, Self, get_args
from uuid import UUID

from ownmem import limits
from ownmem.conflicts.judge import Judge
from ownmem.corpus.erasure_log import DefaultPath, ErasureLog
from ownmem.documents.recordings import Transcriber
from ownmem.entities.extractor import Extractor
from ownmem.errors import InvalidInputError
from ownmem.handle import OwnerMemory
from ownmem.handle.space import SpaceMemory
from ownmem.identity import deletions
from ownmem.identity.hashes import Key
from ownmem.identity.identities import Identities
from ownmem.importers import Connectors
from ownmem.profile.reader import Reader, shipped
from ownmem.providers.embedder import Embedder
from ownmem.providers.llm import LLM
from ownmem.providers.local import LocalEmbedder
from ownmem.records import OnConflict, Progress
from ownmem.records.transfer import Copied
from ownmem.records.upkeep import ReconcileRun, ReconcileSettings, Reembedded, Undone
from ownmem.runtime import extras
from ownmem.scope import EngineParts, Scope
from ownmem.store.base import Store, list_owners
from ownmem.store.folder import FolderStore
from ownmem.upkeep import reconcile, reembed, retention, runs
from ownmem.values import checks
from ownmem.values.owner import SENTINEL_OWNER, Owner, owner_of_space, owner_of_user, parse_owner_id

_POSTGRES_URL: Final = re.compile(r"(?i)postgres(ql)?(\+\w+)?://(?P<rest>.*)")
# Another kind of URL, or connection settings, which would make a folder named after a password.
_NOT_A_FOLDER: Final = re.compile(r"(?i)://|^postgres(ql)?:|^(host|dbname|user)=")


class Engine:
    """Get one from `ownmem.open`, and share it between threads."""

    def __init__(self, parts: EngineParts, identity_key: Key | None = None) -> None:
        self._parts = parts
        self._identities = Identities(parts, identity_key)

    def for_owner(self, owner_id: UUID | str) -> OwnerMemory:
        """The memory of the person with this UUID.

        The nil UUID, `SENTINEL_OWNER`, is refused: it belongs to `default_owner()`.
        """
        return bind(self, Owner(parse_owner_id(owner_id)))

    def for_user(self, user_id: str | int) -> OwnerMemory:
        """The memory of the person with this id in your sign-in system.

        Their owner id is `ownmem.owner_id_for(user_id)`. Ids are not normalised, except that 42 is
        "42". What looks like a missing id is refused: None, a bool, blank text, "default", "none",
        "null" and "undefined".
        """
        return bind(self, owner_of_user(user_id))

    def for_space(self, space_id: str | int) -> SpaceMemory:
        """The memory that a family, a team or a group chat shares. No user has its id."""
        return SpaceMemory(Scope(self._parts, owner_of_space(space_id)))

    def default_owner(self) -> OwnerMemory:
        """The memory of the one person of a one-person store. It sees nobody else's."""
        return bind(self, Owner(SENTINEL_OWNER))

    def owners(self) -> list[UUID]:
        """Every person in the store."""
        return [each for each in list_owners(self._parts.store) if not Owner(each).is_space]

    @property
    def identities(self) -> Identities:
        """Finds a visitor's owner from what you know about them, and holds the doubtful."""
        return self._identities

    @property
    def fingerprint(self) -> str:
        """Names the vector space of this engine's embedder."""
        return self._parts.embedder.fingerprint

    @property
    def connectors(self) -> Connectors:
        """Imports from other assistants, workspaces, mem0 and chat logs."""
        return Connectors(self._parts)

    def reembed(self, *, progress: Progress | None = None) -> Reembedded:
        """Move everyone to this engine's embedder. If it is interrupted, call it again."""
        return reembed.reembed(self._parts, progress)

    def reconcile(
        self, *, dry_run: bool = False, use_llm: bool = False, progress: Progress | None = None
    ) -> ReconcileRun:
        """For everyone: purge what has expired, fold duplicates and look for missed conflicts.

        It calls no model unless `use_llm` asks for the language model as the judge.

        A dry run gives the same counts and changes nothing. One person's failure stops nobody else.
        Someone whose vectors are from another embedder is purged, and then reported as a failure.
        """
        return reconcile.run(
            self._parts, deletions.resume, dry_run=dry_run, use_llm=use_llm, progress=progress
        )

    def reconcile_runs(self) -> list[ReconcileRun]:
        """The last 100 runs, the latest first. Dry runs are not kept."""
        return runs.listed(self._parts.store)

    def undo_reconcile(self, run_id: str) -> Undone:
        """Reverse a run's folds and conflicts. What it purged is gone.

        A memory whose fold was undone is not folded again until it or its twin is reworded. An
        undone conflict may be found again.
        """
        return reconcile.undo(self._parts, run_id)

    def reconcile_settings(self) -> ReconcileSettings:
        """What a reconcile run does, and how often the daemon starts one."""
        return runs.settings(self._parts.store)

    def set_reconcile_settings(
        self,
        *,
        enabled: bool | None = None,
        interval_hours: float | None = None,
        fold_duplicates: bool | None = None,
        purge_expired: bool | None = None,
        find_conflicts: bool | None = None,
    ) -> ReconcileSettings:
        """Change the given settings, for every process that uses this store.

        Args:
            enabled: Whether the daemon starts runs. The library starts none by itself.
            interval_hours: How long the daemon waits between runs.
            fold_duplicates: Retire what restates a memory of the same kind, metadata and expiry.
            purge_expired: Delete expired memories, with the distilled facts that rest on them.
            find_conflicts: Open the conflicts that a save missed.
        """
        given = {
            "enabled": enabled,
            "interval_hours": interval_hours,
            "fold_duplicates": fold_duplicates,
            "purge_expired": purge_expired,
            "find_conflicts": find_conflicts,
        }
        return runs.change_settings(self._parts.store, given)

    def copy_to(self, other: "Engine", *, progress: Progress | None = None) -> Copied:
        """Copy everyone into another store. If it is interrupted, call it again."""
        from ownmem.transfer import store_copy

        return store_copy.copy(self._parts, other._parts, progress)

    def migrate(self) -> int:
        """Upgrade all stored data now, not at its first use, and return the format's version.

        Someone whose database is damaged stops nobody else, and is named in a `StoreError` at the
        end. The same holds for `reembed`.
        """
        return self._parts.store.migrate()

    def distribute(self) -> None:
        """Spread a store on a Citus coordinator over its workers. It is safe to repeat."""
        self._parts.store.distribute()

    def close(self) -> None:
        """Release the store, as leaving a `with` block does."""
        self._parts.worker.close()
        self._parts.store.close()
        self._parts.indexes.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()


def bind(
    engine: Engine, owner: Owner, client: str | None = None, *, is_model: bool = False
) -> OwnerMemory:
    """For ownmem's own surfaces, whose owner is already checked."""
    scope = Scope(engine._parts, owner, client=client, is_model=is_model)
    return SpaceMemory(scope) if owner.is_space else OwnerMemory(scope)


def parts_of(engine: Engine) -> EngineParts:
    """For ownmem's own surfaces."""
    return engine._parts


def open(
    location: str | os.PathLike[str],
    *,
    embedder: Embedder | None = None,
    reader: str | os.PathLike[str] | None = None,
    llm: LLM | None = None,
    identity_key: str | bytes | None = None,
    pool_size: int = limits.POOL_SIZE,
    on_conflict: OnConflict = "hold",
    distil_instructions: str | None = None,
    judge: Judge | None = None,
    extractor: Extractor | None = None,
    erasure_log: str | os.PathLike[str] | None = None,
    redact_secrets: bool | None = None,
    keep_turns_days: int | None = None,
    keep_statements: bool = False,
    transcriber: Transcriber | None = None,
) -> Engine:
    """Open the store in a folder or at a postgresql:// URL, creating it if it is new.

    Args:
        embedder: What turns texts into vectors, by default `LocalEmbedder()`.
        reader: The folder of a reader that you have trained, which finds the profile in turns.
        llm: A language model, which then judges conflicts, distils facts and finds entities.
        identity_key: The secret that `engine.identities` hashes signals with.
        pool_size: The most connections that the engine holds to Postgres. One is enough.
        on_conflict: "latest" settles sure conflicts in favour of the later memory, reversibly.
        distil_instructions: What else the language model should keep or leave out.
        judge: Your own `Judge` of conflicts.
        extractor: Your own `Extractor` of entities.
        erasure_log: A file outside the store that keeps a restored backup from undoing deletions.
        redact_secrets: Keys, tokens and card numbers are masked in turns. True masks them in all
            that is stored, and False in nothing.
        keep_turns_days: How long turns are kept, for whoever has no such setting of their own.
        keep_statements: Whether the profile's statements outlast their turns, for the same people.
        transcriber: What turns an uploaded recording into text, such as an `OpenAITranscriber`.
    """
    checks.one_of(on_conflict, "on_conflict", get_args(OnConflict))
    if not isinstance(redact_secrets, bool | None):
        raise InvalidInputError("redact_secrets must be True, False or None.")
    if distil_instructions is not None:
        checks.verbatim(distil_instructions, "distil_instructions", limits.QUERY_CHARS)
    key = None if identity_key is None else Key(identity_key)
    if keep_turns_days is not None:
        checks.count(keep_turns_days, "keep_turns_days", limits.KEEP_DAYS)
    chosen_reader = shipped() if reader is None else Reader(reader)
    store = _store(location, checks.count(pool_size, "pool_size"))
    parts = EngineParts(
        store,
        embedder or LocalEmbedder(),
        chosen_reader,
        llm,
        on_conflict,
        distil_instructions,
        judge,
        extractor,
        None,
        redact_secrets,
        keep_turns_days,
        keep_statements,
        transcriber,
    )
    try:
        if key:
            with store.engine_transaction() as sql:
                key.check(sql)
        if erasure_log is not None:
            parts = replace(parts, erasure_log=_applied(erasure_log, parts))
    except BaseException:
        store.close()
        raise
    return Engine(parts, key)


def _applied(given: str | os.PathLike[str], parts: EngineParts) -> ErasureLog:
    store, path = parts.store, Path(given).expanduser()
    if store.root and path.resolve().is_relative_to(store.root):
        raise InvalidInputError(
            "erasure_log must be outside the store, or a restore rolls it back."
        )
    log = ErasureLog(path.resolve(), partial(retention.outlive, parts))
    log.apply_to_all(store, is_default=isinstance(given, DefaultPath))
    return log


def _store(location: object, pool_size: int) -> Store:
    text = os.fspath(location) if isinstance(location, os.PathLike) else location
    text = checks.verbatim(text, "The store's location", limits.QUERY_CHARS)
    if url := _POSTGRES_URL.fullmatch(text.strip()):
        with extras.needed("postgres", by="A Postgres store"):
            from ownmem.store.postgres import PostgresStore
        return PostgresStore(f"postgresql://{url['rest']}", pool_size)
    if _NOT_A_FOLDER.search(text):
        raise InvalidInputError(
            'Pass ownmem.open() a folder such as "./data", or a postgresql:// URL as a str.'
        )
    return FolderStore(Path(text))
