"""Where each chunk stands in its conversation. Computed once for each index."""

from dataclasses import dataclass
from typing import Final

import numpy as np

from ownmem.index.chunks import ASSISTANT, NONE, Derived, Index, Ints, Mask
from ownmem.index.traits import ASKS
from ownmem.language.words import terms
from ownmem.store.base import Vectors

_REACH: Final = 2  # turns on either side that count as nearby
_MANY_TURNS: Final = 100
_FULL_LENGTH: Final = 30  # terms; a longer turn is no more likely to matter
_THREADS: Final = Derived["Threads"]()


@dataclass(frozen=True, slots=True)
class Threads:
    """Something saved on its own is its own neighbour, and its own question.

    It thus earns from itself all that a turn can earn from others, and is not drowned by them.
    """

    nearby: Ints  # for each row, the rows within reach, its own included
    previous: Ints
    is_reply: Mask  # whether the previous row asks something
    asked_in: Ints  # for the assistant's rows, the last that somebody else said before; or 0
    substance: Vectors  # at most 0: what a short turn loses
    speaker_terms: list[frozenset[str]]


def threads_of(index: Index) -> Threads:
    return _THREADS.of(index, lambda: _build(index))


def _build(index: Index) -> Threads:
    own = np.arange(len(index))
    is_turn = index.session != NONE
    turns = own[is_turn]
    turns = turns[np.lexsort((index.item_seq[turns], index.at[turns], index.session[turns]))]
    sessions = index.session[turns]

    nearby = np.repeat(own[:, None], 2 * _REACH + 1, axis=1)
    for step in range(1, _REACH + 1):
        together = sessions[step:] == sessions[:-step]
        earlier, later = turns[:-step][together], turns[step:][together]
        nearby[later, _REACH - step] = earlier
        nearby[earlier, _REACH + step] = later
    previous = nearby[:, _REACH - 1].copy()
    follows_question = (index.traits.take(previous) & ASKS != 0) & (previous != own)

    is_answer = index.voice[turns] == ASSISTANT
    asked = np.maximum.accumulate(np.where(is_answer, 0, np.arange(len(turns))))
    is_answer &= (sessions[asked] == sessions) & ~is_answer[asked]
    asked_in = np.zeros_like(own)
    asked_in[turns[is_answer]] = turns[asked[is_answer]]

    substance = np.log((1 + index.terms) / (1 + _FULL_LENGTH)).clip(max=0)
    # It tells apart the many turns of long talks. Among a few, it would outweigh meaning.
    substance *= min(len(turns) / _MANY_TURNS, 1) * (nearby != own[:, None]).any(axis=1)
    return Threads(
        nearby=nearby,
        previous=previous,
        is_reply=follows_question | ~is_turn,
        asked_in=asked_in,
        substance=substance.astype(np.float32),
        speaker_terms=[frozenset(terms(name)) for name in index.speakers],
    )
