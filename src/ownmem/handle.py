"""One person's memory. Every method delegates; none takes an owner."""

import os
from collections.abc import Iterable, Mapping
from typing import IO, TYPE_CHECKING, Any
from uuid import UUID

from ownmem.beliefs import conflicts
from ownmem.checks import Moment
from ownmem.corpus.filters import Filters, Kinds, Where
from ownmem.documents import contexts, syncing, workspace
from ownmem.graph import doubts, merging, views
from ownmem.identity import deciding
from ownmem.memories import conversations, editing, lookup, saving, scratchpad, settings
from ownmem.memories.editing import KEEP, Keep
from ownmem.recall import brief, search
from ownmem.recall import profile as profiles
from ownmem.records import (
    Action,
    Conflict,
    Erased,
    Hit,
    Indexed,
    Kind,
    Memory,
    Page,
    Progress,
    Saved,
    Settings,
    Statement,
)
from ownmem.records.documents import Context, Note
from ownmem.records.graph import Entity, EntityConflict, EntityMerge, Graph, Related
from ownmem.records.transfer import Exported, Restored
from ownmem.scope import Scope
from ownmem.upkeep import erasing, indexing, settling

if TYPE_CHECKING:
    from ownmem.aio import AsyncOwnerMemory


class OwnerMemory:
    """Get one from `Engine.for_user`, `for_owner` or `default_owner`. It is thread-safe."""

    __slots__ = ("_scope",)

    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def __repr__(self) -> str:
        return f"OwnerMemory({self.owner_id})"

    @property
    def owner_id(self) -> UUID:
        return self._scope.owner.id

    @property
    def aio(self) -> "AsyncOwnerMemory":
        """The same methods as coroutines."""
        from ownmem.aio import AsyncOwnerMemory

        return AsyncOwnerMemory(self)

    # Memories

    def save(
        self,
        content: str,
        *,
        kind: Kind = "fact",
        metadata: Mapping[str, object] | None = None,
        at: Moment | None = None,
        expires_at: Moment | None = None,
    ) -> Saved:
        """Remember something. `at` is when it happened, by default now."""
        return saving.save(self._scope, [saving.draft(content, kind, metadata, at, expires_at)])[0]

    def save_many(self, memories: Iterable[saving.NewMemory]) -> list[Saved]:
        """Save all or none. Each is a text, or a dict of the arguments of `save`."""
        return saving.save(self._scope, saving.drafts(memories))

    def get(self, id: str) -> Memory:
        """The latest version of a memory."""
        return lookup.get(self._scope, id)

    def memories(
        self,
        *,
        kinds: Kinds = None,
        where: Where = None,
        session_id: str | None = None,
        limit: int = 50,
        after: str | None = None,
    ) -> Page:
        """Current memories and turns, the last saved first. Pass `.next` as `after` for more."""
        return lookup.page(self._scope, Filters.checked(kinds, where, session_id), limit, after)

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
        """Add a version, keeping what is omitted. `expires_at=None` removes the expiry.

        With `if_version`, it raises `StaleError` unless that is still the latest.
        """
        return editing.update(self._scope, id, content, kind, metadata, expires_at, if_version)

    def history(self, id: str) -> list[Memory]:
        """Every version of a memory, the oldest first."""
        return lookup.history(self._scope, id)

    def passage(self, id: str) -> str:
        """The full text behind a hit."""
        return lookup.passage(self._scope, id)

    def delete_memory(self, id: str, *, if_version: int | None = None) -> None:
        """Remove every version of a memory, and all that was derived from them."""
        editing.delete(self._scope, id, if_version)
        deciding.carry_deletions(self._scope)

    # Conversations

    def add_messages(
        self, messages: Iterable[conversations.Message], *, session_id: str | None = None
    ) -> list[str]:
        """Keep chat messages verbatim, and return an id for each that is not skipped.

        A message has `role`, `content`, and optionally `id`, `name`, `at` and `metadata`.
        System, tool and empty messages are skipped. One sent before gives its earlier id.
        """
        return conversations.add(self._scope, messages, session_id)

    def messages(self, session_id: str, *, limit: int | None = None) -> list[Memory]:
        """A conversation in order: all of it, or its last `limit` turns."""
        return conversations.messages(self._scope, session_id, limit)

    def delete_session(self, session_id: str) -> int:
        """Remove a conversation, and return how many turns it had."""
        count = conversations.delete_session(self._scope, session_id)
        deciding.carry_deletions(self._scope)
        return count

    # Recall

    def recall(
        self,
        query: str,
        *,
        limit: int = 10,
        kinds: Kinds = None,
        where: Where = None,
        session_id: str | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
        as_of: Moment | None = None,
    ) -> list[Hit]:
        """The best matches by meaning and keywords, the best first.

        `since` and `until` filter when a thing happened. `as_of` shows what was believed then.
        """
        filters = Filters.checked(kinds, where, session_id, since, until, as_of)
        syncing.at_first_use(self._scope)
        return search.recall(self._scope, query, filters, limit)

    def brief(
        self,
        query: str,
        *,
        max_tokens: int = 500,
        profile: bool = False,
        kinds: Kinds = None,
        where: Where = None,
        session_id: str | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
        as_of: Moment | None = None,
    ) -> str:
        """The relevant hits as a block for a prompt, or "" if there are none.

        With `profile`, what should colour every answer comes first, and the query may be blank.
        """
        filters = Filters.checked(kinds, where, session_id, since, until, as_of)
        syncing.at_first_use(self._scope)
        return brief.brief(self._scope, query, filters, max_tokens, with_profile=profile)

    # Profile

    def profile(self) -> list[Statement]:
        """What is true of the person now, in their own words, the most important first."""
        syncing.at_first_use(self._scope)
        return profiles.profile(self._scope)

    def dismiss_statement(self, id: str) -> None:
        """Take a wrong statement out of the profile for good. Its source stays."""
        profiles.dismiss(self._scope, id)

    # Conflicts

    def conflicts(self, *, resolved: bool = False) -> list[Conflict]:
        """Open conflicts between memories, or the resolved ones, the latest first."""
        return conflicts.listed(self._scope, resolved=resolved)

    def entity_conflicts(self, *, resolved: bool = False) -> list[EntityConflict]:
        """Near spellings that may be one entity, or the resolved ones, the latest first."""
        return doubts.listed(self._scope, resolved=resolved)

    def resolve_conflict(
        self, id: str, action: Action, *, content: str | None = None, if_version: str | None = None
    ) -> Conflict | EntityConflict:
        """Settle a conflict. To `merge` two memories, give the `content` that replaces both."""
        return settling.resolve(self._scope, id, action, content, if_version)

    def revert_conflict(self, id: str) -> Conflict | EntityConflict:
        """Undo a resolution, which opens the conflict again."""
        return settling.revert(self._scope, id)

    # Entities

    def graph(self, *, limit: int | None = None) -> Graph:
        """Entities with what links them: all, or the `limit` most mentioned."""
        return views.graph(self._scope, limit)

    def list_entities(self, *, limit: int | None = None) -> list[Entity]:
        """Entities, the most mentioned first."""
        return views.entities(self._scope, limit)

    def related_entities(self, name_or_id: str) -> Related:
        """An entity's stated relations and, apart from them, what is only mentioned with it."""
        return views.related(self._scope, name_or_id)

    def merge_entities(self, keep: str, other: str) -> EntityMerge:
        """Fold the entity `other` into `keep`. Each is a name or an id."""
        return merging.merge(self._scope, keep, other)

    def entity_merges(self) -> list[EntityMerge]:
        """The folds in force, automatic ones included, the latest first."""
        return merging.listed(self._scope)

    def revert_entity_merge(self, id: str) -> None:
        """Undo a fold. The two entities then stay apart."""
        merging.revert(self._scope, id)

    # Documents

    def context_add(self, path: str | os.PathLike[str]) -> Context:
        """Link a file or folder of this machine. Never pass a path that a remote user chose."""
        return contexts.add(self._scope, path)

    def context_upload(self, data: bytes, *, name: str) -> Context:
        """Keep a copy of a file. The ending of `name` gives its format."""
        return contexts.upload(self._scope, data, name)

    def context_list(self) -> list[Context]:
        """Linked files and folders, and uploads."""
        return contexts.listed(self._scope)

    def context_remove(self, id: str) -> None:
        """Forget a link, leaving the original alone, or delete an upload."""
        contexts.remove(self._scope, id)
        deciding.carry_deletions(self._scope)

    # Workspace

    def read_file(
        self, path: str, *, start_line: int | None = None, end_line: int | None = None
    ) -> str:
        """`MEMORY.md` or a note under `memory/`. Lines count from 1, and both ends are included."""
        return workspace.read(self._scope, path, start_line, end_line)

    def get_note(self, path: str) -> Note:
        """A whole note, with the version that a write can be held to."""
        return workspace.get(self._scope, path)

    def write_file(self, path: str, text: str, *, if_version: str | None = None) -> None:
        """Replace or create a note, which recall then finds."""
        workspace.write(self._scope, path, text, if_version)

    def append_note(self, path: str, text: str) -> Note:
        """Add lines to the end of a note, or create it. No other writer's lines are lost."""
        return workspace.append(self._scope, path, text)

    def delete_file(self, path: str, *, if_version: str | None = None) -> None:
        """Delete a note under `memory/`."""
        workspace.delete(self._scope, path, if_version)
        deciding.carry_deletions(self._scope)

    def list_files(self) -> list[str]:
        """The paths of the person's notes."""
        return workspace.listed(self._scope)

    # Indexing

    def index(self, *, rebuild: bool = False, progress: Progress | None = None) -> Indexed:
        """Read changed files, extract entities and, with a language model, distil facts."""
        return indexing.index(self._scope, rebuild=rebuild, progress=progress)

    # Scratchpad

    def working_memory(self) -> dict[str, Any]:
        """The scratchpad."""
        return scratchpad.read(self._scope)

    def set_working_memory(self, /, **fields: object) -> dict[str, Any]:
        """Merge fields into the scratchpad, and return it. None removes a field."""
        return scratchpad.merge(self._scope, fields)

    # Account

    def settings(self) -> Settings:
        """The person's own settings."""
        return settings.read(self._scope)

    def set_settings(self, *, time_zone: str | Keep | None = KEEP) -> Settings:
        """Change the given settings, and return them all. None clears one."""
        return settings.change(self._scope, time_zone)

    def export(self, to: str | os.PathLike[str] | IO[bytes]) -> Exported:
        """Write all that is held about the person as one ZIP archive."""
        from ownmem.transfer import exporting  # pydantic is slow to import

        return exporting.export(self._scope, to)

    def restore(self, source: str | os.PathLike[str] | IO[bytes]) -> Restored:
        """Add what an archive holds, whoever it was exported from. Twice is the same as once."""
        from ownmem.transfer import restoring

        return restoring.restore(self._scope, source)

    def erase(self) -> Erased:
        """Remove the person completely. A later write starts an empty person."""
        return erasing.erase(self._scope)


def scope_of(memory: OwnerMemory) -> Scope:
    """For ownmem's own surfaces, where they need more than the public methods."""
    return memory._scope
