"""Listing all that is about a topic, sentence by sentence."""

import json
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Final

from ownmem import limits
from ownmem.corpus import cutting, names, reading
from ownmem.corpus.reading import Version
from ownmem.documents import catalog, notes
from ownmem.errors import ErasedError, InvalidInputError, NotFoundError
from ownmem.index.chunks import Index
from ownmem.index.traits import is_assistant
from ownmem.language.sentences import every_sentence
from ownmem.language.words import is_foreign, terms
from ownmem.memories import echoes, restatements, scratchpad
from ownmem.memories.topics import FollowUps, Topic
from ownmem.profile.gauge import gauge_of
from ownmem.providers.embedder import is_multilingual, unit_vectors
from ownmem.records import CONTEXT, Memory
from ownmem.records.forgetting import ForgetPlan, Mention
from ownmem.scope import Scope
from ownmem.store.base import Transaction
from ownmem.values import checks
from ownmem.values.owner import is_uuid

_AT_ONCE: Final = 2_000
_CLOSENESS: Final = 3.0  # as `Gauge.closeness` counts
_TELLING: Final = 3  # terms: fewer, and two sentences may be alike by chance
_ALIKE: Final = 0.75  # of a sentence's terms
_NAMES: Final = "It names the topic."
_NAMED: Final = "An earlier version names it."
_SAME: Final = "It says the same as what goes."
_NEAR: Final = "It is near in meaning."


# It adds what is about the topic to what is found in one owner, given the topic's names there.
_Search = Callable[[Transaction, Index, "_Findings", Topic], None]


def plan(scope: Scope, topic: str, spaces: Iterable[tuple[Scope, set[str]]] = ()) -> ForgetPlan:
    """`spaces` are searched too, each for the items whose ids come with it."""
    if not names.words(topic := checks.text(topic, "topic", limits.QUERY_CHARS)):
        raise InvalidInputError("topic must hold a word, such as a name.")
    search: _Search
    if is_uuid(topic.rpartition("-")[0]):
        said = restatements.of(scope, topic)
        wordings, passages, search = said.wordings, said.passages, partial(_add_restating, said)
    else:
        wordings, passages, search = [topic], [], _topic_search(scope, topic)
    with scope.search() as (tx, index):
        wanted = Topic(tx, *wordings)
        found, wholes, naming = _mentions(tx, index, wanted, search)
        paths = {source.path for source in catalog.sources(tx, passages + naming).values()}
        holding = {source.path for source in catalog.sources(tx, passages).values()}
        fields = scratchpad.stored(tx) or {}
        paths.update(each.path for each in catalog.contexts(tx) if wanted.is_named_in(each.path))
    for space, written in spaces:
        with suppress(ErasedError), space.search() as (tx, index):
            theirs, their_wholes, _ = _mentions(tx, index, Topic(tx, *wordings), search, written)
            found += [replace(each, space=space.owner.space_id) for each in theirs]
            wholes += their_wholes
    every, noted = notes.listed(scope), []
    for path in every:  # from the files, which may have been edited since they were indexed
        with suppress(InvalidInputError, NotFoundError):
            is_named = wanted.is_named_in([path, notes.get(scope, path).text])
            noted += [path] * (is_named or path in holding)
    return ForgetPlan(
        items=sorted(found, key=lambda each: not each.sure),
        notes=noted,
        documents=sorted(paths.difference(every)),
        scratchpad=[name for name, value in fields.items() if wanted.is_named_in([name, value])],
        sources=tuple(wholes),
    )


class _Findings:
    """The first reason for each sentence holds, unless a later one is sure and it is not."""

    def __init__(self, histories: dict[str, list[Version]]) -> None:
        self.histories = histories
        self.by_item: defaultdict[str, dict[str, Mention]] = defaultdict(dict)

    def add(self, item_id: str, sentences: Iterable[str], reason: str, *, sure: bool) -> None:
        for sentence in sentences:
            found, id = self.by_item[item_id], cutting.sentence_id(item_id, sentence)
            if id not in found or (sure and not found[id].sure):
                found[id] = Mention(id, sentence, reason, sure, item_id)

    def add_whole(self, item_id: str, reason: str, *, sure: bool) -> None:
        for version in self.histories[item_id]:
            self.add(item_id, every_sentence(version.content), reason, sure=sure)

    def sure(self) -> dict[Version, set[str]]:
        return {
            version: {each.content for each in found.values() if each.sure}
            for item_id, found in self.by_item.items()
            if any(each.sure for each in found.values())
            for version in self.histories[item_id]
        }

    def mentions(self) -> Iterator[Mention]:
        """An item of which no word would be left is listed once, as itself."""
        for item_id, history in self.histories.items():
            if not (found := self.by_item.get(item_id)):
                continue
            first = next(iter(found.values()))
            is_whole = all(each.sure == first.sure for each in found.values()) and not any(
                names.words(sentence)
                for id, written in cutting.sentences_of(history).items()
                if id not in found
                for sentence in written
            )
            if is_whole:
                yield Mention(item_id, history[-1].content, first.reason, first.sure)
            else:
                yield from found.values()


def _mentions(
    tx: Transaction,
    index: Index,
    topic: Topic,
    search: _Search,
    among: Container[str] | None = None,
) -> tuple[list[Mention], list[Memory], list[str]]:
    """What is in memories and turns, those themselves, and the ids of the passages that name it."""
    histories, passages = dict[str, list[Version]](), list[str]()
    for version in _every_version(tx):
        if version.kind != CONTEXT:
            histories.setdefault(version.id, []).append(version)
        elif topic.is_named_in([version.content, version.name, json.loads(version.metadata)]):
            passages.append(version.id)
    found = _Findings(dict(sorted(histories.items(), key=lambda each: each[1][0].item_seq)))
    search(tx, index, found, topic)
    mentions = [m for m in found.mentions() if among is None or (m.part_of or m.id) in among]
    wholes = [histories[id][-1] for id in dict.fromkeys(m.part_of or m.id for m in mentions)]
    return mentions, reading.memories(tx, wholes), passages


def _topic_search(scope: Scope, topic: str) -> _Search:
    [vector] = unit_vectors(scope.parts.embedder, [scope.masked(topic)], as_queries=True)
    bar = gauge_of(scope.parts.embedder).cosine_at(_CLOSENESS)
    is_read = not is_foreign(topic) or is_multilingual(scope.parts.embedder)

    def search(tx: Transaction, index: Index, found: _Findings, wanted: Topic) -> None:
        _add_about(tx, found, wanted)
        near = index.version_seq[index.cosines(tx, vector) * is_read >= bar]
        _add_near(found, wanted, set(near.tolist()))

    return search


def _add_restating(
    said: restatements.Restatements, tx: Transaction, _index: Index, found: _Findings, topic: Topic
) -> None:
    """A statement wherever it is made, also where the reader did not mark it."""
    for item_id, sentence, reason, is_sure in said.sentences:
        if item_id in found.histories:
            found.add(item_id, [sentence], reason, sure=is_sure)
    for version in (v for each in found.histories.values() for v in each):
        found.add(version.id, topic.naming(version.content), "It has the same words.", sure=True)
        if said.may_be_in(version.content):
            alike = filter(said.may_be_in, every_sentence(version.content))
            found.add(version.id, alike, restatements.MAY_SAY_IT, sure=False)
    _add_echoes(tx, found)


def _add_echoes(tx: Transaction, found: _Findings) -> None:
    for item_id, sentences in echoes.of(tx, found.sure()).items():
        found.add(item_id, sorted(sentences), "The assistant repeats what goes.", sure=True)


def _add_about(tx: Transaction, found: _Findings, topic: Topic) -> None:
    histories = found.histories
    conversations = _conversations(histories.values())
    follow_ups = FollowUps(topic, list(_add_naming(found, topic)))
    earlier = ([each] for history in histories.values() for each in history[:-1])
    going_on = set[str]()
    for conversation in (*conversations, *earlier):
        for turn, sentence, is_sure in follow_ups.within(conversation):
            reason = "It goes on about the topic." if is_sure else "It may go on about the topic."
            found.add(turn.id, [sentence], reason, sure=is_sure)
            if is_sure and not is_assistant(turn.role or ""):
                going_on.add(sentence)
    _add_same_words(found, follow_ups, conversations, going_on)
    _add_repeats(found, topic)
    sure = found.sure()
    _add_echoes(tx, found)
    for turn, reply in (pair for each in conversations for pair in pairwise(each)):
        is_reply = (reply.role, reply.name) != (turn.role, turn.name)
        if turn in sure and is_reply and reply.id not in found.by_item:
            found.add_whole(reply.id, "It replies to a message about the topic.", sure=False)


def _conversations(histories: Iterable[list[Version]]) -> list[list[Version]]:
    """A saved memory is one by itself."""
    found = defaultdict(list)
    for last in sorted((each[-1] for each in histories), key=lambda v: (v.at, v.item_seq)):
        found[last.session_id if last.role else last.item_seq].append(last)
    return list(found.values())


def _add_naming(found: _Findings, topic: Topic) -> Iterator[str]:
    """Yield each sentence that names it."""
    for item_id, history in found.histories.items():
        naming = [topic.naming(each.content) for each in history]
        for version, sentences in reversed(list(zip(history, naming, strict=True))):
            reason = _NAMES if version is history[-1] else _NAMED
            found.add(item_id, sentences, reason, sure=True)
            if topic.is_named_in([version.name, json.loads(version.metadata)]):
                found.add_whole(item_id, "Its speaker or its labels name the topic.", sure=True)
            yield from sentences
        if any(naming[:-1]):
            found.add(item_id, _rewordings(history, naming), _NAMED, sure=True)


def _rewordings(history: list[Version], naming: list[list[str]]) -> Iterator[str]:
    """The sentences that an edit put in place of one that names the topic."""
    about: set[str] = set()
    for (old, new), named in zip(pairwise(history), naming, strict=False):
        about.update(named)
        before, after = set(every_sentence(old.content)), set(every_sentence(new.content))
        dropped = set(terms(" ".join(about & (before - after))))
        reworded = sorted(each for each in after - before if dropped.intersection(terms(each)))
        about.update(reworded)
        yield from reworded


def _add_same_words(
    found: _Findings, follow_ups: FollowUps, conversations: list[list[Version]], going_on: set[str]
) -> None:
    """A follow-up that is said again word for word, unless someone else has just been named."""
    phrases = {tuple(names.words(each)) for each in going_on if terms(each)}
    lengths = set(map(len, phrases))
    for conversation in conversations if phrases else ():
        for n, turn in enumerate(conversation):
            earlier = [conversation[n - 1].content] if n else []
            for sentence in every_sentence(turn.content):
                words = tuple(names.words(sentence))
                # A short one may also be how a longer one ends by chance.
                if any(words[-n:] in phrases for n in lengths if n > _TELLING or n == len(words)):
                    is_sure = not any(map(follow_ups.has_rival, earlier[-2:]))
                    found.add(turn.id, [sentence], _SAME, sure=is_sure)
                earlier.append(sentence)


def _add_repeats(found: _Findings, topic: Topic) -> None:
    """What goes without naming the topic may have been said elsewhere too."""
    holding: defaultdict[str, set[frozenset[str]]] = defaultdict(set)
    for sentence in set[str]().union(*found.sure().values()):
        if len(said := frozenset(terms(sentence))) >= _TELLING and not topic.is_named_in(sentence):
            for term in said:
                holding[term].add(said)
    for version in (v for each in found.histories.values() for v in each) if holding else ():
        if len(holding.keys() & terms(version.content)) < _TELLING:
            continue
        for sentence in every_sentence(version.content):
            own = set(terms(sentence))
            others = set[frozenset[str]]().union(*(holding.get(term, ()) for term in own))
            if alike := [e for e in others if len(e & own) >= max(_ALIKE * len(e), _TELLING)]:
                is_sure = frozenset(own) in alike or (
                    is_assistant(version.role or "") and any(map(own.issuperset, alike))
                )
                found.add(version.id, [sentence], _SAME, sure=is_sure)


def _add_near(found: _Findings, topic: Topic, near: set[int]) -> None:
    for item_id, history in found.histories.items():
        for version in history:
            if topic.shares_a_word(version.content):
                sharing = filter(topic.shares_a_word, every_sentence(version.content))
                found.add(item_id, sharing, _NEAR, sure=False)
        if item_id in found.by_item:
            continue
        if topic.is_named_in(history[-1].session_id):
            found.add_whole(item_id, "Only its conversation's id names the topic.", sure=False)
        elif any(version.seq in near for version in history):
            found.add_whole(item_id, _NEAR, sure=False)


def _every_version(tx: Transaction) -> Iterator[Version]:
    condition, after = "v.seq > :after ORDER BY v.seq LIMIT :most", 0
    while some := reading.versions(tx, condition, after=after, most=_AT_ONCE):
        yield from some
        after = some[-1].seq
