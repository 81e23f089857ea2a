"""Forgetting a statement in all its wordings, and seeing beforehand all that goes."""

import pytest

import ownmem
from tests.support.chatting import say, stated


def test_a_statement_is_forgotten_in_all_its_wordings(mem, other):
    say(mem, "I'm allergic to shellfish. Is Oslo cold?", session="one")
    say(mem, "I have a shellfish allergy.", "I play the oboe.", session="two")
    mem.save("User is allergic to shellfish")
    id = next(each.id for each in mem.profile() if "shellfish" in each.content)
    with pytest.raises(ownmem.NotFoundError):
        other.plan_forget(id)
    mem.forget(each.id for each in mem.plan_forget(id).items if each.sure)
    left = {each.content for each in mem.memories(state="all").items}
    assert left == {"Is Oslo cold?", "I play the oboe."}


def test_what_a_statement_replaced_is_listed_but_not_sure(mem):
    say(mem, "I live in Lisbon.", at="2024-03-01T10:00Z")
    say(mem, "I moved to Porto.", at="2025-03-01T10:00Z")
    plan = mem.plan_forget(mem.profile()[0].id)
    listed = [(each.content, each.sure) for each in plan.items]
    assert listed == [("I moved to Porto.", True), ("I live in Lisbon.", False)]
    assert {each.id for each in plan.sources} == {each.id for each in plan.items}


def test_a_statement_in_a_note_names_the_note(mem):
    mem.write_note("MEMORY.md", "- I'm vegetarian.\n")
    plan = mem.plan_forget(mem.profile()[0].id)
    assert (plan.items, plan.notes) == ([], ["MEMORY.md"])


def test_a_preview_shows_the_echo_and_what_stays_and_changes_nothing(mem):
    told, echo = "My brother has epilepsy.", "I am sorry that your brother has epilepsy."
    say(mem, f"{told} Is Oslo cold?")
    say(mem, f"{echo} Pack a coat.", role="assistant")
    saved = mem.save("Rents a flat in Ghent").id
    mem.update(saved, "Owns a flat in Ghent")
    before = mem.memories(state="all"), stated(mem)
    ids = [saved, *(e.id for e in mem.plan_forget("epilepsy").items if e.content == told)]
    assert [(each.goes, each.stays) for each in mem.preview_forget(ids)] == [
        ((told,), "Is Oslo cold?"),
        ((echo,), "Pack a coat."),
        (("Owns a flat in Ghent", "Rents a flat in Ghent"), ""),
    ]
    assert (mem.memories(state="all"), stated(mem)) == before
    mem.forget(ids)
    assert {each.content for each in mem.memories().items} == {"Is Oslo cold?", "Pack a coat."}
