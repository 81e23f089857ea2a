"""The versions that a client last read, so that it cannot write over what has changed since."""

from typing import Any, Final
from uuid import UUID

from ownmem.locks import Lock

_KEPT: Final = 100_000


class Reads:
    """Over HTTP a person's clients cannot be told apart, so they share what was read.

    There a write does not count as a read: one client's would let another's stale write through.
    """

    def __init__(self, *, is_shared: bool) -> None:
        self._is_shared = is_shared
        self._lock = Lock()
        self._versions: dict[int, object] = {}  # by a hash, which keeps no name in memory

    def read(self, owner: UUID, what: str, version: object) -> None:
        with self._lock:
            self._versions.pop(key := hash((owner, what)), None)
            self._versions[key] = version
            if len(self._versions) > _KEPT:
                del self._versions[next(iter(self._versions))]

    def wrote(self, owner: UUID, what: str, version: object) -> None:
        if not self._is_shared:
            self.read(owner, what, version)

    def version(self, owner: UUID, what: str) -> Any:  # noqa: ANN401
        return self._versions.get(hash((owner, what)))
