"""The lines of a brief, as they are fitted into its budget."""

from collections.abc import Collection, Iterable
from itertools import groupby, islice
from typing import Final

from ownmem.corpus import briefs
from ownmem.corpus.chunking import estimate_tokens
from ownmem.index.chunks import ASSISTANT, Mask
from ownmem.language.sentences import whole
from ownmem.profile.discretion import Discretion
from ownmem.profile.linking import Strength
from ownmem.profile.pins import Pin
from ownmem.profile.statements import Statements
from ownmem.profile.succession import succession_of
from ownmem.profile.work import Work
from ownmem.recall.excerpts import Excerpt, matches
from ownmem.recall.hits import Found
from ownmem.recall.lines import LATER, Fact, Line, Lines
from ownmem.recall.query import Query
from ownmem.recall.threads import threads_of
from ownmem.records.briefs import Brief
from ownmem.store.base import Transaction

_SHORTEST_LINE: Final = 12  # tokens
_COUNT_OF_REST: Final = estimate_tokens(briefs.left_out(9999))
_MISFITS: Final = 4  # lines that are too long, before the rest are not tried
_READ_AT_ONCE: Final = 24


class Layout:
    """A statement goes in together with what came later on its subject, or not at all.

    What another line already tells does not go in.
    """

    def __init__(
        self,
        tx: Transaction,
        statements: Statements,
        allowed: Mask,
        room: int,
        now: int,
        *,
        sensitive: bool,
    ) -> None:
        self._tx, self._index, self._allowed = tx, statements.index, allowed
        self._statements, self._succession = statements, succession_of(tx, statements)
        self._write = Lines(tx, statements, now)
        self._discretion = None if sensitive else Discretion(tx, statements)
        self._budget = self._room = room
        self._lines: list[Line] = []
        self._stable = 0  # how many of the lines
        self._found: dict[int, Found] = {}  # by the statements that they quote
        self._shown: set[int] = set()  # statements
        self._done: set[str] = set()  # hits and pins
        self._wanted: set[int | str] = set()
        self._pins_left_out: list[str] = []
        self._given: Collection[str] = ()
        self._work: Work | None = None

    def begin_at(self, work: Work, given: Collection[str]) -> None:
        """For a coding agent, which has the entries with the `given` ids already."""
        self._work, self._given = work, given
        self._discretion = Discretion(self._tx, self._statements, harmless=work.of_sight)

    def know(self, found: list[Found]) -> None:
        self._found = {
            n: each
            for each in found
            for n in each.excerpt.statements
            if not self._is_withheld(each)
        }
        self._write.read(list(self._found))

    def tellable(self, positions: list[int]) -> list[int]:
        """Without the sensitive ones, if those are to be left out."""
        if self._discretion is None:
            return positions
        verdicts = zip(positions, self._discretion.of_statements(positions), strict=True)
        return [n for n, is_sensitive in verdicts if not is_sensitive]

    def has_room_for(self, positions: list[int], share: float) -> bool:
        current = (n for n in positions if n not in self._shown and not self._is_outdated(n))
        room = int(share * self._budget) - (self._budget - self._room)
        some = list(islice(current, max(room, 0) // _SHORTEST_LINE + 1))
        if len(some) * _SHORTEST_LINE > room:
            return False
        self._write.read(some)
        lines = {line.entry.id: line for n in some for line in self._with_news(n, "")}
        return self._cost(list(lines.values())) <= room

    def add_pins(self, pins: list[Pin]) -> None:
        """Each that fits, whole, and even if something later has replaced it."""
        for pin in pins:
            if pin.id in self._done or self._hides(pin):
                continue
            self._done.add(pin.id)
            news = [n for n in self._news(pin.statements) if not self._is_outdated(n)]
            later = [self._write.statement(n, LATER) for n in news if n not in pin.statements]
            if not self._fit([*later, self._write.pin(pin)], _COUNT_OF_REST):
                self._pins_left_out.append(pin.id)
                self._shown.update(pin.statements)  # it is counted once, as a pin

    def end_stable(self) -> None:
        """The lines so far stay, whatever comes. So they must leave room to count the rest."""
        while self._lines and self._room < _COUNT_OF_REST:
            self._drop_last()
        self._stable = len(self._lines)

    def reserve(self, tokens: int) -> None:
        self._room -= max(min(tokens, self._room - _COUNT_OF_REST), 0)

    def add_statements(self, positions: Iterable[int], reason: str, share: float = 1) -> None:
        waiting = [n for n in dict.fromkeys(positions) if n not in self._shown]
        self._wanted.update(waiting)
        floor, misfits = max(self._room - int(share * self._budget), 0), 0
        for place, n in enumerate(waiting):
            if self._room - floor < _SHORTEST_LINE or misfits == _MISFITS:
                return
            if place % _READ_AT_ONCE == 0:
                self._write.read(waiting[place : place + _READ_AT_ONCE])
            if n in self._shown:
                continue
            if self._lacks_news([n]) or self._fit(self._with_news(n, reason), floor):
                self._shown.add(n)
            else:
                misfits += 1

    def add_hits(self, found: list[Found], query: Query, share: float = 1) -> None:
        floor = max(self._room - int(share * self._budget), 0)
        for whole_hit in found:
            if whole_hit.hit.id in self._done or self._is_withheld(whole_hit):
                continue
            if (each := self._untold_part(whole_hit, query)) is None:
                continue
            own = [n for n in each.excerpt.statements if self._statements.lasting[n]]
            if self._lacks_news(own):
                continue
            self._wanted.update(own[:1] or [each.hit.id])
            if self._room - floor < _SHORTEST_LINE:
                continue
            later = [self._later(n, query) for n in self._news(own)]
            room = self._room - floor - self._cost(later, briefs.HITS_HEADING)
            line = self._write.hit(each, query, room)
            if self._is_echo(each, line, query) or self._fit([*later, line], floor):
                self._done.add(each.hit.id)

    def brief(self, *, counts_rest: bool) -> Brief:
        while counts_rest and self._rest and self._room < _COUNT_OF_REST and self._lines:
            self._drop_last()
        lines = sorted(self._lines, key=lambda line: line.heading != briefs.PROFILE_HEADING)
        return Brief(
            text=_text(lines) + briefs.left_out(self._rest if lines and counts_rest else 0),
            stable=_text(lines[: self._stable]),
            left_out=self._rest,
            entries=tuple(line.entry for line in lines),
            pins_left_out=tuple(self._pins_left_out),
        )

    @property
    def _rest(self) -> int:
        return len(self._wanted - self._shown - self._done) + len(self._pins_left_out)

    def _drop_last(self) -> None:
        """So never a later statement before its earlier."""
        line = self._lines.pop()
        self._room += self._cost([line])
        self._shown.difference_update(line.statements)
        self._done.discard(line.entry.id)
        self._wanted.add(line.statements[0] if line.statements else line.entry.id)

    def _fit(self, lines: list[Line], floor: int) -> bool:
        """The last is the one that was asked for, and the others are its news."""
        new: list[Line] = []
        for line in lines:
            if line.entry.id in self._given or line.entry.source_id in self._given:
                continue
            twins = self._telling(line.facts[0], new)
            # A change back is news, though it was said before.
            if not any(line is lines[-1] or twin.at >= line.facts[0].at for twin in twins):
                new.append(line)
        outdone = [old for old in self._lines[self._stable :] if any(n.outdoes(old) for n in new)]
        if (cost := self._cost(new) - sum(old.cost for old in outdone)) > self._room - floor:
            return False
        self._room -= cost
        self._lines = [line for line in self._lines if line not in outdone] + new
        self._shown.update(n for line in lines for n in line.statements)
        return True

    def _cost(self, lines: list[Line], *headings: str) -> int:
        new = {*headings, *(line.heading for line in lines)} - {e.heading for e in self._lines}
        return sum(line.cost for line in lines) + sum(map(estimate_tokens, new))

    def _telling(self, fact: Fact, more: Iterable[Line] = ()) -> list[Fact]:
        return [told for line in (*self._lines, *more) for told in line.facts if told.tells(fact)]

    def _untold_part(self, found: Found, query: Query) -> Found | None:
        """A hit, or else the sentence or statement of it that the brief still lacks."""
        stored, (start, stop, within) = self._statements.stored, found.excerpt
        own = {n: (int(stored.start[n]), int(stored.stop[n])) for n in within}
        own = {n: span for n, span in own.items() if self._statements.lasting[n]}
        told = [own.pop(n) for n in list(own) if self._is_told(n)]
        if not told:
            return found

        def score(span: tuple[int, int]) -> int:
            return matches(query, found.hit.content[slice(*span)])

        least = max(map(score, told))
        sentences = [
            (first, last)
            for first, last in whole(found.hit.content, start, stop)
            if score((first, last)) > least and not any(a < last and first < b for a, b in told)
        ]
        if not (parts := [*sentences, *own.values()]):
            return None
        first, last = max(parts, key=score)
        rest = tuple(n for n in within if stored.start[n] < last and first < stored.stop[n])
        return found._replace(excerpt=Excerpt(first, last, rest))

    def _is_told(self, n: int) -> bool:
        return n in self._shown or bool(self._telling(self._write.fact(n)))

    def _is_echo(self, found: Found, line: Line, query: Query) -> bool:
        """Whether the assistant says back a statement that the brief has."""
        if self._index.voice[found.row] != ASSISTANT or query.intent.assistant:
            return False
        heard = set(line.facts[0].gist.words)
        told = (fact.gist.words for each in self._lines if each.statements for fact in each.facts)
        return any(words and heard.issuperset(words) for words in told)

    def _news(self, positions: Iterable[int]) -> list[int]:
        each = map(self._news_of, positions)
        news = dict.fromkeys(n for later in each for n in later if n not in self._shown)
        return self.tellable(list(news))

    def _news_of(self, n: int) -> list[int]:
        """A mere guess at a link brings nothing of the person's life along with their work."""
        news = self._succession.news(n, self._allowed)
        if not (self._work and self._work.of_work[n]):
            return news
        likely = self._succession.news(n, self._allowed, Strength.LIKELY)
        return [later for later in news if self._work.of_work[later] or later in likely]

    def _lacks_news(self, positions: Iterable[int]) -> bool:
        """Whether what likely changed one of them is too sensitive to come along."""
        if self._discretion is None:
            return False
        each = (self._succession.news(n, self._allowed, Strength.LIKELY) for n in positions)
        return any(self._discretion.of_statements([n for later in each for n in later]))

    def _with_news(self, n: int, reason: str) -> list[Line]:
        current = [m for m in (*self._news([n]), n) if not self._is_outdated(m)]
        later = LATER if n in current else reason
        return [self._write.statement(m, reason if m == n else later) for m in current]

    def _later(self, n: int, query: Query) -> Line:
        """A statement that comes along with a hit, and is written like one."""
        part = self._untold_part(self._found[n], query) if n in self._found else None
        if part and n in part.excerpt.statements:
            return self._write.hit(part, query, self._budget, LATER)
        return self._write.statement(n, LATER, briefs.HITS_HEADING)

    def _is_outdated(self, n: int) -> bool:
        return self._succession.is_outdated(n, self._allowed)

    def _hides(self, pin: Pin) -> bool:
        if pin.is_withheld or self._discretion is None:
            return pin.is_withheld
        stored = self._statements.stored
        exact = [n for n in pin.statements if stored.wording[n] == pin.wording and not pin.is_whole]
        verdicts = self._discretion.of_statements(exact) or self._discretion.of_rows([pin.row])
        return any(verdicts)

    def _is_withheld(self, found: Found) -> bool:
        asked_in = int(threads_of(self._index).asked_in[found.row])
        span = range(found.excerpt.start, found.excerpt.stop)
        withheld = self._statements.withheld
        return withheld.covers(self._tx, found.row, span, found.hit.content, asked_in)


def _text(lines: list[Line]) -> str:
    rows = []
    for heading, under in groupby(lines, lambda line: line.heading):
        rows += [heading, *(line.entry.text for line in under)]
    return "\n".join(rows)
