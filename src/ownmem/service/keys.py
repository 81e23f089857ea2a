"""Keys, links to the Console and its sessions. Only their hashes are stored."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Final, Literal
from uuid import UUID

from ownmem.errors import InvalidInputError, NotFoundError
from ownmem.owner import Owner
from ownmem.scope import EngineParts, Scope
from ownmem.service import audit
from ownmem.store.base import Row, Sql
from ownmem.times import from_micros, from_optional_micros, to_micros

Kind = Literal["person", "service", "operator", "link", "session"]

PREFIX: Final = "om_"
LINK_LIFE: Final = timedelta(minutes=5)
SESSION_LIFE: Final = timedelta(hours=8)

_COLUMNS: Final = "id, kind, owner, is_read_only, created_at, expires_at"
_IS_VALID: Final = "digest = :digest AND (expires_at IS NULL OR expires_at > :now)"


@dataclass(frozen=True, slots=True)
class Key:
    id: str
    kind: Kind
    owner_id: UUID | None
    read_only: bool
    created_at: datetime
    expires_at: datetime | None


@dataclass(frozen=True, slots=True)
class NewKey(Key):
    key: str  # shown this once


def create(
    parts: EngineParts,
    actor: str,
    kind: Kind,
    owner: Owner | None = None,
    *,
    read_only: bool = False,
    expires_at: int | None = None,
) -> NewKey:
    if expires_at is not None and expires_at <= to_micros(parts.clock()):
        raise InvalidInputError("The expiry is in the past.")
    if owner:
        Scope(parts, owner).pinned(create=True)  # so that the key goes with their erase
    with parts.store.engine_transaction(on=()) as sql:
        return _add(parts, sql, actor, kind, owner.id if owner else None, read_only, expires_at)


def find(parts: EngineParts, secret: str) -> Key | None:
    """Read afresh for each request, so that a revocation holds on every worker at once."""
    with parts.store.engine_transaction(on=()) as sql:
        query = f"SELECT {_COLUMNS} FROM api_keys WHERE {_IS_VALID}"
        row = sql.row(query, digest=_digest(secret), now=to_micros(parts.clock()))
    return _key(row) if row else None


def open_session(parts: EngineParts, link: str) -> NewKey | None:
    """Use up a link."""
    now = parts.clock()
    with parts.store.engine_transaction(on=()) as sql:
        used = f"DELETE FROM api_keys WHERE kind = 'link' AND {_IS_VALID} RETURNING {_COLUMNS}"
        if (row := sql.row(used, digest=_digest(link), now=to_micros(now))) is None:
            return None
        key, until = _key(row), to_micros(now + SESSION_LIFE)
        return _add(parts, sql, key.id, "session", key.owner_id, key.read_only, until)


def listed(parts: EngineParts, limit: int, after: str | None) -> list[Key]:
    with parts.store.engine_transaction(on=()) as sql:
        query = f"SELECT {_COLUMNS} FROM api_keys WHERE id > :after ORDER BY id LIMIT :limit"
        return list(map(_key, sql.rows(query, after=after or "", limit=limit)))


def revoke(parts: EngineParts, actor: str, key_id: str, *, only_peoples: bool = False) -> None:
    condition = "id = :id AND owner IS NOT NULL" if only_peoples else "id = :id"
    with parts.store.engine_transaction(on=()) as sql:
        row = sql.row(f"DELETE FROM api_keys WHERE {condition} RETURNING {_COLUMNS}", id=key_id)
        if row is None:
            raise NotFoundError("No key has that id.")
        audit.add(parts, sql, "revoke_key", actor, _key(row).owner_id, key_id)


def _add(
    parts: EngineParts,
    sql: Sql,
    actor: str,
    kind: Kind,
    owner: UUID | None,
    read_only: bool,
    expires_at: int | None,
) -> NewKey:
    secret, key_id, now = PREFIX + secrets.token_urlsafe(32), secrets.token_hex(8), parts.clock()
    sql.run("DELETE FROM api_keys WHERE expires_at <= :now", now=to_micros(now))
    sql.run(
        f"INSERT INTO api_keys (digest, {_COLUMNS}) "
        "VALUES (:digest, :id, :kind, :whose, :read_only, :now, :expires_at)",
        digest=_digest(secret),
        id=key_id,
        kind=kind,
        whose=owner and str(owner),
        read_only=int(read_only),
        now=to_micros(now),
        expires_at=expires_at,
    )
    audit.add(parts, sql, f"create_{kind}_key", actor, owner, key_id)
    return NewKey(key_id, kind, owner, read_only, now, from_optional_micros(expires_at), secret)


def _key(row: Row) -> Key:
    key_id, kind, owner, read_only, created_at, expires_at = row
    times = from_micros(created_at), from_optional_micros(expires_at)
    return Key(key_id, kind, owner and UUID(owner), bool(read_only), *times)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
