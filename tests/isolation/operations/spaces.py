"""Each person has a space to themselves. tests/spaces/test_non_interference.py has shared ones."""

import ownmem
from ownmem.handle import scope_of
from ownmem.spaces import members


def _own_space(mem):
    space = ownmem.Engine(scope_of(mem).parts).for_space(f"of {mem.owner_id}")
    members.add(scope_of(space), mem.owner_id, read_only=False, name="Me")  # the default owner too
    return f"of {mem.owner_id}"


def spaces(mem, pick):
    _own_space(mem)
    return mem.spaces()


def sharing(mem, pick):
    _own_space(mem)
    return mem.sharing()


def share(mem, pick):
    space = _own_space(mem)
    copy = mem.share(pick.id(pick.one("memory", "memory", "statement")), space)
    pick.keep("copy", copy.id)
    return copy, mem.recall(pick.query(), spaces=[space]), mem.brief(profile=True, spaces=[space])


def unshare(mem, pick):
    """It removes nothing of the person's own, so it is not marked `@removes`."""
    return mem.unshare(pick.id("copy"), _own_space(mem))
