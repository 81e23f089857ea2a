from playwright.sync_api import expect

from tests.daemon.calls import connect, user


def test_a_link_opens_one_persons_console_once(page, daemon, mem, other, expected_errors):
    mem.save("Keeps bees")
    other.save("Plays the oboe")
    with connect(daemon) as http:
        link = http.post("/v1/console-links", headers=user("second_user")).json()["url"]
    page.goto(link)
    page.get_by_text("Plays the oboe").wait_for()
    page.reload()
    expect(page.locator("main")).to_contain_text("Plays the oboe")
    expect(page.locator("main")).not_to_contain_text("Keeps bees")
    expected_errors.append("401")
    page.goto(link)
    expect(page.locator("main")).to_contain_text("has been used")
