"""Reading and changing a person's settings."""

from dataclasses import replace

from ownmem import checks
from ownmem.arguments import KEEP, Keep
from ownmem.corpus import settings
from ownmem.records import Settings
from ownmem.scope import Scope


def read(scope: Scope) -> Settings:
    with scope.read() as tx:
        return settings.of(tx.account)


def change(scope: Scope, time_zone: str | Keep | None) -> Settings:
    if time_zone is KEEP:
        return read(scope)
    name = None if time_zone is None else checks.time_zone(time_zone)
    with scope.pinned(create=True).write() as tx:
        settings.store(tx, replace(settings.of(tx.account), time_zone=name))
        return settings.of(tx.account)
