"""What identity resolution returns."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal
from uuid import UUID

__all__ = ["Resolution", "Review"]

ReviewStatus = Literal["open", "approving", "approved", "undoing", "rejected"]


@dataclass(frozen=True, slots=True)
class Resolution:
    """Whose memory to use for a visitor. `reason` is for the host, not for the visitor's eyes."""

    owner_id: UUID
    outcome: Literal["new", "linked", "held"]
    review_id: str | None
    reason: str


@dataclass(frozen=True, slots=True)
class Review:
    """The question whether a held visitor is the candidate.

    While an approval stands, `merged_into` is the owner that holds the memory of both.
    """

    id: str
    visitor_id: UUID
    candidate_id: UUID
    merged_into: UUID | None
    status: ReviewStatus
    reason: str
    opened_at: datetime
    # From `undo`: ids, paths and fields in which the words of the two could not be told apart.
    removed: tuple[str, ...] = ()
