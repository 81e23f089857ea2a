"""What a new statement follows, replaces or repeats. It is worked out once, and stored.

A link may be wrong: it only brings the later one along, and puts it first. The earlier one is
hidden only when the judge is sure.
"""

from collections.abc import Iterator
from enum import IntEnum
from typing import Final

import numpy as np

from ownmem.index.columns import Ints
from ownmem.index.directions import Directions
from ownmem.language.claims import Claim, Reading, claim_of, restates
from ownmem.language.contradictions import contradiction
from ownmem.profile import rows
from ownmem.profile.gauge import Gauge
from ownmem.profile.labels import Voice
from ownmem.profile.rows import Marked
from ownmem.profile.subjects import SUBJECTS
from ownmem.store.base import Transaction

_IS_SINGLE: Final = np.array([each.is_single for each in SUBJECTS])
_TOPIC: Final = np.unique([each.topic for each in SUBJECTS], return_inverse=True)[1]
_FIRM: Final = 0.6  # how likely both must be to last, for a link to be likely
_CERTAIN: Final = 0.5
_LATEST: Final = 200  # of a topic's statements and of changes, those that are compared
_JUDGED: Final = 4  # of those, the nearest
_LINKED: Final = 12
# How close two statements must be, as `Gauge.closeness` counts
_CHANGE_OF_SUBJECT: Final = -0.5
_CHANGE_OF_TOPIC: Final = 2.0
_CHANGE_OF_ANYTHING: Final = 2.5
_CHANGE_OF_NEAREST: Final = 0.5
_SAME_MATTER: Final = 4.5
_MORE_IF_LIKELY: Final = 2.5
_WORTH_JUDGING: Final = 2.0

_POOL: Final = f"""
SELECT s.seq, i.seq, v.at, s.wording, s.likelihood, s.subject, s.certainty, s.marks,
       coalesce(i.author, CASE WHEN i.role IS NOT NULL THEN i.name END), s.embedding
FROM (
    SELECT * FROM statements s WHERE s.owner_id = :owner AND s.voice = {Voice.OWN:d}
    AND (s.subject IN :subjects OR s.marks & {rows.CHANGE} <> 0) ORDER BY s.seq DESC LIMIT :most
) s
CROSS JOIN versions v ON (v.owner_id = :owner AND v.seq = s.version_seq)
CROSS JOIN items i ON (i.owner_id = :owner AND i.id = v.item_id)"""


class Strength(IntEnum):
    """It is stored."""

    POSSIBLE = 0  # worth a line of a brief
    LIKELY = 1  # worth a place among the hits
    SURE = 2  # the earlier is untrue
    REPEAT = 3  # both say the same


def link(tx: Transaction, gauge: Gauge, seqs: range, new: list[Marked]) -> None:
    """For statements that were just stored."""
    if not (own := [each for each in new if each.voice == Voice.OWN]):
        return
    wanted = [np.isin(_TOPIC, _TOPIC[[each.subject for each in own]])]
    if any(each.marks & rows.CHANGE for each in own):  # it may end something of any topic
        wanted.append(np.ones_like(wanted[0]))
    most = _LATEST + len(own)
    found = {
        row[0]: row
        for subjects in wanted
        for row in tx.rows(_POOL, subjects=np.flatnonzero(subjects).tolist(), most=most)
    }
    pool = _Pool(tx, gauge, [found[seq] for seq in sorted(found)])
    links = [each for n in np.flatnonzero(pool.seq >= seqs[0]).tolist() for each in pool.links(n)]
    tx.insert("successions", links)


def reading_of(subject: int, certainty: int, marks: int) -> Reading:
    """For the judge, from the columns of a statement."""
    return Reading(subject, certainty / 1000, SUBJECTS[subject].is_single, marks & rows.CHANGE > 0)


class _Pool:
    """Statements in the order stored. Each new one is compared with those before it."""

    def __init__(self, tx: Transaction, gauge: Gauge, found: list[tuple[object, ...]]) -> None:
        self._gauge = gauge
        *numbers, speakers, embeddings = zip(*found, strict=True)
        columns: Ints = np.array(numbers, np.int64)
        self.seq, self._item, self._at, self._wording = columns[:4]
        likelihood, self._subject, certainty, marks = columns[4:]
        self._lasting, self._certainty = likelihood / 1000, certainty / 1000
        self._is_change, self._is_foreign = (marks & rows.CHANGE != 0), (marks & rows.FOREIGN != 0)
        self._is_answer = marks & rows.ANSWER != 0
        self._speaker = np.array([name or "" for name in speakers])
        steps = np.frombuffer(b"".join(embeddings), np.int8).reshape(len(found), -1)
        self._directions = Directions().plus([steps])
        self._tx, self._marked = tx, np.array([self._subject, certainty, marks])
        self._claims: dict[int, Claim] = {}

    def links(self, new: int) -> Iterator[dict[str, object]]:
        speaker, item, at = self._speaker[new], self._item[new], self._at[new]
        may_be_theirs = (self._speaker == speaker) | (self._speaker == "") | (speaker == "")
        others = np.flatnonzero((may_be_theirs & (self._item != item))[:new])
        is_later = (at > self._at[others]) | (
            (at == self._at[others]) & (item > self._item[others])
        )
        later, earlier = np.where(is_later, new, others), np.where(is_later, others, new)
        cosines = self._directions.cosines(self._directions.vectors(slice(new, new + 1)))[0]
        is_blind = self._is_foreign[others] | self._is_foreign[new]
        closeness = np.where(is_blind, 1, self._gauge.closeness(cosines[others]))
        follows, is_likely = self._following(later, earlier, closeness)
        repeats = (self._wording[later] == self._wording[earlier]) & ~self._is_answer[later]
        near = np.flatnonzero(follows | repeats | (closeness >= _WORTH_JUDGING))[::-1]
        near = near[np.lexsort((-closeness[near], ~repeats[near]))][:_LINKED]
        if judged := [others[n] for n in near[:_JUDGED] if not repeats[n]]:
            self._read([new, *judged])
        for place, n in enumerate(near.tolist()):
            verdict = Strength.REPEAT if repeats[n] else None
            if verdict is None and place < _JUDGED:
                verdict = self._judged(later[n], earlier[n])
            if verdict is not None or follows[n]:
                yield {
                    "earlier_seq": int(self.seq[earlier[n]]),
                    "later_seq": int(self.seq[later[n]]),
                    "strength": +self._strength(later[n], earlier[n], verdict, is_likely[n]),
                }

    def _following(self, later: Ints, earlier: Ints, closeness: np.ndarray) -> list[np.ndarray]:
        """For each pair: whether the later may be news of the earlier, and whether it likely is."""
        subject, was = self._subject[later], self._subject[earlier]
        is_change, lasting = self._is_change[later], self._lasting[later]
        bars = np.where(_TOPIC[subject] == _TOPIC[was], _CHANGE_OF_TOPIC, _CHANGE_OF_ANYTHING)
        bars[subject == was] = _CHANGE_OF_SUBJECT
        # A change is of something, though the two may share no word and no subject.
        nearest = closeness == closeness.max(where=is_change, initial=-np.inf)
        least = np.where(nearest, bars.clip(max=_CHANGE_OF_NEAREST), bars)
        is_certain = np.minimum(self._certainty[earlier], self._certainty[later] * lasting)
        is_rival = (subject == was) & _IS_SINGLE[was] & (is_certain >= _CERTAIN)
        changes = is_change & (closeness >= least + 1 - lasting)
        return [
            changes | is_rival | ((subject == was) & (closeness >= _SAME_MATTER)),
            (changes & (closeness >= bars + _MORE_IF_LIKELY))
            | (is_rival & (is_change | (closeness >= _MORE_IF_LIKELY))),
        ]

    def _read(self, positions: list[int]) -> None:
        if unread := {int(self.seq[n]): n for n in positions if n not in self._claims}:
            for seq, text in rows.texts(self._tx, list(unread)).items():
                n = unread[seq]
                self._claims[n] = claim_of(text, reading_of(*self._marked[:, n]))

    def _judged(self, later: int, earlier: int) -> Strength | None:
        if self._is_answer[later] or self._is_answer[earlier]:
            return None
        new, old = self._claims[later], self._claims[earlier]
        if restates(new, old):
            return Strength.REPEAT
        found = contradiction(new, old)
        return found and (Strength.SURE if found.is_sure else Strength.LIKELY)

    def _strength(
        self, later: int, earlier: int, verdict: Strength | None, is_likely: bool
    ) -> Strength:
        if verdict and verdict >= Strength.SURE and 1000 * self._lasting[later] >= rows.STATED:
            return verdict
        is_firm = min(self._lasting[later], self._lasting[earlier]) >= _FIRM
        return Strength.LIKELY if is_firm and (verdict or is_likely) else Strength.POSSIBLE
