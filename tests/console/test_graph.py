"""The Console's entity graph."""

import json
import math
from itertools import combinations, islice, product

import pytest
from playwright.sync_api import expect

PHONE = {"width": 375, "height": 740}
DOTS = """dots => Object.fromEntries(dots.map(dot =>
    [dot.ariaLabel, ["cx", "cy", "r"].map(name => Number(dot.getAttribute(name)))]))"""
BOXES = "labels => labels.map(label => label.getBoundingClientRect().toJSON())"
LAY_OUT = """async ([count, pairs]) => {
    const { layOut } = await import("/console/views/graph/layout.js");
    const nodes = Array.from({ length: count }, (_, n) => ({ radius: n % 20 ? 6 : 20 }));
    layOut(nodes, pairs.map(([a, b]) => ({ source: nodes[a], target: nodes[b] })), 1.6);
    return nodes.map(({ x, y, radius }) => [x, y, radius]);
}"""


@pytest.fixture
def people(mem):
    mem.save_many(
        [
            "Maya works at Acme",
            "The parcel for Maya went to Tom",
            "Robert lives in Lisbon",
            "Send a card to Bob",
            "We host the code on GitHub",
            "The review is on Github",
        ]
    )
    mem.index()


@pytest.fixture
def crowd(mem):
    """More entities than are drawn, in teams of 16."""
    syllables = product("BDFKLMNPRSTV", ("al", "em", "ir", "os", "un"), "bdgkmv")
    names = ["".join(parts) * 2 for parts in islice(syllables, 352)]
    names = [name.capitalize() for name in names]
    mem.save_many(
        [f"{name} works at {names[n - n % 16]}" for n, name in enumerate(names) if n % 16]
    )
    mem.index()


class Echo:
    """A model that reads "A knows B", and so lets any text be a name."""

    def complete(self, _system, user):
        return json.dumps({"texts": [self._read(text) for text in json.loads(user)["texts"]]})

    def _read(self, text):
        names = text["text"].split(" knows ")
        return {
            "id": text["id"],
            "entities": [{"name": name, "type": "person"} for name in names],
            "relations": [{"source": names[0], "type": "knows", "target": names[1]}],
        }


def visit(page):
    page.goto("/#/graph")
    expect(page.locator(".graph-dot").first).to_be_visible()


def picture(page):
    return page.get_by_role("group", name="Graph of names")


def dot(page, name):
    return picture(page).get_by_role("button", name=name, exact=True)


def panel(page):
    return page.get_by_role("complementary", name="Details")


def title(page):
    return panel(page).get_by_role("heading", level=2)


def places(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.locator(".graph-dot").evaluate_all(DOTS)


def span(page):
    at = places(page)
    return math.dist(at["Maya"][:2], at["Acme"][:2])


def shift(page, before):
    return [round(now - then) for now, then in zip(places(page)["Maya"], before, strict=True)][:2]


def corner(page):
    box = picture(page).bounding_box()
    return box["x"] + 20, box["y"] + 20


def find(page, text, box="Find a name"):
    page.get_by_role("combobox", name=box).fill(text)
    expect(page.get_by_role("option").first).to_be_visible()
    page.keyboard.press("Enter")


def names(mem):
    return {entity.name for entity in mem.list_entities()}


def test_the_picture_shows_size_type_and_both_kinds_of_link(page, mem, people):
    visit(page)
    at = places(page)
    assert set(at) == names(mem)
    assert at["Maya"][2] > at["Tom"][2]
    colour = "dot => getComputedStyle(dot).fill"
    assert dot(page, "Maya").evaluate(colour) != dot(page, "Lisbon").evaluate(colour)
    expect(page.get_by_role("list", name="Legend")).to_contain_text("place")
    expect(page.locator(".graph-label.is-shown")).to_have_count(len(at))
    assert page.locator(".graph-relations").get_attribute("d").count("M") == 2
    assert page.locator(".graph-co-mentions").get_attribute("d").count("M") == 1
    page.reload()
    visit(page)
    assert places(page) == at


def test_a_click_opens_the_entity_and_leads_to_its_memories(page, mem, people):
    visit(page)
    dot(page, "Maya").click()
    expect(panel(page).get_by_role("region", name="Relations")).to_contain_text(
        "Maya works at Acme"
    )
    expect(panel(page).get_by_role("region", name="Mentioned with")).to_contain_text("Tom")
    assert set(page.locator(".graph-dot:not(.is-far)").evaluate_all(DOTS)) == {
        "Maya",
        "Acme",
        "Tom",
    }
    page.mouse.click(*corner(page))
    expect(panel(page)).to_be_hidden()
    expect(page.locator(".is-far")).to_have_count(0)

    dot(page, "Maya").click()
    panel(page).get_by_role("button", name="Acme").click()
    expect(title(page)).to_have_text("Acme")
    panel(page).get_by_role("link", name="Maya works at Acme").click()
    [memory] = mem.related_entities("Acme").memories
    page.wait_for_url(f"**/#/memories/{memory.id}")


def test_the_mouse_and_the_buttons_pan_and_zoom(page, people):
    visit(page)
    start, fitted = places(page), span(page)
    x, y = dot(page, "Maya").bounding_box()["x"] + 10, dot(page, "Maya").bounding_box()["y"] + 10
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 60, y + 30, steps=4)
    page.mouse.up()
    assert shift(page, start["Maya"]) == [60, 30]
    expect(panel(page)).to_be_hidden()
    page.mouse.wheel(0, -200)
    expect(dot(page, "Acme")).not_to_have_attribute("r", str(start["Acme"][2]))
    assert span(page) > fitted
    page.get_by_role("button", name="Fit the whole graph").click()
    assert shift(page, start["Maya"]) == [0, 0]
    page.get_by_role("button", name="Zoom out").click()
    assert span(page) < fitted
    page.get_by_role("button", name="Zoom in").click()
    assert span(page) == pytest.approx(fitted)


def test_the_keyboard_pans_zooms_and_reaches_entities(page, people):
    visit(page)
    start, fitted = places(page), span(page)
    picture(page).press("ArrowLeft")
    assert shift(page, start["Maya"]) == [60, 0]
    page.keyboard.press("+")
    assert span(page) > fitted
    page.keyboard.press("0")
    page.keyboard.press("Tab")
    first = page.locator(":focus").get_attribute("aria-label")
    lowest = max(y for _, y, _ in start.values())
    page.keyboard.press("ArrowUp" if start[first][1] == lowest else "ArrowDown")
    second = page.locator(":focus").get_attribute("aria-label")
    assert second != first
    page.keyboard.press("Enter")
    expect(title(page)).to_have_text(second)
    page.keyboard.press("Escape")
    expect(panel(page)).to_be_hidden()
    expect(dot(page, second)).to_be_focused()


def test_fingers_pan_pinch_and_tap_on_a_phone(page, people):
    page.set_viewport_size(PHONE)
    browser = page.context.new_cdp_session(page)
    browser.send("Emulation.setTouchEmulationEnabled", {"enabled": True, "maxTouchPoints": 2})

    def touch(*moments):
        kinds = ["touchStart", *["touchMove"] * (len(moments) - 1), "touchEnd"]
        for kind, fingers in zip(kinds, [*moments, []], strict=True):
            points = [{"x": x, "y": y} for x, y in fingers]
            browser.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    visit(page)
    start, fitted, (x, y) = places(page), span(page), corner(page)
    touch([(x, y)], [(x + 40, y + 30)])
    assert shift(page, start["Maya"]) == [40, 30]
    touch([(x + 100, y), (x + 200, y)], [(x + 50, y), (x + 250, y)])
    assert span(page) == pytest.approx(2 * fitted, rel=0.01)
    page.get_by_role("button", name="Fit the whole graph").click()
    places(page)
    box = dot(page, "Maya").bounding_box()
    touch([(box["x"], box["y"])])  # a near miss
    expect(title(page)).to_have_text("Maya")
    expect(title(page)).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_merging_undoing_and_finding_by_alias(page, mem, people):
    visit(page)
    find(page, "bo")
    expect(title(page)).to_have_text("Bob")
    find(page, "ROB", "Merge with another name")
    panel(page).get_by_role("button", name="Merge as Robert").click()
    expect(panel(page)).to_contain_text("Also Bob")
    expect(dot(page, "Bob")).to_have_count(0)
    assert mem.related_entities("Bob").entity.name == "Robert"

    panel(page).get_by_role("button", name="Close").click()
    find(page, "bob")
    expect(title(page)).to_have_text("Robert")
    panel(page).get_by_role("button", name="Undo the merge of Bob").click()
    expect(dot(page, "Bob")).to_be_attached()

    find(page, "github")
    expect(panel(page)).to_contain_text("automatically")
    panel(page).get_by_role("button", name="Undo the merge").click()
    expect(dot(page, "Github")).to_be_attached()
    assert {"Bob", "Robert", "GitHub", "Github"} <= names(mem)


def test_an_entity_that_has_gone_says_so(page, mem, people, expected_errors):
    expected_errors.append("404")
    visit(page)
    mem.delete_memory(mem.related_entities("Bob").memories[0].id)
    dot(page, "Bob").click()
    expect(panel(page).get_by_role("alert")).to_contain_text("no longer in the graph")


def test_a_large_graph_is_cut_and_stays_readable(page, mem, crowd):
    def labelled_share():
        at, stage = places(page), picture(page).bounding_box()
        boxes = page.locator(".graph-label.is-shown").evaluate_all(BOXES)
        for a, b in combinations(boxes, 2):
            across = min(a["right"], b["right"]) - max(a["left"], b["left"])
            down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
            assert min(across, down) < 1
        seen = [0 < x < stage["width"] and 0 < y < stage["height"] for x, y, _ in at.values()]
        return len(boxes) / sum(seen)

    visit(page)
    expect(page.get_by_text(f"300 of {mem.graph().total}")).to_be_visible()
    expect(page.locator(".graph-dot")).to_have_count(300)
    from_afar = labelled_share()
    for _ in range(5):
        page.get_by_role("button", name="Zoom in").click()
    assert labelled_share() > 2 * from_afar > 0

    left_out = min(names(mem) - set(places(page)))
    find(page, left_out)
    expect(title(page)).to_have_text(left_out)
    expect(panel(page)).to_contain_text("Not among those in the picture")


def test_co_mentions_are_thinned_until_an_entity_is_opened(page, mem):
    mem.save("Dinner with Maya, Tom, Ines, Rafael, Priya, Jonas, Amara and Kenji")
    mem.index()
    visit(page)
    lines = page.locator(".graph-co-mentions")
    assert 7 <= lines.get_attribute("d").count("M") <= 16 < len(mem.graph().co_mentions)
    dot(page, "Kenji").click()
    places(page)
    assert lines.get_attribute("d").count("M") == 7


def test_no_shape_of_graph_puts_one_dot_on_another(page):
    page.goto("/#/graph")
    shapes = {
        "single": (1, []),
        "loners": (300, []),
        "star": (300, [(0, n) for n in range(1, 300)]),
        "chain": (300, [(n - 1, n) for n in range(1, 300)]),
        "pairs": (300, [(n, n + 1) for n in range(0, 300, 2)]),
        "clique": (30, list(combinations(range(30), 2))),
        "loop": (2, [(0, 0), (0, 1), (1, 0)]),
    }
    for name, shape in shapes.items():
        dots = page.evaluate(LAY_OUT, shape)
        assert all(abs(x) + abs(y) < 10_000 for x, y, _ in dots), name
        assert all(math.dist(a[:2], b[:2]) > a[2] + b[2] for a, b in combinations(dots, 2)), name


def test_the_empty_graph_offers_to_index(page, mem):
    page.goto("/#/graph")
    page.get_by_role("button", name="Look for names").click()
    expect(page.get_by_text("No names were found")).to_be_visible()
    mem.save("Maya works at Acme")
    page.get_by_role("button", name="Look for names").click()
    expect(dot(page, "Acme")).to_be_visible()


def test_hostile_names_show_as_typed(page, opened, location):
    markup, long = "<img src=x onerror=alert(1)>", '"><script>a&amp;b</script>' + "w" * 70
    mem = opened(location, llm=Echo()).for_user("first_user")
    mem.save(f"{markup} knows {long}")
    mem.index()
    page.set_viewport_size(PHONE)
    visit(page)
    assert set(places(page)) == {markup, long}
    find(page, "<img")
    expect(title(page)).to_have_text(markup)
    expect(panel(page).get_by_role("link")).to_have_text(f"{markup} knows {long}")
    find(page, "<script>", "Merge with another name")
    panel(page).get_by_role("button", name=f"Merge as {markup}").click()
    expect(panel(page)).to_contain_text(f"Also {long}")
    expect(page.locator("main img, main script")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_another_owners_entities_appear_nowhere(page, other, people):
    other.save_many(["Maya works at Zenith", "Zelda lives in Zagreb"])
    other.index()
    other.merge_entities("Maya", "Zelda")
    answers = []
    page.on("response", lambda response: "/v1/" in response.url and answers.append(response))
    visit(page)
    dot(page, "Maya").click()
    expect(title(page)).to_have_text("Maya")
    page.get_by_role("combobox", name="Find a name").fill("Z")
    expect(page.get_by_text("Nothing has that name")).to_be_visible()
    seen = page.content() + "".join(answer.text() for answer in answers)
    assert "Acme" in seen
    assert not any(name in seen for name in ("Zenith", "Zelda", "Zagreb"))
