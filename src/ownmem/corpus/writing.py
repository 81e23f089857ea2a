"""Adding and retiring versions."""

import json
import uuid
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ownmem.corpus import sentences, todo
from ownmem.corpus.chunking import spans
from ownmem.corpus.sentences import Sentence
from ownmem.index import blocks, fingerprints
from ownmem.index.traits import traits
from ownmem.language.sentences import split
from ownmem.language.words import grams, terms
from ownmem.providers.embedder import Embedder, unit_vectors
from ownmem.records import CONTEXT
from ownmem.store import packing
from ownmem.store.base import Transaction, Vectors
from ownmem.values.digests import digest, labels

if TYPE_CHECKING:
    from ownmem.profile.reading import Read


def new_id() -> str:
    return str(uuid.uuid4())


@dataclass(slots=True)
class Chunk:
    start: int
    stop: int
    terms: Counter[str]
    traits: int
    vector: Vectors
    grams: Sequence[str] = ()
    sentences: list[Sentence] | None = None  # those that start in it, once they have been cut


@dataclass(slots=True)
class Draft:
    """A version on its way into the store. The first version of an id makes its item."""

    content: str
    kind: str
    metadata: dict[str, Any] = field(default_factory=dict)
    at: int | None = None
    offset: int = 0  # of `at`, in seconds east of UTC
    expires_at: int | None = None
    id: str = field(default_factory=new_id)
    number: int = 1
    first_number: int = 1  # higher for a restored item whose earliest versions were removed
    recorded_at: int | None = None
    session_id: str | None = None
    role: str | None = None
    name: str | None = None
    message_key: str | None = None  # what a turn is known again by
    mark: str | None = None  # the same for an imported fact
    project: str | None = None
    client: str | None = None
    author: str | None = None  # these three are for a space's items
    shared_from: str | None = None
    shared_as: str | None = None
    # Set by `embed`
    chunks: list[Chunk] = field(default_factory=list)
    fingerprint: str = ""
    read: "Read | None" = None  # set and stored by the profile; otherwise it waits in `todo`
    # Set by `add`
    seq: int = 0

    @property
    def digest(self) -> str | None:
        """What an exact repeat shares. Turns and passages may repeat, so they have none."""
        if self.role is not None or self.kind == CONTEXT:
            return None
        place = filter(None, [self.project, self.author, self.shared_from])
        return digest(self.content, self.kind, self.metadata, *place)

    @property
    def setting(self) -> str:
        """All that it says besides its wording."""
        place = self.project, self.author, self.shared_from
        return digest(self.kind, self.metadata, self.expires_at, *place)

    @property
    def may_be_own(self) -> bool:
        return sentences.may_be_own(self.kind, self.role, self.name)

    def is_live(self, now: int) -> bool:
        return self.expires_at is None or self.expires_at > now

    def vectors_by_text(self) -> dict[str, Vectors]:
        """The parts of its text that have been embedded with no caption."""
        found = {
            self.content[each.start : each.stop]: each.vector
            for chunk in self.chunks
            for each in chunk.sentences or ()
            if each.vector is not None
        }
        if len(self.chunks) == 1 and not self.name:
            found[self.content.strip()] = self.chunks[0].vector
        return found


def captioned(caption: str | None, text: str) -> str:
    """The text that is embedded for a chunk."""
    return f"{caption}: {text}" if caption else text


def embed(
    embedder: Embedder,
    drafts: Sequence[Draft],
    known: Mapping[str, Vectors] | None = None,
    *,
    with_sentences: bool = True,
) -> None:
    """Give drafts their chunks, reusing `known` vectors. Never call it within a transaction."""
    cuts = [
        (draft, start, stop, captioned(draft.name, draft.content[start:stop]))
        for draft in drafts
        for start, stop in spans(draft.content)
    ]
    vectors = dict(known or {})
    missing = list(dict.fromkeys(text for *_, text in cuts if text not in vectors))
    vectors.update(zip(missing, unit_vectors(embedder, missing), strict=True))
    for draft in drafts:
        draft.chunks, draft.fingerprint = [], embedder.fingerprint
    for draft, start, stop, text in cuts:
        wording = traits(draft.content[start:stop])
        chunk = Chunk(start, stop, Counter(terms(text)), wording, vectors[text])
        chunk.grams = grams(draft.content[start:stop])
        draft.chunks.append(chunk)
    if with_sentences:
        cut_sentences(embedder, [d for d in drafts if d.may_be_own and d.kind != CONTEXT])


def cut_sentences(embedder: Embedder, drafts: Sequence[Draft]) -> None:
    """Give the chunks of drafts their sentences. Never call it within a transaction."""
    cuts = [split(draft.content) for draft in drafts]
    texts = [
        d.content[start:stop] for d, cut in zip(drafts, cuts, strict=True) for start, stop in cut
    ]
    vectors = {text: vector for d in drafts for text, vector in d.vectors_by_text().items()}
    missing = list(dict.fromkeys(text for text in texts if text not in vectors))
    vectors.update(zip(missing, unit_vectors(embedder, missing), strict=True))
    for draft, cut in zip(drafts, cuts, strict=True):
        found = [Sentence(start, stop, vectors[draft.content[start:stop]]) for start, stop in cut]
        for chunk in reversed(draft.chunks):
            chunk.sentences = [
                each._replace(vector=None) if _is_same(each.vector, chunk.vector) else each
                for each in found
                if each.start >= chunk.start
            ]
            del found[len(found) - len(chunk.sentences) :]


def _is_same(one: Vectors | None, other: Vectors) -> bool:
    return one is not None and one.tobytes() == other.tobytes()


def add(tx: Transaction, drafts: Sequence[Draft], now: int) -> None:
    """Store embedded drafts. The caller retires the versions that they replace."""
    if not drafts:
        return
    if drafts[0].fingerprint:  # blank vectors have none, and fit any space
        fingerprints.claim(tx, drafts[0].fingerprint, len(drafts[0].chunks[0].vector))
    # A number for each chunk too, so that a stretch of the sequence holds only so many.
    seq = tx.take_seqs(sum(1 + len(draft.chunks) for draft in drafts))[0]
    for draft in drafts:
        draft.seq, seq = seq, seq + 1 + len(draft.chunks)
    tx.insert("items", [_item_row(draft) for draft in drafts if draft.number == draft.first_number])
    tx.insert("versions", [_version_row(draft, now) for draft in drafts])
    tx.insert(
        "labels",
        [{"label": label, "version_seq": d.seq} for d in drafts for label in labels(d.metadata)],
    )
    todo.queue(tx, "extract", (draft.seq for draft in drafts))
    todo.queue(tx, "distil", (draft.seq for draft in drafts if draft.role is not None))
    todo.queue(tx, "read", (d.seq for d in drafts if d.may_be_own and d.read is None))
    blocks.add(tx, list(_stored_chunks(tx, drafts, now)))


def retire(
    tx: Transaction, version_seqs: list[int], at: int | None, valid_until: int | None = None
) -> None:
    """Mark versions as no longer current, or with `at=None` as current again."""
    if version_seqs:
        tx.run(
            "UPDATE versions SET retired_at = :at, retired_seq = :seq, valid_until = :until "
            "WHERE owner_id = :owner AND seq IN :seqs",
            at=at,
            until=valid_until,
            seq=tx.take_seqs()[0],
            seqs=version_seqs,
        )


def disown(tx: Transaction, item_ids: list[str]) -> None:
    """Make distilled facts the person's own, so that they outlive the turns they came from."""
    if item_ids:
        tx.run("DELETE FROM origins WHERE owner_id = :owner AND item_id IN :ids", ids=item_ids)


def _item_row(draft: Draft) -> dict[str, object]:
    return {
        "id": draft.id,
        "seq": draft.seq,
        "session_id": draft.session_id,
        "role": draft.role,
        "name": draft.name,
        "message_key": draft.message_key,
        "mark": draft.mark,
        "project": draft.project,
        "client": draft.client,
        "author": draft.author,
        "shared_from": draft.shared_from,
        "shared_as": draft.shared_as,
    }


def _version_row(draft: Draft, now: int) -> dict[str, object]:
    return {
        "seq": draft.seq,
        "item_id": draft.id,
        "number": draft.number,
        "content": draft.content,
        "kind": draft.kind,
        "metadata": json.dumps(draft.metadata, ensure_ascii=False),
        "digest": draft.digest,
        "at": now if draft.at is None else draft.at,
        "at_offset": draft.offset,
        "expires_at": draft.expires_at,
        "recorded_at": now if draft.recorded_at is None else draft.recorded_at,
    }


def _stored_chunks(tx: Transaction, drafts: Sequence[Draft], now: int) -> Iterator[packing.Chunk]:
    items = {d.id: (d.seq, d.role, d.session_id, d.name) for d in drafts}
    if older := [draft.id for draft in drafts if draft.number != draft.first_number]:
        query = "SELECT id, seq, role, session_id, name FROM items WHERE owner_id = :owner"
        items |= {row[0]: row[1:] for row in tx.rows(f"{query} AND id IN :ids", ids=older)}
    for draft in drafts:
        item_seq, role, session_id, name = items[draft.id]
        for chunk in draft.chunks:
            yield packing.Chunk(
                version_seq=draft.seq,
                item_seq=item_seq,
                terms=chunk.terms.total(),
                traits=chunk.traits,
                at=now if draft.at is None else draft.at,
                offset=draft.offset,
                recorded_at=now if draft.recorded_at is None else draft.recorded_at,
                expires_at=packing.NEVER if draft.expires_at is None else draft.expires_at,
                start=chunk.start,
                stop=chunk.stop,
                kind=draft.kind,
                role=role,
                session_id=session_id,
                speaker=None if role is None else name,
                vector=packing.steps_of(chunk.vector[None]).tobytes(),
                postings=packing.postings_of(dict.fromkeys(chunk.grams, 1) | chunk.terms),
                sentences=[each.stored() for each in chunk.sentences or ()],
            )
