"""Forgetting reaches what the person wrote in a space alone. A shared copy follows its source."""

from collections.abc import Iterable
from contextlib import suppress

from ownmem.errors import ErasedError
from ownmem.memories import forgetting, planning
from ownmem.records.forgetting import Cut, ForgetPlan
from ownmem.scope import Scope
from ownmem.spaces import following, members


def plan(person: Scope, topic: str) -> ForgetPlan:
    return planning.plan(person, topic, _written(person))


def preview(person: Scope, ids: Iterable[str]) -> list[Cut]:
    return [cut for scope, some in _divided(person, ids) for cut in forgetting.preview(scope, some)]


def forget(person: Scope, ids: Iterable[str]) -> int:
    (_, own), *shared = _divided(person, ids)
    count = forgetting.forget(person, own)
    for space, some in shared:
        with suppress(ErasedError):
            count += forgetting.forget(space, some)
    return count


def _divided(person: Scope, ids: Iterable[str]) -> list[tuple[Scope, list[str]]]:
    """The ids by who holds them, the person first. All are checked before any owner is changed."""
    wanted, shared = forgetting.checked(ids), []
    for space, written in _written(person):
        with space.read() as tx:
            if some := forgetting.existing(tx, wanted, among=written):
                shared.append((space, some))
    elsewhere = {id for _, some in shared for id in some}
    own = [id for id in wanted if id not in elsewhere]
    if shared:
        with person.read() as tx:
            forgetting.require(wanted, elsewhere.union(forgetting.existing(tx, own)))
    return [(person, own), *shared]


def _written(person: Scope) -> list[tuple[Scope, set[str]]]:
    """Each of their spaces in which they have words that are no copy, with the ids of those."""
    found = []
    for seat in members.of_person(person):
        space = Scope(person.parts, seat.space).pinned()
        with suppress(ErasedError), space.read() as tx:
            ids = tx.column(
                "SELECT id FROM items "
                "WHERE owner_id = :owner AND author = :author AND shared_from IS NULL",
                author=str(seat.owner_id),
            )
            if ids and seat.is_current:
                found.append((space, set(ids)))
    for space, _ in found:
        following.settle(person.parts, members.of_space(space))
    return found
