"""When two spellings are one name, and when they are close enough to ask a person."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Final

import numpy as np

from ownmem.language.words import fold, normalized

_MARKS: Final = str.maketrans("‐‑–—’‘ʼ“”", "----'''\"\"")
_SEPARATORS: Final = re.compile(r"""[\s.,_'"-]+""")
_NUMBERS_AND_SYMBOLS: Final = re.compile(r"\d+|[^\w\s]")
_LABEL: Final = re.compile(r"[a-z]|[jsm]r|mr?s|x{0,3}(?:ix|iv|v?i{0,3})|one|two|three|four|five")
_INITIAL: Final = re.compile(r"[^\W\d_](?!\w|[ .-]\d|\.\w)")
_LONG_WORD: Final = re.compile(r"[^\W\d_]{2}")
_WORDS: Final = re.compile(r"[^\W_]+")
# Endings that a name is often written without.
_OPTIONAL: Final = frozenset(
    {"ql", "sql", "js", "db", "lang", "inc", "corp", "corporation", "ltd", "llc", "gmbh", "plc"}
)
_AT_ONCE: Final = 512
_SHORTEST_TYPO: Final = 7


def key(name: str) -> str:
    """Equal for spellings that differ only in case or harmless punctuation. It is stored."""
    plain = normalized("NFKC", name).lower().replace("ς", "σ").translate(_MARKS).strip()
    plain = plain.replace("i\u0307", "i").strip("\"'")
    return _SEPARATORS.sub(_meaningful_part, plain) or name


def keys(*names: str | None) -> set[str]:
    return {key(name) for name in names if name}


def _meaningful_part(run: re.Match[str]) -> str:
    before, after = run.string[run.start() - 1 : run.start()], run.string[run.end() : run.end() + 1]
    if before.isdigit() and after.isdigit():  # v1.2
        return run[0].strip() or " "
    if after and run[0][-1] in "._-" and (not before or run[0][:-1].isspace()):  # .NET
        return run[0][-1]
    is_initial = _INITIAL.match(run.string, run.end())
    if is_initial and run[0] != "'" and _LONG_WORD.match(run.string, max(run.start() - 2, 0)):
        return " "  # Daniel A. is not Daniela
    return "-" if run[0] == "-" and not after else ""  # blood group O-


def alike(new: Sequence[str], known: Sequence[str]) -> Iterator[list[int]]:
    """For each new name, the positions of the few known ones worth a careful look.

    Both come as their letters alone. It is one pass in C, so many names stay cheap.
    """
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    positions = defaultdict(list)
    for position, letters in enumerate(known):
        positions[letters].append(position)
    for start in range(0, len(new), _AT_ONCE):
        some = new[start : start + _AT_ONCE]
        distances = process.cdist(some, known, scorer=OSA.distance, score_cutoff=1, dtype=np.int8)
        for letters, row in zip(some, distances, strict=True):
            forms = (f for end in _OPTIONAL for f in (letters + end, letters.removesuffix(end)))
            found = {position for form in forms for position in positions.get(form, ())}
            yield sorted(found.union(np.flatnonzero(row <= 1).tolist()))


def may_be_same(one: str, other: str) -> bool:
    keys = key(one), key(other)
    short, long = sorted(map(fold, keys), key=len)
    if keys[0] == keys[1] or len(short) < 2:
        return False
    if _NUMBERS_AND_SYMBOLS.findall(short) != _NUMBERS_AND_SYMBOLS.findall(long):
        return False
    if long in (f"{short}s", f"{short}es"):  # a plural is no misspelling
        return False
    if short == long or (long.startswith(short) and long[len(short) :] in _OPTIONAL):
        return True
    words, other_words = _WORDS.findall(fold(one)), _WORDS.findall(fold(other))
    if len(words) != len(other_words):
        return False
    differing = [pair for pair in zip(words, other_words, strict=True) if pair[0] != pair[1]]
    return len(differing) == 1 and _is_typo(*differing[0], has_context=len(words) > 1)


def _is_typo(one: str, other: str, *, has_context: bool) -> bool:
    from rapidfuzz.distance import OSA

    short, long = sorted((one, other), key=len)
    if OSA.distance(short, long) != 1 or _LABEL.fullmatch(short) or _LABEL.fullmatch(long):
        return False
    if any(map(str.isdigit, long)):  # a code: B14 and C14
        return False
    if len(short) == len(long) and sorted(short) == sorted(long):
        return len(short) >= (4 if has_context else 6)
    if long[:-1] in (short, short[:-1]) and long[-1] in "aeon":  # Daniel and Daniela, a demonym
        return False
    if len(short) < len(long) and re.sub(r"(.)\1", r"\1", long) == re.sub(r"(.)\1", r"\1", short):
        return len(short) >= 5
    if has_context and len(short) < len(long):
        return len(long) >= 4
    return short[0] == long[0] and len(long) >= (5 if has_context else _SHORTEST_TYPO)
