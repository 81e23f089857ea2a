"""Transactions and erase on Postgres.

Nothing is set or locked beyond a transaction, so a transaction pooler may sit in between.
Locks are taken in one order: a person's, then the engine's.
"""

import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Final

from psycopg.sql import Literal

from ownmem import limits
from ownmem.errors import StoreError
from ownmem.records import Erased
from ownmem.runtime import forks
from ownmem.runtime.locks import KeyedLocks, lock_timeout
from ownmem.store import schema
from ownmem.store.base import ACCOUNT_COLUMNS, Access, Account, Sql, Transaction, UnknownPerson
from ownmem.store.postgres import citus, confinement, migrating
from ownmem.store.postgres.catalog import OWNER_SETTING, PERSON_TABLES, SCHEMA, quoted
from ownmem.store.postgres.connections import Connections
from ownmem.store.postgres.transaction import CitusTransaction, PostgresSql, PostgresTransaction
from ownmem.values.owner import Owner

_BEGIN_READ: Final = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
# A foreign key's check keeps the plan it got when its table was small, which makes a later bulk
# load quadratic. So each write plans afresh.
_BEGIN_WRITE: Final = "BEGIN ISOLATION LEVEL READ COMMITTED; DISCARD PLANS"
# The planner cannot know how much one person has. Looking rows up by key is right for any amount,
# and never reads other people's.
_PLANS_TO_AVOID: Final = ("seqscan", "bitmapscan", "hashjoin", "mergejoin")
_ON_EVERY_NODE: Final = {f"enable_{plan}": "off" for plan in _PLANS_TO_AVOID} | {"jit": "off"}
_FOR_WORKERS: Final = "; ".join(
    [*(f"SET LOCAL {name} = {value}" for name, value in _ON_EVERY_NODE.items()), citus.PROPAGATE]
)
# Locks on two numbers never collide with people's, which are on one.
_LOCK_SETUP: Final = f"SELECT pg_advisory_xact_lock({int.from_bytes(b'OWNM')}, 1)"
_LOCK_ENGINE: Final = f"SELECT pg_advisory_xact_lock({int.from_bytes(b'OWNM')}, 2)"

_SHARE_ENGINE: Final = _LOCK_ENGINE.replace("_lock(", "_lock_shared(")
# What a restore or `distribute` changes under a live engine: a table's file.
_CATALOG: Final = (
    "pg_relation_filenode('accounts') || '/' || extract(epoch FROM pg_postmaster_start_time())"
)
_LONGEST_PAUSE: Final = 0.05


@dataclass(frozen=True, slots=True)
class _Setup:
    """What was found when the database was last inspected."""

    copy: str
    configure: str  # a SELECT that sets what every transaction needs
    is_distributed: bool

    def trips(self, begin: str, owner_id: str, *then: str) -> list[str]:
        """What to send, to begin a transaction as that owner and then run some statements."""
        first = f"{begin}; {self.configure}"
        if not self.is_distributed:
            return [
                "; ".join([f"{first}, set_config('{OWNER_SETTING}', '{owner_id}', true)", *then])
            ]
        # Citus passes on all the text that came with a SET, so that text holds nothing else.
        binding = f"{_FOR_WORKERS}; SET LOCAL {OWNER_SETTING} = '{owner_id}'"
        return [first, binding, *(["; ".join(then)] if then else [])]


class PostgresStore:
    root: Path | None = None

    def __init__(self, url: str, pool_size: int) -> None:
        self._connections = Connections(url, pool_size)
        self._setup = self._inspect()
        self._writers = KeyedLocks()

    def distribute(self) -> None:
        self._setup = self._inspect(distributing=True)

    def _inspect(self, *, distributing: bool = False) -> _Setup:
        with self._connections.store_errors(), self._connections.direct() as connection:
            migrating.require_utf8(connection)
            citus.refuse_worker(connection)
            connection.execute(f"{_BEGIN_WRITE}; {_LOCK_SETUP}")
            search_path = f"{SCHEMA}, pg_temp"
            connection.execute("SELECT set_config('search_path', %s, true)", [search_path])
            migrating.upgrade(connection)
            if distributing:
                migrating.distribute(connection)
            is_distributed = bool(citus.distributed_tables(connection))
            role = confinement.confined_role(connection, logs_in=is_distributed)
            confinement.require_policies_bind(connection)
            [(copy,)] = connection.execute(f"SELECT {_CATALOG}")
            settings = ({"role": role} if role else {}) | {
                "search_path": search_path,
                "row_security": "on",
                "lock_timeout": f"{limits.LOCK_WAIT_SECONDS}s",
                **_ON_EVERY_NODE,
            }
            configure = "SELECT " + ", ".join(
                f"set_config('{name}', {Literal(value).as_string()}, true)"
                for name, value in settings.items()
            )
            if is_distributed:  # the workers are asked over new connections, which see commits
                connection.execute(f"COMMIT; BEGIN; {configure}".encode())
                citus.require_policies_bind(connection)
        return _Setup(copy, configure, is_distributed)

    @contextmanager
    def transaction(self, owner: Owner, access: Access) -> Iterator[Transaction]:
        with self._bound(owner, access) as transaction:
            if transaction.account.incarnation is None and access == "create":
                transaction.run(
                    "INSERT INTO owners (owner) VALUES (:id) ON CONFLICT DO NOTHING",
                    id=str(owner.id),
                )
                transaction.open_account()
            yield transaction if transaction.account.incarnation else UnknownPerson()

    @contextmanager
    def engine_transaction(self, on: Sequence[str] | None = None) -> Iterator[Sql]:
        locks = [_LOCK_ENGINE] if on is None else [_SHARE_ENGINE] * bool(on)
        for number in sorted({zlib.crc32(name.encode()) >> 1 for name in on or ()}):
            locks.append(f"SELECT pg_advisory_xact_lock({int.from_bytes(b'OWNN')}, {number})")
        begin = self._setup.trips(_BEGIN_WRITE, "", *locks)
        with self._connections.transaction(*begin) as cursor, PostgresSql(cursor) as sql:
            yield sql

    def folder_of(self, owner: Owner) -> Path | None:
        return None

    def erase(self, owner: Owner, only: str | None = None) -> Erased:
        with self._bound(owner, "write") as tx:
            if only not in (None, tx.account.incarnation or ""):
                return Erased(rows=0, files=0, tables={})
            tables = sorted(name for _, name, _ in tx.rows(PERSON_TABLES))
            # In one statement, foreign keys are checked at its end, so their order cannot matter.
            deletes = ", ".join(
                f"deleted_{n} AS (DELETE FROM {SCHEMA}.{quoted(table)} "
                f"WHERE owner_id = '{owner.id}' RETURNING 1)"
                for n, table in enumerate(tables)
            )
            counts = ", ".join(f"(SELECT count(*) FROM deleted_{n})" for n in range(len(tables)))
            [row] = tx.rows(f"WITH {deletes} SELECT {counts}")
            tx.rows(_LOCK_ENGINE)
            tx.run("DELETE FROM owners WHERE owner = :id", id=str(owner.id))
        removed = dict(zip(tables, row, strict=True)) if any(row) else {}
        return Erased(rows=sum(row), files=removed.get("files", 0), tables=removed)

    def migrate(self) -> int:
        with self.engine_transaction():
            return schema.current_version()  # opening the store did it

    def close(self) -> None:
        self._connections.close()

    @contextmanager
    def _bound(self, owner: Owner, access: Access) -> Iterator[PostgresTransaction]:
        """A writer that waits for another holds no connection, which other people need."""
        forks.notice()
        deadline, pause = time.monotonic() + limits.LOCK_WAIT_SECONDS, 0.001
        with nullcontext() if access == "read" else self._writers.writer(owner.id):
            while True:
                setup = self._setup
                with self._connections.transaction(*_begin(setup, owner, access)) as cursor:
                    account = cursor.fetchone()
                    [(is_my_turn, bound, copy)] = cursor.set_result(-2).fetchall()
                    if bound != str(owner.id):
                        cursor.connection.close()
                        raise StoreError("Postgres answered for another call. Nothing was read.")
                    if is_my_turn and copy == setup.copy:
                        found = Account(*(*account, copy)) if account else Account()
                        kind = CitusTransaction if setup.is_distributed else PostgresTransaction
                        with kind(cursor, owner.id, found) as tx:
                            yield tx
                        return
                if copy != setup.copy:  # restored or distributed since
                    self._setup = self._inspect()
                if time.monotonic() > deadline:
                    raise lock_timeout()
                time.sleep(pause := min(2 * pause, _LONGEST_PAUSE))


def _begin(setup: _Setup, owner: Owner, access: Access) -> list[str]:
    """Begin, bind the owner, try for their lock and read their account."""
    halves = (owner.id.bytes[:8], owner.id.bytes[8:])
    key = int.from_bytes(halves[0], signed=True) ^ int.from_bytes(halves[1], signed=True)
    begin, turn = (
        (_BEGIN_READ, "true")
        if access == "read"
        else (_BEGIN_WRITE, f"pg_try_advisory_xact_lock({key})")
    )
    return setup.trips(
        begin,
        str(owner.id),
        f"SELECT {turn}, current_setting('{OWNER_SETTING}'), {_CATALOG}",
        f"SELECT {ACCOUNT_COLUMNS} FROM accounts WHERE owner_id = '{owner.id}'",
    )
