"""What a short statement says, as far as its words and the profile's reader show."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.resources import files
from itertools import takewhile
from typing import Final, NamedTuple

from ownmem.language.calendar_words import MONTH_NUMBERS, WEEKDAYS
from ownmem.language.sentences import SENTENCE_END
from ownmem.language.wording import AUXILIARIES, LONGEST, plain_words, wording
from ownmem.language.words import STOP_WORDS, UNSPACED, is_foreign, stemmed

Words = frozenset[str]


def stems(text: str) -> Words:
    return frozenset(stemmed(text.split()))


_LEXICON: Final = tomllib.loads(files(__package__).joinpath("lexicon.toml").read_text("utf-8"))
CLASSES: Final = {name: stems(words) for name, words in _LEXICON["classes"].items()}
OPTIONS: Final = [
    [stems(option.replace("/", " ")) for option in choice.split()]
    for choice in _LEXICON["options"]["exclusive"].split(",")
]
_KINDS: Final = {stemmed([kind])[0]: stems(of) for kind, of in _LEXICON["kinds"].items()}
_MEANINGS: Final = {
    word: stemmed(meaning.split())
    for meaning, words in _LEXICON["meanings"].items()
    for word in stems(words)
}
_DENYING: Final = CLASSES["denies"] | CLASSES["ends"]
_EMPTY: Final = stems(" ".join(STOP_WORDS)).union(_DENYING, CLASSES["light"], CLASSES["changes"])
_DAYS: Final = stems(" ".join([*WEEKDAYS, *MONTH_NUMBERS]))
_ORDINALS: Final = stems("first second third fourth fifth sixth seventh eighth ninth tenth")

_IDEOGRAPH: Final = re.compile(f"[{UNSPACED}]")
_NAME: Final = re.compile(r"(?<=[^.!?] )[^\W\d_a-z][\w.+#-]*\w")
_BETWEEN_PARTS: Final = re.compile(rf"{SENTENCE_END.pattern}|; |,? (?:and|but) (?=I\b)")
_MOST_PARTS: Final = 4
_PAST: Final = re.compile(r"\w+[^e]ed")
_BREAKS: Final = frozenset(("and", "but", "so", "because", ",", ";", ".", "-", "—"))
_IDIOMS: Final = [(re.compile(rf"(?i){idiom}\b"), to) for idiom, to in _LEXICON["idioms"].items()]
_LEFT_BEHIND: Final = re.compile(r"\b(?:from|instead of|replac) (.+?)(?= (?:to|with|as|by) |$)")


class Reading(NamedTuple):
    """What the profile's reader made of a statement."""

    subject: int | None = None  # none if it marked nothing
    certainty: float = 0
    is_single: bool = False  # a person has one of that subject at a time
    is_change: bool = False


@dataclass(frozen=True, slots=True)
class Claim:
    text: str
    reading: Reading
    order: tuple[str, ...]  # every stem. There are none if the text is too long to judge
    spelling: dict[str, str]  # the word of each
    words: Words  # those that say something
    who: Words  # those of its subject. The speaker has none
    denied: Words  # those of what it denies, or says has ended
    left_behind: Words  # those of what it tells of a change from
    names: Words
    classes: Words  # the names of the CLASSES that it has a word of
    is_past: bool  # it tells of an event, and not of how things now are
    is_foreign: bool
    parts: tuple["Claim", ...]  # if it makes several statements

    def kind_of(self, word: str) -> str:
        if word in _DAYS:
            return "day"
        if word in _ORDINALS:
            return "ordinal"
        if any(map(str.isdigit, word)):
            return "time" if ":" in word else "number"
        return "name" if word in self.names else "word"

    def covering(self, words: Words) -> Words:
        """Its own words that are among those, or name something of their kind."""
        return self.words & words.union(*(_KINDS.get(word, ()) for word in words))


def claim_of(text: str, reading: Reading) -> Claim:
    """Read a text once, to compare it many times."""
    said = _IDEOGRAPH.sub(r" \g<0> ", text.replace("’", "'")) if len(text) <= LONGEST else ""
    for idiom, meaning in _IDIOMS:
        said = idiom.sub(meaning, said)
    written = [word.lower() for word in plain_words(said.rstrip(".! "))]
    roots = stemmed(written)
    order = _meant(roots)
    classes = frozenset(name for name, words in CLASSES.items() if not words.isdisjoint(order))
    verb = _verb_position(written)
    has_past = "past" in classes or any(map(_PAST.fullmatch, written[verb : verb + 1]))
    left = _LEFT_BEHIND.search(" ".join(order)) if "changes" in classes else None
    return Claim(
        text=text,
        reading=reading,
        order=order,
        spelling=dict(zip(roots, written, strict=True)),
        words=_telling(order),
        who=_telling(_meant(roots[:verb])),
        denied=_telling(_denied(order)),
        left_behind=_telling(left[1].split() if left else ()),
        names=stems(" ".join(_NAME.findall(said)).lower()),
        classes=classes,
        is_past=has_past and classes.isdisjoint(("changes", "ends")) and "born" not in order,
        is_foreign=is_foreign(said),
        parts=_parts(text) if said else (),
    )


def is_about_speaker(text: str) -> bool:
    """It says "I" or "my", or has no subject and no day or figure, as "Lives in Oslo" has none."""
    said = {word.lower() for word in plain_words(text.replace("’", "'"))}
    if not said.isdisjoint(("i", "me", "my", "mine", "myself", "user")):
        return True
    claim = claim_of(text, Reading())
    is_dated = any(claim.kind_of(word) in ("day", "time", "number") for word in claim.words)
    return not (claim.who or is_dated or said & {"we", "our", "us"})


def restates(one: Claim, other: Claim) -> bool:
    """Whether they differ only in wording, so that either can stand for both."""
    if one.words != other.words:
        return False
    return any(said := wording(one.text)) and said == wording(other.text)


def _parts(text: str) -> tuple[Claim, ...]:
    parts = [part for part in _BETWEEN_PARTS.split(text) if any(map(str.isalpha, part))]
    is_few = 1 < len(parts) <= _MOST_PARTS
    return tuple(claim_of(part, Reading()) for part in parts) if is_few else ()


def _meant(roots: list[str]) -> tuple[str, ...]:
    return tuple(each for word in roots for each in _MEANINGS.get(word, [word]))


def _telling(words: Iterable[str]) -> Words:
    return frozenset(word for word in words if word not in _EMPTY and any(map(str.isalnum, word)))


def _verb_position(words: list[str]) -> int:
    """By its ending. 0 if none shows, as in an instruction."""
    if words[:1] and _PAST.fullmatch(words[0]):
        return 0
    for at in range(1, min(len(words), 8)):
        before, word, after = words[at - 1], words[at], words[at + 1 : at + 2]
        is_noun = before in ("my", "our", "'s") or not AUXILIARIES.isdisjoint(after)
        is_inflected = word.endswith(("s", "ed")) and word != "'s" and not is_noun
        if before in ("i", "we") or word in AUXILIARIES or word in (":", "no") or is_inflected:
            return at
    return 0


def _denied(order: tuple[str, ...]) -> list[str]:
    """The first clause that has a word of denial."""
    at = next((n for n, word in enumerate(order) if word in _DENYING), None)
    sides = () if at is None else (reversed(order[:at]), order[at:])
    return [word for side in sides for word in takewhile(lambda w: w not in _BREAKS, side)]
