"""Which statements and hits are sensitive."""

import json
from collections.abc import Collection, Sized
from typing import Final

import numpy as np

from ownmem import limits
from ownmem.corpus import reading
from ownmem.corpus.reading import Version
from ownmem.corpus.sentences import may_be_own
from ownmem.corpus.writing import captioned
from ownmem.index.chunks import ASSISTANT, Carried, Derived
from ownmem.language.sentences import every_sentence
from ownmem.language.words import terms
from ownmem.profile import rows
from ownmem.profile.skimmer import are_sensitive
from ownmem.profile.statements import Statements
from ownmem.profile.withheld import repeats
from ownmem.store.base import Transaction


def sentences_as_read(tx: Transaction, versions: Collection[Version]) -> dict[int, list[str]]:
    """By `seq`, the sensitive sentences of those that the reader has read."""
    texts = {each.seq: each.content for each in versions}
    found = tx.rows(
        "SELECT version_seq, sensitive FROM readings "
        "WHERE owner_id = :owner AND version_seq IN :seqs AND reader <> ''",
        seqs=list(texts),
    )
    return {
        seq: [texts[seq][start:stop] for start, stop in json.loads(places)] for seq, places in found
    }


def is_sensitive(text: str, found: Sized | None) -> bool:
    """`found` is what the reader found in it, if it read it. The rest is skimmed."""
    if found or (found is not None and len(text) <= limits.READ_CHARS):
        return bool(found)
    return are_sensitive([text])[0]


class _Verdicts:
    """They stay true until something is deleted."""

    def __init__(self) -> None:
        self.versions: dict[int, bool] = {}  # by `seq`, of their words alone
        self.terms: dict[int, frozenset[str]] = {}  # of sensitive statements


_VERDICTS: Final = Carried[_Verdicts]()
_OF_ROWS: Final = Derived[dict[int, bool]]()


class Discretion:
    def __init__(
        self, tx: Transaction, statements: Statements, harmless: Collection[int] = ()
    ) -> None:
        self._harmless = harmless  # statements, for this call alone
        self._tx, self._statements, self._index = tx, statements, statements.index
        self._known = _VERDICTS.of(self._index, lambda known, _after: known or _Verdicts())

    def of_statements(self, positions: Collection[int]) -> list[bool]:
        marks = self._statements.stored.marks
        return [bool(marks[n] & rows.SENSITIVE) and n not in self._harmless for n in positions]

    def of_rows(self, wanted: Collection[int]) -> list[bool]:
        """Each chunk is judged by all of its version, which a hit gives whole."""
        known = _OF_ROWS.of(self._index, dict)
        new = {row: self._asked_in(row) for row in wanted if row not in known}
        tell = self._tell([*new, *(turn for turns in new.values() for turn in turns)])
        for row, turns in new.items():
            known[row] = any(tell[each] for each in (row, *turns)) or self._echoes(row)
        return [known[row] for row in wanted]

    def _tell(self, chunks: list[int]) -> dict[int, bool]:
        """Whether the words of each one's version are sensitive."""
        known, seqs = self._known.versions, self._index.version_seq[chunks].tolist()
        found = {seq: known[seq] for seq in seqs if seq in known}
        if new := [seq for seq in seqs if seq not in found]:
            versions = reading.by_seq(self._tx, new).values()
            read = sentences_as_read(self._tx, versions)
            for v in versions:
                # A passage's name is its file and headings, which a brief shows too.
                text = v.content if v.role else captioned(v.name, v.content)
                found[v.seq] = is_sensitive(text, read.get(v.seq))
                if v.seq in read or not may_be_own(v.kind, v.role, v.name):  # else it will be read
                    known[v.seq] = found[v.seq]
        return {row: found[seq] for row, seq in zip(chunks, seqs, strict=True)}

    def _asked_in(self, row: int) -> list[int]:
        """For a reply of the assistant's, the turns that it answers."""
        index = self._index
        if index.voice[row] != ASSISTANT:
            return []
        before = np.flatnonzero(index.session == index.session[row])
        before = before[index.item_seq[before] < index.item_seq[row]]
        items, is_reply = index.item_seq[before], index.voice[before] == ASSISTANT
        last_turn = items[~is_reply].max(initial=-1)
        last_reply = items[is_reply & (items < last_turn)].max(initial=-1)
        return list(before[~is_reply & (items > last_reply)].tolist())

    def _echoes(self, row: int) -> bool:
        """An assistant may say again what it was told long ago, or in another conversation."""
        if self._index.voice[row] != ASSISTANT or not (every := self._told()):
            return False
        [reply] = reading.by_seq(self._tx, [int(self._index.version_seq[row])]).values()
        heard = set(terms(reply.content))
        if not (told := [each for each in every if repeats(heard, each)]):
            return False
        sentences = (set(terms(each)) for each in every_sentence(reply.content))
        return any(repeats(sentence, each) for sentence in sentences for each in told)

    def _told(self) -> list[frozenset[str]]:
        known = self._known.terms
        is_marked = self._statements.stored.marks & rows.SENSITIVE > 0
        sensitive = np.flatnonzero(self._statements.lasting * is_marked).tolist()
        new = [n for n in sensitive if n not in known]
        texts = self._statements.texts(self._tx, new)
        known.update((n, frozenset(terms(texts[n]))) for n in new)
        return [known[n] for n in sensitive]
