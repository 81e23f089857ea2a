"""Documents that the command brings itself: a web page, a Notion export or a recording."""

import io
import re
import zipfile
from collections.abc import Iterator
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from typing import IO, Final
from urllib.parse import urlsplit

from ownmem import limits
from ownmem.cli import output
from ownmem.errors import InvalidInputError
from ownmem.records.documents import RECORDINGS

_ENDINGS: Final = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "application/pdf": ".pdf",
    "text/plain": ".txt",
    "text/markdown": ".md",
}
_NOTION_ID: Final = re.compile(r" ([0-9a-f]{4})[0-9a-f]{28}")


def is_url(given: str) -> bool:
    return given.lower().startswith(("http://", "https://"))


def uploads(given: str) -> Iterator[tuple[str, bytes]] | None:
    """Names with their bytes, or None for what is linked instead."""
    if is_url(given):
        return iter([_page(given)])
    path = Path(given)
    if path.is_file() and path.suffix.lower() in RECORDINGS:
        with path.open("rb") as file:
            return iter([(path.name, file.read(limits.DOCUMENT_BYTES + 1))])
    return _notion(path) if path.is_file() and path.suffix.lower() == ".zip" else None


def _page(url: str) -> tuple[str, bytes]:
    from urllib.request import Request, urlopen

    try:
        with urlopen(Request(url, headers={"User-Agent": "ownmem"}), timeout=30) as answer:
            kind, charset = answer.headers.get_content_type(), answer.headers.get_content_charset()
            data = answer.read(limits.DOCUMENT_BYTES + 1)
        if charset and kind != "application/pdf":
            data = data.decode(charset, "replace").encode()
    except (OSError, ValueError, LookupError, HTTPException) as error:
        raise InvalidInputError(f"The page could not be fetched: {error}.") from None
    if kind not in _ENDINGS:
        raise InvalidInputError(f"The page is {kind}, which cannot be read.")
    place = urlsplit(url)
    name = re.sub(r"[^\w.]+", "-", f"{place.hostname}{place.path}-{place.query}").strip("-")[:150]
    return name.removesuffix(_ENDINGS[kind]) + _ENDINGS[kind], data


def _notion(file: Path | IO[bytes]) -> Iterator[tuple[str, bytes]]:
    try:
        with zipfile.ZipFile(file) as archive:
            for member in (each for each in archive.infolist() if not each.is_dir()):
                name = _NOTION_ID.sub(r" \1", PurePosixPath(member.filename).name)
                if name.endswith(".zip") and isinstance(file, Path):  # a large export's parts
                    yield from _notion(io.BytesIO(archive.read(member)))
                elif (
                    name.endswith((".md", ".html", ".csv"))
                    and member.file_size <= limits.DOCUMENT_BYTES
                ):
                    yield name + ".txt" * name.endswith(".csv"), archive.read(member)
                else:
                    output.warn([f"{name} is no page or table, or is too large, and was left out."])
    except (zipfile.BadZipFile, RuntimeError):
        raise InvalidInputError("The ZIP file is damaged or encrypted.") from None
