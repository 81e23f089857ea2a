import json
from uuid import uuid4

from ownmem import limits
from tests.support.command import command


def two_people_stay_apart(ana, ben):
    savers = [ana.start("save", "The safe code is 4417", "--json"), ben.start("save", "Safe: 9")]
    hers, _ = [saver.communicate()[0] for saver in savers]
    id = json.loads(hers)["id"]
    assert ana.recalled("safe code") == ["The safe code is 4417"]
    assert ben.recalled("safe code") == ["Safe: 9"]
    assert ben("delete", id, code=4).stderr == ben("delete", str(uuid4()), code=4).stderr
    assert ben.json("erase", "--yes")["rows"] > 0
    assert ben.recalled("safe code") == []
    assert ana.recalled("safe code") == ["The safe code is 4417"]


def test_two_people_stay_apart(ana, ben, nobody):
    two_people_stay_apart(ana, ben)
    assert nobody.recalled("safe code") == []


def test_two_people_stay_apart_on_postgres(tmp_path, database):
    with command(tmp_path / "home", OWNMEM_DATABASE_URL=database) as ownmem:
        two_people_stay_apart(ownmem.as_user("ana"), ownmem.as_user("ben"))
        assert ownmem.as_user("ana").json("status")["store"] == "postgres"


def test_a_memory_from_save_to_delete_by_its_short_id(ana):
    saved = ana("save", "Drinks", "tea", "-k", "Preference", "-m", "n=3", "--expires", "in 2 days")
    id = saved.stdout.split()[1].rstrip(".")
    memory = ana.json("update", id.upper(), "Drinks green tea", "--expires", "never")
    kept = [memory[name] for name in ("kind", "metadata", "expires_at")]
    assert kept == ["preference", {"n": 3}, None]
    versions = ana("history", id).stdout.splitlines()[1:]
    assert [line.split("  ")[-1] for line in versions] == ["Drinks tea", "Drinks green tea"]
    assert id in ana("list", "--where", "n=3", "--kind", "preference").stdout
    assert "at least" in ana("delete", id[0], code=2).stderr
    assert ana.json("delete", id[:4]) == {"deleted": memory["id"]}
    assert ana.json("list")["items"] == []


def test_times_are_local_and_a_day_is_whole(ana):
    ana("save", "Flew to Oslo", "--at", "1 March 2025 8:30")
    [hit] = ana.json("recall", "Oslo", "--since", "2025-03-01", "--until", "2025/03/01")
    assert ana.json("show", hit["id"])["at"] == "2025-03-01T08:30:00+09:00"
    assert "2025-03-01" in ana("recall", "Oslo").stdout
    assert ana.recalled("Oslo", "--until=2025-02-28") == []


def test_stdin_gives_one_memory_however_it_was_saved(ana):
    ways = [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r\n", "utf-16"), ("\r\n", "cp1252")]
    saved = [ana.json("save", stdin=f"Café{end}olé{end}".encode(code)) for end, code in ways]
    assert [each["outcome"] for each in saved] == ["added", *["duplicate"] * 3]
    assert ana.recalled("café") == ["Café\nolé"]
    assert "binary" in ana("save", "-", stdin=bytes(range(256)), code=2).stderr
    assert "at most" in ana("save", stdin=b"x" * 5 * limits.CONTENT_CHARS, code=2).stderr


def test_text_stays_text(ana):
    text = "[red]alert[/b] :smile: \x1b[2J\x9b0m\u202e\x07\rover"
    id = ana.json("save", text)["id"]
    for arguments in (["recall", "alert"], ["show", id], ["recall", "alert", "--json"]):
        shown = ana(*arguments).stdout
        assert "[red]alert[/b] :smile:" in shown
        assert shown.replace("\n", "").isprintable()
    assert ana.recalled("alert") == [text]
    assert "\x1b" not in ana("whoami", text, code=2).stderr


def test_erase_names_the_person_and_asks(ana):
    ana("save", "Keeps bees")
    for answer in (b"", b"n\n"):
        assert ana.environment["OWNMEM_USER_ID"] in ana("erase", stdin=answer, code=1).stderr
    assert ana.recalled("bees") == ["Keeps bees"]
    assert ana.json("erase", stdin=b"y\n")["rows"] > 0
    assert ana.recalled("bees") == []
