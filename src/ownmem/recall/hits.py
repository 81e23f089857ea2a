"""From scores to hits: choose the best rows, and read them."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import islice
from math import comb
from typing import Final, NamedTuple

import numpy as np

from ownmem.corpus import reading, settings
from ownmem.corpus.reading import Version
from ownmem.index.chunks import Derived, Index, Mask
from ownmem.language import rewordings
from ownmem.language.rewordings import Gist
from ownmem.profile.discretion import Discretion
from ownmem.profile.linking import Strength
from ownmem.profile.naming import NEAR
from ownmem.recall.annotations import annotate
from ownmem.recall.candidates import Candidates
from ownmem.recall.excerpts import Excerpt, excerpt
from ownmem.recall.query import Query
from ownmem.recall.weights import WEIGHTS
from ownmem.records import Hit
from ownmem.store.base import Transaction, Vectors
from ownmem.values.times import from_optional_micros

_DECIMALS: Final = 4  # below this, differences are rounding noise and count as ties
_LONGEST_REWORDING: Final = 200  # characters
_FIRST_HITS: Final = 30  # rewordings give way among that many
_FEW: Final = 3  # hits, which should not all tell one fact
# As `Gauge.closeness` counts
_ALIKE: Final = 6.0
_OTHER: Final = 1.0  # to the query, of a hit that is worth a place among the few
_WEAK_CLOSENESS: Final = 2.0
_WEAK_COVERAGE: Final = 0.3
_CLEAR_REPLY: Final = 0.87 * WEIGHTS.reply  # the best match by keywords alone has 1
_GISTS: Final = Derived[dict[int, Gist]]()


class Found(NamedTuple):
    """A hit, with how well it matches in absolute terms."""

    hit: Hit
    cosine: float  # of its chunk, or of its best sentence if that is more
    coverage: float  # the share of the query's keyword weight that it holds
    row: int  # of its best chunk, in the index
    excerpt: Excerpt

    @property
    def answers_a_match(self) -> bool:
        """Such a turn may share nothing with the query."""
        return bool(self.hit.role) and self.hit.explain["reply"] >= _CLEAR_REPLY


@dataclass(slots=True)
class _Place:
    row: int
    version: Version
    excerpt: Excerpt
    score: float
    moves: dict[str, float] = field(default_factory=dict)

    def move(self, reason: str, to: float) -> None:
        self.moves[reason] = round(self.moves.get(reason, 0) + to - self.score, _DECIMALS)
        self.score = round(to, _DECIMALS)


def hits(
    tx: Transaction,
    index: Index,
    query: Query,
    among: Candidates,
    shares: dict[str, Vectors],
    limit: int,
    *,
    sensitive: bool = True,
) -> list[Found]:
    """No hit has `is_sensitive` set, which is dear and which a brief never shows: see `flagged`."""
    scores = reduce(np.add, shares.values()).round(_DECIMALS)
    discretion = None if sensitive else Discretion(tx, among.said.statements)
    ranking = _Ranking(tx, index, query, among, scores, discretion)
    if not (places := ranking.with_news(ranking.distinct(limit), limit)):
        return []
    rows = np.array([place.row for place in places])
    notes = annotate(tx, [place.version for place in places], query.now)
    explained = np.array([share[rows] for share in shares.values()], float).round(_DECIMALS)
    # Rounding goes to the first share, so that the shares add up to the score that ranked.
    explained[0] = (scores[rows] - explained[1:].sum(axis=0)).round(_DECIMALS)
    coverages = among.keywords.scores[rows] / (among.keywords.weight or 1)
    columns = (explained.T + 0.0, among.cosines[rows] + among.gain[rows], coverages)
    least_cosine = among.gauge.cosine_at(_WEAK_CLOSENESS)
    zone, found = settings.zone(tx.account), []
    for place, values, cosine, coverage in zip(places, *(c.tolist() for c in columns), strict=True):
        version, span = place.version, place.excerpt
        hit = Hit(
            id=version.id,
            content=version.content,
            kind=version.kind,
            score=place.score,
            at=version.moment(zone),
            metadata=json.loads(version.metadata),
            session_id=version.session_id,
            role=version.role,
            name=version.speaker,
            source=notes.sources.get(version.id),
            explain=dict(zip(shares, values, strict=True)) | place.moves,
            conflict_ids=tuple(notes.conflict_ids.get(version.id, ())),
            source_turns=notes.source_turns.get(version.id, ()),
            excerpt=version.content[span.start : span.stop],
            valid_until=from_optional_micros(version.valid_until),
            version=version.number,
            project=version.project,
            client=version.client,
            space=tx.space.space_id if tx.space else None,
            author=version.author_id,
            is_weak=cosine < least_cosine
            and coverage < _WEAK_COVERAGE
            and "later" not in place.moves,
        )
        found.append(Found(hit, cosine, coverage, place.row, span))
    return found


def flagged(tx: Transaction, among: Candidates, found: list[Found]) -> list[Hit]:
    verdicts = Discretion(tx, among.said.statements).of_rows([each.row for each in found])
    return [
        replace(each.hit, is_sensitive=True) if is_sensitive else each.hit
        for each, is_sensitive in zip(found, verdicts, strict=True)
    ]


@dataclass(frozen=True, slots=True)
class _Ranking:
    tx: Transaction
    index: Index
    query: Query
    among: Candidates
    scores: Vectors
    discretion: Discretion | None  # if what is sensitive is to be left out

    def distinct(self, limit: int) -> list[_Place]:
        """The best, with rewordings of a better one behind the rest."""
        best = self._tellable(_best_rows(self.index, self.scores, self.among.allowed, limit))
        if not (places := self._places(list(islice(best, limit)))):
            return []
        while (repeats := self._rewordings(places[:_FIRST_HITS])) and len(places) < _FIRST_HITS:
            more = self._places(list(islice(best, limit + len(repeats) - len(places))))
            if not more:
                break
            places += more
        last = places[min(len(places), _FIRST_HITS) - 1].score
        for n in sorted(repeats):
            places[n].move("rewording", last)
        order = sorted(range(len(places)), key=lambda n: (n >= _FIRST_HITS, n in repeats))
        return self._varied([places[n] for n in order], best)[:limit]

    def with_news(self, places: list[_Place], limit: int) -> list[_Place]:
        """Put what came later before each statement, or after it if the query looks back."""
        said, version_seqs = self.among.said, self.index.version_seq
        stored = said.statements.stored
        rows = stored.row
        known = {place.version.seq: place for place in places}
        placed: dict[int, _Place] = {}
        for place in places:
            if len(placed) >= limit:
                break
            if place.version.seq in placed:
                continue
            news = []
            for earlier in place.excerpt.statements[:1]:
                news = said.succession.news(earlier, self.among.allowed, Strength.LIKELY)
            later = []
            for n in news:
                if self.discretion and any(self.discretion.of_rows([int(rows[n])])):
                    continue
                if (seq := int(version_seqs[rows[n]])) not in placed:
                    [each] = [known[seq]] if seq in known else self._places([int(rows[n])])
                    if n not in each.excerpt.statements:
                        each.excerpt = Excerpt(int(stored.start[n]), int(stored.stop[n]), (n,))
                    each.move("later", place.score)
                    later.append(each)
            is_first = self.query.intent.looks_back and len(placed) + len(later) < limit
            group = [place, *later] if is_first else [*later, place]
            placed |= {each.version.seq: each for each in group}
        return list(placed.values())[:limit]

    def _tellable(self, rows: Iterator[int]) -> Iterator[int]:
        if self.discretion is None:
            yield from rows
            return
        while some := list(islice(rows, _FIRST_HITS)):
            verdicts = zip(some, self.discretion.of_rows(some), strict=True)
            yield from (row for row, is_sensitive in verdicts if not is_sensitive)

    def _places(self, rows: list[int]) -> list[_Place]:
        seqs = self.index.version_seq[rows].tolist()
        versions = reading.by_seq(self.tx, seqs)
        return [
            _Place(
                row,
                version := versions[seq],
                excerpt(self.index, self.query, self.among, row, version),
                round(score, _DECIMALS),
            )
            for row, seq, score in zip(rows, seqs, self.scores[rows].tolist(), strict=True)
        ]

    def _varied(self, places: list[_Place], best: Iterator[int]) -> list[_Place]:
        """If the first few may all tell one fact, the last of them gives way to another match."""
        first = range(_FEW)
        if len(self._pairs(places[:_FEW], _ALIKE, rewordings.is_alike)) < comb(_FEW, 2):
            return places
        places = [*places, *self._places(list(islice(best, max(_FIRST_HITS - len(places), 0))))]
        alike = self._pairs(places[:_FIRST_HITS], _ALIKE, rewordings.is_alike)
        for n, place in enumerate(places[_FEW:_FIRST_HITS], _FEW):
            is_other = "rewording" not in place.moves and all((n, m) not in alike for m in first)
            if is_other and self.among.cosines[place.row] >= self.among.gauge.cosine_at(_OTHER):
                place.move("variety", places[_FEW - 1].score)
                places.insert(_FEW - 1, places.pop(n))
                break
        return places

    def _rewordings(self, places: list[_Place]) -> set[int]:
        return {worse for worse, _ in self._pairs(places, NEAR, rewordings.is_rewording)}

    def _pairs(
        self, places: list[_Place], closeness: float, agree: Callable[[Gist, Gist], bool]
    ) -> set[tuple[int, int]]:
        """Each is a worse and a better short text of one speaker, that are that near and agree."""
        short = [n for n, p in enumerate(places) if len(p.version.content) <= _LONGEST_REWORDING]
        if len(short) < 2:
            return set()
        vectors = self.index.vectors(self.tx, np.array([places[n].row for n in short]))
        is_near = np.einsum("ik,jk->ij", vectors, vectors) >= self.among.gauge.cosine_at(closeness)
        gists, pairs = _GISTS.of(self.index, dict), set()
        for worse, better in zip(*np.tril(is_near, -1).nonzero(), strict=True):
            one, other = places[short[better]].version, places[short[worse]].version
            if one.name == other.name:
                for each in (one, other):
                    if each.seq not in gists:
                        gists[each.seq] = Gist(each.content)
                if agree(gists[one.seq], gists[other.seq]):
                    pairs.add((short[worse], short[better]))
        return pairs


def best_scores(
    index: Index, among: Candidates, shares: dict[str, Vectors], most: int
) -> list[float]:
    scores = reduce(np.add, shares.values())
    return list(scores[list(islice(_best_rows(index, scores, among.allowed, most), most))].tolist())


def _best_rows(index: Index, scores: Vectors, allowed: Mask, wanted: int) -> Iterator[int]:
    """The best chunk of each version, the best first. Of two that tie, the later saved."""
    among = scores[allowed]
    seen = set()
    while True:
        cut = max(len(among) - wanted, 0)
        among.partition(cut)
        top = ((scores >= among[cut]) & allowed).nonzero()[0][::-1]
        ranked = top[(-scores[top]).argsort(kind="stable")]
        for seq, row in zip(index.version_seq[ranked].tolist(), ranked.tolist(), strict=True):
            if seq not in seen:
                seen.add(seq)
                yield row
        if cut == 0:
            return
        wanted *= 4
