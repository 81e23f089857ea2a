"""What the graph must leave out because its statement has gone from the profile.

It is worked out at each look, so that it follows every dismissal, deletion and undo.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Final, NamedTuple

import numpy as np

from ownmem.corpus import names, reading
from ownmem.corpus.names import Spelling
from ownmem.language.everyday import PARTED
from ownmem.profile import rows
from ownmem.profile.linking import Strength
from ownmem.profile.statements import Statements
from ownmem.profile.subjects import POSITIONS
from ownmem.profile.succession import succession_of
from ownmem.store.base import Transaction

_RELATIONS: Final = "SELECT version_seq, source_seq, type FROM relations WHERE owner_id = :owner"
# Somebody has one of each at a time.
_SINGLE: Final = {"lives_in": "home", "moved_to": "home", "works_at": "job", "joined": "job"}
_ROLE: Final = "_of"  # a sister stays one, whatever news there is of her
Settled = dict[int, set[tuple[int, str]]]  # whose home or job each version with a relation tells


class _News(NamedTuple):
    """A later statement that replaces an earlier one, or may."""

    earlier: str
    later: str
    is_sure: bool
    is_likely: bool
    settles: set[tuple[int, str]]  # whose home or job it tells

    def ends(self, source: Spelling, relation: str, target: Spelling) -> bool:
        if self.is_sure or f" {target.words} " in self.later:
            return self.is_sure
        if self.settles:
            return (source.seq, _SINGLE.get(relation)) in self.settles
        return self.is_likely and not relation.endswith(_ROLE)


class Standing:
    """Texts are held as spaced words, by the `seq` of their version."""

    def __init__(self, tx: Transaction, statements: Statements, now: int) -> None:
        self._statements = statements
        self._withheld: dict[int, list[str]] = defaultdict(list)
        self._news: dict[int, list[_News]] = defaultdict(list)
        settled: Settled = defaultdict(set)
        for version, source, relation in tx.rows(_RELATIONS):
            settled[version] |= {(source, _SINGLE[relation])} if relation in _SINGLE else set()
        self._find_withheld(tx, list(settled))
        self._find_news(tx, settled, now)
        versions = reading.by_seq(tx, list({*self._withheld, *self._news}))
        self._said = {seq: _spaced(version.content) for seq, version in versions.items()}

    def is_withheld(self, version: int, name: Spelling) -> bool:
        """Whether a version has the name only in what was dismissed or is to be forgotten."""
        hidden = sum(each.count(f" {name.words} ") for each in self._withheld.get(version, ()))
        return hidden > 0 and hidden >= self._said[version].count(f" {name.words} ")

    def holds(self, version: int, source: Spelling, relation: str, target: Spelling) -> bool:
        news = (n.earlier for n in self._news.get(version, ()) if n.ends(source, relation, target))
        # The writer is an end that the text does not name.
        ends = [f" {end.words} " for end in (source, target)]
        return not any(
            all(end in gone or end not in self._said[version] for end in ends)
            for gone in (*self._withheld.get(version, ()), *news)
        )

    def _find_withheld(self, tx: Transaction, relating: list[int]) -> None:
        statements = self._statements
        withheld, seqs = statements.withheld, statements.stored.version_seq
        if withheld.is_empty:
            return
        hidden = np.flatnonzero(withheld.statements).tolist()
        texts = statements.texts(tx, hidden)
        for n in hidden:
            self._withheld[int(seqs[n])].append(_spaced(texts[n]))
        # A request to forget also reaches a turn that has no statement.
        for each in reading.by_seq(tx, np.setdiff1d(relating, seqs).tolist()).values():
            row = int(statements.index.version_seq.searchsorted(each.seq))
            if each.role and withheld.covers(tx, row, range(len(each.content)), each.content, row):
                self._withheld[each.seq].append(_spaced(each.content))

    def _find_news(self, tx: Transaction, settled: Settled, now: int) -> None:
        statements, stored = self._statements, self._statements.stored
        links = list(_links(tx, statements, settled, now))
        texts = statements.texts(tx, [n for link in links for n in link[:2]])
        versions = reading.by_seq(tx, stored.version_seq[[link[0] for link in links]].tolist())
        for n, later, strength in links:
            version, said = versions[int(stored.version_seq[n])], _spaced(texts[later])
            is_parted = stored.subject[n] == POSITIONS["partner"] and bool(PARTED.search(said))
            is_sure = strength == Strength.SURE or is_parted
            if is_sure or version.role:  # saved memories that disagree wait in a conflict
                settles = settled.get(int(stored.version_seq[later]), set())
                news = _News(_spaced(texts[n]), said, is_sure, strength == Strength.LIKELY, settles)
                self._news[version.seq].append(news)


def _links(
    tx: Transaction, statements: Statements, settled: Settled, now: int
) -> Iterator[tuple[int, int, Strength]]:
    """The profile's links from statements with relations, and from a home or job to its change."""
    index, stored, succession = statements.index, statements.stored, succession_of(tx, statements)
    allowed, is_change = index.live(now) & index.kept(tx), stored.marks & rows.CHANGE != 0
    is_told = np.isin(stored.version_seq, list(settled)) & allowed.take(stored.row)
    changed: dict[tuple[int, str], int] = {}
    for n in sorted(np.flatnonzero(is_told).tolist(), key=lambda n: (-statements.at[n], -n)):
        for later, strength in succession.links(n, allowed):
            if strength in (Strength.SURE, Strength.LIKELY):
                yield n, later, strength
        for each in settled[int(stored.version_seq[n])]:
            if each in changed and stored.version_seq[changed[each]] != stored.version_seq[n]:
                yield n, changed[each], Strength.POSSIBLE
            elif is_change[n] and statements.lasting[n]:
                changed[each] = n


def _spaced(text: str) -> str:
    return f" {' '.join(names.words(text))} "
