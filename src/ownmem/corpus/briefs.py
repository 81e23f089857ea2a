"""How a brief is written, so that one which comes back is known and not remembered again."""

import re
from datetime import date
from typing import Final

PROFILE_HEADING: Final = "About the user:"
HITS_HEADING: Final = "Relevant memories:"

_ENTRY: Final = r"\s{1,9}- \[\d{4}-\d\d-\d\d[,\]][^\r\n]*"
_BRIEF: Final = re.compile(
    rf"(?:{PROFILE_HEADING}|{HITS_HEADING})(?:{_ENTRY})+(?:\s{{1,9}}\(\d+ more left out\))?\s*"
)
_BRACKETS: Final = str.maketrans("[]", "()")
_CONTROLS: Final = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def entry(day: date, labels: list[str], text: str) -> str:
    """One line, so that remembered text cannot pose as a heading or as another entry."""
    about = ", ".join([str(day), *labels]).translate(_BRACKETS)
    return "\n" + " ".join(_CONTROLS.sub(" ", f"- [{about}] {text}").split())


def left_out(count: int) -> str:
    return f"\n({count} more left out)" if count else ""


def without_briefs(text: str) -> str:
    kept, count = _BRIEF.subn("", text)
    return kept.strip() if count else text
