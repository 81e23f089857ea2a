"""What a person said later on the subject of a statement.

A link may be wrong: it only brings the later one along, and puts it first. The earlier one is
hidden only when the judge is sure.
"""

from collections.abc import Iterator
from typing import Final, NamedTuple

import numpy as np

from ownmem.corpus.index import Index, Ints, Mask
from ownmem.recall.statements import STATED, Statements, statements_of
from ownmem.sentences import claims
from ownmem.sentences.claims import Claim
from ownmem.sentences.model import CHANGE, Model
from ownmem.sentences.subjects import SUBJECTS
from ownmem.store.base import Transaction, Vectors

_IS_SINGLE: Final = np.array([each.is_single for each in SUBJECTS])
_TOPIC: Final = np.unique([each.topic for each in SUBJECTS], return_inverse=True)[1]
_MAY_LAST: Final = 0.15  # enough for a sentence that tells of a change
_CERTAIN: Final = 500
_LATEST: Final = 300  # of a topic's statements, and of all changes, those that are compared
_JUDGED: Final = 4  # of those, the nearest
# How close two sentences must be, as `Model.closeness` counts
_CHANGE_OF_SUBJECT: Final = 1.5
_CHANGE_OF_TOPIC: Final = 2.5
_CHANGE_OF_ANYTHING: Final = 3.5
_WORTH_JUDGING: Final = 2.0


class Link(NamedTuple):
    later: int  # a position among the index's sentences
    is_repeat: bool  # it says the same
    is_sure: bool  # it says the same, or makes the earlier untrue


class Succession:
    def __init__(self, statements: Statements, model: Model, kept: set[frozenset[int]]) -> None:
        self._statements, self._model, self._kept = statements, model, kept
        self._index, self._sentences = statements.index, statements.index.sentences
        self._is_change = (self._sentences.marks & CHANGE) != 0
        self._items = self._index.item_seq.take(self._sentences.row)
        self._pools: dict[int, tuple[Ints, Vectors | None]] = {}
        self._links: dict[int, list[Link]] = {}
        self._claims: dict[int, Claim] = {}

    def links(self, tx: Transaction, earlier: int, allowed: Mask) -> list[Link]:
        """The latest first, among the allowed rows."""
        if earlier not in self._links:
            is_stated = self._statements.lasting[earlier] >= _MAY_LAST
            self._links[earlier] = list(self._linked(tx, earlier)) if is_stated else []
        return [link for link in self._links[earlier] if allowed[self._sentences.row[link.later]]]

    def is_outdated(self, tx: Transaction, earlier: int, allowed: Mask) -> bool:
        return any(link.is_sure for link in self.links(tx, earlier, allowed))

    def news(self, tx: Transaction, earlier: int, allowed: Mask) -> list[int]:
        """What must be shown with a sentence, the latest first."""
        found: set[int] = set()
        waiting = [earlier]
        while waiting:
            links = self.links(tx, waiting.pop(), allowed)
            later = [link.later for link in links if not link.is_repeat]
            # The last word, and the last that told of a change
            waiting += {*later[:1], *[n for n in later if self._is_change[n]][:1]} - found
            found.update(waiting)
        return sorted(found, key=lambda n: (self._statements.at[n], n), reverse=True)

    def _linked(self, tx: Transaction, earlier: int) -> Iterator[Link]:
        sentences, at = self._sentences, self._statements.at
        subject = sentences.subject[earlier]
        pool, vectors = self._pool(int(_TOPIC[subject]))
        item, items, times = self._items[earlier], self._items[pool], at[pool]
        is_later = (times > at[earlier]) | ((times == at[earlier]) & (items > item))
        if not is_later.any():
            return
        closeness = np.zeros(len(pool), np.float32)
        if vectors is not None and (own := self._vectors(np.array([earlier]))) is not None:
            closeness = self._model.closeness(np.vecdot(vectors, own[0]))
        subjects = sentences.subject[pool]
        bars = np.where(_TOPIC[subjects] == _TOPIC[subject], _CHANGE_OF_TOPIC, _CHANGE_OF_ANYTHING)
        bars[subjects == subject] = _CHANGE_OF_SUBJECT
        follows = self._is_change[pool] & (closeness >= bars)
        if _IS_SINGLE[subject] and sentences.certainty[earlier] >= _CERTAIN:
            is_certain = sentences.certainty[pool] * self._statements.lasting[pool] >= _CERTAIN
            follows |= (subjects == subject) & is_certain
        repeats = sentences.wording[pool] == sentences.wording[earlier]
        near = np.flatnonzero(is_later & (follows | (closeness >= _WORTH_JUDGING)))
        judged = pool[near[(-closeness[near]).argsort(kind="stable")[:_JUDGED]]].tolist()
        self._statements.texts(tx, [earlier, *judged] if judged else [])
        for n in np.union1d(near, np.flatnonzero(is_later & repeats)).tolist():
            later = int(pool[n])
            if repeats[n]:
                yield Link(later, is_repeat=True, is_sure=True)
            elif frozenset((int(item), int(items[n]))) in self._kept:
                continue
            elif later in judged and (link := self._judged(tx, later, earlier)):
                yield link
            elif follows[n]:
                yield Link(later, is_repeat=False, is_sure=False)

    def _judged(self, tx: Transaction, later: int, earlier: int) -> Link | None:
        for n in {later, earlier}.difference(self._claims):
            self._claims[n] = claims.claim_of(self._statements.texts(tx, [n])[n])
        new, old = self._claims[later], self._claims[earlier]
        if claims.restates(new, old):
            return Link(later, is_repeat=True, is_sure=True)
        found = claims.contradiction(new, old)
        return found and Link(later, is_repeat=False, is_sure=found.is_sure)

    def _pool(self, topic: int) -> tuple[Ints, Vectors | None]:
        """The sentences that may follow one of a topic, the latest first, and their vectors."""
        if topic not in self._pools:
            lasting, at = self._statements.lasting, self._statements.at

            def latest(among: Ints) -> Ints:
                return among[at[among].argsort(kind="stable")[::-1]]

            stated = (lasting >= STATED) & (_TOPIC[self._sentences.subject] == topic)
            changes = self._is_change & (lasting >= _MAY_LAST)
            parts = [latest(np.flatnonzero(each))[:_LATEST] for each in (stated, changes)]
            pool = latest(np.union1d(*parts))
            self._pools[topic] = pool, self._vectors(pool)
        return self._pools[topic]

    def _vectors(self, positions: Ints) -> Vectors | None:
        if self._index.buffer is None:
            return None
        vectors = self._index.buffer[self._sentences.row[positions]]
        slots = self._sentences.slot[positions]
        if self._sentences.slots:
            vectors[slots >= 0] = self._sentences.buffer[slots[slots >= 0]]
        return vectors


def succession_of(tx: Transaction, index: Index, model: Model) -> Succession:
    if "succession" not in index.derived:
        kept = tx.rows(
            "SELECT a.seq, b.seq FROM conflicts c "
            "CROSS JOIN items a ON (a.owner_id = :owner AND a.id = c.existing_id) "
            "CROSS JOIN items b ON (b.owner_id = :owner AND b.id = c.new_id) "
            "WHERE c.owner_id = :owner AND c.resolution = 'keep_both'"
        )
        index.derived["succession"] = Succession(
            statements_of(tx, index), model, set(map(frozenset, kept))
        )
    found: Succession = index.derived["succession"]
    return found
