"""Giving a visitor an owner, within one engine transaction."""

from uuid import UUID, uuid4

from ownmem.identity import evidence, reviews
from ownmem.identity.hashes import Visit
from ownmem.identity.policy import Policy
from ownmem.records.identity import Resolution
from ownmem.store.base import Sql


def resolve(sql: Sql, visit: Visit, policy: Policy, now: int) -> Resolution:
    found = evidence.match(sql, visit, policy)
    if isinstance(found, evidence.Known):
        owner, reason = found.owner, found.reason
        # A signal that came with those of two joined owners could not be given back by an undo.
        if len(found.origins) == 1:
            _remember(sql, visit, owner, min(found.origins), now)
    else:
        owner, reason = str(uuid4()), "Nothing points clearly enough at anyone known."
        sql.run("INSERT INTO owners (owner) VALUES (:id)", id=owner)
        _remember(sql, visit, owner, owner, now)
        if found.doubts:
            _hold(sql, visit, owner, found.doubts, now)
    if review := reviews.first_open(sql, owner):
        return Resolution(UUID(owner), "held", review.id, review.reason)
    is_known = isinstance(found, evidence.Known)
    return Resolution(UUID(owner), "linked" if is_known else "new", None, reason)


def is_plain(sql: Sql, visit: Visit, policy: Policy) -> bool:
    """Whether it changes nobody who is known, and so can be resolved beside other visits."""
    found = evidence.match(sql, visit, policy)
    if not isinstance(found, evidence.Known):
        return not found.doubts
    stored = sql.rows(
        "SELECT digest, is_verified, is_linking FROM signals WHERE origin = :id AND digest IN :all",
        id=min(found.origins, default=found.owner),
        all=[signal.digest for signal in visit.signals],
    )
    firm = {digest: is_verified and is_linking for digest, is_verified, is_linking in stored}
    return all(firm.get(signal.digest, -1) >= signal.is_verified for signal in visit.signals)


def _remember(sql: Sql, visit: Visit, owner: str, origin: str, now: int) -> None:
    for signal in visit.signals:
        sql.run(
            "INSERT INTO signals (digest, origin, owner, kind, slot, is_verified, is_linking, "
            "seen_at) VALUES (:digest, :origin, :id, :kind, :slot, :verified, :linking, :now) "
            "ON CONFLICT (origin, digest) DO UPDATE "
            "SET is_verified = excluded.is_verified, is_linking = excluded.is_linking "
            "WHERE excluded.is_verified > signals.is_verified "
            "OR excluded.is_linking > signals.is_linking",
            digest=signal.digest,
            origin=origin,
            id=owner,
            kind=signal.kind,
            slot=signal.slot,
            verified=int(signal.is_verified),
            linking=int(signal.is_verified and not evidence.holders(sql, signal)),
            now=now,
        )


def _hold(sql: Sql, visit: Visit, visitor: str, doubts: dict[str, str], now: int) -> None:
    sql.run(
        "INSERT INTO held_visits (digest, origin, owner) VALUES (:digest, :id, :id) "
        "ON CONFLICT (digest) DO UPDATE SET origin = excluded.origin, owner = excluded.owner",
        digest=visit.digest,
        id=visitor,
    )
    for candidate, reason in doubts.items():
        reviews.add(sql, visitor, candidate, reason, now)
