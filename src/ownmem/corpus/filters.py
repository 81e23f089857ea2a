"""Which items a listing or a recall may return."""

from dataclasses import dataclass
from typing import Self

from ownmem import checks
from ownmem.arguments import Kinds, Moment, Where
from ownmem.corpus.digests import labels
from ownmem.records import ALL_KINDS
from ownmem.store.base import Transaction


@dataclass(frozen=True, slots=True)
class Filters:
    kinds: list[str] | None
    labels: list[str]
    session_id: str | None
    since: int | None
    until: int | None
    as_of: int | None

    @classmethod
    def checked(
        cls,
        kinds: Kinds = None,
        where: Where = None,
        session_id: str | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
        as_of: Moment | None = None,
    ) -> Self:
        if kinds is not None:
            given = [kinds] if isinstance(kinds, str) else checks.batch(kinds, "kinds")
            kinds = [checks.one_of(kind, "Each of kinds", ALL_KINDS) for kind in given]
        return cls(
            kinds=kinds,
            labels=labels(checks.metadata(where, "where")),
            session_id=checks.optional_name(session_id, "session_id"),
            since=checks.moment(since, "since"),
            until=checks.moment(until, "until"),
            as_of=checks.moment(as_of, "as_of"),
        )

    def labelled(self, tx: Transaction) -> list[int]:
        """The versions whose metadata has everything in `where`."""
        having = "SELECT version_seq FROM labels WHERE owner_id = :owner AND label = :label"
        sets = [set(tx.column(having, label=label)) for label in self.labels]
        return list(set.intersection(*sets)) if sets else []
