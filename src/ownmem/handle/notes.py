"""What an assistant writes for itself: notes, and the scratchpad."""

from typing import Any

from ownmem.handle.base import Bound
from ownmem.handle.routes import Route
from ownmem.records.documents import Note, Scratchpad


class NoteMethods(Bound):
    @Route("GET", "/v1/notes")
    def list_notes(self) -> list[str]:
        """The paths of the person's notes."""
        from ownmem.documents import notes

        return notes.listed(self._scope)

    @Route("GET", "/v1/note")
    def get_note(self, path: str) -> Note:
        """The whole note at `path`, with the version that a write can be held to."""
        from ownmem.documents import notes

        return notes.get(self._scope, path)

    @Route("GET", "/v1/notes/{path:path}", wrap="text")
    def read_note(
        self, path: str, *, start_line: int | None = None, end_line: int | None = None
    ) -> str:
        """The text at `path`, which is `MEMORY.md` or a note under `memory/`.

        `start_line` and `end_line` count from 1, and both are included.
        """
        from ownmem.documents import notes

        return notes.read(self._scope, path, start_line, end_line)

    @Route("PUT", "/v1/notes/{path:path}", wrap="version", adds=True)
    def write_note(
        self, path: str, text: str, *, if_version: str | None = None, base: str | None = None
    ) -> str:
        """Make `text` the note at `path`, which recall then finds, and return its new version.

        A path has forward slashes, and no part of it starts with a dot. A new one is refused if it
        differs from an existing one only in letter case or Unicode form, if one name would be both
        a file and a folder, or if Windows could not store it. A merge with `base` goes line by
        line, keeps both wordings of a line that both changed, and needs the `server` extra.

        Args:
            if_version: Raise `StaleError` unless the note is still at this version.
            base: The text that you edited. What others have changed since then is merged in.
        """
        from ownmem.documents import notes
        from ownmem.spaces.following import followed

        with followed(self._scope):
            return notes.write(self._scope, path, text, if_version, base)

    @Route("POST", "/v1/notes/{path:path}", wrap="version", adds=True)
    def append_note(self, path: str, text: str) -> str:
        """Add `text` to the end of the note at `path`, or create it, and return its new version."""
        from ownmem.documents import notes

        return notes.append(self._scope, path, text)

    @Route("DELETE", "/v1/notes/{path:path}")
    def delete_note(self, path: str, *, if_version: str | None = None) -> None:
        """Delete the note at `path`, under `memory/`.

        With `if_version`, it raises `StaleError` unless the note is still at that version.
        """
        from ownmem.documents import notes
        from ownmem.identity import deletions

        with deletions.carried(self._scope) as scope:
            notes.delete(scope, path, if_version)

    @Route("GET", "/v1/scratchpad")
    def read_scratchpad(self) -> dict[str, Any]:
        """The scratchpad.

        It has `session_id`, `active_topic`, `last_interaction`, `pending_decisions`,
        `entities_seen`, `updated_at` and any JSON field of your own. A corrupt `context.json` is
        set aside as `context.corrupt-N.json`, with a warning in the log, and reads as the default.
        """
        from ownmem.memories import scratchpad

        return scratchpad.read(self._scope)

    @Route("GET", "/v1/scratchpad/versioned")
    def get_scratchpad(self) -> Scratchpad:
        """The scratchpad, with the version that an update can be held to."""
        from ownmem.memories import scratchpad

        return scratchpad.get(self._scope)

    @Route("PATCH", "/v1/scratchpad", is_special=True)
    def update_scratchpad(
        self, /, *, if_version: str | None = None, **fields: object
    ) -> dict[str, Any]:
        """Merge `fields` into the scratchpad, and return it. None removes a field.

        With `if_version`, it raises `StaleError` unless the scratchpad is still at that version.
        """
        from ownmem.memories import scratchpad

        return scratchpad.merge(self._scope, fields, if_version)
