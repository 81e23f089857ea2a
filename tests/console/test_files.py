"""Documents, notes and the scratchpad."""

import shutil

from playwright.sync_api import expect

from tests.console.steps import double_tap, press, rows


def test_upload_link_and_remove(page, mem, tmp_path_factory, expected_errors):
    expected_errors.append("400")
    gone, mixed = tmp_path_factory.mktemp("gone"), tmp_path_factory.mktemp("mixed")
    for folder in (gone, mixed):
        (folder / "plan.md").write_text("Ship in May.")
    (mixed / "budget.xlsx").write_bytes(b"a sheet")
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
    expect(page.get_by_text("budget.xlsx – Its type is not supported.")).to_be_visible()

    press(page, "Remove plan.md")
    press(page.get_by_role("dialog"), "Remove")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(rows(page, "Documents").filter(has_text="Removed plan.md.")).to_be_visible()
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


def test_keep_both_puts_each_line_where_it_was_typed(page, mem, expected_errors):
    expected_errors.append("409")
    mem.write_note("MEMORY.md", before := "# Buy\n- milk\n- jam\n\n# Do\n- ring Ana\n")
    page.goto("/#/notes")
    area = page.get_by_label("Text of MEMORY.md")
    area.fill(before.replace("- milk", "- milk\n- ring Ana\n- eggs"))
    mem.write_note("MEMORY.md", before.replace("- jam\n", "") + "- sweep\n")
    press(page, "Save")
    expect(page.get_by_role("region", name="Theirs").get_by_role("mark")).to_have_text("- sweep")
    press(page, "Keep both")
    expect(area).to_have_value(
        both := "# Buy\n- milk\n- ring Ana\n- eggs\n\n# Do\n- ring Ana\n- sweep\n"
    )
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    assert mem.read_note("MEMORY.md") == both


def test_a_note_that_changed_or_went_meanwhile_loses_no_text_unseen(page, mem, expected_errors):
    expected_errors += ["409", "404"]
    mem.write_note(path := "memory/plan.md", "Ship in May")
    page.goto("/#/notes/memory%2Fplan.md")
    page.get_by_label(f"Text of {path}").fill("Ship in June")
    mem.delete_note(path)
    press(page, "Save")
    press(page, "Save it again")
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()

    mem.append_note(path, "Tell Tom")
    press(page, "Delete note")
    press(page, "Delete")
    expect(page.get_by_role("region", name="It now says")).to_contain_text("Tell Tom")
    assert mem.read_note(path) == "Ship in June\nTell Tom\n"
    press(page, "Delete it anyway")
    expect(page.get_by_text("Note deleted.")).to_be_visible()
    assert mem.list_notes() == ["MEMORY.md"]


def test_the_scratchpad_shows_what_an_agent_wrote_meanwhile(page, mem, expected_errors):
    expected_errors.append("409")
    mem.update_scratchpad(active_topic="Madrid", pending_decisions=["Which hotel"])
    page.goto("/#/scratchpad")
    press(page, "Edit")
    page.get_by_label("Open decisions").fill("Which hotel\nWhich train")
    mem.update_scratchpad(active_topic="Rome")
    press(page, "Save")
    expect(page.get_by_role("definition")).to_contain_text(["Rome"])
    assert mem.read_scratchpad()["pending_decisions"] == ["Which hotel", "Which train"]

    press(page, "Edit")
    page.get_by_label("Active topic").fill("Oslo")
    mem.update_scratchpad(active_topic="Lima")
    double_tap(page.get_by_role("button", name="Save"))
    expect(page.get_by_role("region", name="Changed meanwhile")).to_contain_text("Lima")
    assert mem.read_scratchpad()["active_topic"] == "Lima"
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert mem.read_scratchpad()["active_topic"] == "Oslo"


def test_uploads_of_one_name_are_kept_or_replaced_as_asked(page, mem):
    def upload(*files):
        page.locator("input[type=file]").set_input_files(
            [{"name": n, "mimeType": "text/plain", "buffer": t.encode("cp1252")} for n, t in files]
        )

    def stored():
        return {each.path: mem.read_document(each.id) for each in mem.list_documents()}

    page.goto("/#/documents")
    upload(("Menu.txt", "café"), ("Menu.txt", "£5"), ("menu.txt", "“Soup”"))
    expect(page.get_by_text("Uploaded 3 of 3")).to_be_visible()
    assert stored() == {"Menu.txt": "café", "Menu (2).txt": "£5", "menu (3).txt": "“Soup”"}
    upload(("MENU.txt", "Tea"), ("MENU.txt", "Cake"))
    press(page, "Replace")
    expect(page.get_by_text("Uploaded 2 of 2")).to_be_visible()
    assert list(stored().values()) == ["Tea", "£5", "“Soup”", "Cake"]


def test_no_document_moves_when_others_come_and_go(page, mem):
    _, newer = (mem.upload_document(b"Text", name=name) for name in ("a.txt", "b.txt"))
    page.clock.install()
    page.goto("/#/documents")
    older = rows(page, "Documents").filter(has_text="a.txt")
    place = older.bounding_box()
    mem.remove_document(newer.id)
    mem.upload_document(b"Text", name="c.txt")
    page.clock.run_for(5000)
    expect(page.get_by_text("Removed b.txt.")).to_be_visible()
    assert older.bounding_box() == place
    press(page, "Show")
    expect(rows(page, "Documents")).to_contain_text(["c.txt", "a.txt"])
