"""The named signals whose sum is a chunk's score. Each has a value for every row of the index."""

import math
from typing import Final

import numpy as np

from ownmem.index.chunks import ASSISTANT, NONE, Index, Mask
from ownmem.profile.subjects import SUBJECTS
from ownmem.recall.candidates import Candidates
from ownmem.recall.keywords import Keywords
from ownmem.recall.query import Query
from ownmem.recall.threads import Threads, threads_of
from ownmem.recall.weights import WEIGHTS, Weights
from ownmem.records import ALL_KINDS, CONTEXT
from ownmem.store.base import Vectors

# The spread of cosines is estimated as if this many chunks of the usual spread were there too,
# and capped, because a few chunks say little about it.
_PRIOR_CHUNKS: Final = 4
_USUAL_SPREAD: Final = 0.1
_WIDEST_SPREAD: Final = 0.12
# The best keyword match scores in full only if it has this share of the query's weight.
_FULL_COVERAGE: Final = 0.4
_MEANING_IN_MATCH: Final = 0.25
# For a query that has no topic, and asks only for a time or about the person: more than any match.
_DECISIVE: Final = np.float32(8)
_CLOSE: Final = 5
# What a person wants of any answer on the matter
_IS_STANDING: Final = np.array(
    [s.name in ("instruction", "preference", "taste", "diet", "allergy", "care") for s in SUBJECTS],
    np.float32,
)
_NEWEST: Final = 0.6


def signals(
    index: Index, query: Query, among: Candidates, weights: Weights = WEIGHTS
) -> dict[str, Vectors]:
    cosines, keywords, allowed = among.cosines, among.keywords, among.allowed
    threads = threads_of(index)
    average, spread = _spread(cosines, allowed)
    scale = 1 / max(float(keywords.scores.max()), _FULL_COVERAGE * keywords.weight, 1e-9)
    own_keywords = keywords.scores * scale
    above = np.maximum(cosines - average, 0) * (query.trust * _MEANING_IN_MATCH / spread)
    match = (own_keywords + above) * allowed
    found = {
        "meaning": cosines * (query.trust * weights.meaning / spread),
        "keywords": weights.keywords * own_keywords,
        "nearby": weights.nearby * scale * _nearby_keywords(threads, keywords),
        "reply": weights.reply * match.take(threads.previous) * threads.is_reply,
        "substance": weights.substance * threads.substance,
    }
    if (others := _other_speakers(index, threads, query)) is not None:
        found["speaker"] = np.float32(-weights.speaker) * others
    elif (is_assistant := index.voice == ASSISTANT).any():
        found["voice"] = np.float32(-weights.voice) * (is_assistant ^ query.intent.assistant)
    if len(index.sentences):
        found["sentence"] = (weights.sentence / spread) * among.gain
    if len(index.sentences) and not query.intent.assistant:
        found["statement"] = _bearing(index, query, among, weights)
    if query.intent.person:
        found["document"] = -_DECISIVE * (index.kind == ALL_KINDS.index(CONTEXT))
    if among.period is not None:
        # In proportion to the match, so that a date alone does not bury what is relevant.
        # The cosine counts too: among memories that all match, some are below the average.
        by_match = weights.date * np.maximum(match, cosines).clip(max=1)
        found["date"] = among.period * (by_match if query.intent.has_topic else _DECISIVE)
    elif query.intent.newest:
        found["date"] = _newness(index, query, allowed)
    if among.entities is not None:
        found["entity"] = among.entities
    return found


def _spread(cosines: Vectors, allowed: Mask) -> tuple[float, float]:
    """The average of this person's cosines, and their standard deviation."""
    among = cosines[allowed]
    average = float(among.sum()) / len(among)
    among -= average
    squares = float(among @ among) + _PRIOR_CHUNKS * _USUAL_SPREAD**2
    return average, min(math.sqrt(squares / (len(among) + _PRIOR_CHUNKS)), _WIDEST_SPREAD)


def _bearing(index: Index, query: Query, among: Candidates, weights: Weights) -> Vectors:
    """What each row gains by its best statement: the nearer and the likelier to last, the more."""
    statements, found = among.said.statements, np.zeros(len(index), np.float32)
    if query.intent.person:
        gains = np.sqrt(statements.weights(query.now)) * np.float32(2 * _DECISIVE)
    else:
        slope = (weights.statement + weights.standing * _IS_STANDING).take(
            statements.stored.subject
        )
        gains = statements.lasting * slope * among.said.closeness.clip(0, _CLOSE)
        # What is no turn was put here to last, whatever the reader makes of it.
        kept = np.flatnonzero((index.session == NONE) & (query.trust == 1))
        found[kept] = weights.statement * among.gauge.closeness(among.cosines[kept]).clip(0, _CLOSE)
    np.maximum.at(found, statements.stored.row, gains)
    return found


def _newness(index: Index, query: Query, allowed: Mask) -> Vectors:
    """By place and not by age, so that "recently" means something after a year away."""
    rows = np.flatnonzero(allowed & (index.at <= query.now))
    places = np.arange(len(rows), dtype=np.float32)
    found = np.zeros(len(index), np.float32)
    newest_first = rows[index.at[rows].argsort(kind="stable")[::-1]]
    if query.intent.has_topic:
        found[newest_first] = _NEWEST * (1 - places / max(len(rows), 1))
    else:
        found[newest_first] = _DECISIVE * (10 - places).clip(0) + _DECISIVE / np.sqrt(1 + places)
    return found


def _nearby_keywords(threads: Threads, keywords: Keywords) -> Vectors:
    """For each term, its best score within reach: a query's words are often spread over turns."""
    size, reach = threads.nearby.shape
    total = np.zeros(size, np.float32)
    for rows, scores in keywords.matches:
        best = np.zeros(size, np.float32)
        np.maximum.at(best, threads.nearby.take(rows, 0).ravel(), scores.repeat(reach))
        total += best
    return total


def _other_speakers(index: Index, threads: Threads, query: Query) -> Mask | None:
    """If the query names speakers, the turns of everybody else."""
    is_other = [name.isdisjoint(query.terms) for name in threads.speaker_terms]
    if all(is_other):
        return None
    by_speaker: Mask = np.array([*is_other, False])  # no speaker is -1, the last entry
    return by_speaker.take(index.speaker)
