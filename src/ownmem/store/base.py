"""The seam between features and stores.

Features write each query once, in the SQL that SQLite and Postgres share. Parameters are `:name`,
a list is `IN :names`, and the transaction binds `:owner` itself.

No planner knows how much one person has, so a query states its own join order: for each row so
far, `CROSS JOIN table alias ON (condition)` looks rows up by key.
"""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final, Literal, Protocol
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from ownmem.errors import ErasedError, InvalidInputError
from ownmem.records import Erased
from ownmem.values.owner import Owner

Row = tuple[Any, ...]
Vectors = NDArray[np.float32]
Access = Literal["read", "write", "create"]  # only "create" registers an unknown owner

CLOSED: Final = "The engine is closed. Open a new one with ownmem.open()."
NO_CUTOFF: Final = -(2**62)
ACCOUNT_COLUMNS: Final = (
    "incarnation, fingerprint, reembedding_to, seq, removed_seq, repacked_seq, settings"
)


@dataclass(slots=True)
class Account:
    """A person's row in `accounts`. Someone who is not in the store has no incarnation."""

    incarnation: str | None = None
    fingerprint: str | None = None
    reembedding_to: str | None = None
    seq: int = 0
    removed_seq: int = 0
    repacked_seq: int = 0
    settings: str | None = None
    copy: str = ""  # of the data: it differs once a backup has been restored over it


class Sql(ABC):
    """Statements within one transaction."""

    @abstractmethod
    def rows(self, sql: str, /, **params: object) -> list[Row]: ...

    @abstractmethod
    def run(self, sql: str, /, **params: object) -> int:
        """Run a statement that changes rows, and return how many."""

    @abstractmethod
    def column_names(self, table: str) -> list[str]: ...

    def row(self, sql: str, /, **params: object) -> Row | None:
        rows = self.rows(sql, **params)
        return rows[0] if rows else None

    def column(self, sql: str, /, **params: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, **params)]


class Files(Protocol):
    """A person's files, by relative POSIX path: on disk in a folder, and rows in Postgres."""

    def read(self, path: str, limit: int) -> bytes | None:
        """The content, or None if there is no such file. More than `limit` bytes is refused."""

    def write(self, path: str, data: bytes) -> None: ...

    def rename(self, path: str, new_path: str) -> None: ...

    def delete(self, path: str) -> bool: ...

    def stamps(self, path: str) -> dict[str, str]:
        """The file at `path`, or all below it, each with a stamp that changes when it does."""


def too_large(path: str, limit: int) -> InvalidInputError:
    return InvalidInputError(f"{path} is over {limit:,} bytes. Make it smaller.")


class Transaction(Sql):
    """The only way to a person's data. Writers of one person take turns."""

    account: Account
    files: Files
    _bound: dict[str, object]
    # Set after deleting text, so that the store drops what copies of it it can.
    scrub: bool = False
    compact: bool = False  # the same, however long it takes
    forgotten: tuple[str, ...] = ()  # ids, for the erasure log
    cutoff: int = NO_CUTOFF  # `:cutoff` in SQL. Turns from before it are past their retention
    space: Owner | None = None  # the owner, if it is one

    @abstractmethod
    def insert(self, table: str, rows: Sequence[Mapping[str, object]]) -> None:
        """Insert rows that have the same keys, adding `owner_id` to each."""

    def keep_turns_after(self, cutoff: int) -> None:
        self.cutoff = self._bound["cutoff"] = cutoff

    def take_seqs(self, count: int = 1) -> range:
        """The next numbers of the person's private sequence."""
        first = self.account.seq + 1
        self.account.seq += count
        self.run("UPDATE accounts SET seq = :seq WHERE owner_id = :owner", seq=self.account.seq)
        return range(first, first + count)

    def note_removal(self) -> None:
        """After deleting rows that a cache may hold."""
        self.account.removed_seq = self.take_seqs()[0]
        self.run("UPDATE accounts SET removed_seq = seq WHERE owner_id = :owner")

    def open_account(self) -> None:
        self.account = Account(incarnation=secrets.token_hex(16))
        self.insert("accounts", [{"incarnation": self.account.incarnation}])


class Store(Protocol):
    root: Path | None  # the folder that holds everyone's files, if there is one

    def transaction(self, owner: Owner, access: Access) -> AbstractContextManager[Transaction]: ...

    def engine_transaction(self, on: Sequence[str] | None = None) -> AbstractContextManager[Sql]:
        """A transaction on the engine tables. Open no other inside it.

        By default it runs alone. With `on`, it need only wait for those that run alone or share a
        name with it, and with no name in `on`, for none.
        """

    def folder_of(self, owner: Owner) -> Path | None:
        """Where the person's files are on disk, if they are."""

    def erase(self, owner: Owner, only: str | None = None) -> Erased:
        """With `only`, nothing is erased unless that is their incarnation, or "" for none."""

    def migrate(self) -> int:
        """Bring everything stored to the current format, and return its version."""

    def distribute(self) -> None:
        """Spread the people over the machines of a cluster."""

    def close(self) -> None: ...


def list_owners(store: Store) -> list[UUID]:
    with store.engine_transaction(on=()) as sql:
        return [UUID(owner) for owner in sql.column("SELECT owner FROM owners ORDER BY owner")]


class _NoFiles:
    def read(self, path: str, limit: int) -> bytes | None:
        return None

    def write(self, path: str, data: bytes) -> None:
        raise ErasedError

    def rename(self, path: str, new_path: str) -> None:
        raise ErasedError

    def delete(self, path: str) -> bool:
        return False

    def stamps(self, path: str) -> dict[str, str]:
        return {}


class UnknownPerson(Transaction):
    """Someone who is not in the store: every query finds no row, and nothing can be added."""

    def __init__(self) -> None:
        self.account = Account()
        self.files = _NoFiles()
        self._bound = {}

    def rows(self, sql: str, /, **params: object) -> list[Row]:
        return []

    def run(self, sql: str, /, **params: object) -> int:
        return 0

    def column_names(self, table: str) -> list[str]:
        return []

    def insert(self, table: str, rows: Sequence[Mapping[str, object]]) -> None:
        if rows:
            raise ErasedError
