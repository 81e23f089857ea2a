"""About you, and Spaces."""

from playwright.sync_api import expect

from tests.console.steps import PHONE, confirm, double_tap, press, rows
from tests.support.chatting import say, stated


def statement(page, words):
    return page.locator(".statement").filter(has_text=words)


def test_a_statement_is_marked_pinned_corrected_and_explained(page, mem):
    say(mem, "I have type 1 diabetes.", "I live in Ghent.")
    say(mem, "My home is in Ghent.", session="later")
    page.goto("/")
    expect(statement(page, "diabetes")).to_contain_text("Sensitive")
    home = statement(page, "Ghent").first
    expect(home).not_to_contain_text("Sensitive")
    press(home, "Pin")
    expect(home).to_contain_text("Pinned")
    press(home, "Correct")
    page.get_by_label("What is true").fill("I live in Bruges.")
    confirm(page, "Save")
    expect(statement(page, "Bruges")).to_contain_text("Pinned")
    assert stated(mem) == ["I live in Bruges.", "I have type 1 diabetes."]

    press(page, "Show")
    told = rows(page, "What it is told")
    expect(told).to_contain_text(["Why: It is pinned.", "diabetes"])
    page.get_by_label("Leave out what is sensitive").check()
    expect(told).to_have_count(1)


def test_a_double_tap_drops_one_statement_and_undo_shares_it_again(page, mem, engine):
    home = engine.for_space("home")
    home.add_member(mem.owner_id)
    say(mem, "I am allergic to shellfish.", "I have asthma.")
    before = mem.profile()
    mem.share(before[0].id, "home")
    page.set_viewport_size(PHONE)
    page.goto("/")
    first, second = rows(page, "Health").nth(0), rows(page, "Health").nth(1)
    expect(first).to_contain_text("Shared with home")
    place = second.bounding_box()
    double_tap(first.get_by_role("button", name="That’s wrong"))
    expect(first).to_contain_text("Taken out of your profile and home:")
    assert (mem.profile(), second.bounding_box()) == (before[1:], place)
    press(first, "Undo")
    expect(first).to_contain_text("Shared with home")
    assert mem.profile() == before
    assert [each.content for each in home.memories().items] == [before[0].content]


def test_what_was_said_in_several_wordings_is_corrected_and_forgotten(page, mem):
    say(mem, "I have two kids.", "I'm allergic to shellfish. Is Oslo cold?", session="one")
    say(mem, "I've got 2 children.", "I have a shellfish allergy.", session="two")
    page.goto("/")
    press(statement(page, "children"), "Correct")
    page.get_by_label("What is true").fill("I have three kids.")
    page.get_by_label("I have two kids.").check()
    confirm(page, "Save")
    press(statement(page, "shellfish").first, "Forget")
    expect(rows(page, "What will go")).to_contain_text(["Stays: Is Oslo cold?", "allergy"])
    confirm(page, "Forget")
    expect(statement(page, "shellfish")).to_have_count(0)
    assert stated(mem) == ["I have three kids."]
    assert "shellfish" not in repr(mem.memories(state="all"))


def test_what_a_statement_replaced_comes_back_unless_it_is_forgotten_too(page, mem):
    say(mem, "I live in Lisbon.", at="2024-03-01T10:00Z")
    say(mem, "I moved to Porto.", at="2025-03-01T10:00Z")
    page.goto("/")
    press(page, "That’s wrong")
    expect(rows(page, "Home")).to_contain_text(["Taken out", "I live in Lisbon."])
    press(page, "Undo")
    expect(rows(page, "Home")).to_contain_text(["Replaced: I live in Lisbon.", "Replaced again."])
    press(page, "Forget")
    page.get_by_role("dialog").get_by_label("I live in Lisbon.").check()
    expect(rows(page, "What will go")).to_have_count(2)
    page.get_by_role("link", name="Choose what goes").click()
    page.get_by_label("Select: I live in Lisbon.").check()
    press(page, "Forget 2 selected")
    confirm(page, "Forget")
    expect(page.get_by_role("heading", name="Nothing is known yet")).to_be_visible()


def test_a_space_shows_what_is_shared_and_takes_it_back(page, mem, other, engine):
    home = engine.for_space("home")
    home.add_member(mem.owner_id)
    home.add_member(other.owner_id, name="Ben")
    say(mem, "I am vegetarian.")
    other.save("The boiler is new", space="home")
    page.goto("/#/spaces")
    expect(page.get_by_role("region", name="home")).to_contain_text("With Ben.")
    press(page, "Share something…")
    page.get_by_label("I am vegetarian.").check()
    confirm(page, "Share")
    expect(rows(page, "Shared with home")).to_contain_text(["I am vegetarian."])
    press(page, "Take back")
    confirm(page, "Take it back")
    assert [each.content for each in home.memories().items] == ["The boiler is new"]
    assert stated(mem) == ["I am vegetarian."]
