"""What a person said later on the subject of a statement.

A link may be wrong: it only brings the later one along, and puts it first. The earlier one is
hidden only when the judge is sure.
"""

from collections.abc import Iterator
from enum import IntEnum
from typing import Final, NamedTuple

import numpy as np

from ownmem.beliefs import conflicts
from ownmem.corpus.index import Derived, Index, Ints, Mask
from ownmem.recall.statements import STATED, Statements, statements_of
from ownmem.sentences import claims
from ownmem.sentences.claims import Claim
from ownmem.sentences.model import CHANGE, Model
from ownmem.sentences.subjects import SUBJECTS
from ownmem.store.base import Row, Transaction, Vectors

_IS_SINGLE: Final = np.array([each.is_single for each in SUBJECTS])
_TOPIC: Final = np.unique([each.topic for each in SUBJECTS], return_inverse=True)[1]
_MAY_LAST: Final = 0.03  # enough for a sentence that follows a statement
_FIRM: Final = 0.6  # how likely both must be to last, for a link to be likely
_CERTAIN: Final = 500
_LATEST: Final = 300  # of a topic's statements, and of all changes, those that are compared
_JUDGED: Final = 4  # of those, the nearest
# How close two sentences must be, as `Model.closeness` counts
_CHANGE_OF_SUBJECT: Final = 0.0
_CHANGE_OF_TOPIC: Final = 2.0
_CHANGE_OF_ANYTHING: Final = 2.5
_SAME_MATTER: Final = 4.5
_MORE_IF_LIKELY: Final = 2.5
_WORTH_JUDGING: Final = 2.0
_SUCCESSION: Final = Derived["Succession"]()


class Strength(IntEnum):
    POSSIBLE = 0  # worth a line of a brief
    LIKELY = 1  # worth a place among the hits
    SURE = 2  # the earlier is untrue
    REPEAT = 3  # both say the same


class Link(NamedTuple):
    later: int  # a position among the index's sentences
    strength: Strength


class Succession:
    def __init__(self, statements: Statements, model: Model, pairs: list[Row]) -> None:
        self._statements, self._model = statements, model
        self._kept = {frozenset(pair) for *pair, resolution in pairs if resolution}
        self._rivals: dict[int, list[int]] = {}
        for one, other, resolution in pairs:
            if not resolution:
                self._rivals.setdefault(one, []).append(other)
                self._rivals.setdefault(other, []).append(one)
        self._index, self._sentences = statements.index, statements.index.sentences
        self._is_change = (self._sentences.marks & CHANGE) != 0
        self._items = self._index.item_seq.take(self._sentences.row)
        self._pools: dict[int, tuple[Ints, Vectors]] = {}
        self._links: dict[int, list[Link]] = {}
        self._claims: dict[int, Claim] = {}

    def links(self, tx: Transaction, earlier: int, allowed: Mask) -> list[Link]:
        """The latest first, among the allowed rows."""
        if earlier not in self._links:
            found = dict(self._disputes(earlier))
            if self._statements.lasting[earlier] >= _MAY_LAST:
                found |= {n: max(s, found.get(n, s)) for n, s in self._linked(tx, earlier)}
            order = sorted(found, key=lambda n: (self._statements.at[n], n), reverse=True)
            self._links[earlier] = [Link(n, found[n]) for n in order]
        return [link for link in self._links[earlier] if allowed[self._sentences.row[link.later]]]

    def is_outdated(self, tx: Transaction, earlier: int, allowed: Mask) -> bool:
        return any(link.strength >= Strength.SURE for link in self.links(tx, earlier, allowed))

    def news(
        self, tx: Transaction, earlier: int, allowed: Mask, least: Strength = Strength.POSSIBLE
    ) -> list[int]:
        """What must be shown with a sentence, the latest first."""
        found: set[int] = set()
        waiting = [earlier]
        while waiting:
            links = self.links(tx, waiting.pop(), allowed)
            later = [link.later for link in links if least <= link.strength < Strength.REPEAT]
            # The last word, and the last that told of a change
            waiting += {*later[:1], *[n for n in later if self._is_change[n]][:1]} - found
            found.update(waiting)
        return sorted(found, key=lambda n: (self._statements.at[n], n), reverse=True)

    def _disputes(self, earlier: int) -> Iterator[Link]:
        """The later sides of its memory's open conflicts."""
        at, item = self._statements.at, int(self._items[earlier])
        for rival in self._rivals.get(item, ()):
            for n in np.flatnonzero(self._items == rival).tolist():
                if (at[n], rival) > (at[earlier], item):
                    yield Link(n, Strength.LIKELY)

    def _linked(self, tx: Transaction, earlier: int) -> Iterator[Link]:
        sentences, at = self._sentences, self._statements.at
        subject = sentences.subject[earlier]
        pool, vectors = self._pool(tx, int(_TOPIC[subject]))
        item, items, times = self._items[earlier], self._items[pool], at[pool]
        is_later = (times > at[earlier]) | ((times == at[earlier]) & (items > item))
        if not is_later.any():
            return
        own = self._vectors(tx, np.array([earlier]))[0]
        closeness = self._model.closeness(np.vecdot(vectors, own))
        subjects = sentences.subject[pool]
        bars = np.where(_TOPIC[subjects] == _TOPIC[subject], _CHANGE_OF_TOPIC, _CHANGE_OF_ANYTHING)
        bars[subjects == subject] = _CHANGE_OF_SUBJECT
        lasting, is_change = self._statements.lasting, self._is_change[pool]
        follows = is_change & (closeness >= bars + 1 - lasting[pool])
        is_likely = follows & (closeness >= bars + _MORE_IF_LIKELY)
        follows |= (subjects == subject) & (closeness >= _SAME_MATTER)
        if _IS_SINGLE[subject] and sentences.certainty[earlier] >= _CERTAIN:
            is_rival = (subjects == subject) & (
                sentences.certainty[pool] * lasting[pool] >= _CERTAIN
            )
            follows |= is_rival
            is_likely |= is_rival & (is_change | (closeness >= _MORE_IF_LIKELY))
        is_firm = np.minimum(lasting[pool], lasting[earlier]) >= _FIRM
        repeats = sentences.wording[pool] == sentences.wording[earlier]
        near = np.flatnonzero(is_later & (follows | (closeness >= _WORTH_JUDGING)))
        judged = pool[near[(-closeness[near]).argsort(kind="stable")[:_JUDGED]]].tolist()
        self._statements.texts(tx, [earlier, *judged] if judged else [])
        for n in np.union1d(near, np.flatnonzero(is_later & repeats)).tolist():
            later = int(pool[n])
            if repeats[n] and lasting[later] >= lasting[earlier] / 2:
                yield Link(later, Strength.REPEAT)
            elif frozenset((int(item), int(items[n]))) not in self._kept:
                verdict = self._judged(tx, later, earlier) if later in judged else None
                if verdict and verdict >= Strength.SURE and lasting[later] >= STATED:
                    yield Link(later, verdict)
                elif verdict or follows[n]:
                    is_enough = is_firm[n] and (verdict or is_likely[n])
                    yield Link(later, Strength.LIKELY if is_enough else Strength.POSSIBLE)

    def _judged(self, tx: Transaction, later: int, earlier: int) -> Strength | None:
        for n in {later, earlier}.difference(self._claims):
            self._claims[n] = claims.claim_of(self._statements.texts(tx, [n])[n])
        new, old = self._claims[later], self._claims[earlier]
        if claims.restates(new, old):
            return Strength.REPEAT
        found = claims.contradiction(new, old)
        return found and (Strength.SURE if found.is_sure else Strength.LIKELY)

    def _pool(self, tx: Transaction, topic: int) -> tuple[Ints, Vectors]:
        """The sentences that may follow one of a topic, the latest first, and their vectors."""
        if topic not in self._pools:
            lasting, at = self._statements.lasting, self._statements.at

            def latest(among: Ints) -> Ints:
                return among[at[among].argsort(kind="stable")[::-1]]

            stated = (lasting >= _MAY_LAST) & (_TOPIC[self._sentences.subject] == topic)
            changes = self._is_change & (lasting >= _MAY_LAST)
            parts = [latest(np.flatnonzero(each))[:_LATEST] for each in (stated, changes)]
            pool = latest(np.union1d(*parts))
            self._pools[topic] = pool, self._vectors(tx, pool)
        return self._pools[topic]

    def _vectors(self, tx: Transaction, positions: Ints) -> Vectors:
        vectors = self._index.vectors(tx, self._sentences.row[positions])
        slots = self._sentences.slot[positions]
        if directions := self._sentences.directions:
            vectors[slots >= 0] = directions.vectors(slots[slots >= 0])
        return vectors


def succession_of(tx: Transaction, index: Index, model: Model) -> Succession:
    return _SUCCESSION.of(
        index, lambda: Succession(statements_of(tx, index), model, conflicts.standing_pairs(tx))
    )
