import os
import pty
import zipfile
from contextlib import suppress


def test_documents_takes_relative_paths(ana, ben, tmp_path):
    (tmp_path / "my notes").mkdir()
    (tmp_path / "my notes" / "boiler.md").write_text("# Boiler\n\nBleed the radiators in autumn.\n")
    assert "no " in ana("documents", "add", "my notes", "gone", cwd=tmp_path, code=4).stderr
    [link] = ana.json("documents", "add", "my notes", cwd=tmp_path)
    assert link["path"] == str(tmp_path / "my notes")
    row = ana("recall", "radiators").stdout.splitlines()[1]
    assert "boiler.md > Boiler]" in row
    assert "Bleed the radiators" in ana("show", row.split()[0]).stdout
    assert ben.json("documents") == []
    ana("documents", "remove", "./my notes/", cwd=tmp_path)
    assert ana.recalled("radiators") == []


def test_a_conflict_is_resolved_and_reverted(ana, ben):
    ana("save", "I live in Lisbon")
    id = ana.json("save", "I live in Porto")["conflict_id"][:8]
    assert id in ana("conflicts").stdout
    ben("conflicts", "resolve", id, "keep_new", code=4)
    ana("conflicts", "resolve", id, "keep-new")
    assert ana.recalled("where do I live") == ["I live in Porto"]
    assert ana.json("conflicts", "revert", id)["resolution"] is None


def test_entities_are_merged_and_parted(ana):
    ana("save", "Maria Silva works at Acme Robotics. Last week Tom Baker met Maria Silva.")
    ana("index")
    ids = {entity["name"]: entity["id"] for entity in ana.json("entities")}
    assert "Acme Robotics" in ana("entities", "related", ids["Maria Silva"][:8]).stdout
    id = ana.json("entities", "merge", "Maria Silva", "Tom Baker")["id"][:8]
    assert id in ana("entities", "merges").stdout
    assert "Maria Silva (also Tom Baker)" in ana("entities", "list").stdout
    ana("entities", "revert", id)
    assert {entity["name"] for entity in ana.json("entities")} == set(ids)


def test_the_scratchpad_keeps_other_fields(ana):
    ana("scratchpad", "set", "task=pack", "step=2", 'bags=["red"]')
    fields = ana.json("scratchpad", "set", "task=null")
    assert (fields["step"], fields["bags"], "task" in fields) == (2, ["red"], False)
    assert '["red"]' in ana("scratchpad").stdout


def test_the_scratchpad_can_be_held_to_the_version_that_was_shown(ana):
    held = f"--if-version={ana('scratchpad').stderr.split()[-1]}"
    ana("scratchpad", "set", "task=pack", held)
    assert "has changed" in ana("scratchpad", "set", "task=rest", held, code=1).stderr
    assert ana.json("scratchpad", "show")["task"] == "pack"


def test_files_of_one_name_in_one_command_are_all_kept(ana, tmp_path):
    with zipfile.ZipFile(export := tmp_path / "export.zip", "w") as archive:
        for name in ("home/Plan.md", "work/Plan.md", "club/plan.md"):
            archive.writestr(name, f"From {name}")
    for _ in range(2):
        ana("documents", "add", str(export))
    listed = [each["path"] for each in ana.json("documents", "list")]
    assert listed == ["Plan.md", "Plan (2).md", "plan (3).md"]


def test_reconcile(ana):
    assert ana.json("reconcile", "settings", "--disable")["enabled"] is False
    ana("save", "The office is closed", "--expires", "2020-01-01")
    assert "1 expired" in ana("reconcile", "--dry-run").stdout
    run = ana.json("reconcile")
    assert run["purged"] == 1
    assert run["id"][:8] in ana("reconcile", "runs").stdout
    assert ana.json("reconcile", "undo", run["id"][:8])["failures"] == {}


def test_long_work_shows_a_bar_only_on_a_terminal(ana):
    screen, terminal = pty.openpty()
    shown = b""
    with ana.using(TERM="xterm").start("reembed", stderr=terminal) as process:
        os.close(terminal)
        with suppress(OSError):
            while data := os.read(screen, 4096):
                shown += data
        assert process.stdout.read().startswith(b"Embedded 0 chunks")
    os.close(screen)
    assert b"Embedding" in shown
    assert ana("reembed").stderr == ""
