"""compose.yaml hands every documented setting to the container, and keeps the erasure log."""

import re
from pathlib import Path

import yaml

from ownmem.client.settings import load
from scripts import reference
from tests.test_documented_limits import rows

ROOT = Path(__file__).parents[1]
COMPOSE = yaml.safe_load((ROOT / "compose.yaml").read_text(encoding="utf-8"))
SERVICE = COMPOSE["services"]["ownmem"]


def defaults():
    """Of the variables that take the shell's value of the same name."""
    return {
        name: found[1]
        for name, value in SERVICE["environment"].items()
        if (found := re.fullmatch(rf"\$\{{{name}:-(.*)\}}", value))
    }


def test_every_documented_setting_reaches_the_container():
    passed = {name for name in defaults() if name.startswith("OWNMEM_")}
    assert passed == set(dict(rows("Settings", reference.PAGE)))


def test_by_default_it_asks_for_keys_and_logs_erasures_on_a_volume_of_their_own():
    settings = load(defaults())
    assert (settings.needs_keys, settings.host) == (True, "0.0.0.0")
    folder = str(Path(settings.erasure_log).parent)
    assert f"erasures:{folder}" in SERVICE["volumes"]
    assert "erasures" in COMPOSE["volumes"]
    # A new volume takes its owner from the image's folder.
    assert re.search(f"mkdir .*{folder}", (ROOT / "Dockerfile").read_text(encoding="utf-8"))
