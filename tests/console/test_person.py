"""About you, conversations, forgetting and settings."""

import json

from playwright.sync_api import expect

from tests.console.steps import confirm, press, rows


def say(mem, session, *texts, at="2025-03-01T10:00:00Z"):
    turns = [{"role": "user", "content": text, "at": at} for text in texts]
    return mem.add_messages(turns, session_id=session)


def test_the_first_page_is_the_profile_and_corrects_it(page, mem):
    page.goto("/")
    expect(page.get_by_role("link", name="Import a chat history")).to_be_visible()
    say(mem, "one", "I live in Lisbon.", "I am allergic to shellfish.", at="2024-03-01T10:00:00Z")
    say(mem, "two", "I live in Porto now.")
    page.reload()
    home = rows(page, "Home").filter(has_text="Porto")
    expect(home).to_contain_text("Replaced: I live in Lisbon.")
    page.get_by_label("If you wrote").fill("Find me a restaurant")
    press(page, "Show")
    expect(rows(page, "What it is told").first).to_contain_text("shellfish")

    allergy = rows(page, "Health").filter(has_text="shellfish")
    press(allergy, "That’s wrong")
    expect(allergy).to_contain_text("Taken out of your profile")
    press(home, "Forget")
    confirm(page, "Forget")
    assert [each.content for each in mem.profile()] == ["I live in Lisbon."]
    assert len(mem.memories().items) == 2


def test_a_hit_opens_in_its_conversation_which_is_deleted_at_once(page, mem):
    say(mem, "a/b", "Good morning", "The ferry leaves at nine", "Thanks for that")
    page.goto("/#/memories")
    page.get_by_role("searchbox").fill("ferry")
    rows(page, "Results").get_by_role("link", name="The ferry").click()
    expect(rows(page, "Messages")).to_contain_text(["morning", "ferry", "Thanks"])
    expect(page.locator("li[aria-current]")).to_contain_text("ferry")
    press(page, "Delete conversation")
    confirm(page, "Delete")
    expect(page.get_by_role("heading", name="No conversations yet")).to_be_visible()
    assert mem.memories().items == []


def test_a_topic_is_forgotten_but_for_what_is_unticked(page, mem):
    mem.save_many(["Tom has my bike", "Met Tom at the lake", "Plays the oboe"])
    page.goto("/#/forget")
    page.get_by_label("What should be forgotten?").fill("tom")
    press(page, "Find")
    page.get_by_label("Select: Tom has my bike").uncheck()
    press(page, "Forget 1 selected")
    confirm(page, "Forget")
    assert {each.content for each in mem.memories().items} == {"Tom has my bike", "Plays the oboe"}


def test_a_sentence_is_forgotten_alone_and_wherever_it_was_said(page, mem):
    say(mem, "one", "Tom and I broke up. I am allergic to shellfish. Is Oslo cold?")
    say(mem, "two", "Is Rome warm? I am allergic to shellfish.")
    page.goto("/#/forget")
    page.get_by_label("What should be forgotten?").fill("Tom")
    press(page, "Find")
    expect(rows(page, "These are about it")).to_contain_text(
        ["Stays: I am allergic to shellfish. Is Oslo cold?"]
    )
    press(page, "Forget 1 selected")
    confirm(page, "Forget")
    page.goto("/#/about")
    press(page.get_by_role("listitem").filter(has_text="shellfish").first, "Forget")
    confirm(page, "Forget")
    assert {each.content for each in mem.memories().items} == {"Is Oslo cold?", "Is Rome warm?"}


def test_nonsense_is_said_to_match_nothing(page, mem):
    mem.save_many(["Plays the oboe", "Lives by the harbour"])
    page.goto("/#/memories")
    page.get_by_role("searchbox").fill("xqzvvk")
    expect(page.get_by_text("Nothing matches closely.")).to_be_visible()


def test_settings_import_and_the_scratchpad(page, mem, tmp_path):
    page.goto("/#/account")
    page.get_by_label("Time zone").select_option("Asia/Tokyo")
    page.get_by_label("Days to keep").fill("9000")
    press(page, "Save settings")
    confirm(page, "Delete them")
    assert (mem.settings().time_zone, mem.settings().keep_turns_days) == ("Asia/Tokyo", 9000)

    (file := tmp_path / "chat.json").write_text(json.dumps([{"role": "user", "content": "Hi"}]))
    press(page, "Import…")
    page.get_by_label("The exported file").set_input_files(file)
    confirm(page, "Import")
    assert [each.content for each in mem.memories().items] == ["Hi"]

    page.goto("/#/scratchpad")
    press(page, "Edit")
    page.get_by_label("Active topic").fill("taxes")
    page.keyboard.press("Escape")
    expect(page.get_by_role("alert")).to_contain_text("not saved")
    confirm(page, "Save")
    assert mem.read_scratchpad()["active_topic"] == "taxes"
    press(page, "Clear")
    confirm(page, "Clear")
    assert mem.read_scratchpad()["active_topic"] is None


def test_a_second_upload_of_a_name_asks_first(page, mem, tmp_path):
    mem.upload_document(b"The first text.", name="notes.txt")
    (file := tmp_path / "notes.txt").write_text("The second text.")
    page.goto("/#/documents")
    page.locator("input[type=file]").set_input_files(file)
    confirm(page, "Keep both")
    expect(rows(page, "Documents")).to_contain_text(["notes (2).txt", "notes.txt"])


def test_an_entity_is_corrected_and_removed(page, mem):
    mem.save_many(["I work at Acme", "My sister Ana lives in Ghent"])
    mem.index()
    page.goto("/#/graph")
    press(page, "Acme")
    expect(page.locator(".graph-edge-labels")).to_have_text("works at")
    press(page, "Correct…")
    page.get_by_label("Name", exact=True).fill("Acme Tools")
    confirm(page, "Save")
    expect(page.get_by_role("heading", name="Acme Tools")).to_be_visible()
    press(page, "Remove")
    expect(page.get_by_role("button", name="Acme Tools")).to_have_count(0)
    assert {each.name for each in mem.list_entities()} == {"User", "Ana", "Ghent"}
