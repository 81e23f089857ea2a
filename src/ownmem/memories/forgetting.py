"""Deleting items and sentences, with the assistant's echo of them."""

from collections import defaultdict
from collections.abc import Container, Iterable
from contextlib import suppress

from ownmem.corpus import cutting, reading, removing, rewriting, todo, writing
from ownmem.corpus.reading import Version
from ownmem.errors import (
    EmbeddingMismatchError,
    ErasedError,
    InvalidInputError,
    NotFoundError,
    ProviderError,
)
from ownmem.language.sentences import every_sentence
from ownmem.memories import echoes
from ownmem.records import CONTEXT
from ownmem.records.forgetting import Cut
from ownmem.scope import Scope
from ownmem.store.base import Transaction
from ownmem.values import checks


class _PreviewedError(Exception):
    """It rolls a transaction back."""


def forget(scope: Scope, ids: list[str]) -> int:
    with scope.write() as tx:
        count = carry_out(tx, ids)
    embed_what_is_left(scope)
    return count


def preview(scope: Scope, ids: list[str]) -> list[Cut]:
    """It forgets, and rolls that back. So nothing can go that it does not show."""
    every = "SELECT seq, item_id FROM versions WHERE owner_id = :owner"
    with suppress(_PreviewedError), scope.write() as tx:
        before = {(seq, id) for seq, id in tx.rows(every)}
        carry_out(tx, ids)
        touched = list({id for _, id in before.difference(map(tuple, tx.rows(every)))})
        left = rewriting.histories(tx, touched)
        raise _PreviewedError
    with scope.read() as tx:
        histories = rewriting.histories(tx, touched)
        latest = sorted((each[-1] for each in histories.values()), key=lambda v: (v.at, v.item_seq))
        memories = reading.memories(tx, latest)
    found = []
    for memory in memories:
        after = left.get(memory.id, [])
        kept = {sentence for each in after for sentence in every_sentence(each.content)}
        said = (s for each in histories[memory.id][::-1] for s in every_sentence(each.content))
        goes = tuple(each for each in dict.fromkeys(said) if each not in kept)
        found.append(Cut(memory, goes, after[-1].content if after else "", scope.owner.space_id))
    return [each for each in found if each.goes]


def checked(ids: Iterable[str]) -> list[str]:
    if isinstance(ids, str | bytes | dict) or not isinstance(ids, Iterable):
        raise InvalidInputError("ids must be a list of ids.")
    return list(map(checks.record_id, ids))


def existing(tx: Transaction, ids: list[str], among: Container[str] | None = None) -> list[str]:
    """Those that name a memory, a turn or a sentence here, perhaps only `among` some items."""
    ids = [id for id in ids if among is None or cutting.item_of(id) in among]
    there = _sentences(rewriting.histories(tx, list(set(map(cutting.item_of, ids)))))
    return [id for id in ids if id in there]


def require(ids: list[str], there: Container[str]) -> None:
    for position, id in enumerate(ids):
        if id not in there:
            raise NotFoundError(f"No memory has ids[{position}]. Nothing was forgotten.")


def _sentences(histories: dict[str, list[Version]]) -> dict[str, set[str]]:
    """What each id stands for: a sentence in every way that it is written, or all of an item's."""
    found: dict[str, set[str]] = {}
    for item_id, history in histories.items():
        if history[-1].kind != CONTEXT:
            own = cutting.sentences_of(history)
            found.update(own | {item_id: set().union(*own.values())})
    return found


def carry_out(tx: Transaction, ids: list[str]) -> int:
    """Return how many items and sentences went."""
    histories = rewriting.histories(tx, list(set(map(cutting.item_of, ids))))
    require(ids, known := _sentences(histories))
    gone: defaultdict[str, set[str]] = defaultdict(set)
    for id in ids:
        gone[cutting.item_of(id)] |= known[id]
    by_version = {
        version: gone[item_id].intersection(every_sentence(version.content))
        for item_id, history in histories.items()
        for version in history
    }
    for item_id, sentences in echoes.of(tx, by_version).items():
        gone[item_id] |= sentences
    went = removing.forget(tx, [id for id in dict.fromkeys(ids) if id in histories])
    return len(went | cutting.cut(tx, {id: gone[id] for id in gone if id not in went}))


def embed_what_is_left(scope: Scope) -> None:
    """Give real vectors to what was cut. If that fails, `index()` tries again."""
    scope = scope.pinned()
    with suppress(ProviderError, EmbeddingMismatchError, ErasedError):
        with scope.read() as tx:
            waiting = reading.by_seq(tx, todo.waiting(tx, "embed"))
            if not (item_ids := list({each.id for each in waiting.values()})):
                return
            histories = rewriting.histories(tx, item_ids)
        drafts = {id: list(map(rewriting.copy_of, each)) for id, each in histories.items()}
        writing.embed(scope.parts.embedder, [d for each in drafts.values() for d in each])
        with scope.write() as tx:
            for item_id, history in rewriting.histories(tx, item_ids).items():
                if [v.seq for v in history] == [v.seq for v in histories[item_id]]:
                    rewriting.swap(tx, history, drafts[item_id])
            removing.tidy(tx)
