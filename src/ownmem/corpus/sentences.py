"""The sentences of what a person says or saves, as they are read and stored."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Final, NamedTuple

import numpy as np

from ownmem.corpus import blocks, todo
from ownmem.corpus.directions import steps_of
from ownmem.corpus.terms import STOP_WORDS
from ownmem.corpus.traits import is_user
from ownmem.digests import digest
from ownmem.languages import fold
from ownmem.records import CONTEXT
from ownmem.sentences import frames, spans
from ownmem.sentences.model import ASKS, BORROWED, Model, Reading, names_self
from ownmem.sentences.spans import Span
from ownmem.store.base import Transaction, Vectors

PROFILE_NOTE: Final = "MEMORY.md"
# What somebody chose to save is that many times likelier to last than the same words in a chat.
_ODDS: Final = {"fact": 8, "preference": 50, CONTEXT: 8}
_WORD: Final = re.compile(r"\w+")
_ADDRESSES: Final = re.compile(r"\b(?:you|u|please|pls)\b", re.IGNORECASE)
_IF_QUESTION: Final = 0.6
_IF_QUESTION_OF_THE_WORLD: Final = 0.3
_AS_MINE: Final = {"is": "am", "isn't": "am not", "does": "do", "has": "have"} | {
    verb: verb for verb in ("was", "can", "will", "did", "would")
}
# Too short for the model, which takes a bare word for somebody's name.
_SMALL_TALK: Final = frozenset(
    """hi hiya hello hey heya howdy greetings dear assistant bye goodbye good morning evening night
    yes yeah yep no nope nah sure ok okay sorry thanks thank cheers again same back
    """.split()  # noqa: SIM905
)
_FILLING: Final = _SMALL_TALK | STOP_WORDS | {"s", "m"}


class Sentence(NamedTuple):
    start: int
    stop: int
    wording: int
    reading: Reading
    vector: Vectors | None  # None if it is that of the version's only chunk


def may_be_own(kind: str, role: str | None, name: str | None) -> bool:
    """Whether a version can hold the person's own words. Only its document can settle a passage."""
    if role is not None:
        return is_user(role)
    if kind == CONTEXT:
        return (name or "").partition(" > ")[0] == PROFILE_NOTE.removesuffix(".md")
    return kind in _ODDS


def wording(text: str) -> int:
    """The same for two sentences that differ only in case and punctuation. It is stored."""
    return int(digest(_WORD.findall(fold(text)))[:15], 16)


def read(
    model: Model, content: str, kind: str, cuts: Sequence[Span], vectors: Mapping[str, Vectors]
) -> list[Sentence]:
    if not cuts:
        return []
    texts = [content[cut.start : cut.stop] for cut in cuts]
    worded = [_in_first_person(text) for text in texts] if kind in _ODDS else texts
    readings = model.read(worded, np.array([vectors[text] for text in texts]))
    readings = [
        each._replace(lasting=each.lasting * _if_asked(text, each))
        for each, text in zip(readings, texts, strict=True)
    ]
    if odds := _ODDS.get(kind):
        readings = [
            each._replace(
                lasting=odds * each.lasting / (1 + (odds - 1) * each.lasting),
                marks=each.marks | BORROWED * cut.is_quoted,
            )
            for each, cut in zip(readings, cuts, strict=True)
        ]
    else:
        marks = frames.within_turn(content, cuts, [each.marks for each in readings])
        readings = [
            each._replace(marks=mark, lasting=0 if _is_small_talk(text) else each.lasting)
            for each, mark, text in zip(readings, marks, texts, strict=True)
        ]
    return [
        Sentence(cut.start, cut.stop, wording(text), reading, vectors[text])
        for cut, text, reading in zip(cuts, texts, readings, strict=True)
    ]


def _in_first_person(saved: str) -> str:
    """A note such as "Is a nurse" leaves its subject out, and would read as a question."""
    verb, _, rest = saved.partition(" ")
    mine = _AS_MINE.get(verb.lower())
    return f"I {mine} {rest}" if mine and not saved.endswith("?") else saved


def _if_asked(text: str, reading: Reading) -> float:
    """The share of a question that may still tell something lasting."""
    if not text.endswith("?"):
        return 1
    if not names_self(text) and not _ADDRESSES.search(text):
        return _IF_QUESTION_OF_THE_WORLD
    return _IF_QUESTION if reading.marks & ASKS else 1


def _is_small_talk(text: str) -> bool:
    words = set(_WORD.findall(text.lower()))
    return words <= _FILLING and not words.isdisjoint(_SMALL_TALK)


def store(tx: Transaction, placed: Sequence[tuple[int, int, Sentence]]) -> None:
    """Add sentences, each with the `seq` of its version and of its chunk."""
    if not placed:
        return
    rows = [
        {
            "seq": seq,
            "version_seq": version_seq,
            "chunk_seq": chunk_seq,
            "start": each.start,
            "stop": each.stop,
            "wording": each.wording,
            "subject": each.reading.subject,
            "lasting": round(1000 * each.reading.lasting),
            "certainty": round(1000 * each.reading.certainty),
            "marks": each.reading.marks,
            "embedding": None if each.vector is None else steps_of(each.vector[None]).tobytes(),
        }
        for seq, (version_seq, chunk_seq, each) in zip(
            tx.take_seqs(len(placed)), placed, strict=True
        )
    ]
    tx.insert("sentences", rows)


def requeue(tx: Transaction) -> None:
    """Drop every sentence, to be read again."""
    blocks.drop_all(tx)
    seqs = set(tx.column("DELETE FROM sentences WHERE owner_id = :owner RETURNING version_seq"))
    if seqs:
        todo.queue(tx, "read", seqs.difference(todo.waiting(tx, "read")))
        tx.account.removed_seq = tx.take_seqs()[0]
        tx.run("UPDATE accounts SET removed_seq = seq WHERE owner_id = :owner")


def dismissed(tx: Transaction) -> set[tuple[str, int]]:
    """The item and the wording of each statement that the person has called wrong."""
    rows = tx.rows("SELECT item_id, wording FROM dismissals WHERE owner_id = :owner")
    return {(item_id, said) for item_id, said in rows}


def dismiss(tx: Transaction, statements: Collection[tuple[str, int]]) -> None:
    if new := set(statements) - dismissed(tx):
        tx.insert("dismissals", [{"item_id": item_id, "wording": said} for item_id, said in new])
        tx.take_seqs()  # so that every cached index is made again


def carry_dismissals(tx: Transaction, old_ids: list[str], new: Mapping[str, str]) -> None:
    """Keep a line dismissed when its passage is replaced by new ones, given as id and text."""
    old = set(old_ids)
    if wordings := {said for item_id, said in dismissed(tx) if item_id in old}:
        lines = {
            (item_id, wording(text[cut.start : cut.stop]))
            for item_id, text in new.items()
            for cut in spans.split(text)
        }
        dismiss(tx, [line for line in lines if line[1] in wordings])
