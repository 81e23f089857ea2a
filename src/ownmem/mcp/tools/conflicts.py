"""Conflicts between memories, and between entities that may be one."""

from pydantic import Field

from ownmem.client.wire import plain
from ownmem.handle import OwnerMemory
from ownmem.mcp.reads import Reads
from ownmem.mcp.results import Limit, Memory
from ownmem.mcp.tool import OVERWRITES, READS, Content, Id, Result, Tool
from ownmem.mcp.tools.entities import Entity
from ownmem.records import Action


class Conflict(Result):
    id: str
    existing: Memory
    new: Memory
    reason: str


class EntityConflict(Result):
    id: str
    existing: Entity
    new: Entity
    reason: str


class Conflicts(Result):
    conflicts: list[Conflict]
    entity_conflicts: list[EntityConflict]
    total: int


class Resolved(Result):
    id: str
    resolution: Action


class ListConflicts(Tool):
    """List open conflicts, the latest first: pairs of memories that contradict each other, and
    pairs of names that may be one entity. Use it when a save or a hit reports a conflict, so that
    you can ask the person which side is right."""

    hints = READS

    limit: Limit = 10

    def run(self, mem: OwnerMemory, reads: Reads) -> Conflicts:
        memories, entities = plain(mem.conflicts()), plain(mem.entity_conflicts())
        for shown in memories[: self.limit]:
            reads.read(mem.owner_id, shown["id"], shown["version"])
        return Conflicts(
            conflicts=memories[: self.limit],
            entity_conflicts=entities[: self.limit],
            total=len(memories) + len(entities),
        )


class ResolveConflict(Tool):
    """Settle a conflict once the person has said which side is right; do not guess. keep_new and
    keep_existing retire the other side. keep_both says that both are true, or that two names are
    different entities. merge replaces both sides with one."""

    hints = OVERWRITES

    id: Id = Field(description="The conflict's id, not a memory's.")
    action: Action
    content: Content | None = Field(
        None, description="For merge only: the text that replaces both, or the name to keep."
    )

    def run(self, mem: OwnerMemory, reads: Reads) -> Resolved:
        held = reads.version(mem.owner_id, self.id)
        done = mem.resolve_conflict(self.id, self.action, content=self.content, if_version=held)
        return Resolved.of(done)
