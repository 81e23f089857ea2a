"""One person's memory only, text as typed, and erase."""

import socket
import threading
from contextlib import contextmanager
from dataclasses import replace

from playwright.sync_api import expect

from ownmem.daemon.server import Server
from ownmem.values.owner import owner_of_user
from tests.console.steps import press, rows
from tests.daemon.calls import connect, fill
from tests.support.daemons import eventually

MARKUP = "<img src=x onerror=alert(1)>"


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def stop(daemon):
    daemon.stopping.set()
    eventually(lambda: not is_listening(daemon.settings.port))


@contextmanager
def restarted(daemon, user_id):
    stop(daemon)
    successor = replace(daemon, default_owner=owner_of_user(user_id), stopping=threading.Event())
    with socket.create_server(("127.0.0.1", daemon.settings.port)) as listener:
        thread = threading.Thread(target=Server(successor).run, args=([listener],))
        thread.start()
        try:
            yield
        finally:
            successor.stopping.set()
            thread.join()


def start_erasing(page):
    page.goto("/#/account")
    press(page, "Erase…")
    page.get_by_label("to confirm").fill("erase")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Erase for good")).to_be_disabled()
    page.get_by_label("to confirm").fill("Erase everything")


def test_a_second_owner_is_in_no_view_and_no_view_overflows_a_phone(
    page, mem, other, expected_errors
):
    expected_errors.append("404")
    mine, theirs = fill(mem, "marmoset"), fill(other, "zebrafish")
    page.set_viewport_size({"width": 360, "height": 740})
    for view, shown in {
        f"memories/{mine['memory']}": "marmoset",
        f"memories/{theirs['memory']}": "Not found",
        f"conflicts/{theirs['conflict']}": "no longer open",
        "conflicts": "marmoset",
        "about": "About you",
        "conversations": "marmoset",
        "forget": "Forget a topic",
        "graph": "Marmoset",
        "documents": "marmoset.txt",
        "notes/memory%2Fzebrafish.md": "no such note",
        "scratchpad": "marmoset",
        "account": "first_user",
        "memories": "marmoset",
    }.items():
        page.goto(f"/#/{view}")
        expect(page.get_by_role("main")).to_contain_text(shown)
        assert "zebrafish" not in page.content().lower(), view
        assert page.evaluate("document.documentElement.scrollWidth") == 360, view
    page.get_by_role("searchbox").fill("zebrafish")
    expect(page.locator("li.memory .ranking").first).to_be_attached()
    expect(page.get_by_role("main")).not_to_contain_text("zebrafish")


def test_markup_is_shown_as_typed(page, mem):
    saved = mem.save(MARKUP, metadata={"k": MARKUP})
    mem.save_many(f"Maya {verb} allergic to {MARKUP}" for verb in ("is", "is not"))
    mem.upload_document(b"Some text", name=f"{MARKUP}.txt")
    mem.write_note("MEMORY.md", f"</textarea>{MARKUP}")
    mem.update_scratchpad(**{MARKUP: [MARKUP]})
    [upload] = mem.list_documents()
    for view in (f"memories/{saved.id}", "conflicts", "documents", "scratchpad", "memories"):
        page.goto(f"/#/{view}")
        shown = page.locator(f"[data-view={'memory' if '/' in view else view}]")
        expect(shown).to_contain_text(upload.path if view == "documents" else MARKUP)
        expect(page.locator("main img")).to_have_count(0)
    page.get_by_role("searchbox").fill(MARKUP)
    expect(rows(page, "Results").first).to_contain_text(MARKUP)
    page.goto("/#/notes")
    expect(page.get_by_label("Text of MEMORY.md")).to_have_value(f"</textarea>{MARKUP}")


def test_the_policy_is_strict_and_only_the_page_opens_from_another_site(daemon):
    with connect(daemon) as http:
        foreign = {"Sec-Fetch-Site": "cross-site"}
        policy = http.get("/", headers=foreign).headers["content-security-policy"]
        assert http.get("/console/app.js", headers=foreign).status_code == 403
        assert http.get("/console/..%2Fapp.py").status_code == 404
    for rule in ("default-src 'none'", "frame-ancestors 'none'", "require-trusted-types-for"):
        assert rule in policy
    assert "unsafe" not in policy


def test_erase_takes_a_typed_confirmation_and_only_this_person(page, engine, mem, other):
    mem.save("Likes tea")
    other.save("Likes coffee")
    start_erasing(page)
    assert len(engine.owners()) == 2
    press(page, "Erase for good")
    expect(page.get_by_role("main")).to_contain_text("Erased")
    assert engine.owners() == [other.owner_id]
    page.get_by_role("link", name="Memories").click()
    expect(page.get_by_text("No memories yet")).to_be_visible()


def test_an_open_page_never_acts_for_the_next_daemons_owner(
    page, daemon, engine, mem, other, expected_errors
):
    expected_errors += ["409", "ERR_CONNECTION"]
    mem.save("Likes tea")
    other.save("Likes coffee")
    start_erasing(page)
    with restarted(daemon, "second_user"):
        press(page, "Erase for good")
        expect(page.get_by_text("This address now shows someone else")).to_be_visible()
        assert len(engine.owners()) == 2
        press(page, "Reload")
        expect(page.get_by_role("banner")).to_contain_text("Memory of second_user")


def test_a_stopped_daemon_is_reported_and_typed_text_is_kept(page, daemon, expected_errors):
    expected_errors.append("ERR_CONNECTION")
    page.goto("/#/memories")
    expect(page.get_by_text("No memories yet")).to_be_visible()
    press(page, "Add memory")
    page.get_by_label("What to remember").fill("Likes tea")
    stop(daemon)
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("ownmem ui")
    expect(page.get_by_label("What to remember")).to_have_value("Likes tea")


def test_the_download_is_this_persons_archive(page, engine, mem, other):
    mem.save("keeps a marmoset")
    other.save("keeps a zebrafish")
    page.goto("/#/account")

    with page.expect_download() as started:
        press(page, "Download")

    assert started.value.suggested_filename == "ownmem-export.zip"
    third = engine.for_user("third_user")
    third.restore(started.value.path())
    assert [memory.content for memory in third.memories().items] == ["keeps a marmoset"]
