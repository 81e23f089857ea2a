"""Words that a person types but does not say of themselves: quoted, pasted or acted."""

from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from ownmem.sentences.model import ASKS, BORROWED, PASTE, PRETEND, RESUME
from ownmem.sentences.spans import Span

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


class Turn(NamedTuple):
    at: int
    marks: list[int]  # of each of its sentences

    def has(self, mark: int) -> bool:
        return any(each & mark for each in self.marks)


def across_turns(turns: Sequence[Turn]) -> Iterator[tuple[int, int]]:
    """Of one person's turns in a conversation: each that is borrowed, and in how many sentences."""
    pasted = -1
    for n, turn in enumerate(turns):
        if n == pasted or not turn.has(PASTE | PRETEND):
            continue
        later = _unbroken(turns, n)
        if turn.has(PRETEND):
            yield from enumerate(_acted(later), n + 1)
        elif later:
            pasted = n + 1
            yield pasted, len(later[0].marks)


def _unbroken(turns: Sequence[Turn], after: int) -> Sequence[Turn]:
    last = min(after + _TURNS_IF_ENDED, len(turns) - 1)
    paused = (n for n in range(after, last) if turns[n + 1].at - turns[n].at > _PAUSE)
    return turns[after + 1 : next(paused, last) + 1]


def _acted(turns: Sequence[Turn]) -> Iterator[int]:
    for n, turn in enumerate(turns):
        if turn.has(RESUME):
            yield from (len(each.marks) for each in turns[:n])
            yield next(at for at, mark in enumerate(turn.marks) if mark & RESUME)
            return
    # Most people just drop it, with a plain question.
    for turn in turns[:_TURNS_IF_NOT]:
        if all(mark & ASKS for mark in turn.marks):
            return
        yield len(turn.marks)
