"""What the methods for conversations and for forgetting return."""

from dataclasses import dataclass
from datetime import datetime

from ownmem.records import Memory


@dataclass(frozen=True, slots=True)
class Session:
    id: str
    turns: int
    characters: int
    first_at: datetime
    last_at: datetime
    title: str = ""  # its first sentence that says something
    preview: str = ""  # what follows that, or the sentence that a search found


@dataclass(frozen=True, slots=True)
class SessionPage:
    """Some conversations, and the cursor to pass as `after` for more. It is None at the end."""

    items: list[Session]
    next: str | None


@dataclass(frozen=True, slots=True)
class Mention:
    """A memory or turn about a topic, or a sentence of the one whose id is `part_of`."""

    id: str
    content: str
    reason: str
    sure: bool
    part_of: str | None = None
    space: str | None = None  # where the person wrote it, if that was in a space alone


@dataclass(frozen=True, slots=True)
class ForgetPlan:
    """Notes and documents, by path, and scratchpad fields are the person's own to edit."""

    items: list[Mention]
    notes: list[str]
    documents: list[str]
    scratchpad: list[str]
    sources: tuple[Memory, ...] = ()  # what the items are, or are part of


@dataclass(frozen=True, slots=True)
class Cut:
    """What `forget` would do to one memory or turn."""

    memory: Memory  # as it is now
    goes: tuple[str, ...]  # its sentences, those of earlier versions too
    stays: str  # what it would say afterwards, or "" if it would go whole
    space: str | None = None
