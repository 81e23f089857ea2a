"""Saving, reading, changing and forgetting memories."""

from collections.abc import Iterable, Mapping

from ownmem.handle.base import Bound
from ownmem.handle.routes import Route
from ownmem.records import Kind, Memory, Page, Saved, Standing
from ownmem.records.forgetting import Cut, ForgetPlan
from ownmem.values.arguments import KEEP, Keep, Kinds, Moment, NewMemory, Where


class MemoryMethods(Bound):
    @Route("POST", "/v1/memories", adds=True)
    def save(
        self,
        content: str,
        *,
        kind: Kind = "fact",
        metadata: Mapping[str, object] | None = None,
        at: Moment | None = None,
        expires_at: Moment | None = None,
        project: str | None = None,
        space: str | None = None,
    ) -> Saved:
        """Remember `content`, as a memory of this `kind`.

        Args:
            metadata: JSON of your own, which `where` can filter by.
            at: When it happened, by default now.
            expires_at: When recall stops finding it.
            project: The project to file it in. With none, every project sees it.
            space: Keep it in this space, for all of its members, and not in the person's own.
        """
        from ownmem.memories import saves
        from ownmem.spaces import writing

        draft = saves.draft(content, kind, metadata, at, expires_at, project)
        if space is not None:
            return writing.save(self._scope, space, draft)
        return saves.save(self._scope, [draft])[0]

    @Route("POST", "/v1/memories/batch", adds=True)
    def save_many(self, memories: Iterable[NewMemory]) -> list[Saved]:
        """Save all the `memories` or none. Each is a text, or a dict of the arguments of `save`."""
        from ownmem.memories import saves

        return saves.save(self._scope, saves.drafts(memories))

    @Route("GET", "/v1/memories")
    def memories(
        self,
        *,
        kinds: Kinds = None,
        where: Where = None,
        session_id: str | None = None,
        limit: int = 50,
        after: str | None = None,
        state: Standing = "current",
        project: str | None = None,
    ) -> Page:
        """A page of at most `limit` memories and turns, the last saved first.

        Args:
            kinds: Only this kind, or these kinds.
            where: Only those whose metadata meets these conditions.
            session_id: Only this conversation.
            after: The `.next` of the page before.
            state: Whether to list the current, the retired, the expired or all.
            project: Only this project, and whatever has none.
        """
        from ownmem.corpus.filters import Filters
        from ownmem.memories import lookup

        filters = Filters.checked(kinds, where, session_id, project=project)
        return lookup.page(self._scope, filters, limit, after, state)

    @Route("GET", "/v1/memories/{id}")
    def get(self, id: str) -> Memory:
        """The latest version of the memory `id`."""
        from ownmem.memories import lookup

        return lookup.get(self._scope, id)

    @Route("PATCH", "/v1/memories/{id}", adds=True)
    def update(
        self,
        id: str,
        content: str | None = None,
        *,
        kind: Kind | None = None,
        metadata: Mapping[str, object] | None = None,
        expires_at: Moment | Keep | None = KEEP,
        if_version: int | None = None,
    ) -> Memory:
        """Add a version to the memory `id`, with a new `content` or `kind`. What is omitted stays.

        Args:
            metadata: It replaces the old metadata whole.
            expires_at: The new expiry. None removes it.
            if_version: Raise `StaleError` unless this is still the latest version.
        """
        from ownmem.memories import edits
        from ownmem.spaces import editing

        with editing.passed_on(self._scope, id, content) as scope:
            return edits.update(scope, id, content, kind, metadata, expires_at, if_version)

    @Route("DELETE", "/v1/memories/{id}")
    def delete_memory(self, id: str, *, if_version: int | None = None) -> None:
        """Remove every version of the memory `id`, all that was derived from them, and their echo.

        With `if_version`, it raises `StaleError` unless that is still the latest version.
        """
        from ownmem.identity import deletions
        from ownmem.memories import edits

        with deletions.carried(self._scope) as scope:
            edits.delete(scope, id, if_version)

    @Route("GET", "/v1/memories/{id}/history")
    def history(self, id: str) -> list[Memory]:
        """Every version of the memory `id`, the oldest first."""
        from ownmem.memories import lookup

        return lookup.history(self._scope, id)

    @Route("GET", "/v1/passages/{id}", wrap="text")
    def passage(self, id: str) -> str:
        """The full text behind the hit `id`."""
        from ownmem.memories import lookup

        return lookup.passage(self._scope, id)

    @Route("POST", "/v1/forget/plan", is_search=True)
    def plan_forget(self, topic: str) -> ForgetPlan:
        """List the memories, turns and sentences about a `topic`. It changes nothing.

        That is a name, a few words, or the id of a statement, which is found in all its wordings.

        Sure are a sentence with the name or an alias, its repeats, rewordings and echoes, all of an
        item whose speaker or metadata has the name, and a "he", "she" or "my ex" within two of the
        person's turns that can mean nobody else. What is only near in meaning, or has the name only
        in its session's id, is listed as not sure. Retired and expired versions are searched too.
        """
        from ownmem.spaces import forgetting

        return forgetting.plan(self._scope, topic)

    @Route("POST", "/v1/forget/preview", is_search=True)
    def preview_forget(self, ids: Iterable[str]) -> list[Cut]:
        """Each sentence that `forget` would delete for these `ids`, and what would stay."""
        from ownmem.spaces import forgetting

        return forgetting.preview(self._scope, ids)

    @Route("POST", "/v1/forget", wrap="deleted")
    def forget(self, ids: Iterable[str]) -> int:
        """Delete memories, turns and a plan's sentences by their `ids`, all or none.

        Return how many went, with the facts that rested on them and the assistant's echoes.

        A sentence goes from every version, and the rest keeps its id and date. If the embedder is
        down, only keywords find that rest until the next `index()`. Echoes are looked for in the
        next 40 turns. In a merged memory, a deleted side's words give way to what the other side
        said before.
        """
        from ownmem.identity import deletions
        from ownmem.spaces import forgetting

        with deletions.carried(self._scope) as scope:
            return forgetting.forget(scope, ids)
