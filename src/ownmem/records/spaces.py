"""Who is in a space, and what a person has put there."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID


@dataclass(frozen=True, slots=True)
class Member:
    """A person in a space. Briefs call them by `name`."""

    owner_id: UUID
    read_only: bool
    name: str | None


@dataclass(frozen=True, slots=True)
class Shared:
    """Something that a person has put in a space. `unshare` takes its `id`."""

    id: str
    content: str
    at: datetime
    source_id: str | None  # their own memory or statement, if it is a copy of one


@dataclass(frozen=True, slots=True)
class Sharing:
    """One of a person's spaces, as they see it."""

    space: str
    read_only: bool
    others: tuple[str | None, ...]  # each other member's name, if they have one
    items: tuple[Shared, ...]  # the last put there first
