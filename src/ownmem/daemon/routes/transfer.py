"""Files, up and down. An archive is never held in memory whole."""

import os
import tempfile
from collections.abc import Iterator
from typing import IO, Any

from fastapi import HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from ownmem.client.http import EXPORTED_HEADER
from ownmem.daemon.binding import ChangingMem, Mem, record
from ownmem.daemon.routes import RAW_BODY, area
from ownmem.daemon.strictness import Body
from ownmem.errors import InvalidInputError
from ownmem.records.documents import Document
from ownmem.records.transfer import Restored

router = area("account")

_ZIP = "application/zip"
_BLOCK_BYTES = 1024 * 1024
_DOWNLOAD: dict[int | str, dict[str, Any]] = {
    200: {"content": {_ZIP: {"schema": {"type": "string", "format": "binary"}}}}
}


class Link(Body):
    path: str
    exclude: list[str] | None = None
    project: str | None = None


@router.post("/documents")
def add_document(mem: ChangingMem, body: Link) -> Document:
    if not os.path.isabs(os.path.expanduser(body.path)):
        raise InvalidInputError("path must be absolute: the daemon has its own working folder.")
    return mem.add_document(body.path, exclude=body.exclude, project=body.project)


@router.post("/documents/uploads", openapi_extra=RAW_BODY)
async def upload_document(
    mem: ChangingMem, request: Request, name: str, project: str | None = None
) -> Document:
    _refuse_forms(request)
    return await mem.aio.upload_document(await request.body(), name=name, project=project)


@router.get("/export", response_class=StreamingResponse, responses=_DOWNLOAD)
def export(mem: Mem, request: Request) -> StreamingResponse:
    record(request, "export", mem)
    archive = tempfile.TemporaryFile()  # noqa: SIM115  (the response closes it)
    try:
        exported = mem.export(archive)
    except BaseException:
        archive.close()
        raise
    headers = {
        "Content-Length": str(archive.tell()),
        EXPORTED_HEADER: f"{exported.memories},{exported.files}",
        "Content-Disposition": 'attachment; filename="ownmem-export.zip"',
    }
    return StreamingResponse(_blocks(archive), media_type=_ZIP, headers=headers)


@router.post("/restore", openapi_extra=RAW_BODY)
async def restore(mem: ChangingMem, request: Request) -> Restored:
    _refuse_forms(request)
    with tempfile.TemporaryFile() as archive:
        async for block in request.stream():
            await run_in_threadpool(archive.write, block)
        archive.seek(0)
        return await mem.aio.restore(archive)


def _refuse_forms(request: Request) -> None:
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        raise HTTPException(415, "Send the file's bytes as the body, not as a form.")


def _blocks(archive: IO[bytes]) -> Iterator[bytes]:
    with archive:
        archive.seek(0)
        while block := archive.read(_BLOCK_BYTES):
            yield block
