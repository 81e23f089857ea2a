"""Browsing, searching, adding, editing and deleting."""

import re

from playwright.sync_api import expect

from tests.console.steps import press, rows


def test_an_empty_page_says_whose_it_is_and_how_to_see_another(page):
    page.goto("/#/memories")
    expect(page.get_by_role("banner")).to_contain_text("Memory of first_user")
    for words in ("No memories yet for first_user", "OWNMEM_USER_ID", "ownmem ui"):
        expect(page.get_by_role("main")).to_contain_text(words)


def test_add_edit_read_the_timeline_and_delete(page, mem):
    page.goto("/#/memories")
    press(page, "Add memory")
    page.get_by_label("What to remember").fill("Likes green tea")
    page.get_by_label("Kind").select_option("preference")
    page.get_by_label("Expires").fill("2999-05-01T10:30")
    page.get_by_label("Metadata").fill("topic=food")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("must be a JSON object")
    page.get_by_label("Metadata").fill('{"topic": "food"}')
    press(page, "Save")

    page.get_by_role("link", name="Likes green tea").click()
    press(page, "Edit")
    page.get_by_label("What to remember").fill("Likes black tea")
    press(page, "Save")
    expect(rows(page, "Versions")).to_contain_text(["Likes black tea", "Likes green tea"])
    [memory] = mem.memories().items
    assert (memory.version, memory.kind, memory.metadata) == (2, "preference", {"topic": "food"})
    assert memory.expires_at.isoformat() == "2999-05-01T10:30:00+00:00"

    press(page, "Delete")
    press(page.get_by_role("dialog"), "Delete")
    expect(page.get_by_text("No memories yet")).to_be_visible()
    assert mem.memories().items == []


def test_an_edit_keeps_long_integers_and_the_fields_left_alone(page, mem):
    id = mem.save("Likes tea", metadata={"chat": 2**63 - 1}, expires_at="2999-05-01T10:30:45Z").id
    page.goto(f"/#/memories/{id}")
    press(page, "Edit")
    metadata = page.get_by_label("Metadata")
    metadata.fill(metadata.input_value().replace("}", ', "seen": true}'))
    press(page, "Save")
    expect(rows(page, "Versions").first).to_contain_text("new metadata")
    assert mem.get(id).metadata == {"chat": 2**63 - 1, "seen": True}
    assert mem.get(id).expires_at.second == 45


def test_pages_and_filters(page, mem):
    mem.save("Likes trains", kind="preference", metadata={"topic": "travel"})
    mem.save_many({"content": f"Walk {n}", "kind": "episode"} for n in range(60))
    mem.save("Has a rail card", metadata={"topic": "travel"})
    mem.add_messages([{"role": "user", "content": "Good morning"}], session_id="chat")
    page.goto("/#/memories")
    expect(rows(page)).to_have_count(50)
    press(page, "Show more")
    expect(rows(page)).to_have_count(63)
    expect(page.get_by_role("button", name="Show more")).to_be_hidden()

    press(page, "Only this conversation")
    expect(rows(page)).to_have_count(1)
    press(page, "One conversation ×")
    press(page, "topic: travel")
    expect(rows(page)).to_have_count(2)
    press(page, "Preferences")
    expect(rows(page)).to_have_count(1)
    expect(rows(page)).to_contain_text("Likes trains")


def test_search_shows_each_source_and_the_shares_of_the_score(page, mem):
    mem.save("Has a beagle called Biscuit")
    mem.add_messages([{"role": "user", "name": "Ines", "content": "The roses look tired"}])
    mem.write_note("memory/garden.md", "# Roses\n\nPrune the roses in February.\n")
    hits = mem.recall("prune roses")
    page.goto("/#/memories")
    page.get_by_role("searchbox").fill("prune roses")

    page.get_by_text("Why it is number 1").click()
    results = page.locator("li.memory")
    expect(results).to_contain_text([f"score {hit.score:.2f}" for hit in hits])
    expect(results).to_contain_text(["memory/garden.md › Roses", "Said by Ines", "Saved memory"])
    keywords = results.first.get_by_role("row", name="Keywords")
    expect(keywords).to_contain_text(f"+{hits[0].explain['keywords']:.2f}")
    assert "roses" not in page.url


def test_a_failure_that_is_not_json_shows_no_parsers_error(page, expected_errors):
    expected_errors.append("500")
    page.route("**/v1/memories*", lambda route: route.fulfill(status=500, body="<h1>Oops</h1>"))
    page.goto("/#/memories")
    alert = page.get_by_role("alert").filter(has_text=re.compile(r"\w"))
    expect(alert).to_be_visible()
    expect(alert).not_to_contain_text(re.compile("JSON|token|Oops"))


def test_a_search_hides_no_hit_and_shows_a_long_one_where_it_matches(page, mem):
    filler = "The weather was grey and the train was late again this morning. " * 10
    mem.add_messages([{"role": "user", "content": f"{filler}My passport is in the blue drawer."}])
    mem.write_note("MEMORY.md", f"{filler}The passport expires in May.")
    mem.save("Has a beagle")
    page.goto("/#/memories")
    page.get_by_role("searchbox").fill("passport")
    for words in ("…My passport is in the blue drawer.", "expires in May.", "Has a beagle"):
        expect(rows(page, "Results").get_by_text(words)).to_be_visible()
    expect(page.get_by_role("main")).to_contain_text("Said by you")
    expect(page.get_by_role("main")).not_to_contain_text(re.compile("episode", re.IGNORECASE))


def test_an_edit_that_meets_a_newer_version_shows_both_and_goes_on(page, mem, expected_errors):
    expected_errors += ["409", "404"]
    id = mem.save("Likes tea").id
    page.goto(f"/#/memories/{id}")
    press(page, "Edit")
    page.get_by_label("What to remember").fill("Likes green tea")
    mem.update(id, "Likes mint tea")
    press(page, "Save")
    expect(page.get_by_role("region", name="Changed meanwhile")).to_contain_text("Likes mint tea")
    expect(page.get_by_label("What to remember")).to_have_value("Likes green tea")
    press(page, "Save")
    expect(rows(page, "Versions")).to_contain_text(["green tea", "mint tea", "Likes tea"])

    mem.update(id, "Likes oolong")
    press(page, "Delete")
    press(page.get_by_role("dialog"), "Delete")
    expect(page.get_by_role("article")).to_contain_text("Likes oolong")

    press(page, "Edit")
    page.get_by_label("What to remember").fill("Likes coffee")
    mem.delete_memory(id)
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("deleted meanwhile")
    press(page, "Save")
    expect(page.get_by_role("article")).to_contain_text("Likes coffee")
