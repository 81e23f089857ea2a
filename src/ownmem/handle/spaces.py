"""A person's side of sharing."""

from ownmem.handle.base import Bound
from ownmem.handle.routes import Route
from ownmem.records import Saved
from ownmem.records.spaces import Sharing


class SpaceMethods(Bound):
    @Route("GET", "/v1/spaces")
    def spaces(self) -> list[str]:
        """The ids of the spaces that the person is a member of."""
        from ownmem.spaces import members

        return members.space_ids(self._scope)

    @Route("GET", "/v1/sharing")
    def sharing(self) -> list[Sharing]:
        """Each of the person's spaces, with who else is in it and all that they have put there."""
        from ownmem.spaces import reading

        return reading.sharing(self._scope)

    @Route("POST", "/v1/memories/{id}/share", adds=True)
    def share(self, id: str, space_id: str) -> Saved:
        """Put a copy of the memory or statement `id` in the space `space_id`.

        The copy follows its source, and has no metadata. The result has the copy's own id.

        It keeps the source's words, kind, time and expiry. It follows an `update`, a correction or
        a forgotten sentence, and keeps no old wording. It goes when the source is deleted,
        dismissed, purged or retired by a conflict, or is changed after its author lost the right to
        write. Words from a merge or a later `save` are private, and do not reach it. A change with
        no call of the person's, such as a purge or a hand-edited note, reaches it by the next
        `index()` or reconcile.
        """
        from ownmem.spaces import writing

        return writing.share(self._scope, id, space_id)

    @Route("POST", "/v1/memories/{id}/unshare")
    def unshare(self, id: str, space_id: str) -> None:
        """Take back what the person put in the space `space_id`, by its `id` there or here."""
        from ownmem.spaces import writing

        writing.unshare(self._scope, id, space_id)
