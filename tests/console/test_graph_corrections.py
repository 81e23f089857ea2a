"""Putting the graph right in the Console, and reading it as the person whom it is about."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.console.steps import PHONE, press
from tests.console.test_graph import BOXES, dot, find, names, panel, places, title, visit


@pytest.fixture
def life(mem):
    mem.save_many(
        [
            "My name is Ines",
            "I work at Acme",
            "My sister Ana lives in Oslo",
            "My manager is Priya Shah",
            "Send a card to Priya",
            *(f"My grandmother's neighbour is {name}" for name in ("Edith", "Rosalind")),
            *(f"My colleague {name} is kind" for name in ("Bartholomew", "Christopher", "Tom")),
        ]
    )
    mem.index()


@pytest.mark.parametrize("size", [PHONE, {"width": 1280, "height": 720}], ids=["phone", "desk"])
def test_you_are_one_dot_whose_labels_do_not_overlap(page, life, size):
    page.set_viewport_size(size)
    visit(page)
    find(page, "ines")
    expect(title(page)).to_have_text("You")
    for words in ("You work at Acme", "Ana is your sister", "Also Ines"):
        expect(panel(page)).to_contain_text(words)
    assert "Ines" not in places(page)
    assert page.locator(".graph-edge-labels .is-shown").count() > 0
    for a, b in combinations(page.locator(".graph-label.is-shown").evaluate_all(BOXES), 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        assert min(across, min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])) <= 0
    said = page.locator("main").inner_text().lower()
    assert not any(word in said for word in ("entit", "index", "user"))


def test_a_removal_is_undone(page, mem, life):
    visit(page)
    find(page, "oslo")
    press(panel(page), "Remove")
    expect(dot(page, "Oslo")).to_have_count(0)
    press(page.locator("#toasts"), "Undo")
    expect(panel(page)).to_contain_text("Ana lives in Oslo")
    assert "Oslo" in names(mem)


def test_renaming_to_a_name_that_exists_offers_to_merge(page, mem, life):
    visit(page)
    find(page, "tom")
    press(panel(page), "Correct…")
    page.get_by_role("dialog").get_by_label("Name").fill("christopher")
    press(page, "Save")
    press(page, "Merge them")
    expect(title(page)).to_have_text("Christopher")
    assert mem.related_entities("Tom").entity.name == "Christopher"


def test_a_short_name_is_offered_beside_the_full_one(page, mem, life):
    visit(page)
    find(page, "priya")
    expect(panel(page).get_by_role("region", name="Is this the same?")).to_contain_text("Shah")
    press(panel(page), "Same")
    expect(title(page)).to_have_text("Priya Shah")
    expect(dot(page, "Priya")).to_have_count(0)
    press(page.locator("#toasts"), "Undo")
    expect(title(page)).to_have_text("Priya")
    press(panel(page), "Different")
    expect(page.get_by_text("Kept apart.")).to_be_visible()
    assert (mem.entity_conflicts(), {"Priya", "Priya Shah"} - names(mem)) == ([], set())
