"""Nothing that is private to one member changes an answer, a score or an error of another's."""

import re
from itertools import count
from random import Random

import pytest

import ownmem
from tests.isolation.picker import ABOUT_ME, NEVER_ISSUED, QUERIES, Picker
from tests.isolation.scripts import OPERATIONS
from tests.spaces.household import said

_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}(-[0-9a-f]{8}\b)?")
# These are meant to reach a space.
PRIVATE = sorted(set(OPERATIONS) - {"erase", "share", "unshare", "spaces", "sharing"})


def observed(engine, clock, seed, *, with_secrets):
    """What Ben and the host see while Ana shares, and perhaps does all else in private."""
    home, ana, ben = engine.for_space("home"), engine.for_user("ana"), engine.for_user("ben")
    for each in (ana, ben):
        home.add_member(each.owner_id)
    ben.save("Maya lives in Porto")
    ana.share(ana.save("The ferry to Lisbon leaves at nine", kind="episode").id, "home")
    ana.save("Maya lives in Lisbon", space="home")
    ben.save("Maya lives in Porto", space="home")
    home.add_messages([said(ana, ABOUT_ME[1]), said(ben, ABOUT_ME[0])], session_id="chat-1")
    ids, seen, numbers, fresh = {}, [], {}, count()
    steps = ["save_many", *Random(seed).sample(PRIVATE, len(PRIVATE))]
    for step, name in enumerate(steps):
        if with_secrets:
            attempt(OPERATIONS[name], ana, Picker(seed + step, clock.now, ids))
        if step % 8 == 0 or step == len(steps) - 1:
            query, secret = QUERIES[step % 3], ids.get("memory", [NEVER_ISSUED])[-1]
            seen += [
                ben.recall(query, spaces=["home"]),
                ben.brief_parts(query, profile=True, spaces=["home"]),
                (home.brief(query, profile=True), home.profile(), home.conflicts(), home.members()),
                [attempt(call, secret, "home") for call in (ben.share, ben.unshare)],
                attempt(home.get, secret),
            ]
    assert bool(ids) == with_secrets
    return [_ID.sub(lambda m: str(numbers.setdefault(m[0], next(fresh))), repr(s)) for s in seen]


def attempt(call, *arguments):
    try:
        return call(*arguments)
    except (ownmem.NotFoundError, ownmem.InvalidInputError) as error:
        return error


@pytest.mark.parametrize("seed", [1, 2])
def test_a_members_private_life_changes_nothing_for_the_others(seed, opened, new_location, clock):
    quiet = observed(opened(new_location()), clock, seed, with_secrets=False)
    assert observed(opened(new_location()), clock, seed, with_secrets=True) == quiet
    assert "space='home'" in quiet[0]


def test_a_space_changes_nothing_that_is_read_without_it(home, ana, ben):
    ana.save("Maya lives in Lisbon")
    before = ana.recall("Maya"), ana.brief("Maya", profile=True), ana.profile()
    ben.save("Maya lives in Porto", space="home")
    assert (ana.recall("Maya"), ana.brief("Maya", profile=True), ana.profile()) == before
    assert [each for each in ana.recall("Maya", spaces=["home"]) if not each.space] == before[0]
