"""Linked files and uploads."""

import os
from typing import Annotated

from pydantic import AfterValidator, Field

from ownmem import limits
from ownmem.client.wire import plain
from ownmem.errors import InvalidInputError
from ownmem.handle import OwnerMemory
from ownmem.mcp.reads import Reads
from ownmem.mcp.results import Deleted, Limit, Offset, Page
from ownmem.mcp.tool import OVERWRITES, READS, Id, Result, Tool

_PROBLEMS_SHOWN = 5


class Problem(Result):
    path: str
    reason: str


class Document(Result):
    id: str
    type: str
    path: str
    state: str
    files: int
    passages: int
    problems: Annotated[list[Problem], AfterValidator(lambda each: each[:_PROBLEMS_SHOWN])] = Field(
        default_factory=list
    )


class Documents(Result):
    documents: list[Document]
    next_offset: int | None = None


class AddDocument(Tool):
    """Make reference material searchable by recall_memory. Either give name and text, to keep a
    copy (the same name replaces it), or give path, to link a file or folder on this machine and
    follow its changes. A path is refused over HTTP. For a single fact, use save_memory."""

    hints = OVERWRITES

    name: str | None = Field(
        None, max_length=limits.NAME_CHARS, description="A file name ending in .md, .txt or .html."
    )
    text: str | None = Field(None, max_length=limits.DOCUMENT_CHARS)
    path: str | None = Field(
        None, max_length=limits.PATH_CHARS, description="Absolute. PDF and DOCX files work too."
    )

    def names_a_local_path(self) -> bool:
        return bool(self.path)

    def run(self, mem: OwnerMemory, reads: Reads) -> Document:
        if self.path and not (self.name or self.text):
            # Not made absolute here: a client starts its servers in a folder of its own choice.
            if not os.path.isabs(path := os.path.expanduser(self.path)):
                raise InvalidInputError("path must be absolute.")
            return Document.of(mem.add_document(path, project=self._project))
        if self.path or not self.name or self.text is None:
            raise InvalidInputError("Give either name and text, or path alone.")
        data = self.text.encode()
        if len(data) > limits.DOCUMENT_BYTES:
            raise InvalidInputError(f"text is over {limits.DOCUMENT_BYTES:,} bytes. Split it.")
        return Document.of(mem.upload_document(data, name=self.name, project=self._project))


class ListDocuments(Tool):
    """List the person's uploads and linked files and folders, with any problems in reading them.
    Use it to see what is already there before add_document. To search them, use recall_memory."""

    hints = READS

    limit: Limit = 50
    offset: Offset = 0

    def run(self, mem: OwnerMemory, reads: Reads) -> Documents:
        found, end = plain(mem.list_documents()), self.offset + self.limit
        return Documents(
            documents=found[self.offset : end], next_offset=end if end < len(found) else None
        )


class ReadDocument(Tool):
    """Read a whole document, by its id from list_documents. For a folder, also give the path of
    one file."""

    hints = READS

    id: Id
    file: str | None = None
    offset: Offset = 0

    def run(self, mem: OwnerMemory, reads: Reads) -> Page:
        return Page.cut(mem.read_document(self.id, file=self.file), self.offset)


class RemoveDocument(Tool):
    """Forget a document for good, by its id from list_documents. A linked file itself stays on
    disk."""

    hints = OVERWRITES

    id: Id

    def run(self, mem: OwnerMemory, reads: Reads) -> Deleted:
        mem.remove_document(self.id)
        return Deleted(deleted=self.id)
