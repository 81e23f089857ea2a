"""Linked files and folders, and uploads."""

import os
from collections.abc import Iterable

from ownmem.handle.base import Bound
from ownmem.handle.routes import Route
from ownmem.records.documents import Document


class DocumentMethods(Bound):
    @Route("POST", "/v1/documents", is_special=True, adds=True)
    def add_document(
        self,
        path: str | os.PathLike[str],
        *,
        exclude: Iterable[str] | None = None,
        project: str | None = None,
    ) -> Document:
        """Link a file or folder of this machine.

        Adding it again reads its changes, under the same id. A folder is read without its hidden
        files, `node_modules`, Python environments, lock files, symbolic links and what a
        `.gitignore` names. A link from an earlier release follows `.gitignore` once it is added
        again with `exclude=[]`. Where links overlap, a file belongs to the innermost. No link reads
        an ownmem store.

        Args:
            path: Where it is. Never pass one that a remote user chose.
            exclude: Patterns, as in a `.gitignore`, for what to leave out of a folder.
            project: The project to file it in. With none, every project sees it.
        """
        from ownmem.documents import links

        return links.add(self._scope, path, exclude, project)

    @Route("POST", "/v1/documents/uploads", is_special=True, adds=True)
    def upload_document(self, data: bytes, *, name: str, project: str | None = None) -> Document:
        """Keep a copy of a file's `data`, in a `project`. The ending of `name` gives its format.

        The same name again replaces it, under the same id. A name loses any `..`, drive or leading
        slash.
        """
        from ownmem.documents import links

        return links.upload(self._scope, data, name, project)

    @Route("GET", "/v1/documents")
    def list_documents(
        self, *, limit: int | None = None, after: str | None = None
    ) -> list[Document]:
        """Links and uploads. With a `limit`, pass the last id as `after` for more."""
        from ownmem.documents import links

        return links.listed(self._scope, limit, after)

    @Route("GET", "/v1/documents/{id}/files")
    def document_files(self, id: str) -> list[str]:
        """The paths of the files in the document `id`: several for a folder, and else one."""
        from ownmem.documents import links

        return links.files(self._scope, id)

    @Route("GET", "/v1/documents/{id}/text", wrap="text")
    def read_document(self, id: str, *, file: str | None = None) -> str:
        """The text of the document `id`, or of one `file` of a folder."""
        from ownmem.documents import links

        return links.read(self._scope, id, file)

    @Route("DELETE", "/v1/documents/{id}")
    def remove_document(self, id: str) -> None:
        """Remove the document `id`. A link's original is left alone, and an upload is deleted."""
        from ownmem.documents import links
        from ownmem.identity import deletions

        with deletions.carried(self._scope) as scope:
            links.remove(scope, id)
