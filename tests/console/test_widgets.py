"""What every view shares: removals, double taps and notices."""

from playwright.sync_api import expect

from tests.console.steps import PHONE, double_tap, press, rows

A_LIST = """async () => {
    const { fill, h } = await import("/console/dom.js");
    const { button, markGone, toast } = await import("/console/widgets.js");
    window.calls = [];
    const row = (name) => {
        const undo = async () => calls.push(`undo ${name}`);
        const drop = async () => { calls.push(name); markGone(item, "Removed.", undo); };
        const item = h("li", { class: "entry" }, h("div", null, name), button("Drop", drop));
        return item;
    };
    const list = h("ul", { class: "list", "aria-label": "Things" }, [..."abcdefghijkl"].map(row));
    fill(document.querySelector("main"), list);
    window.toast = toast;
}"""


def test_a_double_tap_removes_one_row_and_moves_none(page):
    page.set_viewport_size(PHONE)
    page.goto("/#/forget")
    expect(page.get_by_role("heading", level=1)).to_be_visible()
    page.evaluate(A_LIST)
    first, second = rows(page, "Things").nth(0), rows(page, "Things").nth(1)
    place = second.bounding_box()
    double_tap(first.get_by_role("button"))
    expect(first).to_contain_text("Removed.")
    assert second.bounding_box() == place
    press(first, "Undo")
    expect(first.get_by_role("button")).to_have_text("Drop")
    assert page.evaluate("calls") == ["a", "undo a"]

    bar = page.locator(".notice-bar").bounding_box()
    page.evaluate("toast('The note was changed meanwhile, so both versions are kept for you.')")
    assert page.locator(".toast").bounding_box()["y"] >= bar["y"]
    page.evaluate("scrollTo(0, 1e6)")
    last = rows(page, "Things").last.bounding_box()
    assert last["y"] + last["height"] <= bar["y"]
