"""The profile, and the person's own settings."""

from ownmem.daemon.binding import Mem
from ownmem.daemon.routes import area
from ownmem.daemon.strictness import Body
from ownmem.records import Settings, Statement

router = area("profile")


class SettingsChanges(Body):
    """What is left out is kept. Null clears a setting."""

    time_zone: str | None = None


@router.get("/profile")
def profile(mem: Mem) -> list[Statement]:
    return mem.profile()


@router.delete("/profile/{id}", status_code=204)
def dismiss_statement(mem: Mem, id: str) -> None:
    mem.dismiss_statement(id)


@router.get("/settings")
def settings(mem: Mem) -> Settings:
    return mem.settings()


@router.patch("/settings")
def set_settings(mem: Mem, body: SettingsChanges) -> Settings:
    return mem.set_settings(**body.model_dump(exclude_unset=True))
