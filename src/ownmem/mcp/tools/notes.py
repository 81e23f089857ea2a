"""Notes and the scratchpad."""

from typing import Annotated, Any

from pydantic import Field

from ownmem import limits
from ownmem.errors import NotFoundError, StaleError
from ownmem.handle import OwnerMemory
from ownmem.mcp.reads import Reads
from ownmem.mcp.results import Deleted, Offset, Page
from ownmem.mcp.tool import ADDS, IF_VERSION, OVERWRITES, READS, Result, Tool, refuse_owner_names
from ownmem.records.documents import EMPTY
from ownmem.values.digests import digest

_NOTES_SHOWN = 200
_FIELD = "scratchpad/"  # before a field's name, among what was read
_UNREAD = (
    "This note already has text, so nothing was written. Call read_note, keep what is there and "
    "pass its version as if_version. To add to it, call append_note."
)

NotePath = Annotated[
    str,
    Field(
        min_length=1,
        max_length=limits.PATH_CHARS,
        description="MEMORY.md or memory/NAME.md.",
    ),
]


class Written(Result):
    written: str
    version: str


class NotePage(Page):
    version: str


class Notes(Result):
    paths: list[str]
    next_offset: int | None = None


class Scratchpad(Result):
    fields: dict[str, Any]
    version: str


class ReadNote(Tool):
    """Read one of the person's Markdown notes. MEMORY.md holds their main notes, and is worth
    reading when a conversation starts. If the result has next_offset, there is more: read all of
    it before you rewrite the note."""

    hints = READS

    path: NotePath = "MEMORY.md"
    offset: Offset = 0

    def run(self, mem: OwnerMemory, reads: Reads) -> NotePage:
        try:
            note = mem.get_note(self.path)
        except NotFoundError:
            reads.read(mem.owner_id, self.path, EMPTY)
            raise
        if not self.offset:  # a later page may be of another version than the first
            reads.read(mem.owner_id, self.path, note.version)
        return NotePage(**dict(Page.cut(note.text, self.offset)), version=note.version)


class WriteNote(Tool):
    """Create a Markdown note, or replace its whole text. Use it for longer, organised material
    such as a plan; recall_memory then finds it. The person edits these notes too, so call
    read_note first, keep what is there, and pass its version. To add to it, use append_note."""

    hints = OVERWRITES

    path: NotePath
    text: str = Field(max_length=limits.NOTE_BYTES)
    if_version: str | None = Field(None, description=IF_VERSION)

    def run(self, mem: OwnerMemory, reads: Reads) -> Written:
        last_read = reads.unspent(mem.owner_id, self.path)
        held = self.if_version or last_read
        try:
            version = mem.write_note(self.path, self.text, if_version=held or EMPTY)
        except StaleError:
            if held:
                raise
            raise StaleError(_UNREAD) from None
        if last_read is None:  # so that the write is remembered
            reads.read(mem.owner_id, self.path, version)
        reads.wrote(mem.owner_id, self.path, version)
        return Written(written=self.path, version=version)


class AppendNote(Tool):
    """Add lines to the end of a note, or create it. Use it rather than write_note to add
    something: it needs no read first, and cannot undo anyone else's change."""

    hints = ADDS

    path: NotePath = "MEMORY.md"
    text: str = Field(max_length=limits.NOTE_BYTES)

    def run(self, mem: OwnerMemory, reads: Reads) -> Written:
        return Written(written=self.path, version=mem.append_note(self.path, self.text))


class DeleteNote(Tool):
    """Delete a note under memory/ for good, when the person no longer wants it. MEMORY.md cannot
    be deleted."""

    hints = OVERWRITES

    path: NotePath
    if_version: str | None = Field(None, description=IF_VERSION)

    def run(self, mem: OwnerMemory, reads: Reads) -> Deleted:
        held = self.if_version or reads.version(mem.owner_id, self.path)
        mem.delete_note(self.path, if_version=held)
        reads.read(mem.owner_id, self.path, None)
        return Deleted(deleted=self.path)


class ListNotes(Tool):
    """List the paths of the person's notes. Use it to find one to read, or before you create
    another on the same subject."""

    hints = READS

    offset: Offset = 0

    def run(self, mem: OwnerMemory, reads: Reads) -> Notes:
        paths, end = mem.list_notes(), self.offset + _NOTES_SHOWN
        return Notes(paths=paths[self.offset : end], next_offset=end if end < len(paths) else None)


class ReadScratchpad(Tool):
    """Read the scratchpad: what is going on right now, such as the active topic and pending
    decisions. Use it to pick up where the last conversation stopped."""

    hints = READS

    def run(self, mem: OwnerMemory, reads: Reads) -> Scratchpad:
        found = mem.get_scratchpad()
        for name, value in found.fields.items():
            reads.read(mem.owner_id, _FIELD + name, digest(value))
        return Scratchpad.of(found)


class UpdateScratchpad(Tool):
    """Note short-lived state to carry into the next conversation. The fields that you give
    replace those of the same name, and null removes one. The scratchpad is not searched, so use
    save_memory for anything lasting."""

    hints = OVERWRITES

    fields: dict[str, Any] = Field(description='Such as {"active_topic": "moving house"}.')
    if_version: str | None = Field(None, description=IF_VERSION)

    def run(self, mem: OwnerMemory, reads: Reads) -> Scratchpad:
        refuse_owner_names(self.fields)
        held = self.if_version or self._version_if_unchanged(mem, reads)
        written = mem.update_scratchpad(**{"if_version": held} | self.fields)
        for name in self.fields:
            reads.wrote(mem.owner_id, _FIELD + name, digest(written.get(name)))
        return Scratchpad.of(mem.get_scratchpad())

    def _version_if_unchanged(self, mem: OwnerMemory, reads: Reads) -> str | None:
        """Only the fields that it sets count, since agents share the scratchpad."""
        seen = {name: reads.unspent(mem.owner_id, _FIELD + name) for name in self.fields}
        if not any(seen.values()):
            return None
        now = mem.get_scratchpad()
        if any(each not in (None, digest(now.fields.get(name))) for name, each in seen.items()):
            raise StaleError
        return now.version
