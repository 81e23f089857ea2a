"""Creating and upgrading the schema, once however many processes start together."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from ownmem.errors import StoreError
from ownmem.store import schema
from ownmem.store.postgres import citus
from ownmem.store.postgres.catalog import OWNER_SETTING, PERSON_TABLES, POLICY, SCHEMA, quoted
from ownmem.store.postgres.connections import Connection
from ownmem.store.postgres.transaction import PostgresSql

_DIALECT: Final = {"uuid": "uuid", "vector": "bytea", "bytes": "bytea", "clustered": ""}

# What a folder keeps in the file system and in SQLite's header.
_FIRST_TABLES: Final = """
CREATE TABLE schema_version (version INTEGER NOT NULL);
INSERT INTO schema_version VALUES (0);
CREATE TABLE files (
    owner_id uuid NOT NULL,
    path TEXT NOT NULL,
    data bytea NOT NULL,
    stamp TEXT NOT NULL,
    PRIMARY KEY (owner_id, path)
)"""

# The setting is '' once a transaction has used it, and NULL before.
_IS_BOUND_OWNER: Final = f"owner_id = NULLIF(current_setting('{OWNER_SETTING}', true), '')::uuid"


def require_utf8(connection: Connection) -> None:
    encoding = connection.info.parameter_status("server_encoding")
    if encoding not in ("UTF8", "SQL_ASCII", None):
        raise StoreError(f"The database's encoding is {encoding}. Create one with ENCODING 'UTF8'.")


def upgrade(connection: Connection) -> None:
    """Apply the pending migrations, within the caller's transaction."""
    tables = connection.execute(
        "SELECT c.relname FROM pg_namespace n LEFT JOIN pg_class c ON c.relnamespace = n.oid "
        "WHERE n.nspname = %s",
        [SCHEMA],
    ).fetchall()
    if not tables:
        connection.execute(f"CREATE SCHEMA {SCHEMA}")
    if ("schema_version",) not in tables:
        if any(name for (name,) in tables):
            raise StoreError(
                f"The schema {SCHEMA} holds tables that ownmem did not make. Use another database."
            )
        _run(connection, _FIRST_TABLES)
    [(version,)] = connection.execute(f"SELECT version FROM {SCHEMA}.schema_version")
    if migrations := schema.pending(version, "The database"):
        with _unforced(connection, is_spread=bool(citus.distributed_tables(connection))):
            for migration in migrations:
                _run(connection, f"{migration.engine};{migration.person}")
                if migration.step:
                    migration.step(PostgresSql(connection.cursor()))
                _run(connection, ";".join(f"DROP TABLE {table}" for table in migration.dropped))
        connection.execute("UPDATE schema_version SET version = %s", [schema.current_version()])


def distribute(connection: Connection) -> None:
    citus.require_cluster(connection)
    with _unforced(connection, is_spread=True):
        pass


@contextmanager
def _unforced(connection: Connection, *, is_spread: bool) -> Iterator[None]:
    """Let the tables' owner see every row. Afterwards all tables are protected, new ones too.

    Nobody else sees the gap: it is closed in this same transaction.
    """
    if is_spread:
        connection.execute(citus.IN_SEQUENCE)
    for table in _own_tables(connection):
        _run(connection, f"ALTER TABLE {table} NO FORCE ROW LEVEL SECURITY")
    yield
    # Statistics on owner_id would say that someone new has no rows, so that scanning all of
    # theirs looks free. Without them, a person's plans do not depend on who else is there.
    for table in set(own_table_names()) - citus.distributed_tables(connection):
        _run(connection, f"ALTER TABLE {table} ALTER COLUMN owner_id SET STATISTICS 0")
    if is_spread:
        citus.distribute(connection, own_table_names())
    for table in _own_tables(connection):
        _protect(connection, table)


def own_table_names() -> list[str]:
    return [*schema.person_tables(), "files"]


def _own_tables(connection: Connection) -> list[str]:
    own = [*own_table_names(), *schema.dropped_tables()]
    return [quoted(name) for _, name, _ in connection.execute(PERSON_TABLES) if name in own]


def _protect(connection: Connection, table: str) -> None:
    _run(
        connection,
        f"""
        ALTER TABLE {table} ENABLE ROW LEVEL SECURITY;
        ALTER TABLE {table} FORCE ROW LEVEL SECURITY;
        DROP POLICY IF EXISTS {POLICY} ON {table};
        CREATE POLICY {POLICY} ON {table} USING ({_IS_BOUND_OWNER}) WITH CHECK ({_IS_BOUND_OWNER})
        """,
    )


def _run(connection: Connection, script: str) -> None:
    # Byte order, as in SQLite: it is faster, and does not shift with the server's locale.
    script = re.sub(r"(?<!\bAS) TEXT\b", ' TEXT COLLATE "C"', script)
    for statement in schema.statements(script, **_DIALECT):
        connection.execute(statement.encode())
