"""The named signals whose sum is a chunk's score. Each has a value for every row of the index."""

import math
import re
from typing import Final

import numpy as np

from ownmem.corpus.index import Index, Mask
from ownmem.recall import dates
from ownmem.recall.candidates import Candidates
from ownmem.recall.keywords import Keywords
from ownmem.recall.query import Query
from ownmem.recall.threads import Threads, threads_of
from ownmem.recall.weights import WEIGHTS
from ownmem.store.base import Vectors
from ownmem.times import DAY, from_micros

# The spread of cosines is estimated as if this many chunks of the usual spread were there too,
# and capped, because a few chunks say little about it.
_PRIOR_CHUNKS: Final = 4
_USUAL_SPREAD: Final = 0.1
_WIDEST_SPREAD: Final = 0.12
# The best keyword match scores in full only if it has this share of the query's weight.
_FULL_COVERAGE: Final = 0.4
_MOST_YEARS: Final = 30
_ASKS_WHEN: Final = re.compile(r"\b(when|how long|(what|which) (year|month|week|day|date|time))\b")


def signals(index: Index, query: Query, among: Candidates) -> dict[str, Vectors]:
    cosines, keywords, allowed = among.cosines, among.keywords, among.allowed
    threads = threads_of(index)
    meaning, average = _meaning(cosines, allowed)
    scale = 1 / max(float(keywords.scores.max()), _FULL_COVERAGE * keywords.weight, 1e-9)
    own_keywords = keywords.scores * scale
    match = (own_keywords + np.maximum(meaning - average, 0)) * allowed
    conversation = _best_in_conversation(threads, match)
    found = {
        "meaning": meaning,
        "keywords": WEIGHTS.keywords * own_keywords,
        "nearby": WEIGHTS.nearby * scale * _nearby_keywords(threads, keywords),
        "reply": threads.previous_share * match.take(threads.previous),
        "conversation": WEIGHTS.conversation * conversation,
        "substance": threads.substance,
    }
    if (others := _other_speakers(index, threads, query)) is not None:
        found["speaker"] = np.float32(-WEIGHTS.other_speaker) * others
    if (named := _in_named_period(index, query.folded, query.now)) is not None:
        # In proportion to the match, so that a date alone does not bury what is relevant.
        # The cosine counts too: among memories that all match, some are below the average.
        found["date"] = WEIGHTS.date * named * np.minimum(np.maximum(conversation, cosines), 1)
    if _ASKS_WHEN.search(query.folded):
        found["when"] = np.float32(-WEIGHTS.when) * (threads.is_turn & ~threads.tells_time)
    if among.entities is not None:
        found["entity"] = among.entities
    return found


def _meaning(cosines: Vectors, allowed: Mask) -> tuple[Vectors, float]:
    """Cosines in units of their spread among this person's chunks, and their average."""
    among = cosines[allowed]
    average = float(among.sum()) / len(among)
    among -= average
    squares = float(among @ among) + _PRIOR_CHUNKS * _USUAL_SPREAD**2
    spread = min(math.sqrt(squares / (len(among) + _PRIOR_CHUNKS)), _WIDEST_SPREAD)
    scale = WEIGHTS.meaning / spread
    return cosines * scale, average * scale


def _nearby_keywords(threads: Threads, keywords: Keywords) -> Vectors:
    """For each term, its best score within reach: a query's words are often spread over turns."""
    size, reach = threads.nearby.shape
    total = np.zeros(size, np.float32)
    for rows, scores in keywords.matches:
        best = np.zeros(size, np.float32)
        np.maximum.at(best, threads.nearby.take(rows, 0).ravel(), scores.repeat(reach))
        total += best
    return total


def _best_in_conversation(threads: Threads, match: Vectors) -> Vectors:
    best = np.zeros(threads.conversations, np.float32)
    np.maximum.at(best, threads.conversation, match)
    return best.take(threads.conversation)


def _other_speakers(index: Index, threads: Threads, query: Query) -> Mask | None:
    """If the query names speakers, the turns of everybody else."""
    is_other = [name.isdisjoint(query.terms) for name in threads.speaker_terms]
    if all(is_other):
        return None
    by_speaker: Mask = np.array([*is_other, False])  # no speaker is -1, the last entry
    return by_speaker.take(index.speaker)


def _in_named_period(index: Index, query: str, now: int) -> Vectors | None:
    """1 within a period that the query names, and less in the week after, when it is retold."""
    this_year = from_micros(now).year
    periods = dates.periods(query, now, range(this_year - _MOST_YEARS, this_year + 2))
    if not periods:
        return None
    first, last = index.at.min(), index.at.max()
    within, after = np.zeros((2, len(index)), np.bool_)
    for start, stop in set(periods):
        if start <= last and first < stop + 7 * DAY:
            within |= (index.at >= start) & (index.at < stop)
            after |= (index.at >= stop) & (index.at < stop + 7 * DAY)
    return np.maximum(within, np.float32(WEIGHTS.week_after_date) * after)
