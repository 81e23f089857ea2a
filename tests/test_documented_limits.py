"""The manual has every method, command, tool, limit, setting and owner variable, as they are."""

import re
from dataclasses import fields
from pathlib import Path

from ownmem import limits
from ownmem.client import caller
from ownmem.client.settings import Settings
from scripts import reference

PAGE = Path(__file__).parents[1] / "docs" / "configuration.md"
UNITS = {"": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30}


def rows(heading, page=PAGE):
    """The name and the next cell of each table row under a heading."""
    section = page.read_text(encoding="utf-8").split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(r"^\| `([A-Z_]+)` \| (.*?) \|", section, re.MULTILINE)


def number(cell):
    digits, _, unit = cell.partition(" ")
    return int(digits.replace(",", "")) * UNITS[unit]


def test_the_reference_is_what_the_code_says():
    written = reference.PAGE.read_text(encoding="utf-8")
    assert written == reference.page(), "Run: python scripts/reference.py"


def test_every_limit_is_listed_once_with_its_value():
    public = {name: value for name, value in vars(limits).items() if not name.startswith("_")}
    actual = [(name, value) for name, value in public.items() if isinstance(value, int)]
    listed = [(name, number(cell)) for name, cell in rows("Limits", reference.PAGE)]
    assert sorted(listed) == sorted(actual)


def test_every_limit_says_what_it_is_of():
    lines = Path(limits.__file__).read_text(encoding="utf-8").splitlines()
    assert [line for line in lines if re.match(r"[A-Z]\w+:", line) and "  # " not in line] == []


def test_every_setting_is_listed_with_its_default():
    listed = dict(rows("Settings", reference.PAGE))
    defaults = {f"OWNMEM_{each.name.upper()}": each.default for each in fields(Settings)}
    assert listed.keys() == defaults.keys()
    numeric = {name: value for name, value in defaults.items() if type(value) is int}
    assert {name: number(listed[name].strip("`")) for name in numeric} == numeric


def test_every_owner_variable_is_listed():
    assert sorted(name for name, _ in rows("Whose memory")) == sorted(caller.VARIABLES)
