"""The Console's static files. They hold nobody's data: the page gets that from `/v1`."""

from pathlib import Path

from fastapi import APIRouter, HTTPException
from fastapi.responses import FileResponse

router = APIRouter(include_in_schema=False)  # open to anyone, as `access.RULES` says

_FOLDER = Path(__file__).parent.parent / "console"
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_ASSETS = {
    file.relative_to(_FOLDER).as_posix(): file
    for file in _FOLDER.rglob("*")
    if file.suffix in _TYPES
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",  # a site that opens the page cannot steer it
}


@router.get("/")
async def console_page() -> FileResponse:
    return FileResponse(_FOLDER / "index.html", media_type="text/html", headers=_HEADERS)


@router.get("/console/{name:path}")
async def console_asset(name: str) -> FileResponse:
    if (file := _ASSETS.get(name)) is None:
        raise HTTPException(404)
    return FileResponse(file, media_type=_TYPES[file.suffix], headers=_HEADERS)
