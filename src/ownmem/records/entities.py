"""What the entity methods return. `mentions` always counts current memories, turns and passages."""

from dataclasses import dataclass
from datetime import datetime

from ownmem.records import Action, Memory


@dataclass(frozen=True, slots=True)
class Entity:
    """A person, place or thing. `aliases` are the other spellings that were merged into it."""

    id: str
    name: str
    type: str
    mentions: int
    aliases: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Relation:
    """Something stated, which reads as `source`, `type`, `target`. The two ends are names."""

    source: str
    type: str
    target: str
    source_id: str
    target_id: str
    mentions: int


@dataclass(frozen=True, slots=True)
class CoMention:
    """Two entities that are named together, with no relation stated between them."""

    source: str
    target: str
    source_id: str
    target_id: str
    mentions: int


@dataclass(frozen=True, slots=True)
class Graph:
    """Entities and the links among them. `total` counts the entities before `limit` cut them."""

    entities: list[Entity]
    relations: list[Relation]
    co_mentions: list[CoMention]
    total: int


@dataclass(frozen=True, slots=True)
class Related:
    """An entity's links, and the latest memories that name it. It is each co-mention's source."""

    entity: Entity
    relations: list[Relation]
    co_mentions: list[CoMention]
    memories: list[Memory]


@dataclass(frozen=True, slots=True)
class EntityMerge:
    """The merge of the spelling `other` into `keep`. Both belong to the entity `entity_id`."""

    id: str
    keep: str
    other: str
    entity_id: str
    automatic: bool
    merged_at: datetime


@dataclass(frozen=True, slots=True)
class EntityConflict:
    """Two entities that may be one."""

    id: str
    existing: Entity
    new: Entity
    reason: str
    opened_at: datetime
    resolution: Action | None
