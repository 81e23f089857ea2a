"""A turn as the reader's network takes it: pieces of words, in windows. Training shares this."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Final, NamedTuple

from ownmem.profile.labels import Frame

# A reader's vocabulary begins with pieces that no text can spell.
START, PADDING, SEPARATOR, UNKNOWN, LINE_BREAK, IN_ACT, IN_PASTE = range(RESERVED := 7)
WORD_START: Final = "▁"
STRANGE: Final = "¤"  # stands for any character that the vocabulary lacks

_FRAME_PIECES: Final = {Frame.NONE: [], Frame.ACTING: [IN_ACT], Frame.PASTE: [IN_PASTE]}
_WINDOW: Final = 224  # pieces of the turn
_OVERLAP: Final = 24  # with the window before
_OPENING: Final = 24  # of a long turn, which every window repeats: it says what the rest is
_QUESTION_PIECES: Final = 28
_QUESTION_CHARS: Final = 160
_AFTER_QUESTION: Final = 120  # characters that may follow a question that is still open
_LINE: Final = re.compile(r"\S[^\n\r\u2028\u2029]*")
_IN_SENTENCE: Final = r"(?:[^.!?。！？\n]+|\.(?=\S))"
# What is no question matches too, or it would be tried again from each of its characters.
_QUESTION: Final = re.compile(rf"((?:{_IN_SENTENCE}*+[?？] ?)+)|{_IN_SENTENCE}++")


class Piece(NamedTuple):
    id: int
    start: int
    stop: int


class Window(NamedTuple):
    ids: list[int]
    first: int  # the position among the turn's pieces of the first that it judges
    size: int  # how many it judges: its last ones


def question_in(reply: str) -> str:
    """What the assistant asked at the end of a turn, if anything."""
    tail = reply[-_QUESTION_CHARS - _AFTER_QUESTION :]
    asked = [m for m in _QUESTION.finditer(tail) if m[1] and len(tail) - m.end() <= _AFTER_QUESTION]
    return asked[-1][0].strip()[-_QUESTION_CHARS:] if asked else ""


class Vocabulary:
    def __init__(self, file: Path) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(file)).compile()
        self._plain = cache(self._known)

    def pieces(self, text: str, start: int = 0, stop: int | None = None) -> list[Piece]:
        found: list[Piece] = []
        for line in _LINE.finditer(text, start, len(text) if stop is None else stop):
            if found:
                found.append(Piece(LINE_BREAK, found[-1].stop, found[-1].stop))
            # One character for each, so that the pieces spell the line and tell their places.
            plain, at = "".join(map(self._plain, line[0])), 0
            ids = self._tokenizer.encode(plain).ids
            for piece_id, spelled in zip(ids, self._tokenizer.decode_tokens(ids), strict=True):
                while at < len(plain) and plain[at] == " ":
                    at += 1
                first, at = at, at + len(spelled.removeprefix(WORD_START))
                found.append(Piece(piece_id, line.start() + first, line.start() + at))
        return found

    def ids(self, line: str) -> list[int]:
        return list(self._tokenizer.encode("".join(map(self._plain, line))).ids)

    def windows(self, pieces: list[Piece], question: str, frame: Frame) -> Iterator[Window]:
        asked = [piece.id for piece in self.pieces(question)][-_QUESTION_PIECES:]
        context = [START, *_FRAME_PIECES[frame], *asked, SEPARATOR]
        ids = [piece.id for piece in pieces]
        for first in range(0, len(ids), _WINDOW):
            before = [*ids[:_OPENING], SEPARATOR, *ids[first - _OVERLAP : first]] if first else []
            own = ids[first : first + _WINDOW]
            yield Window([*context, *before, *own], first, len(own))

    def _known(self, character: str) -> str:
        if character.isspace() or character == WORD_START:
            return " "
        plain = unicodedata.normalize("NFKC", character)[0].replace("’", "'")
        return plain if (self._tokenizer.token_to_id(plain) or 0) >= RESERVED else STRANGE
