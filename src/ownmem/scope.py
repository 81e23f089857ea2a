"""What a feature works with: the engine's parts, bound to one person."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, TypeVar

from ownmem.corpus import redaction, settings
from ownmem.corpus.visited import Visited
from ownmem.errors import ErasedError
from ownmem.index import fingerprints
from ownmem.index.cache import IndexCache
from ownmem.index.chunks import Index
from ownmem.providers.embedder import Embedder
from ownmem.providers.llm import LLM
from ownmem.records import OnConflict
from ownmem.runtime import cancelling, forks
from ownmem.runtime.worker import Worker
from ownmem.store.base import Access, Account, Store, Transaction, UnknownPerson
from ownmem.values.owner import Owner
from ownmem.values.times import DAY, Clock, system_clock, to_micros

if TYPE_CHECKING:
    from ownmem.conflicts.judge import Judge
    from ownmem.corpus.erasure_log import ErasureLog
    from ownmem.documents.recordings import Transcriber
    from ownmem.entities.extractor import Extractor
    from ownmem.profile.reader import Reader

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class EngineParts:
    """What all of an engine's people share."""

    store: Store
    embedder: Embedder
    reader: "Reader"
    llm: LLM | None = None
    on_conflict: OnConflict = "hold"
    instructions: str | None = None  # the host's own, for the model that distils facts
    judge: "Judge | None" = None
    extractor: "Extractor | None" = None
    erasure_log: "ErasureLog | None" = None
    redact_secrets: bool | None = None  # None masks what is said, and keeps what is saved
    keep_turns_days: int | None = None  # for whoever has set none of their own
    keep_statements: bool = False
    transcriber: "Transcriber | None" = None
    clock: Clock = system_clock
    indexes: IndexCache = field(default_factory=IndexCache)
    visited: Visited = field(default_factory=Visited)
    worker: Worker = field(default_factory=Worker)

    def masks(self, *, is_said: bool) -> bool:
        """A turn or a query is said. All else is put there on purpose."""
        return is_said if self.redact_secrets is None else self.redact_secrets


@dataclass(frozen=True, slots=True)
class Scope:
    """One person's transactions.

    Work that spans transactions pins the scope first. Each later transaction then checks that the
    person is still the same incarnation, so that work in flight cannot undo an erase.
    """

    parts: EngineParts
    owner: Owner
    _is_pinned: bool = False
    _incarnation: str | None = None
    client: str | None = None  # the program that is calling
    is_model: bool = False  # the call is a model's, through a tool
    cutoff: int | None = None  # in place of the one that the person's retention gives
    # Entered within each write transaction, to record what it does
    around_writes: Callable[[Owner, Transaction], AbstractContextManager[None]] | None = None

    def now(self) -> int:
        return to_micros(self.parts.clock())

    def masked(self, value: T, *, is_said: bool = False) -> T:
        """Text or JSON without its secrets, if `redact_secrets` has that for its kind."""
        result: T = redaction.masked_json(value) if self.parts.masks(is_said=is_said) else value
        return result

    def time_of(self, tx: Transaction) -> int:
        """Now, for a write: never before the person's last, if a clock has stepped back a little.

        A write from more than a day ahead had a wrong clock, which must not hold for ever.
        """
        now = self.now()
        last = tx.column(
            "SELECT recorded_at FROM versions WHERE owner_id = :owner ORDER BY seq DESC LIMIT 1"
        )
        return max([now, *(at for at in last if at < now + DAY)])

    def pinned(self, *, create: bool = False, seen: Account | None = None) -> "Scope":
        """Pin to the person as they are now, or were just `seen`. `create` registers a new one."""
        if self._is_pinned:
            return self
        if seen is None:
            with self.read() as tx:
                seen = tx.account
        incarnation = seen.incarnation
        if incarnation is None and create:
            with self._transaction("create") as tx:
                incarnation = tx.account.incarnation
            self.parts.visited.forget(self.owner.id)  # notes may have been put there beforehand
        return replace(self, _is_pinned=True, _incarnation=incarnation)

    def read(self) -> AbstractContextManager[Transaction]:
        return self._transaction("read")

    def write(self) -> AbstractContextManager[Transaction]:
        """A write transaction, which never registers a person. Call no model inside it."""
        return self._transaction("write")

    @contextmanager
    def search(self) -> Iterator[tuple[Transaction, Index]]:
        """A read transaction, with the index of exactly what it sees."""
        forks.notice()
        fingerprint, indexes = self.parts.embedder.fingerprint, self.parts.indexes
        with ExitStack() as stack:
            with indexes.turns[self.owner.id]:
                tx = stack.enter_context(self.read())
                fingerprints.require(tx.account, fingerprint)
                index = indexes.get(self.owner.id).caught_up(tx)
                indexes.put(self.owner.id, index)
            yield tx, index

    @contextmanager
    def _transaction(self, access: Access) -> Iterator[Transaction]:
        cancelling.check()
        store, log = self.parts.store, self.parts.erasure_log
        while True:
            with store.transaction(self.owner, access) as tx:
                if log is None or log.is_applied(self.owner.id, tx.account):
                    own, around = self._checked(tx), access == "write" and self.around_writes
                    with around(self.owner, own) if around else nullcontext():
                        yield own
                    cancelling.check()  # before the commit
                    if log and tx.forgotten:
                        log.add(self.owner.id, tx.forgotten)
                    return
            log.apply(store, self.owner)

    def _checked(self, tx: Transaction) -> Transaction:
        if self._incarnation not in (None, tx.account.incarnation):
            raise ErasedError
        # Pinned to nobody: whoever has been registered since is not this work's person.
        if self._is_pinned and self._incarnation is None:
            return UnknownPerson()
        tx.space = self.owner if self.owner.is_space else None
        if self.cutoff is not None:
            tx.keep_turns_after(self.cutoff)
        elif days := settings.of(tx.account).keep_turns_days or self.parts.keep_turns_days:
            tx.keep_turns_after(self.now() - days * DAY)
        return tx
