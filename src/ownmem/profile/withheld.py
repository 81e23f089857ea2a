"""What the person has dismissed, or asked in a chat to have forgotten. No brief may hold it."""

from bisect import bisect_left
from collections.abc import Set
from typing import Final

import numpy as np

from ownmem.corpus import dismissals, reading
from ownmem.index.chunks import ASSISTANT, NONE, USER, Carried, Index, Ints, Mask
from ownmem.index.postings import USES_BITS
from ownmem.language.words import terms
from ownmem.profile import rows
from ownmem.profile.gauge import Gauge
from ownmem.profile.labels import Voice
from ownmem.profile.stored import Stored
from ownmem.store.base import Transaction

_MOST_TERMS: Final = 0.6  # of a statement: a text with that share of them repeats it
_MOST_TERMS_OF_A_REPLY: Final = 0.25
# As `Gauge.closeness` counts
_SAME_MATTER: Final = 6.0
_SAME_IF_A_TERM_IS_SHARED: Final = 4.0
_WORTH_READING: Final = 1.5


class _Findings:
    """What took reading to find out. It stays true until something is deleted."""

    def __init__(self) -> None:
        self.terms: dict[int, frozenset[str]] = {}  # of statements, by position
        self.dismissed: dict[tuple[int, int, int, frozenset[int]], bool] = {}
        # For what is to be forgotten: how many statements it was compared with, and its repeats
        self.repeats: dict[int, tuple[int, list[int]]] = {}
        self.turns: dict[int, int] = {}  # that requests point back to


_FINDINGS: Final = Carried[_Findings]()


class Withheld:
    def __init__(
        self, tx: Transaction, index: Index, stored: Stored, gauge: Gauge, authors: Ints
    ) -> None:
        """`authors` has one for each row: a member of a space withholds only their own words."""
        self._index, self._stored, self._authors = index, stored, authors
        self._found = _FINDINGS.of(index, lambda known, _after: known or _Findings())
        self._wordings = dismissals.by_item(tx)
        items = index.item_seq.take(stored.row)
        self.statements: Mask = np.zeros(len(stored), np.bool_)
        for n in np.flatnonzero(np.isin(items, list(self._wordings))).tolist():
            self.statements[n] = int(stored.wording[n]) in self._wordings[
                int(items[n])
            ] or self._is_dismissed(
                tx, int(stored.row[n]), int(stored.start[n]), int(stored.stop[n])
            )
        is_asked = (stored.voice == Voice.FORGET) & (index.voice.take(stored.row) == USER)
        requests = np.flatnonzero(is_asked & index.live(0).take(stored.row)).tolist()
        self._turns = set(items[requests].tolist())  # that stay out whole
        self._terms(tx, requests)  # in one query
        meant = [n for request in requests for n in self._meant_by(tx, request)]
        self._named = list(zip(authors[stored.row[meant]], self._terms(tx, meant), strict=True))
        for n in meant:
            self.statements[[n, *self._repeating(tx, n, gauge)]] = True
        self.statements |= is_asked
        hidden = np.flatnonzero(self.statements).tolist()
        self._hidden = list(zip(items[hidden].tolist(), self._terms(tx, hidden), strict=True))

    @property
    def is_empty(self) -> bool:
        return not (self._hidden or self._wordings)

    def covers(self, tx: Transaction, row: int, span: range, text: str, asked_in: int) -> bool:
        """Whether a stretch of a chunk is withheld. `asked_in` is the row that it answers."""
        index, stored = self._index, self._stored
        if self.is_empty:
            return False
        said = set(terms(text[span.start : span.stop]))
        own = (named for author, named in self._named if self._authors[row] in (author, NONE))
        if any(repeats(said, named) for named in own):
            return True
        if index.voice[row] == ASSISTANT:
            turn = index.item_seq[asked_in]
            return turn in self._turns or any(
                repeats(said, hidden, _MOST_TERMS_OF_A_REPLY if item == turn else _MOST_TERMS)
                for item, hidden in self._hidden
            )
        is_here = self.statements & (stored.version_seq == index.version_seq[row])
        return (
            index.item_seq[row] in self._turns
            or bool((is_here & (stored.start < span.stop) & (span.start < stored.stop)).any())
            or self._is_dismissed(tx, row, span.start, span.stop)
        )

    def _is_dismissed(self, tx: Transaction, row: int, start: int, stop: int) -> bool:
        """An earlier reader may have drawn the dismissed statement's edges elsewhere."""
        if not (wordings := self._wordings.get(int(self._index.item_seq[row]))):
            return False
        seq = int(self._index.version_seq[row])
        if (key := (seq, start, stop, frozenset(wordings))) not in self._found.dismissed:
            text = reading.by_seq(tx, [seq])[seq].content
            self._found.dismissed[key] = any(dismissals.located(text, wordings, range(start, stop)))
        return self._found.dismissed[key]

    def _repeating(self, tx: Transaction, meant: int, gauge: Gauge) -> list[int]:
        count, (compared, found) = len(self._stored), self._found.repeats.get(meant, (0, []))
        if compared < count:
            found = found + self._repeating_from(tx, meant, gauge, compared)
            self._found.repeats[meant] = count, found
        return found[: bisect_left(found, count)]  # another thread may have seen more

    def _repeating_from(self, tx: Transaction, meant: int, gauge: Gauge, first: int) -> list[int]:
        stored = self._stored
        [named] = self._terms(tx, [meant])
        cosines = stored.directions.cosines(stored.directions.vectors(slice(meant, meant + 1)))
        is_blind = (stored.marks | stored.marks[meant]) & rows.FOREIGN != 0
        closeness = np.where(is_blind, _WORTH_READING, gauge.closeness(cosines[0]))
        near = first + np.flatnonzero(closeness[first:] >= _WORTH_READING)
        near = near[self._authors[stored.row[near]] == self._authors[stored.row[meant]]]
        most = self._most_held(tx, stored.version_seq[near], named)
        bar = np.where(most > 0, _SAME_IF_A_TERM_IS_SHARED, _SAME_MATTER)
        unread = near[(closeness[near] >= bar) | (most >= _MOST_TERMS * len(named))].tolist()
        return [
            n
            for n, said in zip(unread, self._terms(tx, unread), strict=True)
            if repeats(said, named)
            or closeness[n] >= (_SAME_IF_A_TERM_IS_SHARED if said & named else _SAME_MATTER)
        ]

    def _most_held(self, tx: Transaction, version_seqs: Ints, named: Set[str]) -> Ints:
        """How many of the terms each version can hold, as its postings tell without its text."""
        postings = np.concatenate([version_seqs[:0], *self._index.holding(tx, list(named))])
        holders = np.sort(self._index.version_seq[postings >> USES_BITS])
        return holders.searchsorted(version_seqs, "right") - holders.searchsorted(version_seqs)

    def _meant_by(self, tx: Transaction, request: int) -> list[int]:
        """A request with no words of substance, such as "forget that", means the last turn."""
        if any(self._terms(tx, [request])):
            return [request]
        index, row = self._index, self._stored.row[request]
        if (turn := self._found.turns.get(request)) is None:
            is_own = (index.session == index.session[row]) & (index.voice == USER)
            is_own &= (self._authors == self._authors[row]) & (index.item_seq < index.item_seq[row])
            turn = self._found.turns[request] = int(index.item_seq[is_own].max(initial=NONE))
        self._turns.add(turn)
        return list(np.flatnonzero(index.item_seq.take(self._stored.row) == turn).tolist())

    def _terms(self, tx: Transaction, positions: list[int]) -> list[frozenset[str]]:
        known = self._found.terms
        if unread := {int(self._stored.seq[n]): n for n in positions if n not in known}:
            texts = rows.texts(tx, list(unread))
            known.update((unread[seq], frozenset(terms(text))) for seq, text in texts.items())
        return [known[n] for n in positions]


def repeats(said: Set[str], told: Set[str], share: float = _MOST_TERMS) -> bool:
    return bool(told) and len(told & said) >= share * len(told)
