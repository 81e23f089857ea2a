"""What a person said later on the subject of a statement, from the stored links."""

from collections.abc import Collection, Iterator
from typing import Final, NamedTuple

import numpy as np

from ownmem.index.chunks import Derived, Mask
from ownmem.profile import rows
from ownmem.profile.linking import Strength
from ownmem.profile.statements import Statements
from ownmem.store.base import Row, Transaction

_SUCCESSION: Final = Derived["Succession"]()


class Link(NamedTuple):
    later: int  # a position among the statements
    strength: Strength


class Succession:
    def __init__(self, statements: Statements, pairs: list[Row]) -> None:
        self._statements, self._stored = statements, statements.stored
        self._kept = {frozenset(pair) for *pair, resolution in pairs if resolution}
        self._rivals: dict[int, list[int]] = {}
        for one, other, resolution in pairs:
            if not resolution:
                self._rivals.setdefault(one, []).append(other)
                self._rivals.setdefault(other, []).append(one)
        self._items = statements.index.item_seq.take(self._stored.row)
        self._speakers = statements.speaker
        self._links: dict[int, list[Link]] = {}

    def links(self, earlier: int, allowed: Mask) -> list[Link]:
        """The latest first, among the allowed rows."""
        if earlier not in self._links:
            found = dict(self._disputes(earlier))
            found |= {n: max(s, found.get(n, s)) for n, s in self._standing(earlier)}
            order = sorted(found, key=self._time, reverse=True)
            self._links[earlier] = [Link(n, found[n]) for n in order if self._statements.lasting[n]]
        return [link for link in self._links[earlier] if allowed[self._stored.row[link.later]]]

    def is_outdated(self, earlier: int, allowed: Mask) -> bool:
        return any(link.strength >= Strength.SURE for link in self.links(earlier, allowed))

    def replaced_by(self, later: Collection[int], allowed: Mask) -> list[int]:
        """What any of these has surely made untrue."""
        links = self._stored.links
        linked = np.unique(links[np.isin(links[:, 1], list(later)), 0]).tolist()
        return [
            n
            for n in linked
            if self._statements.lasting[n] and allowed[self._stored.row[n]] and n not in later
            if any(e.later in later and e.strength == Strength.SURE for e in self.links(n, allowed))
        ]

    def news(self, earlier: int, allowed: Mask, least: Strength = Strength.POSSIBLE) -> list[int]:
        """What must be shown with a statement, the latest first."""
        found: set[int] = set()
        waiting = [earlier]
        while waiting:
            links = self.links(waiting.pop(), allowed)
            later = [link.later for link in links if least <= link.strength < Strength.REPEAT]
            changes = [n for n in later if self._stored.marks[n] & rows.CHANGE]
            # The last word, and two changes: the latest may be of something else.
            waiting += {*later[:1], *changes[:2]} - found
            found.update(waiting)
        return sorted(found, key=self._time, reverse=True)

    def _time(self, n: int) -> tuple[int, int, int]:
        return self._statements.at[n], self._items[n], n

    def _standing(self, earlier: int) -> Iterator[Link]:
        """Not where the person kept both, nor from a name to no name where there are several."""
        for later, strength in self._stored.links_of(earlier):
            is_kept = frozenset((int(self._items[earlier]), int(self._items[later]))) in self._kept
            is_theirs = self._speakers[earlier] == self._speakers[later]
            if (is_theirs or not self._statements.has_several_speakers) and not is_kept:
                yield Link(later, Strength(strength))

    def _disputes(self, earlier: int) -> Iterator[Link]:
        """The later sides of its memory's open conflicts."""
        for rival in self._rivals.get(int(self._items[earlier]), ()):
            for n in np.flatnonzero(self._items == rival).tolist():
                if self._time(n) > self._time(earlier):
                    yield Link(n, Strength.LIKELY)


def succession_of(tx: Transaction, statements: Statements) -> Succession:
    return _SUCCESSION.of(statements.index, lambda: Succession(statements, _standing_conflicts(tx)))


def _standing_conflicts(tx: Transaction) -> list[Row]:
    """The item `seq` of both sides, and the resolution, wherever neither side was retired."""
    return tx.rows(
        "SELECT a.seq, b.seq, c.resolution FROM conflicts c "
        "CROSS JOIN items a ON (a.owner_id = :owner AND a.id = c.existing_id) "
        "CROSS JOIN items b ON (b.owner_id = :owner AND b.id = c.new_id) "
        "WHERE c.owner_id = :owner AND coalesce(c.resolution, 'keep_both') = 'keep_both'"
    )
