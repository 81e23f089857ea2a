"""The entity graph."""

from pydantic import Field

from ownmem.client.wire import plain
from ownmem.handle import OwnerMemory
from ownmem.mcp.reads import Reads
from ownmem.mcp.results import Limit, Memory
from ownmem.mcp.tool import READS, Id, Result, Tool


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

    name: Id = Field(description="The entity's name or id.")
    limit: Limit = Field(10, description="For each of the lists.")

    def run(self, mem: OwnerMemory, reads: Reads) -> Related:
        found = plain(mem.related_entities(self.name))
        return Related(
            entity=found["entity"],
            relations=found["relations"][: self.limit],
            mentioned_with=[each["target"] for each in found["co_mentions"][: self.limit]],
            memories=found["memories"][: self.limit],
        )
