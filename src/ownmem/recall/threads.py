"""Where each chunk stands in its conversation. A write changes that of its own alone."""

from dataclasses import dataclass
from typing import Final

import numpy as np

from ownmem.index.chunks import ASSISTANT, NONE, Carried, Index, Ints, Mask
from ownmem.index.traits import ASKS
from ownmem.language.words import terms
from ownmem.store.base import Vectors

_REACH: Final = 2  # turns on either side that count as nearby
_MANY_TURNS: Final = 100
_FULL_LENGTH: Final = 30  # terms; a longer turn is no more likely to matter
_THREADS: Final = Carried["Threads"]()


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
    turns: int  # how many rows are of turns


_NO_THREADS: Final = Threads(
    nearby=np.empty((0, 2 * _REACH + 1), np.int64),
    previous=np.empty(0, np.int64),
    is_reply=np.empty(0, np.bool_),
    asked_in=np.empty(0, np.int64),
    substance=np.empty(0, np.float32),
    speaker_terms=[],
    turns=0,
)


def threads_of(index: Index) -> Threads:
    return _THREADS.of(index, lambda known, _after: _extended(known or _NO_THREADS, index))


def _extended(known: Threads, index: Index) -> Threads:
    size = len(known.previous)
    if size == len(index):
        return known
    own = np.arange(size, len(index))
    threads = Threads(
        nearby=np.concatenate([known.nearby, own[:, None].repeat(2 * _REACH + 1, axis=1)]),
        previous=np.concatenate([known.previous, own]),
        is_reply=np.concatenate([known.is_reply, np.ones_like(own, np.bool_)]),
        asked_in=np.concatenate([known.asked_in, np.zeros_like(own)]),
        substance=np.concatenate([known.substance, np.zeros_like(own, np.float32)]),
        speaker_terms=[frozenset(terms(name)) for name in index.speakers],
        turns=known.turns + int(np.count_nonzero(index.session[size:] != NONE)),
    )
    # While there are few turns, their number counts in the `substance` of all.
    has_changed = np.full(len(index.sessions) + 1, known.turns < _MANY_TURNS)
    has_changed[index.session[size:]] = True
    has_changed[NONE] = False
    _link(threads, index, np.flatnonzero(has_changed.take(index.session)))
    return threads


def _link(threads: Threads, index: Index, turns: Ints) -> None:
    """Fill in the rows of whole conversations."""
    turns = turns[np.lexsort((index.item_seq[turns], index.at[turns], index.session[turns]))]
    sessions = index.session[turns]
    nearby = turns[:, None].repeat(2 * _REACH + 1, axis=1)
    for step in range(1, _REACH + 1):
        together = sessions[step:] == sessions[:-step]
        np.copyto(nearby[step:, _REACH - step], turns[:-step], where=together)
        np.copyto(nearby[:-step, _REACH + step], turns[step:], where=together)
    previous, following = nearby[:, _REACH - 1], nearby[:, _REACH + 1]
    threads.nearby[turns], threads.previous[turns] = nearby, previous
    threads.is_reply[turns] = (index.traits.take(previous) & ASKS != 0) & (previous != turns)

    is_answer = index.voice[turns] == ASSISTANT
    asked = np.maximum.accumulate(np.where(is_answer, 0, np.arange(len(turns))))
    is_answer &= (sessions[asked] == sessions) & ~is_answer[asked]
    threads.asked_in[turns] = turns[asked] * is_answer

    substance = np.log((1 + index.terms[turns]) / (1 + _FULL_LENGTH)).clip(max=0)
    # It tells apart the many turns of long talks. Among a few, it would outweigh meaning.
    substance *= min(threads.turns / _MANY_TURNS, 1) * (previous != following)
    threads.substance[turns] = substance
