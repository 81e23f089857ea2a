"""Which of a person's stored statements stand, and how much each matters."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Final

import numpy as np

from ownmem.index.chunks import NONE, USER, Derived, Index, Ints, Mask
from ownmem.profile import rows
from ownmem.profile.gauge import Gauge
from ownmem.profile.labels import Voice
from ownmem.profile.stored import Stored, stored_of
from ownmem.profile.subjects import POSITIONS, SUBJECTS
from ownmem.profile.withheld import Withheld
from ownmem.store.base import Transaction, Vectors
from ownmem.values.times import DAY

STATED: Final = rows.STATED / 1000
IMPORTANCE: Final = np.array([each.importance for each in SUBJECTS], np.float32)
_HALF_LIFE: Final = np.array([(each.half_life_days or np.inf) * DAY for each in SUBJECTS])
_FADED: Final = 0.01
_EVENT_LASTS: Final = 21 * DAY
_STATEMENTS: Final = Derived["Statements"]()


@dataclass(frozen=True, slots=True)
class Statements:
    """Each array has a value for each of `stored`."""

    index: Index
    stored: Stored
    withheld: Withheld
    at: Ints
    lasting: Vectors  # 0 for what is not the person's own, or is withheld
    has_several_speakers: bool
    speaker: Ints  # in a space, its author
    _texts: dict[int, str] = field(default_factory=dict)

    def spans_in(self, row: int) -> dict[int, tuple[int, int]]:
        """Where those that may overlap a chunk's text stand. One may begin in the chunk before."""
        stored, version_seq = self.stored, self.index.version_seq[row]
        return {
            n: (int(stored.start[n]), int(stored.stop[n]))
            for n in stored.in_rows(row - 1, row)
            if stored.version_seq[n] == version_seq
        }

    def are_past(self, now: int) -> Mask:
        """What was days ahead when it was said, and is over."""
        found: Mask = (self.stored.subject == POSITIONS["event"]) & (self.at < now - _EVENT_LASTS)
        return found

    def weights(self, now: int) -> Vectors:
        """How much an assistant needs each, whatever it is asked."""
        subject = self.stored.subject
        # Time away fades nothing: it brought no news to take a statement's place.
        age = (min(self.index.at.max(initial=0), now) - self.at).clip(0)
        faded = np.exp2(-age / _HALF_LIFE.take(subject), dtype=np.float32) * ~self.are_past(now)
        weights: Vectors = IMPORTANCE.take(subject) * faded * np.sqrt(self.lasting)
        return weights

    def by_weight(self, allowed: Mask, now: int) -> list[int]:
        """Those of the allowed rows, the most needed first and then the latest, outdated or not."""
        weights, is_allowed = self.weights(now), allowed.take(self.stored.row)
        found = np.flatnonzero(is_allowed & (self.lasting >= STATED) & (weights >= _FADED))
        importance = IMPORTANCE.take(self.stored.subject[found])
        order = np.lexsort((found, self.at[found], importance, weights[found].round(1)))[::-1]
        return list(found[order].tolist())

    def texts(self, tx: Transaction, wanted: Iterable[int]) -> dict[int, str]:
        """The words of at least the wanted statements."""
        if unread := {int(self.stored.seq[n]): n for n in wanted if n not in self._texts}:
            self._texts.update((unread[seq], t) for seq, t in rows.texts(tx, list(unread)).items())
        return self._texts


def statements_of(tx: Transaction, index: Index, gauge: Gauge) -> Statements:
    def make() -> Statements:
        stored = stored_of(tx, index)
        authors, is_own = _authors(tx, index), stored.voice == Voice.OWN
        withheld = Withheld(tx, index, stored, gauge, authors)
        is_named = (index.speaker != NONE) & (index.voice == USER) if index.speakers else None
        are_several = is_named is not None and len(np.unique(index.speaker[is_named])) > 1
        if is_named is not None and are_several:
            is_own &= ~(_in_company(index, is_named) & (authors == NONE)).take(stored.row)
        are_several |= tx.space is not None
        speaker = np.where(authors == NONE, index.speaker, authors).take(stored.row)
        lasting = (stored.likelihood * (is_own & ~withheld.statements) / 1000).astype(np.float32)
        at = index.at.take(stored.row)
        return Statements(index, stored, withheld, at, lasting, are_several, speaker)

    return _STATEMENTS.of(index, make)


def _authors(tx: Transaction, index: Index) -> Ints:
    """A number for each row's author, which is no speaker's."""
    if tx.space is None:
        return np.full(len(index), NONE, np.int64)
    query = "SELECT seq, author FROM items WHERE owner_id = :owner AND author IS NOT NULL"
    codes: dict[str, int] = {}
    by_item = {seq: codes.setdefault(id, NONE - 1 - len(codes)) for seq, id in tx.rows(query)}
    return np.array([by_item.get(seq, NONE) for seq in index.item_seq.tolist()], np.int64)


def _in_company(index: Index, is_named: Mask) -> Mask:
    """Named turns of a talk between several people: any of them may be somebody else's."""
    sessions, speakers = index.session[is_named], index.speaker[is_named]
    someone = np.zeros(len(index.sessions), np.int64)
    someone[sessions] = speakers
    has_several = np.zeros(len(index.sessions), np.bool_)
    has_several[sessions[speakers != someone[sessions]]] = True
    found: Mask = is_named & has_several.take(index.session)
    return found
