"""What is about a topic: sentences that name it, and those that go on about it without the name."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import dropwhile, pairwise
from typing import Final

from ownmem.corpus import names
from ownmem.corpus.reading import Version
from ownmem.index.traits import is_assistant
from ownmem.language import places
from ownmem.language.everyday import NEVER_NAMES, OPENERS, PARTED, PETS, ROLES
from ownmem.language.sentences import every_sentence, without
from ownmem.language.words import terms
from ownmem.store.base import Transaction

_SURE_REACH: Final = 2  # of people's turns since the topic was last meant
_REACH: Final = 6
_PRONOUNS: Final = {"he": ("he", "him", "his", "himself"), "she": ("she", "her", "hers", "herself")}
_EX: Final = "ex"
_ROLES: Final = ROLES | PETS | {_EX}
_CAPITALISED: Final = re.compile(r"\b[^\W\d_]{2,}")


class Topic:
    def __init__(self, tx: Transaction, *wordings: str) -> None:
        # "My ex" is any "ex".
        own = {
            " ".join(list(dropwhile(_is_determiner, w)) or w) for w in map(names.words, wordings)
        }
        spellings = names.Spellings(tx)
        roots = {spellings.root(each.seq) for each in spellings if own.intersection(each.phrases())}
        aliases = {p for s in spellings if spellings.root(s.seq) in roots for p in s.phrases()}
        self.names = [f" {each} " for each in own | aliases if each]
        self.words = {word for each in self.names for word in each.split()}
        self._terms = set(terms(" ".join(wordings)))

    def is_named_in(self, value: object) -> bool:
        if isinstance(value, dict):
            value = [*value, *value.values()]
        if isinstance(value, list):
            return any(map(self.is_named_in, value))
        words = _spaced(str(value)) if value is not None else ""
        return any(name in words for name in self.names)

    def shares_a_word(self, text: str) -> bool:
        return not self._terms.isdisjoint(terms(text))

    def naming(self, text: str) -> list[str]:
        """The sentences that hold the name. A full stop or a line's end may fall within it."""
        if not self.is_named_in(text):
            return []
        sentences = every_sentence(text)
        found = list(filter(self.is_named_in, sentences))
        for pair in pairwise(sentences):
            if self.is_named_in(" ".join(pair)) and not any(map(self.is_named_in, pair)):
                found += pair
        return sentences if self.is_named_in(without(text, found)) else found


def _is_determiner(word: str) -> bool:
    return word in ("my", "our", "the", "a", "an")


def _spaced(text: str) -> str:
    return f" {' '.join(names.words(text))} "


@dataclass(slots=True)
class _Thread:
    """Whom "he" or "she" would mean at this point of a conversation."""

    turns_since: int = _REACH + 1
    has_rival: bool = False
    pronouns: set[str] = field(default_factory=set)


class FollowUps:
    """Sentences that say "he", "she" or "my ex" for the topic. It reads English."""

    def __init__(self, topic: Topic, naming: Iterable[str]) -> None:
        self._topic = topic
        sentences = list(naming)
        self._roles = {role for sentence in sentences for role in self._roles_given(sentence)}
        self._is_someone = bool(self._roles) or any(map(self._names_someone, sentences))

    def within(self, conversation: Iterable[Version]) -> Iterator[tuple[Version, str, bool]]:
        """Each with whether it is sure: soon after the name, when it can mean nobody else."""
        thread = _Thread()
        for turn in conversation:
            is_person = not is_assistant(turn.role or "")
            thread.turns_since += is_person
            if thread.turns_since > _REACH and not (
                self._topic.is_named_in(turn.content) or self._roles & _roles_in(turn.content)
            ):
                continue
            for sentence in every_sentence(turn.content):
                if self._topic.is_named_in(sentence):
                    thread = _Thread(0, self.has_rival(sentence))
                    continue
                thread.has_rival |= is_person and self.has_rival(sentence)
                if (is_sure := self._judge(sentence, thread)) is not None:
                    yield turn, sentence, is_sure

    def _judge(self, sentence: str, thread: _Thread) -> bool | None:
        words, roles = set(names.words(sentence)), _roles_in(sentence)
        pronouns = {each for each, forms in _PRONOUNS.items() if words.intersection(forms)}
        is_near = thread.turns_since <= _REACH
        if roles & self._roles:
            is_sure = thread.turns_since <= _SURE_REACH and not self.has_rival(sentence)
            thread.has_rival &= not is_sure
        elif is_near and (pronouns or _EX in roles):
            is_sure = (
                self._is_someone
                and thread.turns_since <= _SURE_REACH
                and not thread.has_rival
                and len(thread.pronouns | pronouns) == 1
            )
        else:
            return None
        if is_sure:
            thread.turns_since = 0
            thread.pronouns |= pronouns
        elif not is_near:  # "he" may now mean this one, who may or may not be the topic
            thread.turns_since = _SURE_REACH + 1
        return is_sure

    def _roles_given(self, sentence: str) -> Iterator[str]:
        """As in "my brother Tom", "Tom is my brother" and "Tom and I broke up"."""
        said = _spaced(sentence)
        for name in map(re.escape, self._topic.names):
            for pattern in (
                rf" my (?:\w+ )?(\w+)(?: is| called)?{name}",
                rf"{name}(?:is |was )?my (\w+) ",
            ):
                yield from _ROLES.intersection(re.findall(pattern, said))
        yield from _ROLES & self._topic.words
        if PARTED.search(said) and self._names_someone(sentence):
            yield _EX

    def _names_someone(self, sentence: str) -> bool:
        said = _spaced(sentence)
        capitalised = _capitalised(sentence)
        return any(
            f"{name}and i " in said
            or f" up with{name}" in said
            or (
                name.split()[0] in capitalised
                and not places.is_known(name.strip())
                and not re.search(rf" (?:in|at|the|a){re.escape(name)}", said)
            )
            for name in self._topic.names
            if name in said
        )

    def has_rival(self, sentence: str) -> bool:
        others = _capitalised(sentence) - self._topic.words
        return bool(
            _ROLES.intersection(names.words(sentence)) - self._roles
            or any(not places.is_known(word) for word in others)
        )


def _roles_in(text: str) -> set[str]:
    return set(_ROLES.intersection(re.findall(r" (?:my|your)(?= (\w+))", _spaced(text))))


def _capitalised(sentence: str) -> set[str]:
    """The words that may be names."""
    found = [names.words(word)[0] for word in _CAPITALISED.findall(sentence) if word[0].isupper()]
    openers = {word for word in found[:1] if word in OPENERS}
    return set(found) - NEVER_NAMES - _ROLES - openers
