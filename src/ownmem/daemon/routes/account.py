"""The person as a whole: who they are, their scratchpad, indexing and erase."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from fastapi import Request, Response

from ownmem.daemon import progress
from ownmem.daemon.binding import ChangingMem, Mem, TheDaemon, record
from ownmem.daemon.principals import principal_of
from ownmem.daemon.routes import area
from ownmem.daemon.strictness import Body, refuse_owner_fields
from ownmem.handle import scope_of
from ownmem.memories import lookup
from ownmem.records import Erased, Indexed

router = area("account")


@dataclass(frozen=True, slots=True)
class Whoami:
    owner_id: UUID
    user_id: str | None
    is_default: bool
    is_session: bool  # of the Console
    display_name: str | None  # from that session's link


class Indexing(Body):
    rebuild: bool = False


@router.get("/whoami")
async def whoami(mem: Mem, daemon: TheDaemon, request: Request) -> Whoami:
    principal = principal_of(request)
    return Whoami(
        owner_id=mem.owner_id,
        user_id=scope_of(mem).owner.user_id,
        is_default=mem.owner_id == daemon.default_owner.id,
        is_session=principal.kind == "session",
        display_name=principal.display_name,
    )


@router.get("/ids")
def ids(mem: Mem, prefix: str) -> list[str]:
    """A few ids of the person's memories and passages that start with `prefix`."""
    return lookup.ids_starting(scope_of(mem), prefix)


@router.patch("/scratchpad")
def update_scratchpad(
    mem: ChangingMem, fields: dict[str, Any], if_version: str | None = None
) -> dict[str, Any]:
    refuse_owner_fields(fields)
    return mem.update_scratchpad(**{"if_version": if_version} | fields)


@router.post("/index", response_model=Indexed)
async def index(mem: Mem, request: Request, body: Indexing | None = None) -> Indexed | Response:
    rebuild = body is not None and body.rebuild
    return await progress.run(request, lambda report: mem.index(rebuild=rebuild, progress=report))


@router.delete("/account")
def erase(mem: Mem, daemon: TheDaemon, request: Request) -> Erased:
    record(request, "erase", mem)  # first, so that no erase goes unrecorded
    erased = mem.erase()
    daemon.background.forget(mem.owner_id)
    return erased
