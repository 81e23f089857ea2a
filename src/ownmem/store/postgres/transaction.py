"""The shared SQL, spoken to Postgres."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Final, Self
from uuid import UUID

import psycopg

from ownmem.store.base import NO_CUTOFF, Account, Row, Sql, Transaction
from ownmem.store.postgres.files import RowFiles

_ROWS_AT_ONCE: Final = 500


@lru_cache(maxsize=512)
def _translate(sql: str) -> bytes:
    # OFFSET 0 keeps the planner from turning the lookup back into a join of its own choosing.
    sql = re.sub(
        r"CROSS JOIN (\w+) (\w+) ON \(([^()]*)\)",
        r"CROSS JOIN LATERAL (SELECT * FROM \1 \2 WHERE \3 OFFSET 0) \2",
        sql.replace("%", "%%"),
    )
    sql = re.sub(r"\bIN (:\w+)", r"= ANY(\1)", sql)
    return re.sub(r"(?<![:\w]):(\w+)", r"%(\1)s", sql).encode()


class PostgresSql(Sql):
    """Once its block ends it refuses every call: the connection may be serving someone else."""

    def __init__(self, begun: psycopg.Cursor[Row], **bound: object) -> None:
        self._cursor = begun.connection.cursor(binary=True)
        self._bound = bound

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self._cursor.close()

    def rows(self, sql: str, /, **params: object) -> list[Row]:
        return self._cursor.execute(_translate(sql), params | self._bound).fetchall()

    def run(self, sql: str, /, **params: object) -> int:
        return self._cursor.execute(_translate(sql), params | self._bound).rowcount

    def column_names(self, table: str) -> list[str]:
        self.rows(f"SELECT * FROM {table} LIMIT 0")
        return [column.name for column in self._cursor.description or ()]


class PostgresTransaction(PostgresSql, Transaction):
    def __init__(self, begun: psycopg.Cursor[Row], owner: UUID, account: Account) -> None:
        super().__init__(begun, owner=owner, cutoff=NO_CUTOFF)
        self._owner = owner
        self.account = account
        self.files = RowFiles(self)

    def insert(self, table: str, rows: Sequence[Mapping[str, object]]) -> None:
        # One array for each column, since COPY is not allowed under row security.
        if not rows:
            return
        arrays = {name: [row[name] for row in rows] for name in rows[0]}
        arrays = {name: a for name, a in arrays.items() if any(value is not None for value in a)}
        unnested = ", ".join(["unnest(%b)"] * len(arrays))
        statement = f"INSERT INTO {table} (owner_id, {', '.join(arrays)}) SELECT %s, {unnested}"
        self._cursor.execute(statement.encode(), [self._owner, *arrays.values()])


class CitusTransaction(PostgresTransaction):
    def insert(self, table: str, rows: Sequence[Mapping[str, object]]) -> None:
        # Citus would turn INSERT ... SELECT into a COPY, which row security refuses.
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            some, names = rows[start : start + _ROWS_AT_ONCE], list(rows[0])
            values = ", ".join([f"('{self._owner}'{', %s' * len(names)})"] * len(some))
            statement = f"INSERT INTO {table} (owner_id, {', '.join(names)}) VALUES {values}"
            self._cursor.execute(statement.encode(), [row[name] for row in some for name in names])
