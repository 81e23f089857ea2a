"""Finding things on the page by their labels, as a person does."""

from playwright.sync_api import expect

PHONE = {"width": 375, "height": 667}


def rows(page, name="Memories"):
    return page.get_by_role("list", name=name).get_by_role("listitem")


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def confirm(page, name):
    press(page.get_by_role("dialog"), name)
    expect(page.get_by_role("dialog")).to_have_count(0)


def double_tap(control):
    """Two taps on one spot, with time between them for the page to answer the first."""
    control.hover()
    for _ in range(2):
        control.page.mouse.down()
        control.page.mouse.up()
        control.page.wait_for_timeout(120)
