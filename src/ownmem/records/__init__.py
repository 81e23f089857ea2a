"""What the public API returns: frozen dataclasses, with times in UTC.

Only `at` keeps the offset that it came with.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Final, Literal
from uuid import UUID

Kind = Literal["fact", "preference", "episode", "procedure"]
Outcome = Literal["added", "duplicate", "versioned", "conflict"]
Action = Literal["keep_new", "keep_existing", "keep_both", "merge"]
Standing = Literal["current", "retired", "expired", "all"]
OnConflict = Literal["hold", "latest"]
Progress = Callable[[int, int], object]  # called with how much is done, and the total

ACTIONS: Final = ("keep_new", "keep_existing", "keep_both", "merge")
KINDS: Final = ("fact", "preference", "episode", "procedure")
CONTEXT: Final = "context"  # the kind of a passage from a document
CONTACT: Final = "contact"  # the role of another person in an imported chat
ALL_KINDS: Final = (*KINDS, CONTEXT)


@dataclass(frozen=True, slots=True)
class Saved:
    """What a save did."""

    id: str
    outcome: Outcome
    conflict_id: str | None = None
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Memory:
    """One version of a memory or of a conversation turn."""

    id: str
    content: str
    kind: str
    metadata: dict[str, Any]
    at: datetime
    expires_at: datetime | None
    session_id: str | None
    role: str | None
    name: str | None
    version: int
    recorded_at: datetime
    superseded_at: datetime | None
    source_turns: tuple[str, ...] = ()  # the turns that a fact was distilled from
    valid_until: datetime | None = None  # the `at` of the later memory that replaced it
    project: str | None = None
    client: str | None = None  # the program that saved it, through a daemon
    author: UUID | None = None  # in a space, the member who wrote it


@dataclass(frozen=True, slots=True)
class Page:
    """Some memories, and the cursor to pass as `after` for more. It is None at the end."""

    items: list[Memory]
    next: str | None


@dataclass(frozen=True, slots=True)
class Source:
    """Where in a file a passage stands."""

    path: str
    headings: tuple[str, ...] = ()
    page: int | None = None
    lines: tuple[int, int] | None = None

    def __str__(self) -> str:
        place = " > ".join((self.path, *self.headings))
        if self.page is not None:
            return f"{place}, page {self.page}"
        if self.lines is not None:
            return f"{place}, lines {self.lines[0]}-{self.lines[1]}"
        return place


@dataclass(frozen=True, slots=True)
class Hit:
    """A recalled memory, turn or passage. The shares in `explain` add up to `score`."""

    id: str
    content: str
    kind: str
    score: float
    at: datetime
    metadata: dict[str, Any]
    session_id: str | None
    role: str | None
    name: str | None
    source: Source | None
    explain: dict[str, float]
    conflict_ids: tuple[str, ...] = ()  # open conflicts that dispute it
    source_turns: tuple[str, ...] = ()
    excerpt: str = ""  # the span of `content` that matters to the query
    valid_until: datetime | None = None  # the `at` of what replaced it
    version: int = 1
    project: str | None = None
    client: str | None = None
    is_weak: bool = False  # it is only the nearest: neither its meaning nor its words match
    space: str | None = None  # the space that holds it
    author: UUID | None = None  # the member who wrote it there
    is_sensitive: bool = False  # it may touch on health, sex, money, faith, politics or the law


@dataclass(frozen=True, slots=True)
class Statement:
    """Something lasting about the person, in their own words."""

    id: str
    content: str
    topic: str
    at: datetime
    source_id: str  # the turn, memory or passage of MEMORY.md that holds it
    replaces: tuple[str, ...] = ()  # what the person said before, which this has made untrue
    name: str | None = None  # of the speaker, if the turn had one
    asked: str | None = None  # the assistant's question, if this is a bare answer to it
    space: str | None = None  # the space that holds it
    author: UUID | None = None  # the member who said it there
    is_sensitive: bool = False  # it may touch on health, sex, money, faith, politics or the law
    is_pinned: bool = False


@dataclass(frozen=True, slots=True)
class Settings:
    """One person's settings."""

    time_zone: str | None = None  # an IANA name, such as "America/Sao_Paulo"
    # None is the store's default for these.
    keep_turns_days: int | None = None
    keep_statements: bool | None = None


@dataclass(frozen=True, slots=True)
class Erased:
    """What an erase removed. The keys and counts of `tables` are a diagnostic, not a contract."""

    rows: int
    files: int
    tables: Mapping[str, int]


@dataclass(frozen=True, slots=True)
class Conflict:
    """Two memories that disagree, each at its latest version."""

    id: str
    existing: Memory
    new: Memory
    reason: str
    opened_at: datetime
    resolution: Action | None
    version: str = ""  # changes whenever either side does
    can_revert: bool = False  # it is settled, and neither side has changed since


@dataclass(frozen=True, slots=True)
class Indexed:
    """What `index()` did: changed files read, items searched for entities, facts distilled.

    `pending` work waits for the next call, and `warnings` say why.
    """

    files: int
    items: int
    facts: int
    pending: int
    warnings: tuple[str, ...]
