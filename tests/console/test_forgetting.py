"""Conversations, Forget and Account say what is there, and what goes."""

import json
import re

from playwright.sync_api import expect

from tests.console.steps import confirm, press, rows
from tests.support.chatting import say

LONG_AGO = "1999-03-01T10:00:00Z"


def test_conversations_have_titles_by_date_and_are_searched(page, mem):
    trip = "Plan a weekend in Málaga. We come by ferry."
    say(mem, "Hi", trip, session="a1", at="2025-03-05T10:00:00Z")
    say(mem, "Fix my leaking kitchen tap.", session="b2", at=LONG_AGO)
    page.goto("/#/conversations")
    listed = rows(page, "Conversations")
    expect(listed).to_contain_text(["Plan a weekend in Málaga.We come by ferry.", "kitchen tap"])
    page.get_by_role("searchbox").fill("FERRY malaga")
    expect(listed).to_have_count(1)
    listed.get_by_role("link").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Plan a weekend in Málaga.")
    page.go_back()
    press(listed, "Delete Plan a weekend in Málaga.")
    confirm(page, "Delete")
    expect(listed).to_have_text(["Conversation deleted."])
    assert [each.id for each in mem.sessions().items] == ["b2"]


def test_nothing_is_forgotten_unseen(page, mem):
    mem.save_many({"content": f"Tom lent me book {n}", "kind": "episode"} for n in range(55))
    say(mem, "Tom has epilepsy and I am his carer. Is Oslo cold?")
    say(
        mem, "I am sorry that he has epilepsy and you are his carer. Pack a coat.", role="assistant"
    )
    page.goto("/#/forget")
    page.get_by_label("What should be forgotten?").fill("Tom")
    press(page, "Find")
    expect(page.get_by_role("checkbox", checked=True)).to_have_count(57)
    page.get_by_label("Select: I am sorry").uncheck()  # an echo goes with what it repeats
    press(page, "Forget 56 selected")
    going = rows(page, "What will go")
    expect(going).to_have_count(57)
    expect(going.filter(has_text="I am sorry")).to_contain_text("Stays: Pack a coat.")
    confirm(page, "Forget")
    assert {each.content for each in mem.memories().items} == {"Is Oslo cold?", "Pack a coat."}


def test_retention_deletes_when_it_says_so_and_an_import_owns_up_to_it(page, mem, tmp_path):
    say(mem, "Is Oslo cold?", at=LONG_AGO)
    page.goto("/#/account")
    page.get_by_label("Days to keep").fill("30")
    press(page, "Save settings")
    confirm(page, "Delete them")
    expect(page.locator(".toast")).to_contain_text("Deleted 1 message.")
    assert mem.memories(state="all").items == []

    old = [{"role": "user", "content": "Is Rome warm?", "at": LONG_AGO}]
    (file := tmp_path / "chat.json").write_text(json.dumps(old))
    press(page, "Import…")
    page.get_by_label("The exported file").set_input_files(file)
    confirm(page, "Import")
    main = page.get_by_role("main")
    expect(main).to_contain_text("Nothing was imported. Not kept: 1 message older than")
    expect(main).not_to_contain_text(re.compile("owner id|reconcile|keep_turns", re.IGNORECASE))


def test_the_time_zone_starts_from_the_browsers_and_is_searched(browser, daemon, mem):
    with browser.new_context(base_url=daemon.settings.url, timezone_id="Asia/Tokyo") as context:
        page = context.new_page()
        page.goto("/#/account")
        expect(page.get_by_label("Time zone")).to_have_value("Asia/Tokyo")
        page.get_by_label("Find your city").fill("são paulo")
        press(page, "Save settings")
        expect(page.locator(".toast")).to_have_text("Settings saved.")
    assert mem.settings().time_zone == "America/Sao_Paulo"
