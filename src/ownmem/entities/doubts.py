"""Similar names that wait for a person to say whether they are one entity."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Final, NamedTuple

from ownmem.corpus import writing
from ownmem.corpus.names import Spellings
from ownmem.entities import folds
from ownmem.entities.views import Census, shown
from ownmem.errors import InvalidInputError
from ownmem.records import Action
from ownmem.records.entities import Entity, EntityConflict
from ownmem.scope import Scope
from ownmem.store.base import Transaction
from ownmem.values import checks
from ownmem.values.times import from_micros

MOST_ASKED: Final = 3  # of one spelling, so that a family of names asks few questions

_SHORT: Final = "One name is a part of the other."
_SHORTENED: Final = ({"person"}, {"organization"})  # York is not New York
_SETTLED: Final = "This conflict is no longer open. To settle it differently, revert it first."
_CHANGED: Final = (
    "This cannot be undone: the entities have changed since. "
    "Look for the fold in entity_merges(), and revert it there."
)


class Doubt(NamedTuple):
    existing_seq: int
    new_seq: int
    reason: str
    opened_at: int
    resolution: Action | None = None
    fold_id: str | None = None
    id: str = ""  # given when it is stored

    def entities(self, spellings: Spellings) -> frozenset[int]:
        """The roots of its two sides, which are one after a fold."""
        return frozenset(map(spellings.root, (self.existing_seq, self.new_seq)))


def load(tx: Transaction) -> list[Doubt]:
    """The oldest first."""
    rows = tx.rows(
        f"SELECT {', '.join(Doubt._fields)} FROM doubts WHERE owner_id = :owner ORDER BY seq"
    )
    return [Doubt(*row) for row in rows]


def add(tx: Transaction, doubts: list[Doubt]) -> None:
    if doubts:
        numbered = zip(doubts, tx.take_seqs(len(doubts)), strict=True)
        rows = [d._asdict() | {"id": d.id or writing.new_id(), "seq": n} for d, n in numbered]
        tx.insert("doubts", rows)


def between(tx: Transaction, spellings: Spellings, roots: Iterable[int]) -> list[Doubt]:
    """The doubts about any spellings of two entities. An answer to one holds for them all."""
    pair = frozenset(roots)
    return [doubt for doubt in load(tx) if doubt.entities(spellings) == pair]


def answer(
    tx: Transaction, doubts: list[Doubt], resolution: str | None, fold_id: str | None = None
) -> None:
    if doubts:
        tx.run(
            "UPDATE doubts SET resolution = :resolution, fold_id = :fold "
            "WHERE owner_id = :owner AND id IN :ids",
            resolution=resolution,
            fold=fold_id,
            ids=[doubt.id for doubt in doubts],
        )


def ask_of_short_names(tx: Transaction, mentioned: set[int], now: int) -> None:
    """Whether "Priya" is "Priya Shah", once for each pair of which one has just been mentioned."""
    spellings, asked = Spellings(tx), []
    fuller = defaultdict(list)
    for each in spellings:
        words = each.words.split()
        parts = (part for n in range(1, len(words)) for part in (words[:n], words[n:]))
        for part in dict.fromkeys(map(" ".join, parts)):
            fuller[part].append(each.seq)
    met = {doubt.entities(spellings) for doubt in load(tx)}
    for short in spellings:
        for full in fuller.get(short.words, [])[:MOST_ASKED]:
            doubt = Doubt(full, short.seq, _SHORT, now)
            roots = doubt.entities(spellings)
            if {short.seq, full} & mentioned and len(roots) > 1 and roots not in met:
                met.add(roots)
                asked.append(doubt)
    if asked:
        census = Census(tx, now)
        types = [{census.entity(root).type for root in each.entities(spellings)} for each in asked]
        add(tx, [each for each, found in zip(asked, types, strict=True) if found in _SHORTENED])


def listed(scope: Scope, *, resolved: bool) -> list[EntityConflict]:
    with scope.read() as tx:
        if not load(tx):
            return []
    with shown(scope) as (tx, census):
        doubts = load(tx)
    if resolved:
        found = [_record(census, doubt) for doubt in reversed(doubts) if doubt.resolution]
        return [each for each in found if each.existing.mentions and each.new.mentions]
    return [_record(census, doubt) for doubt in reversed(_open(census, doubts).values())]


def resolve(
    scope: Scope, conflict_id: str, action: str, content: str | None
) -> EntityConflict | None:
    """The conflict as it now stands, or None if the person has no such entity conflict."""
    with scope.write() as tx:
        if (doubt := _find(tx, conflict_id)) is None:
            return None
        now = scope.now()
        census = Census(tx, now)
        spellings = census.spellings
        if doubt.resolution or doubt.entities(spellings) not in _open(census, load(tx)):
            raise InvalidInputError(_SETTLED)
        fold_id = None
        if action != "keep_both":
            keep, other = (
                spellings.by_seq[spellings.root(seq)] for seq in (doubt.existing_seq, doubt.new_seq)
            )
            if action == "keep_new" or _names_the_new(_record(census, doubt), content):
                keep, other = other, keep
            fold_id = folds.fold(tx, keep, other, folds.CHOSEN, now)
        answer(tx, between(tx, spellings, doubt.entities(spellings)), action, fold_id)
        return _as_it_stands(tx, conflict_id, now)


def revert(scope: Scope, conflict_id: str) -> EntityConflict | None:
    with scope.write() as tx:
        if (doubt := _find(tx, conflict_id)) is None:
            return None
        if doubt.resolution is None:
            raise InvalidInputError("This conflict is not resolved, so there is nothing to revert.")
        if doubt.fold_id is not None and not folds.unfold(tx, doubt.fold_id):
            raise InvalidInputError(_CHANGED)
        spellings = Spellings(tx)
        if len(roots := doubt.entities(spellings)) == 1:
            raise InvalidInputError(_CHANGED)
        answer(tx, between(tx, spellings, roots), None)
        return _as_it_stands(tx, conflict_id, scope.now())


def _open(census: Census, doubts: list[Doubt]) -> dict[frozenset[int], Doubt]:
    """One question for each two live entities that have not been told apart."""
    answered = {doubt.entities(census.spellings) for doubt in doubts if doubt.resolution}
    found: dict[frozenset[int], Doubt] = {}
    for doubt in doubts:
        roots = doubt.entities(census.spellings)
        if len(roots) > 1 and roots not in answered and roots <= census.members.keys():
            found.setdefault(roots, doubt)
    return found


def _names_the_new(conflict: EntityConflict, content: str | None) -> bool:
    if content is None:
        return False
    name = checks.name(content, "content").strip()
    if name not in (conflict.existing.name, conflict.new.name):
        raise InvalidInputError(
            "To merge two entities, content is the name to keep, exactly as one of the two is "
            "spelled. Leave it out to keep the existing name."
        )
    return name == conflict.new.name


def _find(tx: Transaction, conflict_id: str) -> Doubt | None:
    return next((doubt for doubt in load(tx) if doubt.id == conflict_id), None)


def _as_it_stands(tx: Transaction, conflict_id: str, now: int) -> EntityConflict | None:
    doubt = _find(tx, conflict_id)
    return _record(Census(tx, now), doubt) if doubt else None


def _record(census: Census, doubt: Doubt) -> EntityConflict:
    def side(seq: int) -> Entity:
        if len(doubt.entities(census.spellings)) > 1:
            return census.entity(census.spellings.root(seq))
        return census.part(seq, [seq] if seq in census.uses else [])

    return EntityConflict(
        id=doubt.id,
        existing=side(doubt.existing_seq),
        new=side(doubt.new_seq),
        reason=doubt.reason,
        opened_at=from_micros(doubt.opened_at),
        resolution=doubt.resolution,
    )
