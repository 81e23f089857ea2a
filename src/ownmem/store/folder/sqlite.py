"""Opening, migrating and querying one SQLite file."""

import json
import re
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import Final, Literal
from uuid import UUID

from ownmem.errors import StoreError
from ownmem.store import schema
from ownmem.store.base import ACCOUNT_COLUMNS, NO_CUTOFF, Account, Row, Sql, Transaction
from ownmem.store.folder.files import FolderFiles
from ownmem.store.folder.forking import GATE

_Part = Literal["engine", "person"]
_APPLICATION_ID: Final = int.from_bytes(b"OWNM")
_DIALECT: Final = {"uuid": "BLOB", "vector": "BLOB", "bytes": "BLOB", "clustered": "WITHOUT ROWID"}


@contextmanager
def in_use() -> Iterator[None]:
    """Around every use of the folder. It keeps forks waiting, and raises `StoreError`."""
    try:
        with GATE.passed():
            yield
    except sqlite3.Error as error:
        if str(error).startswith("Could not decode"):  # it goes on to quote the text
            raise StoreError("The memory database holds damaged text.") from None
        raise StoreError(f"The memory database could not be used: {error}.") from error
    except OSError as error:
        # The file name is left out because it may hold a user id.
        raise StoreError(f"The data folder could not be used: {error.strerror}.") from None


def connect(path: Path, wait_seconds: float) -> sqlite3.Connection:
    """Open an existing file. Nothing is written to it."""
    connection = sqlite3.connect(
        f"{path.as_uri()}?mode=rw",
        uri=True,
        timeout=wait_seconds,
        isolation_level=None,
        check_same_thread=False,
    )
    try:
        connection.executescript(
            "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = FULL;"
            "PRAGMA temp_store = MEMORY"
        )
    except BaseException:
        connection.close()
        raise
    return connection


def create_file(path: Path) -> None:
    # Closing a descriptor of an open database would drop this process's locks on it.
    if not path.exists():
        path.touch(mode=0o600)


def format_version(connection: sqlite3.Connection, what: str) -> int:
    """The format of an ownmem database, or 0 for an empty file. Any other file is refused."""
    application, version, tables = connection.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if application != _APPLICATION_ID and (application or version or tables):
        raise StoreError(f"{what} was not made by ownmem. Move it away, or use another folder.")
    schema.pending(version, what)
    return int(version)


def upgrade(connection: sqlite3.Connection, what: str, part: _Part) -> None:
    """Apply the pending migrations, within the caller's write transaction."""
    version = format_version(connection, what)
    if pending := tuple(schema.pending(version, what)):
        if version:
            _migrate(connection, pending, part)
        else:
            for statement in _layout(pending, part):
                connection.execute(statement)
        connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {schema.current_version()}")


def _migrate(
    connection: sqlite3.Connection, migrations: Sequence[schema.Migration], part: _Part
) -> None:
    for migration in migrations:
        run_script(connection, getattr(migration, part))
        if part == "person" and migration.step:
            migration.step(SqliteSql(connection))
        for table in migration.dropped if part == "person" else ():
            connection.execute(f"DROP TABLE {table}")


@cache
def _layout(migrations: tuple[schema.Migration, ...], part: _Part) -> list[str]:
    """What the migrations make of an empty file. Altering a table is far slower than making it."""
    with closing(sqlite3.connect(":memory:")) as scratch:
        _migrate(scratch, migrations, part)
        return SqliteSql(scratch).column("SELECT sql FROM sqlite_master WHERE sql IS NOT NULL")


def describe_indexes(connection: sqlite3.Connection) -> None:
    """Tell the planner that a great many rows share an owner. Untold, it assumes that ten do."""
    connection.execute("ANALYZE sqlite_master")  # makes the statistics table
    connection.execute("DELETE FROM sqlite_stat1")
    indexes = connection.execute(
        'SELECT t.name, i.name, i."unique", (SELECT count(*) FROM pragma_index_info(i.name)) '
        "FROM sqlite_master t, pragma_index_list(t.name) i WHERE t.type = 'table'"
    ).fetchall()
    for table, index, is_unique, columns in indexes:
        # The table's rows, then the rows that share each longer prefix of the key.
        rows = [10_000_000, 100_000, *[10] * (columns - 1)]
        if is_unique:
            rows[-1] = 1
        statistics = (table, index, " ".join(map(str, rows)))
        connection.execute("INSERT INTO sqlite_stat1 VALUES (?, ?, ?)", statistics)
    connection.execute("ANALYZE sqlite_master")  # loads it


def run_script(connection: sqlite3.Connection, script: str) -> None:
    for statement in schema.statements(script, **_DIALECT):
        connection.execute(statement)


@contextmanager
def atomic(connection: sqlite3.Connection) -> Iterator[None]:
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield


@lru_cache(maxsize=512)
def _translate(sql: str) -> str:
    sql = re.sub(r"\bIN (:\w+)", r"IN (SELECT value FROM json_each(\1))", sql)
    return sql.replace("string_agg(", "group_concat(")


class SqliteSql(Sql):
    def __init__(self, connection: sqlite3.Connection, **bound: object) -> None:
        self._connection = connection
        self._bound = bound

    def rows(self, sql: str, /, **params: object) -> list[Row]:
        return self._execute(sql, params).fetchall()

    def run(self, sql: str, /, **params: object) -> int:
        return self._execute(sql, params).rowcount

    def column_names(self, table: str) -> list[str]:
        return self.column("SELECT name FROM pragma_table_info(:table)", table=table)

    def _execute(self, sql: str, params: Mapping[str, object]) -> sqlite3.Cursor:
        values = {k: json.dumps(v) if isinstance(v, list) else v for k, v in params.items()}
        return self._connection.execute(_translate(sql), values | self._bound)


class SqliteTransaction(SqliteSql, Transaction):
    files: FolderFiles

    def __init__(
        self, connection: sqlite3.Connection, owner: UUID, folder: Path, inode: int
    ) -> None:
        super().__init__(connection, owner=owner.bytes, cutoff=NO_CUTOFF)
        self._owner = owner.bytes
        self.files = FolderFiles(folder)
        row = self.row(f"SELECT {ACCOUNT_COLUMNS} FROM accounts WHERE owner_id = :owner")
        # A backup that is restored into the same file changes the schema's version.
        [[schema_version]] = connection.execute("PRAGMA schema_version")
        self.account = Account(*row or ())
        self.account.copy = f"{inode}/{schema_version}"

    def end(self) -> None:
        """Refuse every later call: the connection may be serving another transaction."""
        del self._connection

    def insert(self, table: str, rows: Sequence[Mapping[str, object]]) -> None:
        if rows:
            columns = list(rows[0])
            self._connection.executemany(
                f"INSERT INTO {table} (owner_id, {', '.join(columns)}) "
                f"VALUES (?{', ?' * len(columns)})",
                ((self._owner, *map(row.__getitem__, columns)) for row in rows),
            )
