"""`engine.identities`: which owner a visitor is."""

from collections.abc import Iterable
from typing import get_args

from ownmem.errors import InvalidInputError
from ownmem.identity import reviews, visits
from ownmem.identity.hashes import Key
from ownmem.identity.policy import Policy
from ownmem.identity.signals import Signal
from ownmem.records.identity import Resolution, Review, ReviewStatus
from ownmem.runtime.locks import KeyedLocks
from ownmem.scope import EngineParts
from ownmem.values import checks
from ownmem.values.times import to_micros


class Identities:
    """Turns what a host knows about a visitor into an owner. When in doubt, it holds."""

    def __init__(self, parts: EngineParts, key: Key | None) -> None:
        self._parts = parts
        self._key = key
        self._turns = KeyedLocks()

    def resolve(self, signals: Iterable[Signal], *, policy: Policy | None = None) -> Resolution:
        """The owner to use for this visitor: someone known, or one of their own."""
        if self._key is None:
            raise InvalidInputError(
                "Resolving needs a secret to hash signals with. Pass identity_key= to "
                "ownmem.open()."
            )
        if not isinstance(policy, Policy | None):
            raise InvalidInputError("policy must be an ownmem.Policy.")
        visit = self._key.visit(signals)
        store, policy, now = self._parts.store, policy or Policy(), to_micros(self._parts.clock())
        with store.engine_transaction(on=[each.digest for each in visit.signals]) as sql:
            if self._key.check(sql) and visits.is_plain(sql, visit, policy):
                return visits.resolve(sql, visit, policy, now)
        with store.engine_transaction() as sql:
            self._key.check(sql, adopt=True)
            return visits.resolve(sql, visit, policy, now)

    def reviews(
        self,
        *,
        status: ReviewStatus | None = None,
        limit: int | None = None,
        after: str | None = None,
    ) -> list[Review]:
        """Reviews with this status, the oldest first. By default, all that are not settled."""
        statuses = ["open", "approving", "undoing"]
        if status is not None:
            statuses = [checks.one_of(status, "status", get_args(ReviewStatus))]
        with self._parts.store.engine_transaction() as sql:
            found = reviews.where(sql, "status IN :statuses", statuses=statuses)
            order = sql.column("SELECT id FROM reviews ORDER BY number, id") if after else []
        return checks.page(found, order, limit, after)

    def approve(self, id: str) -> Review:
        """Give the visitor's signals and memory to the candidate. If interrupted, call it again.

        A visitor can be approved as one candidate only. While the approval stands, a memory, turn,
        sentence, note or document that was copied is deleted under both owners, whichever you ask,
        and so is a memory that both had word for word. Lines that the candidate added to a copied
        note stay. Edits, and the visitor's retention, do not reach the copy. A deletion that is
        interrupted is finished by repeating it, by either owner's `index()`, or by a reconcile.
        """
        from ownmem.identity import approvals

        with self._turns[checks.record_id(id)]:
            return approvals.approve(self._parts, id)

    def reject(self, id: str) -> Review:
        """Record that the visitor is not the candidate.

        Similar weak signals are not held against that candidate again, nor linked to them.
        """
        from ownmem.identity import approvals

        return approvals.reject(self._parts, checks.record_id(id))

    def undo(self, id: str) -> Review:
        """Take back a decision, and open the review again. If interrupted, call it again.

        Afterwards nothing of the visitor's is with the candidate, and the candidate's own is as it
        was. What cannot be told apart is removed, and named in `.removed`: an edit to a copied
        memory stays only if it shares no word or metadata value with the visitor's. Text that your
        code read from a copy and wrote elsewhere counts as the candidate's own. Nothing that was
        deleted comes back. An approval that another builds on is undone after it.
        """
        from ownmem.identity import approvals

        with self._turns[checks.record_id(id)]:
            return approvals.undo(self._parts, id)
