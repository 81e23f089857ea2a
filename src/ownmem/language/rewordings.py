"""Whether one text only says again what another says.

Embeddings put "I live in Lisbon" as near to "I work in Lisbon" as to "My home is in Lisbon". So
they only nominate pairs, and the words decide. When unsure, both keep their places.
"""

import re
from functools import cached_property
from typing import Final

from ownmem.language.calendar_words import WEEKDAYS
from ownmem.language.claims import CLASSES
from ownmem.language.words import fold, terms

_LIKING: Final = frozenset(
    terms("like love enjoy prefer preference favourite favorite fan fond adore hate dislike")
)
_FILLER: Final = _LIKING | frozenset(
    terms(
        """user person really always usually strongly definitely absolutely strictly strict big huge
        currently now still actually btw remember note way fyi im ive get got give take use want
        follow keep eat drink diet food call name known every go thing much never without cannot
        reaction suffer severe severely"""
    )
)
_SYNONYMS: Final = {
    term: terms(group)[0]
    for group in (
        "live home base reside resident",
        "work job employ employer",
        "answer reply response",
        "short brief concise",
        "mode theme",
        "allergy allergic",
    )
    for term in terms(group)
}
_DENIAL: Final = re.compile(r"n['’]t\b|\b(?:not|no|never|without|cannot|dont|hates?|dislikes?)\b")
_NOT_NOW: Final = re.compile(
    r"\?|\b(?:was|were|had|did|used to|lived|worked|will|would|if|wants? to)\b"
)
_ORDERED: Final = re.compile(r"\b(?:over|than|from|instead|before|after|then)\b|\bprefer.* to ")
_LISTS: Final = re.compile(r"[,;&/+]|\b(?:and|or|but|also|except)\b")
_SPEAKER: Final = re.compile(r"(?:i|we|(?:the )?user)\b(?!['’]s)")
# Numbers, names, and the small words that tell two facts apart.
_VALUE: Final = re.compile(
    r"\d[\d.,:]*\d|\d|(?<=[^.!?] )(?!I\b)[A-Z][\w+#]*|(?i:\b(?:wife|husband|partner|son|daughter"
    r"|kid|child|sister|brother|mother|father|mum|mom|dad|boss|(?:boy|girl)?friend"
    rf"|{'|'.join(WEEKDAYS)}|one|two|three|four|five|six|seven|eight|nine|ten|off|out|up"
    r"|down|before|after|more|less|he|she|they)(?=s?\b))"
)


class Gist:
    """Most pairs are told apart by their words, so the rest is worked out when it is asked for."""

    def __init__(self, text: str) -> None:
        self._text, self._folded = text, fold(text)
        said = terms(text)
        meant = (_SYNONYMS.get(term, term) for term in said if term not in _FILLER)
        self.words = list(dict.fromkeys(meant))  # those that carry the meaning, in order
        self.likes = not _LIKING.isdisjoint(said)

    @cached_property
    def values(self) -> list[str]:
        return [fold(value) for value in _VALUE.findall(self._text)]

    @cached_property
    def stance(self) -> tuple[bool, bool, frozenset[str]]:
        """Is it denied or ended? Is it past, future or asked?"""
        is_ended = not CLASSES["ends"].isdisjoint(self.words)
        is_denied = bool(_DENIAL.search(self._folded))
        return is_denied, is_ended, frozenset(_NOT_NOW.findall(self._folded))

    @property
    def is_ordered(self) -> bool:
        return bool(_ORDERED.search(self._folded))

    @property
    def is_list(self) -> bool:
        return bool(_LISTS.search(self._folded))

    @property
    def is_own(self) -> bool:
        """Its subject is the speaker, and not its first word."""
        return bool(_SPEAKER.match(self._folded))


def is_rewording(one: Gist, other: Gist, *, of_one_subject: bool = False) -> bool:
    """Of two statements on one subject, one may add a word: "I work as a nurse", "I'm a nurse"."""
    less, more = sorted((one, other), key=lambda each: len(each.words))
    if not less.words or not set(less.words) <= set(more.words) or one.stance != other.stance:
        return False
    if not (_keeps_values(one, other) and _keeps_values(other, one)):
        return False
    if not (more.is_own or more.words[0] in less.words):  # "my cat is allergic to fish"
        return False
    if one.is_ordered or other.is_ordered or len(set(one.values + other.values)) > 1:
        return one.words == other.words and one.values == other.values
    if len(less.words) == 1:  # "likes cats" is not "has cats", nor "likes black cats"
        is_denied = one.stance[0]  # and "eats no red meat" tells less than "eats no meat"
        may_add = of_one_subject and not is_denied and not more.is_list
        return len(more.words) <= 1 + may_add and one.likes == other.likes
    return len(more.words) - len(less.words) <= (0 if more.is_list else 1)


def is_alike(one: Gist, other: Gist) -> bool:
    """Whether texts that are very near in meaning may tell one fact, whatever their words."""
    is_shared = not set(one.words).isdisjoint(other.words)
    return is_shared and _keeps_values(one, other) and _keeps_values(other, one)


def _keeps_values(one: Gist, other: Gist) -> bool:
    """A name that opens a sentence shows only among the words."""
    missing = set(one.values).difference(other.values)
    return all(not set(terms(value)).isdisjoint(other.words) for value in missing)
