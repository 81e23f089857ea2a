"""Words in any language. Stored postings depend on this, so a change needs a migration."""

import re
import unicodedata
from typing import Final, Literal

import Stemmer

from ownmem.runtime.locks import Lock

ENGLISH_ONLY: Final = (
    "The embedder reads English, so other languages are found by their words alone. "
    "Set OWNMEM_EMBEDDING_MODEL, or LocalEmbedder's model, to "
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2, and then run `ownmem reembed`."
)
GRAM: Final = "~"  # starts the term of a run of letters
# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: no spaces, or none before a particle.
UNSPACED: Final = (
    "\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af"
    "\U00020000-\U0003ffff"
)

_ACCENTS: Final = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u00ad]")
_MARK: Final = r"(?:[^\w\x00-\x7f]|[\uff9e\uff9f])"
_LONG_RUN: Final = re.compile(f"({_MARK}{{30}}){_MARK}+")
_STROKED: Final = dict(zip("øłđħı’", "oldhi'", strict=True))
_LETTERS: Final = re.compile(r"(?:[^\W\d_]++|[\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e])+")
_IDEOGRAPH: Final = re.compile("[\u3041-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff]")
_ENGLISH: Final = frozenset(
    """the of and to is was were are be been with that this it for from by at on as have has had
    what which who when where why how did does my you your i we they he she his her not
    can""".split()  # noqa: SIM905
)
# Small words of languages in Latin letters, none of which is common in English.
_OTHER: Final = frozenset(
    """de la el los las del que qué en un una es por para con se su mi yo cuál cómo dónde tengo soy
    da dos das uma um não eu meu minha com em foi tenho sou le les des du et est une je suis pour
    dans qui au avec il di che è sono della nel gli ho mio der und ist ich ein eine nicht mit von zu
    den dem im wie wer welche wurde das het een ik niet zijn och att jag nie się na jest
    ve bir bu için ne și în cu fost care yang dan ini saya của và là""".split()  # noqa: SIM905
)
_SAMPLE: Final = 2_000  # characters
_LONG: Final = 9  # words, among which English is sure to have a small one

_LONGEST_TERM: Final = 64

# `\w` leaves out the vowel signs of Indic scripts.
_WORD: Final = rf"(?:[^\W_{UNSPACED}]++|[\u0900-\u0963\u0966-\u0dff])+"
_TOKEN: Final = re.compile(
    rf"(([{UNSPACED}]+)|{_WORD}(?:(?:[-_./@:]|__|::){_WORD})*(?:\+\+|#(?!\w))?)"
)
_PART: Final = re.compile(_WORD)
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
    bare = unicodedata.normalize("NFC", bare)
    for stroked, plain in _STROKED.items():  # several times faster than `translate`
        bare = bare.replace(stroked, plain)
    return bare


def terms(text: str) -> list[str]:
    """Stems of words, identifiers whole and in parts, and unspaced text in ones and twos."""
    found: list[str] = []
    tokens = _TOKEN.findall(_CONTRACTION.sub("", fold(text)))
    with _stemmer_lock:
        for token, unspaced in tokens:
            if unspaced:
                found += token
                found += map(str.__add__, token, token[1:])
                continue
            parts = [token] if token.isalnum() else _PART.findall(token)
            if parts != [token]:
                found.append(token[:_LONGEST_TERM])
            for part in parts:
                if part not in STOP_WORDS:
                    found.append(_stemmer.stemWord(part[:_LONGEST_TERM]))
    return found


def stemmed(words: list[str]) -> list[str]:
    # Not cached: a cache would keep an erased person's words in memory.
    with _stemmer_lock:
        found: list[str] = _stemmer.stemWords(words)
    return found


def is_foreign(text: str) -> bool:
    """Whether it seems not to be English. A few words with no telltale count as English."""
    words = _LETTERS.findall(text[:_SAMPLE].lower())
    english = sum(map(_ENGLISH.__contains__, words))
    signs = sum(map(_OTHER.__contains__, words)) + len(words) - sum(map(str.isascii, words))
    signs += text.startswith("¿")
    if signs > english and (english == 0 or signs > 1):
        # A loanword or a name in a short English note is no sign.
        return signs * 4 > len(words) or signs > 1
    return english == 0 and len(words) >= _LONG and signs > 0


def is_latin(text: str) -> bool:
    letters = [each for each in text[:_SAMPLE] if each.isalpha()]
    return 2 * sum(each < "\u0250" or "\u1e00" <= each < "\u1f00" for each in letters) >= len(
        letters
    )


def grams(text: str) -> list[str]:
    """Runs of four letters, which match a word's other forms with no stemmer. English has none."""
    if not is_foreign(text):
        return []
    joined = f"_{'_'.join(_LETTERS.findall(_IDEOGRAPH.sub(' ', fold(text))))}_"
    return list(dict.fromkeys(GRAM + joined[n : n + 4] for n in range(len(joined) - 3)))
