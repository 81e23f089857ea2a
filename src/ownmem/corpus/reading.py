"""Reading versions with their items."""

import json
from datetime import datetime, tzinfo
from typing import Final, NamedTuple
from uuid import UUID

from ownmem.corpus.writing import Draft
from ownmem.records import Memory
from ownmem.store.base import Transaction
from ownmem.values import projects
from ownmem.values.times import from_micros, from_optional_micros

# Conditions on `v`. A turn, known by its lack of a digest, is due once its retention ends.
DUE: Final = "(v.at <= :cutoff AND v.digest IS NULL AND v.kind <> 'context')"
EXPIRED: Final = f"(coalesce(v.expires_at <= :now, false) OR {DUE})"
LIVE: Final = f"v.retired_at IS NULL AND NOT {EXPIRED}"
LATEST: Final = (
    "(SELECT 1 FROM versions n WHERE n.owner_id = :owner AND n.item_id = v.item_id "
    "AND n.number > v.number LIMIT 1) IS NULL"
)


class Version(NamedTuple):
    """A stored version, with the private numbers that a `Memory` leaves out."""

    seq: int
    number: int
    content: str
    kind: str
    metadata: str
    digest: str | None
    at: int
    expires_at: int | None
    recorded_at: int
    retired_at: int | None
    id: str
    item_seq: int
    session_id: str | None
    role: str | None
    name: str | None
    offset: int
    valid_until: int | None
    is_due: bool
    project: str | None
    client: str | None
    author: str | None
    shared_from: str | None

    @property
    def author_id(self) -> UUID | None:
        return None if self.author is None else UUID(self.author)

    @property
    def setting(self) -> str:
        return self.successor().setting

    @property
    def speaker(self) -> str | None:
        return self.name if self.role or self.author else None

    def moment(self, zone: tzinfo | None) -> datetime:
        """`at` by the clock that it came with, or else by the person's own."""
        at = from_micros(self.at, self.offset)
        return at.astimezone(zone) if zone and not self.offset else at

    def is_live(self, now: int) -> bool:
        is_expired = self.is_due or (self.expires_at is not None and self.expires_at <= now)
        return self.retired_at is None and not is_expired

    def memory(self, source_turns: tuple[str, ...]) -> Memory:
        return Memory(
            id=self.id,
            content=self.content,
            kind=self.kind,
            metadata=json.loads(self.metadata),
            at=from_micros(self.at, self.offset),
            expires_at=from_optional_micros(self.expires_at),
            session_id=self.session_id,
            role=self.role,
            name=self.name,
            version=self.number,
            recorded_at=from_micros(self.recorded_at),
            superseded_at=from_optional_micros(self.retired_at),
            source_turns=source_turns,
            valid_until=from_optional_micros(self.valid_until),
            project=self.project,
            client=self.client,
            author=self.author_id,
        )

    def successor(self) -> Draft:
        """The next version, the same as this one until the caller changes it."""
        return Draft(
            content=self.content,
            kind=self.kind,
            metadata=json.loads(self.metadata),
            at=self.at,
            offset=self.offset,
            expires_at=self.expires_at,
            id=self.id,
            number=self.number + 1,
            role=self.role,
            name=self.name,
            project=self.project,
            author=self.author,
            shared_from=self.shared_from,
        )


_SELECT: Final = f"""
SELECT v.seq, v.number, v.content, v.kind, v.metadata, v.digest, v.at, v.expires_at,
       v.recorded_at, v.retired_at, i.id, i.seq, i.session_id, i.role, i.name,
       v.at_offset, v.valid_until, {DUE}, i.project, i.client, i.author, i.shared_from"""
_FROM_VERSIONS: Final = f"""{_SELECT}
FROM versions v CROSS JOIN items i ON (i.owner_id = :owner AND i.id = v.item_id)
WHERE v.owner_id = :owner AND """
_FROM_ITEMS: Final = f"""{_SELECT}
FROM items i CROSS JOIN versions v ON (v.owner_id = :owner AND v.item_id = i.id)
WHERE i.owner_id = :owner AND """


def versions(tx: Transaction, condition: str, /, **params: object) -> list[Version]:
    """The versions that meet a condition on `v` and their item `i`, found by an index of `v`."""
    return [Version(*row) for row in tx.rows(_FROM_VERSIONS + condition, **params)]


def versions_of_items(tx: Transaction, condition: str, /, **params: object) -> list[Version]:
    """The same, found by an index of `i`."""
    return [Version(*row) for row in tx.rows(_FROM_ITEMS + condition, **params)]


def by_seq(tx: Transaction, seqs: list[int]) -> dict[int, Version]:
    found = versions(tx, "v.seq IN :seqs", seqs=seqs) if seqs else []
    return {version.seq: version for version in found}


def latest(tx: Transaction, item_id: str) -> Version | None:
    found = versions(tx, "v.item_id = :id ORDER BY v.number DESC LIMIT 1", id=item_id)
    return found[0] if found else None


def latest_of(tx: Transaction, item_ids: list[str]) -> dict[str, Version]:
    found = versions(tx, "v.item_id IN :ids ORDER BY v.number", ids=item_ids) if item_ids else []
    return {version.id: version for version in found}


def memories(tx: Transaction, found: list[Version]) -> list[Memory]:
    sources = origins(tx, [version.id for version in found if version.role is None])
    return [version.memory(sources.get(version.id, ())) for version in found]


def origins(tx: Transaction, item_ids: list[str]) -> dict[str, tuple[str, ...]]:
    """The turns that each distilled fact among these came from, in the order they were said."""
    if not item_ids:
        return {}
    found: dict[str, tuple[str, ...]] = {}
    for item_id, turn_id in tx.rows(
        "SELECT o.item_id, o.turn_id FROM origins o "
        "CROSS JOIN items i ON (i.owner_id = :owner AND i.id = o.turn_id) "
        "WHERE o.owner_id = :owner AND o.item_id IN :ids ORDER BY i.seq",
        ids=item_ids,
    ):
        found[item_id] = (*found.get(item_id, ()), turn_id)
    return found


def project_names(tx: Transaction) -> list[str]:
    query = "SELECT DISTINCT project FROM items WHERE owner_id = :owner AND project IS NOT NULL"
    return tx.column(query)


def names_of_project(tx: Transaction, project: str) -> list[str]:
    return projects.same_among(project, project_names(tx))


def in_projects(tx: Transaction, names: list[str]) -> list[int]:
    """The `seq` of each item that is filed under one of the names."""
    query = "SELECT seq FROM items WHERE owner_id = :owner AND project IN :names"
    return tx.column(query, names=names) if names else []


def in_other_projects(tx: Transaction, project: str) -> list[int]:
    names = project_names(tx)
    return in_projects(tx, sorted(set(names).difference(projects.same_among(project, names))))


def item_ids(tx: Transaction) -> set[str]:
    return set(tx.column("SELECT id FROM items WHERE owner_id = :owner"))
