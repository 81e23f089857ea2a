"""A rate limit for each key, counted by this process."""

import time
from collections.abc import Hashable

from ownmem.errors import LimitError


class Rates:
    """Each key may spend a minute's worth at once. Use it from the event loop alone."""

    def __init__(self, per_minute: int | None) -> None:
        self._per_minute = per_minute
        self._paid_at: dict[Hashable, float] = {}  # when a key's spending is worked off

    def spend(self, key: Hashable) -> None:
        if self._per_minute is None:
            return
        now = time.monotonic()
        due = max(self._paid_at.get(key, now), now) + 60 / self._per_minute
        if due - now > 60.000001:
            raise LimitError(f"This key is limited to {self._per_minute} requests a minute.")
        self._paid_at.pop(key, None)
        self._paid_at[key] = due
        while self._paid_at[oldest := next(iter(self._paid_at))] < now:
            del self._paid_at[oldest]
