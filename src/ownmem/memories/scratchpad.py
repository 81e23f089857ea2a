"""`context.json`: a small JSON object for what is going on right now."""

import json
import logging
import re
from collections.abc import Mapping
from itertools import count, takewhile
from typing import Any, Final

from ownmem import limits
from ownmem.errors import InvalidInputError, StaleError
from ownmem.records.documents import Scratchpad
from ownmem.scope import Scope
from ownmem.store.base import Transaction
from ownmem.values import checks
from ownmem.values.digests import digest
from ownmem.values.times import from_micros

FILE: Final = "context.json"
SET_ASIDE: Final = "context.corrupt-{}.json"
_FILE_BYTES: Final = 8 * limits.SCRATCHPAD_BYTES  # indented, or saved as UTF-16, it takes more

log = logging.getLogger("ownmem")


def read(scope: Scope) -> dict[str, Any]:
    with scope.read() as tx:
        fields = stored(tx)
    if fields is None:
        with scope.write() as tx:
            fields = stored_or_set_aside(tx)
    return _default() | fields


def get(scope: Scope) -> Scratchpad:
    fields = read(scope)
    return Scratchpad(fields, _version_of(fields))


def merge(
    scope: Scope, changes: Mapping[str, object], if_version: str | None = None
) -> dict[str, Any]:
    if_version = checks.optional_name(if_version, "if_version")
    changes = scope.masked(checked(changes))
    if if_version and if_version != get(scope).version:  # before a refusal could register anyone
        raise StaleError
    scope = scope.pinned(create=True)
    with scope.write() as tx:
        before = stored_or_set_aside(tx)
        if if_version not in (None, _version_of(before)):
            raise StaleError
        stamp = {"updated_at": from_micros(scope.now()).isoformat()}
        fields = before | changes | stamp
        merged = checked(
            _default()
            | {key: value for key, value in fields.items() if changes.get(key, ...) is not None}
            | stamp
        )
        store(tx, merged)
    return merged


def store(tx: Transaction, fields: Mapping[str, object]) -> None:
    data = json.dumps(fields, ensure_ascii=False, indent=2).encode()
    if len(data) > _FILE_BYTES:
        data = json.dumps(fields, ensure_ascii=False).encode()
    tx.files.write(FILE, data + b"\n")


def is_file(path: str) -> bool:
    return path == FILE or re.fullmatch(r"context\.corrupt-[0-9]{1,6}\.json", path) is not None


def files(tx: Transaction) -> list[str]:
    """The scratchpad's path, and those of the corrupt ones that were set aside."""
    return [FILE, *takewhile(tx.files.stamps, map(SET_ASIDE.format, count(1)))]


def parse(data: bytes) -> dict[str, Any]:
    try:
        return checked(json.loads(data))
    except (ValueError, RecursionError):
        raise InvalidInputError(f"{FILE} is not a JSON object within the limits.") from None


def _version_of(fields: dict[str, Any]) -> str:
    """By content, since the file may be edited by hand."""
    return digest(_default() | fields)[:16]


def _default() -> dict[str, Any]:
    return {
        "session_id": None,
        "active_topic": None,
        "last_interaction": None,
        "pending_decisions": [],
        "entities_seen": [],
        "updated_at": None,
    }


def checked(fields: object) -> dict[str, Any]:
    return checks.json_object(fields, "The scratchpad", limits.SCRATCHPAD_BYTES)


def stored(tx: Transaction) -> dict[str, Any] | None:
    """The fields in the file, or None if it is corrupt."""
    try:
        data = tx.files.read(FILE, _FILE_BYTES)
        return {} if data is None else parse(data)
    except InvalidInputError:
        return None


def stored_or_set_aside(tx: Transaction) -> dict[str, Any]:
    fields = stored(tx)
    if fields is None:
        name = next(free for free in map(SET_ASIDE.format, count(1)) if not tx.files.stamps(free))
        tx.files.rename(FILE, name)
        log.warning("A corrupt %s was set aside as %s. The scratchpad is empty.", FILE, name)
    return fields or {}
