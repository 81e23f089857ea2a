"""Who a visitor is, or may be. Nothing here writes."""

from collections import defaultdict
from dataclasses import dataclass, field

from ownmem.identity.hashes import Hashed, Visit
from ownmem.identity.policy import Policy, score
from ownmem.store.base import Sql


@dataclass(frozen=True, slots=True)
class Known:
    owner: str
    origins: set[str]  # whose signals showed it, which matters once an approval is undone
    reason: str


@dataclass(frozen=True, slots=True)
class Unknown:
    doubts: dict[str, str] = field(default_factory=dict)  # each candidate, with the reason


def match(sql: Sql, visit: Visit, policy: Policy) -> Known | Unknown:
    held = sql.row("SELECT owner, origin FROM held_visits WHERE digest = :d", d=visit.digest)
    if held and (visit.verified or not _is_protected(sql, held[0], policy)):
        return Known(held[0], {held[1]}, "These are the signals that this visitor was held with.")
    return _by_verified(sql, visit) or _by_weak(sql, visit, policy)


def holders(sql: Sql, signal: Hashed) -> list[tuple[str, str]]:
    """Whom a verified signal links to, as owner and origin."""
    rows = sql.rows(
        "SELECT owner, origin FROM signals WHERE digest = :d AND is_linking = 1", d=signal.digest
    )
    return [(row[0], row[1]) for row in rows]


def _by_verified(sql: Sql, visit: Visit) -> Known | Unknown | None:
    kinds: dict[str, set[str]] = defaultdict(set)
    origins = set()
    for signal in visit.verified:
        for owner, origin in holders(sql, signal):
            kinds[owner].add(signal.kind)
            origins.add(origin)
    if not kinds:
        return None
    matches = {owner: f"Same verified {_listed(kinds[owner])}" for owner in kinds}
    if len(matches) > 1:
        split = "but the visitor's verified signals also point at another owner"
        return Unknown({owner: f"{same}, {split}." for owner, same in matches.items()})
    [(owner, same)] = matches.items()
    if why := _contradiction(sql, visit, owner):
        return Unknown({owner: f"{same}, but {why}."})
    return Known(owner, origins, f"{same}.")


def _by_weak(sql: Sql, visit: Visit, policy: Policy) -> Known | Unknown:
    has_device = any(signal.kind == "device" for signal in visit.signals)
    if policy.require_device and not (has_device or visit.verified):
        return Unknown()  # if they were held, anyone who typed the same would get their owner
    kinds: dict[str, set[str]] = defaultdict(set)
    for signal in visit.signals:
        seen_for = sql.column(
            "SELECT DISTINCT owner FROM signals WHERE digest = :d LIMIT 2", d=signal.digest
        )
        if len(seen_for) == 1:
            kinds[seen_for[0]].add(signal.kind)
    doubts = {}
    likely = [owner for owner in kinds if score(policy, kinds[owner]) >= policy.hold_at]
    for owner in likely:
        if _was_rejected(sql, visit, owner, policy):
            continue
        same = f"Same {_listed(kinds[owner])}"
        why = _obstacle(sql, visit, owner, kinds[owner], policy)
        if not why and len(likely) == 1:
            origins = sql.column(
                "SELECT origin FROM signals WHERE owner = :id AND digest IN :digests",
                id=owner,
                digests=[signal.digest for signal in visit.signals],
            )
            return Known(owner, set(origins), f"{same}.")
        doubts[owner] = f"{same}, but {why or 'other signals point at another owner'}."
    return Unknown(doubts)


def _obstacle(sql: Sql, visit: Visit, owner: str, kinds: set[str], policy: Policy) -> str | None:
    """Why matching weak signals do not link, if they do not."""
    if why := _contradiction(sql, visit, owner):
        return why
    if visit.verified:
        # Or whoever first typed an address would receive the person who owns it.
        return "the candidate has not proved what the visitor has"
    if _is_protected(sql, owner, policy):
        return "the candidate has a verified signal and the visitor showed none"
    if (total := score(policy, kinds)) < policy.link_at:
        return f"that scores {total:g} of the {policy.link_at:g} needed to link"
    if policy.require_device and "device" not in kinds:
        return "anyone could have typed that"
    names = {signal.digest for signal in visit.signals if signal.kind == "name"}
    known = sql.column("SELECT digest FROM signals WHERE owner = :id AND kind = 'name'", id=owner)
    return "the name differs" if names and known and names.isdisjoint(known) else None


def _contradiction(sql: Sql, visit: Visit, owner: str) -> str | None:
    if not visit.verified:
        return None
    own = sql.rows(
        "SELECT slot, digest FROM signals WHERE owner = :id AND is_verified = 1", id=owner
    )
    shown = {signal.digest for signal in visit.verified}
    differing = {slot for slot, _ in own} - {slot for slot, digest in own if digest in shown}
    kinds = {signal.kind for signal in visit.verified if signal.slot in differing}
    return f"the candidate has a different verified {_listed(kinds)}" if kinds else None


def _is_protected(sql: Sql, owner: str, policy: Policy) -> bool:
    query = "SELECT 1 FROM signals WHERE owner = :id AND is_verified = 1 LIMIT 1"
    return policy.protect_verified and sql.row(query, id=owner) is not None


def _was_rejected(sql: Sql, visit: Visit, owner: str, policy: Policy) -> bool:
    """Whether this looks like a visitor who was found not to be this owner."""
    query = "SELECT visitor FROM reviews WHERE candidate = :id AND status = 'rejected'"
    for visitor in sql.column(query, id=owner):
        kinds = sql.column(
            "SELECT kind FROM signals WHERE origin = :id AND digest IN :digests",
            id=visitor,
            digests=[signal.digest for signal in visit.signals],
        )
        if score(policy, kinds) >= policy.hold_at:
            return True
    return False


def _listed(kinds: set[str]) -> str:
    *others, last = sorted("SSO account" if kind == "sso" else kind for kind in kinds)
    return f"{', '.join(others)} and {last}" if others else last
