"""Reading and changing a person's settings."""

from dataclasses import replace
from zoneinfo import ZoneInfo

from ownmem import checks
from ownmem.corpus import settings
from ownmem.errors import InvalidInputError
from ownmem.memories.editing import KEEP, Keep
from ownmem.records import Settings
from ownmem.scope import Scope


def read(scope: Scope) -> Settings:
    with scope.read() as tx:
        return settings.of(tx.account)


def change(scope: Scope, time_zone: str | Keep | None) -> Settings:
    if time_zone is KEEP:
        return read(scope)
    name = None if time_zone is None else _zone_name(time_zone)
    with scope.pinned(create=True).write() as tx:
        settings.store(tx, replace(settings.of(tx.account), time_zone=name))
        return settings.of(tx.account)


def _zone_name(given: object) -> str:
    try:
        return ZoneInfo(checks.name(given, "time_zone")).key
    except (LookupError, ValueError, OSError):
        raise InvalidInputError(
            "time_zone must be an IANA name, such as America/Sao_Paulo."
        ) from None
