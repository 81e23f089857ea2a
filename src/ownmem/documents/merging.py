"""Two edits of one text, made into one."""

from typing import Final, NamedTuple

from ownmem import limits
from ownmem.documents.outline import storable
from ownmem.errors import InvalidInputError
from ownmem.runtime import extras

_FIRST_SYMBOL: Final = 0xF0000  # of a private use area


class _Line(NamedTuple):
    text: str
    above: str = ""  # a blank line is known by the text below, or it would pair with any other


def merged(base: str, theirs: str, yours: str) -> str:
    """What either did to `base`, line by line. Where both changed a line, both wordings stay."""
    base, theirs, yours = map(storable, (base, theirs, yours))
    if base in (theirs, yours):
        return yours if base == theirs else theirs
    if max(each.count("\n") for each in (base, theirs, yours)) > limits.MERGE_LINES:
        raise InvalidInputError(
            f"A note of over {limits.MERGE_LINES:,} lines is too long to merge. "
            "Make your change to what it says now."
        )
    with extras.needed("server", by="Merging a note"):
        from reconcile_text import reconcile

    # Each line goes in as one character. The library's own lines run together where both edit one.
    symbols: dict[_Line, str] = {}
    coded = [
        "".join(
            symbols.setdefault(line, chr(_FIRST_SYMBOL + len(symbols))) for line in _lines(each)
        )
        for each in (base, theirs, yours)
    ]
    lines = {symbol: line.text for line, symbol in symbols.items()}
    result = reconcile(coded[0], coded[1], coded[2], "Character")["text"]
    text = "".join(f"{lines[symbol]}\n" for symbol in result)
    return text if theirs.endswith("\n") or yours.endswith("\n") else text.removesuffix("\n")


def _lines(text: str) -> list[_Line]:
    found, below = [], ""
    for line in reversed(text.removesuffix("\n").split("\n") if text else []):
        found.append(_Line(line) if line.strip() else _Line(line, below))
        below = line if line.strip() else below
    return found[::-1]
