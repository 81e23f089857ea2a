"""Documents, notes and the scratchpad."""

import shutil

from playwright.sync_api import expect

from tests.console.steps import press, rows


def test_upload_link_and_remove(page, mem, tmp_path_factory, expected_errors):
    expected_errors.append("400")
    gone, mixed = tmp_path_factory.mktemp("gone"), tmp_path_factory.mktemp("mixed")
    for folder in (gone, mixed):
        (folder / "plan.md").write_text("Ship in May.")
    (mixed / "scan.pdf").write_bytes(b"not a PDF")
    mem.add_document(gone)
    shutil.rmtree(gone)
    mem.index()
    page.goto("/#/documents")
    with page.expect_file_chooser() as chooser:
        press(page, "Upload files")
    chooser.value.set_files([mixed / "scan.pdf", mixed / "plan.md"])
    expect(page.get_by_role("alert")).to_contain_text("scan.pdf")
    expect(rows(page, "Documents")).to_contain_text(["Ready", "Missing"])

    press(page, "Link a folder")
    page.get_by_label("Full path").fill(str(mixed))
    press(page, "Link")
    for words in (str(mixed), "Has problems", "scan.pdf"):
        expect(rows(page, "Documents").first).to_contain_text(words)

    press(page, "Remove plan.md")
    press(page.get_by_role("dialog"), "Remove")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert [context.type for context in mem.list_documents()] == ["folder", "folder"]


def test_notes_are_written_created_and_deleted_and_a_draft_survives(page, mem):
    path = "memory/100% #1 plan.md"
    page.goto("/#/notes")
    page.get_by_label("Text of MEMORY.md").fill("# Me\n")
    press(page, "New note")
    page.get_by_label("Name").fill("100% #1 plan")
    press(page, "Create")
    page.get_by_label(f"Text of {path}").fill("Prune the roses")
    page.keyboard.press("Control+s")
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    assert mem.read_note(path) == "Prune the roses"

    press(page, "New note")
    page.get_by_label("Name").fill(path)
    press(page, "Create")
    expect(page.get_by_role("alert")).to_contain_text("already exists")
    press(page, "Cancel")
    press(page, "Delete note")
    press(page, "Delete")

    expect(page.get_by_label("Text of MEMORY.md")).to_have_value("# Me\n")
    press(page, "Save")
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    assert (mem.list_notes(), mem.read_note("MEMORY.md")) == (["MEMORY.md"], "# Me\n")


def test_a_note_that_changed_meanwhile_is_replaced_only_on_request(page, mem, expected_errors):
    expected_errors.append("409")
    page.goto("/#/notes")
    page.get_by_label("Text of MEMORY.md").fill("Mine")
    mem.write_note("MEMORY.md", "An agent's")
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_contain_text("This note has changed")
    assert mem.read_note("MEMORY.md") == "An agent's"
    press(page, "Replace it")
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    assert mem.read_note("MEMORY.md") == "Mine"


def test_a_note_path_with_dots_reaches_no_other_route(page, expected_errors):
    expected_errors.append("400")
    page.goto("/#/notes/..%2Fwhoami")
    expect(page.get_by_role("alert")).to_be_visible()
    expect(page.get_by_role("textbox")).to_have_count(0)


def test_the_scratchpad(page, mem):
    page.goto("/#/scratchpad")
    expect(page.get_by_text("The scratchpad is empty")).to_be_visible()
    mem.update_scratchpad(active_topic="Madrid", pending_decisions=["Which hotel"], tries=0)
    press(page, "Refresh")
    expect(page.get_by_role("definition")).to_have_count(3)
    assert set(page.get_by_role("definition").all_inner_texts()) == {"Madrid", "Which hotel", "0"}
