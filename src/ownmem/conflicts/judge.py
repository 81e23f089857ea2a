"""Similarity only finds candidates. A judge decides, and when unsure it keeps both."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, Literal, Protocol

Relation = Literal["same", "conflict", "coexist"]


@dataclass(frozen=True, slots=True)
class Verdict:
    """A judge's answer for one memory: "same", "conflict" or "coexist"."""

    relation: Relation
    reason: str = ""
    is_sure: bool = True  # of a conflict: retiring the earlier memory unreviewed is safe


RELATIONS: Final[tuple[Relation, ...]] = ("same", "conflict", "coexist")
COEXIST: Final = Verdict("coexist")


class Judge(Protocol):
    """Compares a new memory with its nearest neighbours."""

    def compare(self, new: str, existing: Sequence[str]) -> list[Verdict]:
        """One verdict for each existing memory. All the texts are one person's."""
