"""Settling conflicts by mouse and by keyboard."""

from playwright.sync_api import expect

from tests.console.steps import press, rows


def current(mem):
    return sorted(memory.content for memory in mem.memories().items)


def test_each_key_settles_and_is_undone(page, mem):
    both = ["Maya lives in Lisbon", "Maya lives in Porto"]
    mem.save_many(both)
    page.goto("/#/conflicts")
    for key, kept in (("1", both[:1]), ("2", both[1:]), ("3", both), ("4", ["Maya moved"])):
        expect(page.get_by_role("region", name="Existing")).to_contain_text(both[0])
        expect(page.get_by_role("region", name="New")).to_contain_text(both[1])
        page.keyboard.press(key)
        if key == "4":
            page.get_by_label("Merged wording").fill("Maya moved")
            page.keyboard.press("1")  # typing, and no shortcut
            for name in ("Backspace", "Tab", "Tab", "Enter"):
                page.keyboard.press(name)
        expect(page.get_by_text("Nothing to settle")).to_be_visible()
        expect(page.get_by_role("dialog")).to_have_count(0)
        assert current(mem) == kept
        page.keyboard.press("u")
        expect(page.get_by_text("1 of 1")).to_be_visible()
        assert current(mem) == both


def test_an_entity_conflict_is_settled_and_undone_on_a_later_visit(page, mem):
    mem.save_many(["Maya lives in Lisbon", "Maya lives in Porto"])
    for name in ("Katherine", "Katharine"):
        mem.save(f"Tom wrote to {name} Moss", kind="episode")
    mem.index()
    page.goto("/#/conflicts")
    expect(page.get_by_role("link", name="Conflicts")).to_contain_text("2")
    page.keyboard.press("ArrowRight")
    press(page, "Use new name")
    expect(page.get_by_text("1 of 1")).to_be_visible()
    assert [each.resolution for each in mem.entity_conflicts(resolved=True)] == ["keep_new"]

    page.reload()
    press(rows(page, "Settled"), "Undo")
    expect(page.get_by_text("Are these the same?")).to_be_visible()
    assert len(mem.entity_conflicts()) == 1


def test_a_slow_double_click_settles_one_conflict(page, mem):
    mem.save_many(f"{who} lives in {city}" for who in ("Maya", "Tom") for city in ("Rome", "Oslo"))
    page.goto("/#/conflicts")
    page.get_by_role("button", name="Keep new").dblclick(delay=300)
    expect(page.get_by_text("1 of 1")).to_be_visible()
    assert len(mem.conflicts()) == 1


def test_a_conflicting_save_leads_to_its_conflict(page, mem):
    mem.save("Maya lives in Lisbon")
    page.goto("/#/memories")
    press(page, "Add memory")
    page.get_by_label("What to remember").fill("Maya lives in Porto")
    press(page, "Save")
    page.get_by_role("link", name="Settle it").click()
    press(page, "Keep new")
    expect(page.get_by_text("Nothing to settle")).to_be_visible()
    assert current(mem) == ["Maya lives in Porto"]


def test_undo_is_offered_only_where_it_works(page, mem, expected_errors):
    expected_errors.append("400")
    mem.save_many(f"{who} lives in {city}" for who in ("Maya", "Tom") for city in ("Rome", "Oslo"))
    toms, _ = mem.conflicts()
    page.goto("/#/conflicts")
    for left in ("1 of 1", "Nothing to settle"):
        press(page, "Keep new")
        expect(page.get_by_text(left)).to_be_visible()
    press(page, "Undo last")
    expect(page.get_by_text("1 of 1")).to_be_visible()
    mem.update(toms.new.id, "Tom keeps bees")
    press(page, "Undo last")
    expect(page.get_by_text("That cannot be undone")).to_be_visible()
    expect(page.get_by_role("button", name="Undo last")).to_be_disabled()

    page.reload()
    expect(rows(page, "Settled")).to_contain_text("cannot be undone")
    expect(rows(page, "Settled").get_by_role("button")).to_have_count(0)
    page.get_by_role("link", name="Tom lives in Rome").click()
    press(page, "Bring it back")
    expect(page.get_by_text("Your agents see it again.")).to_be_visible()
    assert "Tom lives in Rome" in current(mem)


def test_a_link_to_a_settled_conflict_leaves_the_others_in_view(page, mem):
    mem.save_many(f"Maya lives in {city}" for city in ("Rome", "Oslo"))
    [mayas] = mem.conflicts()
    mem.resolve_conflict(mayas.id, "keep_both")
    mem.save_many(f"Tom lives in {city}" for city in ("Rome", "Oslo"))
    page.goto(f"/#/conflicts/{mayas.id}")
    expect(page.get_by_text("no longer open")).to_be_visible()
    expect(page.get_by_role("region", name="New")).to_contain_text("Tom")
    press(rows(page, "Settled"), "Undo")
    expect(page.get_by_role("region", name="New")).to_contain_text("Maya")


def test_a_merge_that_meets_a_newer_version_keeps_its_wording(page, mem, expected_errors):
    expected_errors.append("409")
    mem.save_many(["Maya lives in Lisbon", "Maya lives in Porto"])
    page.goto("/#/conflicts")
    press(page, "Merge…")
    page.get_by_label("Merged wording").fill("Maya moved")
    mem.update(mem.conflicts()[0].new.id, "Maya lives in Faro")
    press(page, "Merge")
    expect(page.get_by_role("region", name="Changed meanwhile")).to_contain_text("Faro")
    press(page, "Merge")
    expect(page.get_by_text("Nothing to settle")).to_be_visible()
    assert current(mem) == ["Maya moved"]
