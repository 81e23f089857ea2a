"""Writing a statement, a hit or a pin as one line of a brief."""

from datetime import datetime
from typing import Final, NamedTuple
from uuid import UUID

from ownmem.corpus import briefs, settings
from ownmem.corpus.chunking import estimate_tokens, spans
from ownmem.index.chunks import NONE, Derived
from ownmem.language.rewordings import Gist, is_rewording
from ownmem.profile import listing
from ownmem.profile.labels import Voice
from ownmem.profile.pins import Pin
from ownmem.profile.statements import Statements
from ownmem.recall.excerpts import matches
from ownmem.recall.hits import Found
from ownmem.recall.query import Query
from ownmem.records import ALL_KINDS, Statement
from ownmem.records.briefs import BriefEntry
from ownmem.store.base import Transaction

PINNED: Final = "It is pinned."
LATER: Final = "It came later on the subject of another entry, and may have changed that."
_MANY_WORDS: Final = 0.3  # of the query's keyword weight
_SHORTEST_EXCERPT: Final = 24  # tokens; less would mislead more than it tells
_RECORDS: Final = Derived[dict[int, Statement]]()
_GISTS: Final = Derived[dict[int, Gist]]()


class Fact(NamedTuple):
    """Something that a line tells."""

    speaker: str | None
    text: str
    gist: Gist
    at: datetime
    subject: int | None = None  # of a statement with no marks

    def tells(self, other: "Fact") -> bool:
        """Whether the other adds nothing to it."""
        is_alike = self.subject is not None and self.subject == other.subject
        return self.speaker == other.speaker and (
            self.text == other.text
            or (
                set(self.gist.words).issuperset(other.gist.words)
                and is_rewording(self.gist, other.gist, of_one_subject=is_alike)
            )
        )


class Line(NamedTuple):
    heading: str
    entry: BriefEntry
    statements: tuple[int, ...]
    facts: tuple[Fact, ...]  # all of it, and then each statement within it
    cost: int

    def outdoes(self, other: "Line") -> bool:
        """Whether it tells that and more, and may take its place. News keeps its date."""
        own, told, reason = self.facts[0], other.facts[0], other.entry.reason
        is_free = reason != PINNED and (reason != LATER or own.at >= told.at)
        return is_free and self.heading == other.heading and own.tells(told)


class Lines:
    def __init__(self, tx: Transaction, statements: Statements, now: int) -> None:
        self._tx, self._statements, self._index = tx, statements, statements.index
        self._now, self._is_past = now, statements.are_past(now)
        self._records = _RECORDS.of(self._index, dict)

    def read(self, positions: list[int]) -> None:
        """Several at once, ahead of their use."""
        if new := [n for n in positions if n not in self._records]:
            found = listing.records(self._tx, self._statements, new, self._now)
            self._records.update(zip(new, found, strict=True))

    def record(self, n: int) -> Statement:
        self.read([n])
        return self._records[n]

    def fact(self, n: int) -> Fact:
        said, gists = self.record(n), _GISTS.of(self._index, dict)
        text = f"{said.content} (asked: {said.asked})" if said.asked else said.content
        if n not in gists:
            gists[n] = Gist(text)
        stored = self._statements.stored
        subject = None if stored.marks[n] else int(stored.subject[n])
        return Fact(self._speaker(said.name, said.author), text, gists[n], said.at, subject)

    def statement(self, n: int, reason: str, heading: str = briefs.PROFILE_HEADING) -> Line:
        said, fact, row = self.record(n), self.fact(n), self._statements.stored.row[n]
        labels = [fact.speaker] if fact.speaker else []
        if heading == briefs.HITS_HEADING and not said.space:
            is_turn = self._index.voice[row] != NONE
            labels = [said.name or ("user" if is_turn else ALL_KINDS[self._index.kind[row]])]
        text = briefs.entry(said.at.date(), labels, fact.text)
        return _line(heading, BriefEntry(text, said.id, said.source_id, reason), (n,), (fact,))

    def pin(self, pin: Pin) -> Line:
        version = pin.version
        own = [n for n in pin.statements if self._statements.stored.wording[n] == pin.wording]
        if own and not pin.is_whole:
            return self.statement(own[0], PINNED)
        at, speaker = (
            version.moment(settings.zone(self._tx.account)),
            self._speaker(version.speaker, version.author_id),
        )
        label = speaker or (version.role if version.role != "user" else None)
        text = briefs.entry(at.date(), [label] if label else [], pin.content)
        facts = (Fact(speaker, pin.content, Gist(pin.content), at), *self._facts(pin.statements))
        entry = BriefEntry(text, pin.id, version.id, PINNED)
        return _line(briefs.PROFILE_HEADING, entry, pin.statements, facts)

    def hit(self, found: Found, query: Query, room: int, reason: str | None = None) -> Line:
        hit, (start, stop, own) = found.hit, found.excerpt
        voices, text = self._statements.stored.voice, hit.content
        label = str(hit.source or hit.name or hit.role or hit.kind)
        speaker = self._speaker(hit.name, hit.author, label)
        labels = [speaker if speaker and hit.space else label]
        labels += ["disputed"] * bool(hit.conflict_ids)
        labels += ["quoting or acting"] * any(voices[n] == Voice.BORROWED for n in own)
        labels += ["past"] * any(self._is_past[n] for n in own)

        def written(start: int, stop: int) -> str:
            before, after = (any(map(str.isalnum, t)) for t in (text[:start], text[stop:]))
            quoted = f"{'… ' * before}{text[start:stop]}{' …' * after}"
            return briefs.entry(hit.at.date(), labels, quoted)

        size = room - _cost(written(start, start)) - 1
        if _cost(written(start, stop)) > room and size >= _SHORTEST_EXCERPT:
            parts = [(start + first, start + last) for first, last in spans(text[start:stop], size)]
            start, stop = max(parts, key=lambda span: matches(query, text[slice(*span)]))
        entry = BriefEntry(written(start, stop), hit.id, hit.id, reason or reason_for(found))
        whole = Fact(speaker, text[start:stop], Gist(text[start:stop]), hit.at)
        return _line(briefs.HITS_HEADING, entry, own, (whole, *self._facts(own)))

    def _facts(self, positions: tuple[int, ...]) -> list[Fact]:
        return [self.fact(n) for n in positions if self._statements.lasting[n]]

    def _speaker(
        self, name: str | None, author: UUID | None, unsigned: str = "noted"
    ) -> str | None:
        if self._tx.space:
            who = (name or f"member {str(author)[:8]}") if author else unsigned
            return f"{who} in {self._tx.space.space_id}"
        return name if self._statements.has_several_speakers else None


def reason_for(found: Found) -> str:
    shares = found.hit.explain
    if "later" in shares:
        return LATER
    if shares.get("date", 0) > 1:
        return "It is from the time that the query names."
    if found.coverage >= _MANY_WORDS:
        return "It has the query's words."
    return "It is near to the query in meaning, or answers a turn that is."


def _line(
    heading: str, entry: BriefEntry, statements: tuple[int, ...], facts: tuple[Fact, ...]
) -> Line:
    return Line(heading, entry, statements, facts, _cost(entry.text))


def _cost(text: str) -> int:
    return estimate_tokens(f"\n{text}")
