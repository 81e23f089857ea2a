"""The versions that a client last read, so that it cannot write over what has changed since."""

from typing import Any, Final
from uuid import UUID

from ownmem.runtime.locks import Lock

_KEPT: Final = 100_000


class Reads:
    """Over HTTP a person's clients cannot be told apart, so they share what was read.

    There a write uses up one read. While other reads of that version remain, so does the version.
    """

    def __init__(self, *, is_shared: bool) -> None:
        self._is_shared = is_shared
        self._lock = Lock()
        # A version and how often it was read, by a hash, which keeps no name in memory.
        self._versions: dict[int, tuple[Any, int]] = {}

    def read(self, owner: UUID, what: str, version: object) -> None:
        with self._lock:
            last, count = self._versions.pop(key := hash((owner, what)), (None, 0))
            self._versions[key] = version, count * (last == version) + 1
            if len(self._versions) > _KEPT:
                del self._versions[next(iter(self._versions))]

    def wrote(self, owner: UUID, what: str, version: object) -> None:
        with self._lock:
            if (key := hash((owner, what))) in self._versions:
                last, count = self._versions[key]
                is_held = self._is_shared and count > 1
                self._versions[key] = (last, count - 1) if is_held else (version, 0)

    def unspent(self, owner: UUID, what: str) -> Any:  # noqa: ANN401
        """The version, if this client may have seen it. Over HTTP another may have written it."""
        version, count = self._versions.get(hash((owner, what)), (None, 0))
        return version if count or not self._is_shared else None

    def version(self, owner: UUID, what: str) -> Any:  # noqa: ANN401
        return self._versions.get(hash((owner, what)), (None, 0))[0]
