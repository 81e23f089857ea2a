"""What a person has put in spaces: seeing it, and forgetting it."""

import pytest

import ownmem
from tests.isolation.picker import NEVER_ISSUED


def held(owner):
    return {each.content for each in owner.memories(state="all").items}


def test_a_plan_has_what_the_person_wrote_in_a_space_alone(home, ana, ben):
    ana.save("Tom has the ladder. Bins go out on Monday.", space="home")
    ana.share(ana.save("Tom owes me a book").id, "home")
    bens = ben.save("Tom is coming to dinner", space="home").id
    plan = ana.plan_forget("Tom")
    listed = [(each.content, each.space) for each in plan.items]
    assert listed == [("Tom owes me a book", None), ("Tom has the ladder.", "home")]
    assert bens not in repr(plan)
    ids, before = [each.id for each in plan.items], held(home)
    assert ana.preview_forget(ids)[-1].stays == "Bins go out on Monday."
    for wrong in (bens, NEVER_ISSUED):
        for call in (ana.forget, ana.preview_forget):
            with pytest.raises(ownmem.NotFoundError, match=r"ids\[2\]"):
                call([*ids, wrong])
    assert held(home) == before
    assert ana.forget(ids) == 2
    assert held(home) == {"Bins go out on Monday.", "Tom is coming to dinner"}


def test_a_former_member_reaches_nothing(home, ana):
    saved = ana.save("Tom has the ladder", space="home").id
    home.remove_member(ana.owner_id)
    assert ana.plan_forget("Tom").items == ana.sharing() == []
    with pytest.raises(ownmem.NotFoundError):
        ana.forget([saved])


def test_sharing_lists_only_the_persons_own_words(home, ana, ben):
    own = ana.save("The key is under the pot").id
    ana.share(own, "home")
    ana.save("Bins go out on Monday", space="home")
    ben.save("The boiler is new", space="home")
    [space] = ana.sharing()
    assert (space.space, space.others, space.read_only) == ("home", ("Ben",), False)
    assert [(each.content, each.source_id) for each in space.items] == [
        ("Bins go out on Monday", None),
        ("The key is under the pot", own),
    ]
    ana.erase()
    assert ana.sharing() == []
    assert [(each.others, len(each.items)) for each in ben.sharing()] == [((), 1)]
