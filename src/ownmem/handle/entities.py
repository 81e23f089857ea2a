"""Reading and correcting the graph of entities."""

from ownmem.handle.base import Bound
from ownmem.handle.routes import Route
from ownmem.records.entities import Entity, EntityMerge, Graph, Related


class EntityMethods(Bound):
    @Route("GET", "/v1/graph")
    def graph(self, *, limit: int | None = None) -> Graph:
        """Entities with what links them: all, or the `limit` most mentioned."""
        from ownmem.entities import views

        return views.graph(self._scope, limit)

    @Route("GET", "/v1/entities")
    def list_entities(self, *, limit: int | None = None) -> list[Entity]:
        """Entities, the most mentioned first: all, or the first `limit`."""
        from ownmem.entities import views

        return views.entities(self._scope, limit)

    @Route("GET", "/v1/entities/related")
    def related_entities(self, name_or_id: str) -> Related:
        """The stated relations of `name_or_id` and, apart, what is only mentioned with it."""
        from ownmem.entities import views

        return views.related(self._scope, name_or_id)

    @Route("PATCH", "/v1/entities")
    def update_entity(
        self, name_or_id: str, *, name: str | None = None, type: str | None = None
    ) -> Entity:
        """Give the entity `name_or_id` another `name` or `type`, or bring back a removed one."""
        from ownmem.entities import corrections

        return corrections.update(self._scope, name_or_id, name, type)

    @Route("POST", "/v1/entities/split")
    def split_entity(self, name_or_id: str, alias: str) -> Entity:
        """Make an `alias` of the entity `name_or_id` an entity of its own, and return that."""
        from ownmem.entities import merges

        return merges.split(self._scope, name_or_id, alias)

    @Route("POST", "/v1/entities/remove")
    def remove_entity(self, name_or_id: str) -> None:
        """Take the entity `name_or_id` out of the graph. The texts that name it stay."""
        from ownmem.entities import corrections

        corrections.remove(self._scope, name_or_id)

    @Route("POST", "/v1/entity-merges")
    def merge_entities(self, keep: str, other: str) -> EntityMerge:
        """Merge the entity `other` into `keep`. Each is a name or an id."""
        from ownmem.entities import merges

        return merges.merge(self._scope, keep, other)

    @Route("GET", "/v1/entity-merges")
    def entity_merges(self) -> list[EntityMerge]:
        """The merges in force, automatic ones included, the latest first."""
        from ownmem.entities import merges

        return merges.listed(self._scope)

    @Route("DELETE", "/v1/entity-merges/{id}")
    def revert_entity_merge(self, id: str) -> None:
        """Undo the merge `id`. The two entities then stay apart."""
        from ownmem.entities import merges

        merges.revert(self._scope, id)
