"""The sentences of what a person says or saves, each with a vector for search."""

from typing import Final, NamedTuple

from ownmem.corpus import todo
from ownmem.index import blocks
from ownmem.index.traits import is_user
from ownmem.records import CONTEXT
from ownmem.store import packing
from ownmem.store.base import Transaction, Vectors

PROFILE_NOTE: Final = "MEMORY.md"


class Sentence(NamedTuple):
    start: int
    stop: int
    vector: Vectors | None  # None if it is that of the version's only chunk

    def stored(self) -> packing.Sentence:
        steps = b"" if self.vector is None else packing.steps_of(self.vector[None]).tobytes()
        return packing.Sentence(self.start, self.stop, steps)


def may_be_own(kind: str, role: str | None, name: str | None) -> bool:
    """Whether a version can hold the person's own words. Only its document can settle a passage."""
    if role is not None:
        return is_user(role)
    if kind == CONTEXT:
        return (name or "").partition(" > ")[0] == PROFILE_NOTE.removesuffix(".md")
    return kind in ("fact", "preference")


def requeue(tx: Transaction) -> None:
    """Drop every sentence, to be made again."""
    had: set[int] = set()

    def without(chunk: packing.Chunk) -> packing.Chunk:
        if chunk.sentences:
            had.add(chunk.version_seq)
        return chunk._replace(sentences=())

    blocks.change(tx, without)
    todo.requeue(tx, "read", had)
