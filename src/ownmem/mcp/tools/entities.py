"""The entity graph."""

from typing import Literal

from pydantic import Field

from ownmem.client.wire import plain
from ownmem.handle import OwnerMemory
from ownmem.mcp.reads import Reads
from ownmem.mcp.results import Limit, Memory
from ownmem.mcp.tool import OVERWRITES, READS, Id, Result, Tool


class Entity(Result):
    id: str
    name: str
    type: str
    mentions: int
    aliases: list[str] = Field(default_factory=list)


class Relation(Result):
    source: str
    type: str
    target: str


class Related(Result):
    entity: Entity
    relations: list[Relation]
    mentioned_with: list[str]
    memories: list[Memory]


class RelatedEntities(Tool):
    """Look up someone or something that the person has mentioned by name, for questions such as
    "who is Marta?". It gives the stated relations, the names that merely appear alongside (which
    implies no relation), and the latest memories. If the name is not found, use recall_memory."""

    hints = READS

    name: Id
    limit: Limit = 10

    def run(self, mem: OwnerMemory, reads: Reads) -> Related:
        found = plain(mem.related_entities(self.name))
        return Related(
            entity=found["entity"],
            relations=found["relations"][: self.limit],
            mentioned_with=[each["target"] for each in found["co_mentions"][: self.limit]],
            memories=found["memories"][: self.limit],
        )


class Corrected(Result):
    entity: Entity | None = None


class CorrectEntity(Tool):
    """Correct an entity when the person says that it is wrong: rename or retype it, split off an
    alias that is someone else, or remove it from the graph. No memory is changed."""

    hints = OVERWRITES

    name: Id
    new_name: str | None = None
    type: Literal["person", "place", "organization", "product", "event", "thing"] | None = None
    split_alias: str | None = None
    remove: bool = False

    def run(self, mem: OwnerMemory, reads: Reads) -> Corrected:
        if self.split_alias is not None:
            mem.split_entity(self.name, self.split_alias)
        entity = mem.update_entity(self.name, name=self.new_name, type=self.type)
        if self.remove:
            mem.remove_entity(entity.id)
        return Corrected(entity=None if self.remove else plain(entity))
