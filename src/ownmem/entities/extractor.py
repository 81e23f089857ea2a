"""What an entity extractor is given, and what it finds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Final, Protocol

from ownmem.entities.spellings import key

TYPES: Final = ("person", "place", "organization", "product", "event", "thing")
UNTYPED: Final = "thing"
SELF: Final = "User"  # the person whose memory it is, when nothing names them

MOST_NAMES: Final = 50
MOST_LINKS: Final = 50
NAME_CHARS: Final = 100


@dataclass(frozen=True)
class Text:
    content: str
    speaker: str | None = None
    role: str | None = None

    @property
    def author(self) -> str | None:
        """Who "I" is in this text, if that is anybody in the graph."""
        if speaker := " ".join((self.speaker or "").split()):
            return speaker if len(speaker) <= NAME_CHARS else None
        return SELF if self.role in (None, "user") else None


@dataclass(frozen=True)
class Name:
    text: str
    type: str


@dataclass(frozen=True)
class Link:
    """Reads as a sentence: Ana `works_at` Acme, Bo `manager_of` Ana."""

    source: str
    type: str
    target: str


@dataclass(frozen=True)
class Extraction:
    names: tuple[Name, ...] = ()
    links: tuple[Link, ...] = ()


class Extractor(Protocol):
    """Finds the names in texts, and the links between them."""

    def extract(self, texts: Sequence[Text]) -> list[Extraction]:
        """One result for each text, from that text alone. Every link end is among its names."""


def gather(names: Iterable[Name], links: Iterable[Link]) -> Extraction:
    """A bounded result with each name once, and only the links between two of those names."""
    found: dict[str, Name] = {}
    for name in names:
        if not 0 < len(name.text) <= NAME_CHARS:
            continue
        if known := found.get(spelling := key(name.text)):
            if known.type == UNTYPED:
                found[spelling] = Name(known.text, name.type)
        elif len(found) < MOST_NAMES:
            found[spelling] = name
    joined: dict[Link, None] = {}
    for link in links:
        source, target = found.get(key(link.source)), found.get(key(link.target))
        if source and target and source != target and len(joined) < MOST_LINKS:
            joined[Link(source.text, link.type, target.text)] = None
    ends = {end for link in joined for end in (link.source, link.target)}
    kept = (name for name in found.values() if name.text != SELF or SELF in ends)
    return Extraction(tuple(kept), tuple(joined))
