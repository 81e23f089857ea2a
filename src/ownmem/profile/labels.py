"""What the reader's network says of each piece of a text, as columns of one array."""

from enum import IntEnum
from typing import Final

from ownmem.profile.subjects import SUBJECTS


class Voice(IntEnum):
    """How words are meant. It is stored."""

    NONE = 0  # they tell nothing lasting
    OWN = 1
    BORROWED = 2  # acted, quoted or pasted
    FORGET = 3  # the person asks that this be forgotten


class Frame(IntEnum):
    """What the conversation so far makes of the next turn. It is stored."""

    NONE = 0
    ACTING = 1
    PASTE = 2


VOICES: Final = slice(0, len(Voice))
FRAMES: Final = slice(VOICES.stop, VOICES.stop + len(Frame))  # only of a window's first piece
BEGINS: Final = FRAMES.stop  # a span begins here
CHANGE: Final = BEGINS + 1  # it says that something is no longer as it was
ANSWER: Final = CHANGE + 1  # it makes no sense without the assistant's question
SUBJECT: Final = slice(ANSWER + 1, ANSWER + 1 + len(SUBJECTS))
# A small layer over the network's states adds these two, so that it can be trained by itself.
SENSITIVE: Final = SUBJECT.stop
TELLING: Final = SENSITIVE + 1  # how much this piece's SENSITIVE counts among its neighbours'

LABELS: Final = (
    *(f"voice:{each.name.lower()}" for each in Voice),
    *(f"frame:{each.name.lower()}" for each in Frame),
    *("begins", "change", "answer"),
    *(f"subject:{each.name}" for each in SUBJECTS),
)
