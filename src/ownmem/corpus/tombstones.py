"""Deleted stays deleted. A deletion keeps an item's key, hashed with a secret of the person's."""

import hmac
import secrets
from collections.abc import Iterable, Mapping

from ownmem.corpus import reading
from ownmem.store.base import Transaction
from ownmem.values.digests import digest


def secrets_of(tx: Transaction) -> list[str]:
    return tx.column("SELECT secret FROM mark_secrets WHERE owner_id = :owner ORDER BY secret")


def own_secret(tx: Transaction) -> str:
    """The one to write with. Any will do, since all are tried on reading."""
    if not (known := secrets_of(tx)):
        add_secrets(tx, known := [secrets.token_hex(32)])
    return known[0]


def add_secrets(tx: Transaction, given: Iterable[str]) -> None:
    tx.insert("mark_secrets", [{"secret": each} for each in set(given) - set(secrets_of(tx))])


def keyed(secret: str, key: str) -> str:
    return hmac.digest(secret.encode(), key.encode(), "sha256").hex()[:32]


def find(tx: Transaction, keys: Iterable[str]) -> dict[str, str]:
    """The id that each deleted key had."""
    wanted = list(keys)
    known = secrets_of(tx) if wanted else []
    marks = {keyed(secret, key): key for key in wanted for secret in known}
    return {marks[mark]: item_id for mark, item_id in find_marks(tx, marks).items()}


def find_marks(tx: Transaction, marks: Iterable[str]) -> dict[str, str]:
    """The same by the marks themselves, which format 2 did not key."""
    query = "SELECT mark, item_id FROM tombstones WHERE owner_id = :owner AND mark IN :marks"
    wanted = list(marks)
    return {row[0]: row[1] for row in (tx.rows(query, marks=wanted) if wanted else ())}


def bury(tx: Transaction, item_ids: list[str]) -> None:
    """Before the items are deleted."""
    query = "SELECT id, mark, message_key FROM items WHERE owner_id = :owner AND id IN :ids"
    known = {id: (mark, key) for id, mark, key in tx.rows(query, ids=item_ids) if mark or key}
    keys = {}
    for each in reading.versions(tx, "v.item_id IN :ids", ids=list(known)) if known else ():
        mark, key = known[each.id]
        keys[key or mark] = each.id
        # Formats 1 and 2 knew a message by its id alone, and a fact by its line.
        keys[digest(key or each.client, each.content)] = each.id
    put(tx, keys)


def seal(tx: Transaction, item_ids: list[str]) -> None:
    """Before words are cut from items: they are still known again, by keyed hashes alone."""
    bury(tx, item_ids)
    tx.run(
        "UPDATE items SET message_key = NULL, mark = NULL WHERE owner_id = :owner AND id IN :ids",
        ids=item_ids,
    )


def note_lapsed(tx: Transaction, turn_ids: Iterable[str]) -> None:
    """Nobody chose to delete these turns, so a longer retention lets them in again."""
    put(tx, {digest("lapsed", turn_id): turn_id for turn_id in turn_ids})


def lapsed(tx: Transaction, turn_ids: Iterable[str]) -> set[str]:
    return set(find(tx, (digest("lapsed", turn_id) for turn_id in turn_ids)).values())


def put(tx: Transaction, keys: Mapping[str, str]) -> None:
    if keys:
        own, known = own_secret(tx), secrets_of(tx)
        drop(tx, [keyed(secret, key) for key in keys for secret in known])
        tx.insert("tombstones", [{"mark": keyed(own, k), "item_id": keys[k]} for k in keys])


def add(tx: Transaction, marks: Mapping[str, str]) -> dict[str, str]:
    """Return those that are new."""
    known = find_marks(tx, marks)
    new = {mark: item_id for mark, item_id in marks.items() if mark not in known}
    tx.insert("tombstones", [{"mark": mark, "item_id": new[mark]} for mark in new])
    return new


def drop(tx: Transaction, marks: list[str]) -> None:
    tx.run("DELETE FROM tombstones WHERE owner_id = :owner AND mark IN :marks", marks=marks)


def everyone(tx: Transaction) -> dict[str, str]:
    rows = tx.rows("SELECT mark, item_id FROM tombstones WHERE owner_id = :owner ORDER BY mark")
    return {row[0]: row[1] for row in rows}
