"""Connections to people's databases, and a bounded shelf for the idle ones."""

import sqlite3
import time
from collections import deque
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Final
from uuid import UUID

from ownmem import limits
from ownmem.errors import StoreError
from ownmem.runtime.idling import SWEEPER
from ownmem.runtime.locks import Lock
from ownmem.store import schema
from ownmem.store.folder import sqlite
from ownmem.store.folder.forking import GATE
from ownmem.store.folder.registry import DATABASE

_WHAT: Final = f"This person's {DATABASE}"


class Database:
    """One connection to one person's file. Open it only within a registry transaction.

    Opening never waits for a lock.
    """

    def __init__(self, owner: UUID, folder: Path) -> None:
        self.owner = owner
        self.folder = folder
        self.used_at = time.monotonic()
        self._path = folder / DATABASE
        self._inode = self._path.stat().st_ino
        try:
            with ExitStack() as on_failure:
                self.connection = on_failure.enter_context(closing(sqlite.connect(self._path, 0)))
                self._version = self._checked_version()
                if self._version == 0:
                    self.upgrade()
                self.connection.execute(
                    f"PRAGMA busy_timeout = {limits.LOCK_WAIT_SECONDS * 1000:.0f}"
                )
                on_failure.pop_all()
        except UnicodeDecodeError:  # SQLite's own message quoted the damaged bytes
            raise sqlite3.DatabaseError("malformed database schema") from None

    def is_gone(self) -> bool:
        """Whether the file was erased or replaced since it was opened, by any process."""
        try:
            return self._path.stat().st_ino != self._inode
        except FileNotFoundError:
            return True

    def begin(self) -> sqlite.SqliteTransaction:
        return sqlite.SqliteTransaction(self.connection, self.owner, self.folder, self._inode)

    def scrub(self, *, compact: bool) -> None:
        """Empty the write-ahead log, which still holds the pages of deleted text."""
        if compact:  # SQLite overwrites a deleted row, but not the copies that moving it once left
            self.connection.execute("VACUUM")
        deadline = time.monotonic() + limits.LOCK_WAIT_SECONDS
        # SQLite waits for readers, but gives up at once during another process's checkpoint.
        while self.connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            if time.monotonic() > deadline:
                return
            time.sleep(0.01)

    def count_rows(self) -> dict[str, int]:
        sql = sqlite.SqliteSql(self.connection)
        tables = sql.column(
            "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%'"
        )
        return {table: sql.column(f'SELECT count(*) FROM "{table}"')[0] for table in tables}

    def upgrade(self) -> None:
        if self._version < schema.current_version():
            with sqlite.atomic(self.connection):
                sqlite.upgrade(self.connection, _WHAT, "person")
                sqlite.describe_indexes(self.connection)
                if self._version == 0:
                    self.begin().open_account()
            was_stored, self._version = self._version > 0, schema.current_version()
            if was_stored:
                with suppress(sqlite3.OperationalError):  # a full disk; the upgrade itself stands
                    self.scrub(compact=True)

    def _checked_version(self) -> int:
        version = sqlite.format_version(self.connection, _WHAT)
        if version == 0:
            self.connection.execute("PRAGMA journal_mode = WAL")
        elif self.connection.execute("SELECT owner_id FROM accounts").fetchall() != [
            (self.owner.bytes,)
        ]:
            raise StoreError(
                f"{_WHAT} belongs to another owner. Move it back to its own folder; to give "
                "one person's memory to another, export and restore it."
            )
        return version


def is_busy(error: sqlite3.Error) -> bool:
    code = getattr(error, "sqlite_errorcode", 0)  # errors of the Python module have none
    return code & 0xFF == sqlite3.SQLITE_BUSY


class Shelf:
    """Idle connections, the least recently used first."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._idle: deque[Database] = deque()
        self.closed = False

    def take(self, owner: UUID) -> Database | None:
        with self._lock:
            for database in reversed(self._idle):
                if database.owner == owner:
                    self._idle.remove(database)
                    return database
        return None

    def put(self, database: Database) -> None:
        SWEEPER.watch(self)
        with self._lock:
            database.used_at = time.monotonic()
            self._idle.append(database)
            is_full = self.closed or len(self._idle) > limits.IDLE_DATABASES
            oldest = self._idle.popleft() if is_full else None
        if oldest:
            oldest.connection.close()

    def drop(self, owner: UUID) -> None:
        while database := self.take(owner):
            database.connection.close()

    def drop_unused(self, since: float) -> None:
        with suppress(StoreError, sqlite3.Error), GATE.passed(), self._lock:
            while self._idle and self._idle[0].used_at < since:
                self._idle.popleft().connection.close()

    def empty(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().connection.close()
