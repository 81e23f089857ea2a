"""Reading what a person says or saves, once, on its way into the store."""

import json
from collections.abc import Sequence
from typing import Final, NamedTuple

from ownmem.corpus import dismissals, last_query, writing
from ownmem.corpus.writing import Draft
from ownmem.language.sentences import split
from ownmem.language.words import is_foreign
from ownmem.profile import linking, rows
from ownmem.profile.context import Context
from ownmem.profile.gauge import Gauge, gauge_of
from ownmem.profile.labels import Frame, Voice
from ownmem.profile.rows import Marked
from ownmem.profile.spans import Span
from ownmem.providers.embedder import is_multilingual, unit_vectors
from ownmem.records import CONTEXT
from ownmem.scope import EngineParts, Scope
from ownmem.store.base import Transaction
from ownmem.store.packing import steps_of

# What somebody chose to save is that many times likelier to last than the same words in a chat.
ODDS: Final = {"fact": 8, "preference": 200, CONTEXT: 8}
CORRECTS: Final = "corrects"  # in a correction's metadata: the id of the statement that was wrong
_ODDS_OF_A_CORRECTION: Final = 1e6
_OPENING: Final = Context()
LEAST_LIKELY: Final = {Voice.OWN: 0.15, Voice.BORROWED: 0.5, Voice.FORGET: 0.5}


class Read(NamedTuple):
    reader: str
    frame: Frame
    next_frame: Frame
    sensitive: list[tuple[int, int]]  # where such sentences stand
    statements: list[Marked]
    gauge: Gauge | None  # for comparing them, if there are some


def prepare(scope: Scope, drafts: Sequence[Draft], before: Context = _OPENING) -> Context:
    """Embed and read new drafts. Never call it within a transaction.

    Turns are of one session. They come after `before`, and leave the context that is returned.
    """
    parts = scope.parts
    known = last_query.known(parts.indexes.get(scope.owner.id), parts.embedder)
    writing.embed(parts.embedder, drafts, known)
    for draft in drafts:
        at = scope.now() if draft.at is None else draft.at
        if draft.may_be_own:
            draft.read = read(parts, draft, before.question, before.frame_at(at) or Frame.NONE)
        if draft.role:
            before = before.after(
                draft.role, draft.content, at, draft.read and draft.read.next_frame
            )
    return before


def add(tx: Transaction, drafts: Sequence[Draft], now: int) -> None:
    """Store drafts with what was read in them. Those that were not prepared wait in the backlog."""
    writing.add(tx, drafts, now)
    store(tx, {draft.seq: draft.read for draft in drafts if draft.read})


def read(parts: EngineParts, draft: Draft, question: str, frame: Frame) -> Read:
    """Never call it within a transaction."""
    text, embedder = draft.content, parts.embedder
    is_correction = draft.role is None and CORRECTS in draft.metadata
    odds = _ODDS_OF_A_CORRECTION if is_correction else ODDS.get(draft.kind, 1)
    spans, next_frame, sensitive = parts.reader.read(text, question, frame, odds)
    if frame == next_frame == Frame.ACTING:
        spans = [each._replace(voice=Voice.BORROWED) for each in spans]
    spans = [each for each in spans if each.likelihood >= LEAST_LIKELY[each.voice]]
    if draft.role is None:
        spans = _as_sentences(text, spans, sensitive)
    if not spans:
        return Read(parts.reader.edition, frame, next_frame, sensitive, [], None)
    # An answer is found by its question.
    said = [f"{question} " * each.is_answer + text[each.start : each.stop] for each in spans]
    vectors = draft.vectors_by_text()
    missing = list(dict.fromkeys(each for each in said if each not in vectors))
    vectors.update(zip(missing, unit_vectors(embedder, missing), strict=True))
    foreign = rows.FOREIGN * (is_foreign(text) and not is_multilingual(embedder))
    statements = [
        Marked(
            start=span.start,
            stop=span.stop,
            wording=dismissals.wording(text[span.start : span.stop]),
            voice=int(span.voice),
            likelihood=int(1000 * span.likelihood),
            subject=span.subject,
            certainty=int(1000 * span.certainty),
            marks=rows.CHANGE * span.is_change
            | rows.ANSWER * span.is_answer
            | rows.SENSITIVE * span.is_sensitive
            | foreign,
            embedding=steps_of(vectors[words][None]).tobytes(),
        )
        for span, words in zip(spans, said, strict=True)
    ]
    return Read(parts.reader.edition, frame, next_frame, sensitive, statements, gauge_of(embedder))


def _as_sentences(saved: str, spans: list[Span], sensitive: list[tuple[int, int]]) -> list[Span]:
    """Whoever saved a sentence meant it whole: each takes the likeliest span within it."""
    found = []
    for start, stop in split(saved):
        if within := [each for each in spans if each.start < stop and start < each.stop]:
            best = max(within, key=lambda each: each.likelihood)
            if best.voice == Voice.OWN:
                is_sensitive = any(first < stop and start < last for first, last in sensitive)
                best = best._replace(
                    start=start, stop=stop, is_answer=False, is_sensitive=is_sensitive
                )
            found.append(best)
    return list(dict.fromkeys(found))


def store(tx: Transaction, reads: dict[int, Read]) -> None:
    """By the `seq` of versions that have no reading stored."""
    readings = [
        {
            "version_seq": seq,
            "reader": r.reader,
            "frame": +r.frame,
            "next_frame": +r.next_frame,
            "sensitive": json.dumps(r.sensitive),
        }
        for seq, r in reads.items()
    ]
    tx.insert("readings", readings)
    if gauge := next((each.gauge for each in reads.values() if each.gauge), None):
        new = [(seq, marked) for seq, each in reads.items() for marked in each.statements]
        seqs = tx.take_seqs(len(new))
        statements = [
            {"seq": seq, "version_seq": version_seq, **marked._asdict()}
            for seq, (version_seq, marked) in zip(seqs, new, strict=True)
        ]
        tx.insert("statements", statements)
        linking.link(tx, gauge, seqs, [marked for _, marked in new])
