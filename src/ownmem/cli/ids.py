"""Short ids. A prefix is looked up among the person's own ids, and must fit exactly one."""

from collections.abc import Iterable

from ownmem.client.remote import client_of
from ownmem.errors import InvalidInputError, NotFoundError
from ownmem.handle import OwnerMemory

_SHORTEST = 4  # a slip of the hand must not name something to delete


def memory(mem: OwnerMemory, typed: str) -> str:
    found = client_of(mem).call("GET", "/v1/ids", query={"prefix": _prefix(typed)})
    return among(found, typed, "memory")


def among(ids: Iterable[str], typed: str, what: str) -> str:
    prefix = _prefix(typed)
    found = sorted({id for id in ids if id.startswith(prefix)})
    if not found:
        raise NotFoundError(f"No {what} has that id.")
    if len(found) > 1:
        raise InvalidInputError(f"Several ids start like that: {', '.join(found)}. Type more.")
    return found[0]


def _prefix(typed: str) -> str:
    if len(prefix := typed.strip().lower()) < _SHORTEST:
        raise InvalidInputError(f"Give at least the first {_SHORTEST} characters of the id.")
    return prefix[:64]
