"""One person's memory."""

from typing import TYPE_CHECKING

from ownmem.methods import Methods
from ownmem.released import ReleasedMethods

if TYPE_CHECKING:
    from ownmem.aio import AsyncOwnerMemory
    from ownmem.scope import Scope


class OwnerMemory(Methods, ReleasedMethods):
    """Get one from `for_user`, `for_owner` or `default_owner`. It is thread-safe."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"OwnerMemory({self.owner_id})"

    @property
    def aio(self) -> "AsyncOwnerMemory":
        """The same methods as coroutines."""
        from ownmem.aio import AsyncOwnerMemory  # asyncio is slow to import

        return AsyncOwnerMemory(self)


def scope_of(memory: OwnerMemory) -> "Scope":
    """For ownmem's own surfaces, where they need more than the public methods."""
    return memory._scope
