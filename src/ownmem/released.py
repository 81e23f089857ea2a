"""Names from earlier releases. They keep working, and nothing else in ownmem uses them."""

from collections.abc import Callable
from typing import Any, Final

RECORDS: Final = {"Context": "Document"}
ROUTES: Final = {"/v1/context": "/v1/documents", "/v1/files": "/v1/notes"}
COMMANDS: Final = {"context": "documents"}


class _Alias:
    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, handle: object, kind: type) -> Callable[..., Any]:
        method: Callable[..., Any] = getattr(kind if handle is None else handle, self.name)
        return method


class ReleasedMethods:
    __slots__ = ()

    context_add = _Alias("add_document")
    context_upload = _Alias("upload_document")
    context_list = _Alias("list_documents")
    context_remove = _Alias("remove_document")
    read_file = _Alias("read_note")
    write_file = _Alias("write_note")
    delete_file = _Alias("delete_note")
    list_files = _Alias("list_notes")
    set_working_memory = _Alias("update_scratchpad")
    working_memory = _Alias("read_scratchpad")
