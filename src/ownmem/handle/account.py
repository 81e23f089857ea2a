"""What concerns all of a person's memory: settings, indexing, archives and erasing."""

import os
from typing import IO

from ownmem.handle.base import Bound
from ownmem.handle.routes import Route
from ownmem.records import Erased, Indexed, Progress, Settings
from ownmem.records.transfer import Exported, Restored
from ownmem.values.arguments import KEEP, Keep


class AccountMethods(Bound):
    @Route("GET", "/v1/settings")
    def settings(self) -> Settings:
        """The person's own settings."""
        from ownmem.memories import settings

        return settings.read(self._scope)

    @Route("PATCH", "/v1/settings")
    def set_settings(
        self,
        *,
        time_zone: str | Keep | None = KEEP,
        keep_turns_days: int | Keep | None = KEEP,
        keep_statements: bool | Keep | None = KEEP,
    ) -> Settings:
        """Change the given settings, and return them all. None clears one.

        Args:
            time_zone: An IANA name, such as "America/Sao_Paulo".
            keep_turns_days: How long the turns of conversations are kept.
            keep_statements: Whether the profile's statements outlast their turns.
        """
        from ownmem.memories import settings

        return settings.change(
            self._scope,
            time_zone=time_zone,
            keep_turns_days=keep_turns_days,
            keep_statements=keep_statements,
        )

    @Route("POST", "/v1/retention/apply", wrap="deleted")
    def apply_retention(self) -> int:
        """Delete now the turns that are past their retention, and return how many there were."""
        from ownmem.spaces.following import followed
        from ownmem.upkeep import retention

        with followed(scope := self._scope.pinned()):
            return len(retention.purge(scope, dry_run=False, with_expired=False)[0])

    @Route("POST", "/v1/index", is_special=True)
    def index(self, *, rebuild: bool = False, progress: Progress | None = None) -> Indexed:
        """Read changed files, extract entities and, with a language model, distil facts.

        Args:
            rebuild: Read every file and extract every entity again.
            progress: Called with how much is done, and the total.
        """
        from ownmem.identity import deletions
        from ownmem.spaces.following import follow
        from ownmem.upkeep import indexer

        deletions.resume(self._scope)
        indexed = indexer.index(self._scope, rebuild=rebuild, progress=progress)
        follow(self._scope)  # a shared line may have left MEMORY.md
        return indexed

    @Route("GET", "/v1/export", is_special=True)
    def export(self, to: str | os.PathLike[str] | IO[bytes]) -> Exported:
        """Write all that is held about the person as one ZIP archive, `to` a path or a file."""
        from ownmem.transfer import export

        return export.export(self._scope, to)

    @Route("POST", "/v1/restore", is_special=True, adds=True)
    def restore(self, source: str | os.PathLike[str] | IO[bytes]) -> Restored:
        """Add what the archive at `source` holds, whoever it was exported from.

        Twice is the same as once.

        A memory that the person has is skipped, or gains the archive's later versions. One that
        they changed differently stays theirs, with a warning. The same words, kind and metadata
        under another id are skipped, unless they are a change back or something refers to them.
        Contradictions wait for the next `index()`. A note or upload whose name is taken gets a new
        one. The person's own scratchpad fields, settings, dismissals, pins and merges stay, and the
        archive's retention is taken over only by a person with no memories.

        Private text is left out, and a memory that held nothing else reads `[private]`. Facts that
        were distilled from it stay. The archive's vectors are used if its embedder is the engine's.
        """
        from ownmem.spaces.following import follow
        from ownmem.transfer import restore

        restored = restore.restore(self._scope, source)
        follow(self._scope)  # an archive may be ahead of a shared copy, or behind its source
        return restored

    @Route("DELETE", "/v1/account", is_special=True)
    def erase(self) -> Erased:
        """Remove the person completely, from spaces too. A later write starts an empty person."""
        from ownmem.identity import erasure

        return erasure.erase(self._scope)
