"""Which of a person's sentences say something lasting about them. Computed once for each index."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Final

import numpy as np

from ownmem.corpus.index import NONE, USER, Derived, Index, Ints, Mask
from ownmem.sentences import frames
from ownmem.sentences.model import BORROWED, PASTE, PRETEND
from ownmem.sentences.subjects import SUBJECTS
from ownmem.store.base import Transaction, Vectors
from ownmem.times import DAY

STATED: Final = 0.35  # how likely a sentence must be to last, to be a statement
IMPORTANCE: Final = np.array([each.importance for each in SUBJECTS], np.float32)
_HALF_LIFE: Final = np.array([(each.half_life_days or np.inf) * DAY for each in SUBJECTS])
_STATEMENTS: Final = Derived["Statements"]()


@dataclass(frozen=True, slots=True)
class Statements:
    """A sentence is known by its position among the index's sentences."""

    index: Index
    at: Ints
    is_borrowed: Mask  # quoted, pasted or acted
    is_dismissed: Mask
    lasting: Vectors  # 0 for what is not the person's own
    by_row: Ints  # the sentences in the order of their rows
    row_starts: Ints
    _texts: dict[int, str] = field(default_factory=dict)

    def in_row(self, row: int) -> list[int]:
        return list(self.by_row[self.row_starts[row] : self.row_starts[row + 1]].tolist())

    def weights(self, now: int) -> Vectors:
        """How much an assistant needs each, whatever it is asked."""
        subject = self.index.sentences.subject
        # Time away fades nothing: it brought no news to take a statement's place.
        age = (self.at.max(initial=0).clip(max=now) - self.at).clip(0)
        faded = np.exp2(-age / _HALF_LIFE.take(subject), dtype=np.float32)
        weights: Vectors = IMPORTANCE.take(subject) * faded * np.sqrt(self.lasting)
        return weights

    def texts(self, tx: Transaction, wanted: Iterable[int]) -> dict[int, str]:
        """The words of at least the wanted sentences."""
        sentences = self.index.sentences
        if unread := {int(sentences.seq[n]): n for n in wanted if n not in self._texts}:
            rows = tx.rows(
                "SELECT s.seq, substr(v.content, s.start + 1, s.stop - s.start) FROM sentences s "
                "CROSS JOIN versions v ON (v.owner_id = :owner AND v.seq = s.version_seq) "
                "WHERE s.owner_id = :owner AND s.seq IN :seqs",
                seqs=list(unread),
            )
            self._texts.update((unread[seq], text) for seq, text in rows)
        return self._texts


def statements_of(tx: Transaction, index: Index) -> Statements:
    def make() -> Statements:
        sentences = index.sentences
        is_borrowed, is_dismissed = _borrowed(index), _dismissed(tx, index)
        is_own = ~(is_borrowed | is_dismissed | _in_company(index).take(sentences.row))
        lasting = (sentences.lasting * is_own / 1000).astype(np.float32)
        by_row = sentences.row.argsort(kind="stable")
        starts = sentences.row.searchsorted(np.arange(len(index) + 1), sorter=by_row)
        return Statements(
            index, index.at.take(sentences.row), is_borrowed, is_dismissed, lasting, by_row, starts
        )

    return _STATEMENTS.of(index, make)


def _borrowed(index: Index) -> Mask:
    rows, marks = index.sentences.row, index.sentences.marks
    found: Mask = (marks & BORROWED) != 0
    # An edited turn counts once, in its current wording.
    sessions = np.where(index.live(0).take(rows), index.session.take(rows), NONE)
    has_frame = np.zeros(len(index.sessions) + 1, np.bool_)  # the last is NONE's
    has_frame[sessions[(marks & (PASTE | PRETEND)) != 0]] = True
    said = np.flatnonzero(has_frame[sessions] & (sessions != NONE))
    if said.size:
        said = said[np.lexsort((index.item_seq[rows[said]], index.at[rows[said]], sessions[said]))]
        turns, at = index.item_seq[rows[said]], index.at[rows[said]]
        found[said] |= frames.across_turns(marks[said], turns, at, sessions[said])
    return found


def _dismissed(tx: Transaction, index: Index) -> Mask:
    found = np.zeros(len(index.sentences), np.bool_)
    dismissals = set(
        map(
            tuple,
            tx.rows(
                "SELECT i.seq, d.wording FROM dismissals d "
                "CROSS JOIN items i ON (i.owner_id = :owner AND i.id = d.item_id) "
                "WHERE d.owner_id = :owner"
            ),
        )
    )
    if dismissals:
        wordings, items = index.sentences.wording, index.item_seq.take(index.sentences.row)
        for n in np.flatnonzero(np.isin(wordings, [said for _, said in dismissals])):
            found[n] = (items[n], wordings[n]) in dismissals
    return found


def _in_company(index: Index) -> Mask:
    """Named turns of a talk between several people: any of them may be somebody else's."""
    is_named = (index.speaker != NONE) & (index.voice == USER)
    if len(index.speakers) < 2:
        return np.zeros(len(index), np.bool_)
    sessions, speakers = index.session[is_named], index.speaker[is_named]
    someone = np.zeros(len(index.sessions), np.int64)
    someone[sessions] = speakers
    has_several = np.zeros(len(index.sessions), np.bool_)
    has_several[sessions[speakers != someone[sessions]]] = True
    found: Mask = is_named & has_several.take(index.session)
    return found
