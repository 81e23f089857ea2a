"""How a brief is written, so that one which comes back is known and not remembered again."""

import re
from datetime import date
from typing import Final

from ownmem.corpus import reading
from ownmem.store.base import Transaction

PROFILE_HEADING: Final = "About the user:"
HITS_HEADING: Final = "Relevant memories:"

_ENTRY: Final = r"\s{1,9}- \[\d{4}-\d\d-\d\d[,\]][^\r\n]*"
_BRIEF: Final = re.compile(
    rf"(?:{PROFILE_HEADING}|{HITS_HEADING})(?:{_ENTRY})+(?:\s{{1,9}}\(\d+ more left out\))?\s*"
)
_WORD: Final = re.compile(r"[^\W_]{1,40}")
_TELLING_WORDS: Final = 8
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


def quoted_in(tx: Transaction, brief: str, now: int) -> str | None:
    """The id of the memory or turn that a brief quotes first, if it is this person's."""
    words = _WORD.findall(brief.partition("] ")[2].partition("\n")[0])[:_TELLING_WORDS]
    if not words:
        return None
    found = reading.versions(
        tx,
        f"v.content LIKE :words AND {reading.LIVE} ORDER BY v.seq LIMIT 1",
        words=f"%{'%'.join(words)}%",
        now=now,
    )
    return found[0].id if found else None
