"""Words that a person types but does not say of themselves: quoted, pasted or acted."""

from collections.abc import Sequence
from typing import Final

import numpy as np
from numpy.typing import NDArray

from ownmem.sentences.model import ASKS, BORROWED, PASTE, PRETEND, RESUME
from ownmem.sentences.spans import Span

_Ints = NDArray[np.int64]

_LONGEST_INTRODUCTION: Final = 90  # characters; a longer one already holds what it introduces
_LEAST_PASTED_FIRST: Final = 3  # sentences
_PAUSE: Final = 30 * 60 * 10**6  # a longer one ends a frame
_TURNS_IF_ENDED: Final = 40  # a role-play's turns, if the person says when it is over
_TURNS_IF_NOT: Final = 6


def within_turn(text: str, spans: Sequence[Span], marks: Sequence[int]) -> list[int]:
    """Mark what is BORROWED. PASTE and PRETEND stay only if they reach the next turn."""
    found = [mark & ~(PASTE | PRETEND) for mark in marks]
    has_quote = any(span.is_quoted for span in spans)
    acting_from, is_pasted = None, False
    for n, (span, mark) in enumerate(zip(spans, marks, strict=True)):
        if span.is_quoted or is_pasted:
            found[n] = BORROWED
        elif mark & RESUME:
            acting_from = None
        elif acting_from is not None:
            found[n] |= BORROWED
        elif mark & PRETEND:
            acting_from = n
        elif mark & PASTE and not has_quote:
            if not all(later & ASKS for later in marks[n + 1 :]):
                is_pasted = True
            elif n >= _LEAST_PASTED_FIRST and "\n" in text[spans[n - 1].stop : span.start]:
                found[:n] = [BORROWED] * n
            elif span.stop - span.start <= _LONGEST_INTRODUCTION:
                found[n] |= PASTE
    if acting_from is not None:
        found[acting_from] |= PRETEND
    return found


def across_turns(marks: _Ints, turn: _Ints, at: _Ints, conversation: _Ints) -> NDArray[np.bool_]:
    """Which of one person's sentences an earlier turn has framed. They come in the order said."""
    firsts = np.flatnonzero(np.diff(turn, prepend=-1))
    starts = np.append(firsts, len(marks))
    has = np.bitwise_or.reduceat(marks, firsts)
    only_asks = np.bitwise_and.reduceat(marks, firsts) & ASKS
    is_last = (np.diff(conversation[firsts]) != 0) | (np.diff(at[firsts]) > _PAUSE)

    opening = _openings(has, is_last)
    first = opening + 1
    stop = np.minimum(_next(is_last, opening), opening + _TURNS_IF_ENDED) + 1
    resumed = _next(marks & RESUME, starts[first])
    # Most people just drop a role-play, with a plain question.
    dropped = np.minimum(_next(only_asks, first), np.minimum(first + _TURNS_IF_NOT, stop))
    acted = np.where(resumed < starts[stop], resumed, starts[dropped])
    ends = np.where(has[opening] & PRETEND, acted, starts[np.minimum(first + 1, stop)])
    size = len(marks) + 1
    depth = np.bincount(starts[first], minlength=size) - np.bincount(ends, minlength=size)
    return depth.cumsum()[:-1] > 0


def _openings(has: _Ints, is_last: NDArray[np.bool_]) -> _Ints:
    """The turns that open a frame. One that is itself pasted opens none."""
    turns = np.flatnonzero((has[:-1] & (PASTE | PRETEND) != 0) & ~is_last)
    found, pasted = [], -1
    for n, marks in zip(turns.tolist(), has[turns].tolist(), strict=True):
        if n != pasted:
            found.append(n)
            pasted = -1 if marks & PRETEND else n + 1
    return np.array(found, np.int64)


def _next(values: _Ints | NDArray[np.bool_], positions: _Ints) -> _Ints:
    """From each position on, the first value that is set, or else the number of values."""
    places = np.append(np.flatnonzero(values), len(values))
    found: _Ints = places[places.searchsorted(positions)]
    return found
