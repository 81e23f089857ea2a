"""Recall. It is a POST, so that a query stays out of URLs and their logs."""

from collections.abc import AsyncIterator
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any, Literal

from fastapi import Depends

from ownmem.daemon.binding import Mem, TheDaemon
from ownmem.daemon.routes import area
from ownmem.daemon.routes.memories import Time
from ownmem.daemon.strictness import Body
from ownmem.records import Hit, Kind

router = area("recall")


@dataclass(frozen=True, slots=True)
class Text:
    text: str


class Search(Body):
    query: str
    kinds: list[Literal[Kind, "context"]] | None = None
    where: dict[str, Any] | None = None
    session_id: str | None = None
    since: Time | None = None
    until: Time | None = None
    as_of: Time | None = None


class Recall(Search):
    limit: int = 10


class Brief(Search):
    query: str = ""
    max_tokens: int = 500
    profile: bool = False


async def _turn(daemon: TheDaemon) -> AsyncIterator[None]:
    """Searches that embed on this machine queue here: many threads at once slow each other."""
    is_remote = daemon.settings.embedding_url or daemon.settings.embedding_key
    async with nullcontext() if is_remote else daemon.searches:
        yield


_IN_TURN = [Depends(_turn, scope="function")]


@router.post("/recall", dependencies=_IN_TURN)
def recall(mem: Mem, body: Recall) -> list[Hit]:
    return mem.recall(**dict(body))


@router.post("/brief", dependencies=_IN_TURN)
def brief(mem: Mem, body: Brief) -> Text:
    return Text(mem.brief(**dict(body)))


@router.get("/passages/{id}")
def passage(mem: Mem, id: str) -> Text:
    return Text(mem.passage(id))
