"""The one schema of both stores, as numbered migrations.

A released migration never changes: add another. Each store fills in `{uuid}`, `{bytes}` and
`{clustered}`, and for format 1 `{vector}`. Times are microseconds since 1970 UTC.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from typing import Final

from ownmem.errors import StoreError
from ownmem.store.base import Sql
from ownmem.store.migrations import steps


@dataclass(frozen=True, slots=True)
class Migration:
    engine: str  # tables of whoever runs the store, which hold no memory text
    person: str  # tables whose every key starts with owner_id
    # Run after `person`, for what SQL cannot do. It may see several people's rows at once.
    step: Callable[[Sql], object] | None = None
    dropped: tuple[str, ...] = ()  # per-person tables that go after the step, children first


def _scripts(*names: str) -> str:
    folder = files("ownmem.store") / "migrations"
    return "\n".join((folder / f"{name}.sql").read_text(encoding="utf-8") for name in names)


MIGRATIONS: Final = [
    Migration(
        engine=_scripts("001_engine", "001_identity"),
        person=_scripts("001_corpus", "001_beliefs", "001_documents", "001_graph", "001_transfer"),
    ),
    Migration(
        engine=_scripts("002_service"),
        person=_scripts(
            "002_profile",
            "002_distilling",
            "002_copies",
            "002_forgetting",
            "002_sources",
            "002_corrections",
        ),
        step=steps.add_grams_and_list_labels,
    ),
    Migration(
        engine=_scripts("003_engine", "003_keys", "003_members"),
        person=_scripts("003_statements", "003_messages", "003_authors", "003_blocks", "003_graph"),
        step=steps.pack_chunks,
        dropped=("postings", "sentences", "chunks"),
    ),
]


def current_version() -> int:
    return len(MIGRATIONS)


def pending(version: int, what: str) -> list[Migration]:
    """The migrations that a database at `version` still needs."""
    if version > current_version():
        raise StoreError(
            f"{what} has format {version}, newer than format {current_version()} of this "
            "ownmem. Upgrade ownmem to open it."
        )
    return MIGRATIONS[version:]


def statements(script: str, **dialect: str) -> list[str]:
    bare = re.sub(r"--.*", "", script).format(**dialect)
    return [statement for statement in bare.split(";") if statement.strip()]


def person_tables() -> list[str]:
    """The per-person tables that both stores have, parents first."""
    dropped = dropped_tables()
    made = dict.fromkeys(name for step in MIGRATIONS for name in _created(step.person))
    return [name for name in made if name not in dropped]


def dropped_tables() -> list[str]:
    return [name for step in MIGRATIONS for name in step.dropped]


def engine_tables() -> list[str]:
    """The engine tables that both stores have, parents first."""
    return [name for step in MIGRATIONS for name in _created(step.engine)]


def _created(script: str) -> list[str]:
    return re.findall(r"CREATE TABLE (\w+)", script)
