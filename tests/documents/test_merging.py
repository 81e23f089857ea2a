"""Two edits of one note."""

import random

import pytest

from ownmem import InvalidInputError, limits
from ownmem.documents.merging import merged

LISTS = "# Buy\n- milk\n\n# Do\n- wash\n"


@pytest.mark.parametrize(
    ("base", "theirs", "yours", "both"),
    [
        ("", "Theirs", "Mine", "Theirs\nMine"),
        ("a\nb", "a\nb\nx", "a\nb\ny\n", "a\nb\nx\ny\n"),
        ("a\nb\nc\n", "a\nb1\nc\n", "a\nb2\nc\n", "a\nb1\nb2\nc\n"),
        ("a\nb\nc\n", "a\nc\n", "a\nb2\nc\n", "a\nb2\nc\n"),
        ("a\nb\nc\n", "a\nc\n", "a\nb\nc\nd\n", "a\nc\nd\n"),
        ("a\nb\n", "a\nb\nx\n", "a\nb\nx\n", "a\nb\nx\n"),
        ("a\r\nb\r\n", "x\r\na\r\nb\r\n", "a\nb\ny\n", "x\na\nb\ny\n"),
        (
            LISTS,
            LISTS + "- ring Ana\n",
            LISTS.replace("milk\n", "milk\n- ring Ana\n- wash\n"),
            "# Buy\n- milk\n- ring Ana\n- wash\n\n# Do\n- wash\n- ring Ana\n",
        ),
    ],
)
def test_each_change_stays_where_it_was_made(base, theirs, yours, both):
    assert merged(base, theirs, yours) == both


def edited(chance, base, mark):
    lines = []
    for line in [*base, None]:
        while chance.random() < 0.25:
            lines.append(f"{mark}{len(lines)}" if chance.random() < 0.8 else "")
        if line is not None and chance.random() < 0.75:
            lines.append(line)
    return lines


def test_no_line_is_lost_repeated_or_misplaced():
    for chance in map(random.Random, range(3000)):
        base = [f"b{n}" if chance.random() < 0.8 else "" for n in range(chance.randrange(9))]
        sides = [edited(chance, base, mark) for mark in "ty"]
        texts = ["".join(f"{line}\n" for line in each) for each in (base, *sides)]
        found = merged(*texts).split()
        theirs, yours = (set(each) for each in sides)
        added, kept = (theirs | yours) - set(base), theirs & yours
        assert sorted(found) == sorted((added | kept) - {""}), texts
        for side in sides:
            assert [n for n in found if n in side] == [n for n in side if n in found], texts


def test_a_write_with_its_base_keeps_what_another_has_changed(mem):
    mem.write_note("MEMORY.md", LISTS)
    mem.append_note("MEMORY.md", "- sweep")
    version = mem.write_note("MEMORY.md", LISTS.replace("milk", "oats"), base=LISTS)
    note = mem.get_note("MEMORY.md")
    assert (note.text, note.version) == ("# Buy\n- oats\n\n# Do\n- wash\n- sweep\n", version)
    with pytest.raises(InvalidInputError, match="base to merge"):
        mem.write_note("MEMORY.md", "a", base=LISTS, if_version=version)
    with pytest.raises(InvalidInputError, match="too long to merge"):
        mem.write_note("MEMORY.md", "a\n" * (limits.MERGE_LINES + 1), base=LISTS)
    assert mem.get_note("MEMORY.md") == note
