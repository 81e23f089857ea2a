"""Listing and settling conflicts."""

from ownmem.handle.base import Bound
from ownmem.handle.routes import Route
from ownmem.records import Action, Conflict
from ownmem.records.entities import EntityConflict


class ConflictMethods(Bound):
    @Route("GET", "/v1/conflicts")
    def conflicts(
        self, *, resolved: bool = False, limit: int | None = None, after: str | None = None
    ) -> list[Conflict]:
        """Open conflicts between memories, or the `resolved` ones, the latest first.

        With a `limit`, pass the last id as `after` for more.
        """
        from ownmem.conflicts import conflicts

        return conflicts.listed(self._scope, resolved=resolved, limit=limit, after=after)

    @Route("GET", "/v1/entity-conflicts")
    def entity_conflicts(self, *, resolved: bool = False) -> list[EntityConflict]:
        """Near spellings that may be one entity, or the `resolved` ones, the latest first."""
        from ownmem.entities import doubts

        return doubts.listed(self._scope, resolved=resolved)

    @Route("POST", "/v1/conflicts/{id}/resolve")
    def resolve_conflict(
        self, id: str, action: Action, *, content: str | None = None, if_version: str | None = None
    ) -> Conflict | EntityConflict:
        """Settle the conflict `id`, between memories or between entities.

        "keep_new" and "keep_existing" retire the other side. After "keep_both" the pair is never
        asked about again. "merge" makes `content` the existing memory's next version, with the
        metadata of both and the later expiry, and retires the new one.

        Args:
            action: Which side to keep, or "merge".
            content: To merge two memories, the text that replaces both.
            if_version: Raise `StaleError` unless the conflict is still at this version.
        """
        from ownmem.spaces.following import followed
        from ownmem.upkeep import decisions

        with followed(self._scope):
            return decisions.resolve(self._scope, id, action, content, if_version)

    @Route("POST", "/v1/conflicts/{id}/revert")
    def revert_conflict(self, id: str) -> Conflict | EntityConflict:
        """Undo the resolution of the conflict `id`, which opens it again.

        It raises `InvalidInputError` if either side has changed since, and `.can_revert` is then
        false.
        """
        from ownmem.upkeep import decisions

        return decisions.revert(self._scope, id)
