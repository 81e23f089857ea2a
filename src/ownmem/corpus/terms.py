"""Text as keyword terms. Stored postings depend on this, so a change needs a migration."""

import re
import unicodedata
from typing import Final, Literal

import Stemmer

from ownmem.locks import Lock

_LONGEST_TERM: Final = 64

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: no spaces, or none before a particle.
UNSPACED: Final = (
    "\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af"
    "\U00020000-\U0003ffff"
)
# `\w` leaves out the vowel signs of Indic scripts.
_WORD: Final = rf"(?:[^\W_{UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+"
_TOKEN: Final = re.compile(
    rf"(?P<unspaced>[{UNSPACED}]+)|{_WORD}(?:(?:[-_./@:]|__|::){_WORD})*(?:\+\+|#(?!\w))?"
)
_PART: Final = re.compile(_WORD)
_ACCENTS: Final = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u00ad]")
_MARK: Final = r"(?:[^\w\x00-\x7f]|[\uff9e\uff9f])"
_LONG_RUN: Final = re.compile(f"({_MARK}{{30}}){_MARK}+")
_STROKED: Final = str.maketrans("øłđħı’", "oldhi'")
_CONTRACTION: Final = re.compile(r"\b\w{2,6}n't\b|(?<=\w)'(?:s|m|d|re|ve|ll)\b")

STOP_WORDS: Final = frozenset(
    """
    a about after again all also am an and any are as at be been before being both but by can
    could did do does doing during each for from had has have having he her here hers herself him
    himself his how i if in into is it its itself just me might more most my myself no nor not of
    off on once only or other our ours out over same shall she should so some such than that the
    their theirs them themselves then there these they this those through to too until up us very
    was we were what when where which while who whom whose why will with would you your yours
    yourself
    """.split()  # noqa: SIM905
)

_stemmer: Final = Stemmer.Stemmer("english", 0)
_stemmer_lock: Final = Lock()


def normalized(form: Literal["NFC", "NFKC", "NFKD"], text: str) -> str:
    """Sorting a run of combining marks is quadratic, so one longer than any script needs is cut."""
    return unicodedata.normalize(form, _LONG_RUN.sub(r"\1", text))


def fold(text: str) -> str:
    """Lower case, without accents or compatibility forms."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", normalized("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_STROKED)


def terms(text: str) -> list[str]:
    """Stems of words, identifiers whole and in parts, and unspaced text in ones and twos."""
    found: list[str] = []
    for match in _TOKEN.finditer(_CONTRACTION.sub("", fold(text))):
        token = match[0]
        if match.lastgroup == "unspaced":
            found += token
            found += map(str.__add__, token, token[1:])
            continue
        parts = [token] if token.isalnum() else _PART.findall(token)
        if parts != [token]:
            found.append(token[:_LONGEST_TERM])
        found += (_stem(part[:_LONGEST_TERM]) for part in parts if part not in STOP_WORDS)
    return found


def _stem(word: str) -> str:
    # Not cached: a cache would keep an erased person's words in memory.
    with _stemmer_lock:
        stem: str = _stemmer.stemWord(word)
    return stem
