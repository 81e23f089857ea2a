"""One person's settings, which every transaction reads with their account."""

import json
from dataclasses import asdict
from datetime import tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from ownmem.records import Settings
from ownmem.store.base import Account, Transaction


def of(account: Account) -> Settings:
    return Settings(**json.loads(account.settings or "{}"))


def zone(account: Account) -> tzinfo | None:
    name = of(account).time_zone
    try:
        return ZoneInfo(name) if name else None
    except ZoneInfoNotFoundError:  # set where the database of zones was newer
        return None


def store(tx: Transaction, settings: Settings) -> None:
    given = {name: value for name, value in asdict(settings).items() if value is not None}
    tx.account.settings = json.dumps(given) if given else None
    tx.run("UPDATE accounts SET settings = :new WHERE owner_id = :owner", new=tx.account.settings)
