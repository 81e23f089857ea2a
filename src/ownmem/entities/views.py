"""Reading the graph."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import combinations
from typing import Final

from ownmem import limits
from ownmem.corpus import reading
from ownmem.corpus.names import Spellings
from ownmem.corpus.reading import LIVE
from ownmem.entities.extractor import UNTYPED
from ownmem.entities.spellings import key
from ownmem.entities.standing import Standing
from ownmem.errors import EmbeddingMismatchError, InvalidInputError, NotFoundError
from ownmem.profile import backlog
from ownmem.profile.statements import statements_of
from ownmem.records.entities import CoMention, Entity, Graph, Related, Relation
from ownmem.scope import Scope
from ownmem.store.base import Transaction
from ownmem.values import checks

_LIVE_MENTIONS: Final = f"""
SELECT m.entity_seq, m.version_seq, m.type FROM mentions m
CROSS JOIN versions v ON (v.owner_id = :owner AND v.seq = m.version_seq)
WHERE m.owner_id = :owner AND {LIVE}"""
_NOT_FOUND: Final = "No such entity. Entities appear once index() has read what names them."
_AMBIGUOUS: Final = "Several entities go by that name. Give the exact spelling, or an id."
_LOOSER_AND_LOOSER: Final[tuple[Callable[[str], str], ...]] = (str.strip, str.casefold, key)
Stated = Counter[tuple[int, int, str]]  # how many versions state a source, a target and a type

_RELATED_MEMORIES: Final = 50
_CROWD: Final = 30  # a text that names more is a list, and says nothing of any two in it

_LIVE_RELATIONS: Final = f"""
SELECT r.source_seq, r.target_seq, r.type, r.version_seq FROM relations r
CROSS JOIN versions v ON (v.owner_id = :owner AND v.seq = r.version_seq)
WHERE r.owner_id = :owner AND {reading.LIVE}"""


class Census:
    """Here an entity goes by the `seq` of its root spelling."""

    def __init__(
        self,
        tx: Transaction,
        now: int,
        standing: Standing | None = None,
        *,
        with_removed: bool = False,
    ) -> None:
        self.spellings, self._now, self._standing = Spellings(tx), now, standing
        by_seq = self.spellings.by_seq
        # For each spelling that is in use, the type that each version gives it.
        self.uses: dict[int, dict[int, str]] = defaultdict(dict)
        for seq, version_seq, entity_type in tx.rows(_LIVE_MENTIONS, now=now):
            if standing and standing.is_withheld(version_seq, by_seq[seq]):
                continue
            if with_removed or not by_seq[self.spellings.root(seq)].is_removed:
                self.uses[seq][version_seq] = entity_type
        self.members: dict[int, list[int]] = {}
        self.versions: dict[int, set[int]] = {}
        for seq in sorted(self.uses):
            root = self.spellings.root(seq)
            self.members.setdefault(root, []).append(seq)
            self.versions.setdefault(root, set()).update(self.uses[seq])

    def ranked(self) -> list[int]:
        return sorted(self.versions, key=lambda root: (-len(self.versions[root]), root))

    def entity(self, root: int) -> Entity:
        return self.part(root, self.members.get(root, []))

    def part(self, head: int, members: list[int]) -> Entity:
        """The entity that these spellings in use would make."""
        members = sorted(members, key=lambda seq: seq != head)
        own = self.spellings.by_seq[head]
        spelled = [self.spellings.by_seq[seq].name for seq in members or [head]]
        name, *aliases = dict.fromkeys([own.label, *spelled] if own.label else spelled)
        votes = Counter(each for seq in members for each in self.uses[seq].values())
        # Most mentions do not say what a thing is, so any that does outvotes them.
        votes.pop(UNTYPED, None)
        return Entity(
            id=own.id,
            name=name,
            type=own.kind or min(votes, key=lambda each: (-votes[each], each), default=UNTYPED),
            mentions=len({version for seq in members for version in self.uses[seq]}),
            aliases=tuple(aliases),
        )

    def stated(self, tx: Transaction) -> Stated:
        root, by_seq, standing = self.spellings.root, self.spellings.by_seq, self._standing
        found = {
            (root(source), root(target), relation, version)
            for source, target, relation, version in tx.rows(_LIVE_RELATIONS, now=self._now)
            if not standing or standing.holds(version, by_seq[source], relation, by_seq[target])
        }
        shown = self.members
        return Counter(s[:3] for s in found if s[0] != s[1] and s[0] in shown and s[1] in shown)

    def find(self, name_or_id: object) -> int:
        wanted = checks.text(name_or_id, "An entity's name or id", limits.NAME_CHARS, blank=True)
        by_id = self.spellings.by_id.get(wanted)
        if by_id is not None and (root := self.spellings.root(by_id.seq)) in self.members:
            return root
        by_seq = self.spellings.by_seq
        for form in _LOOSER_AND_LOOSER:
            sought = form(wanted.strip())
            roots = {
                root
                for root, members in self.members.items()
                for name in (by_seq[root].label, *(by_seq[seq].name for seq in members))
                if name and form(name) == sought
            }
            if len(roots) > 1:
                raise InvalidInputError(_AMBIGUOUS)
            if roots:
                return roots.pop()
        raise NotFoundError(_NOT_FOUND)


@contextmanager
def shown(scope: Scope) -> Iterator[tuple[Transaction, Census]]:
    """A read of the graph, less what has gone from the profile."""
    with ExitStack() as stack:
        try:
            tx, index, gauge = stack.enter_context(backlog.search(scope))
            standing = Standing(tx, statements_of(tx, index, gauge), scope.now())
        except EmbeddingMismatchError:  # there is no profile until reembed()
            tx, standing = stack.enter_context(scope.read()), None
        yield tx, Census(tx, scope.now(), standing)


def entities(scope: Scope, limit: int | None) -> list[Entity]:
    limit = _checked(limit)
    with shown(scope) as (_, census):
        return [census.entity(root) for root in census.ranked()[:limit]]


def graph(scope: Scope, limit: int | None) -> Graph:
    limit = _checked(limit)
    with shown(scope) as (tx, census):
        stated = census.stated(tx)
    places = dict.fromkeys(census.ranked()[:limit])
    together: Counter[tuple[int, int]] = Counter()
    for named in _company(census).values():
        together.update(combinations([root for root in named if root in places], 2))
    among = Counter(
        {link: n for link, n in stated.items() if link[0] in places and link[1] in places}
    )
    return Graph(
        [census.entity(root) for root in places],
        *_links(census, among, together),
        total=len(census.members),
    )


def related(scope: Scope, name_or_id: str) -> Related:
    with shown(scope) as (tx, census):
        root, stated = census.find(name_or_id), census.stated(tx)
        latest = sorted(census.versions[root], reverse=True)[:_RELATED_MEMORIES]
        memories = reading.memories(tx, sorted(reading.by_seq(tx, latest).values(), reverse=True))
    company = _company(census)
    together = Counter(
        (root, other)
        for version in census.versions[root]
        for other in company.get(version, ())
        if other != root
    )
    own = Counter({link: n for link, n in stated.items() if root in link[:2]})
    return Related(census.entity(root), *_links(census, own, together), memories)


def _checked(limit: int | None) -> int | None:
    return None if limit is None else checks.count(limit, "limit", limits.BATCH_ITEMS)


def _company(census: Census) -> dict[int, list[int]]:
    """The entities that each version names, the most mentioned first."""
    named = defaultdict(list)
    for root in census.ranked():
        for version in census.versions[root]:
            named[version].append(root)
    return {version: roots for version, roots in named.items() if 1 < len(roots) <= _CROWD}


def _links(
    census: Census, stated: Stated, together: Counter[tuple[int, int]]
) -> tuple[list[Relation], list[CoMention]]:
    entity = cache(census.entity)
    relations, co_mentions = [], []
    for link in sorted(stated, key=lambda link: (-stated[link], link)):
        source, target = entity(link[0]), entity(link[1])
        relations.append(
            Relation(source.name, link[2], target.name, source.id, target.id, stated[link])
        )
    explained = {pair for one, other, _ in stated for pair in ((one, other), (other, one))}
    for pair in sorted(together.keys() - explained, key=lambda pair: (-together[pair], pair)):
        source, target = map(entity, pair)
        co_mentions.append(
            CoMention(source.name, target.name, source.id, target.id, together[pair])
        )
    return relations, co_mentions
