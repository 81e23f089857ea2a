"""A block of text for a prompt: what goes in, and in which order it gets the room."""

import math
from typing import Final

import numpy as np

from ownmem.corpus import last_query
from ownmem.corpus.filters import Filters
from ownmem.index.chunks import ASSISTANT
from ownmem.profile import backlog
from ownmem.profile.gauge import Gauge
from ownmem.profile.rows import CHANGE
from ownmem.profile.statements import IMPORTANCE, Statements, statements_of
from ownmem.profile.subjects import POSITIONS
from ownmem.recall.candidates import Candidates, candidates
from ownmem.recall.hits import Found, hits
from ownmem.recall.layout import Layout
from ownmem.recall.query import Query
from ownmem.recall.signals import signals
from ownmem.recall.view import View, samples_for
from ownmem.records.briefs import Brief
from ownmem.scope import Scope
from ownmem.store.base import Vectors

_HITS: Final = 30
_HITS_BESIDE_PROFILE: Final = 10
# A hit is relevant if it passes one of these bars and is not far behind the best hit.
_CLOSENESS: Final = 1.9  # as `Gauge.closeness` counts
_COVERAGE: Final = 0.3
_COVERAGE_OF_GRAMS: Final = 0.17  # which also count small words, and the joints between words
_SHARE_OF_BEST: Final = 0.4
_STRONG: Final = 5.0
_MOST_WORDS: Final = 0.5
# What colours every answer
_CORE_IMPORTANCE: Final = 0.75
_CORE_LASTING: Final = 0.5
_CORE_ROOM: Final = 0.2
_WHOLE_PROFILE_ROOM: Final = 0.4  # a profile that takes no more is stable, all of it
_FIRST_HITS_ROOM: Final = 0.25
# How a statement bears on a query, in the units of closeness
_MAY_LAST: Final = 0.1
_IF_LASTING: Final = 3.0
_IF_SUBJECT: Final = 2.0
_IF_KEYWORDS: Final = 1.0
_IF_IMPORTANT: Final = 1.0
_IF_CHANGE: Final = 0.5
_BEARS: Final = 4.3
_MOST_BEARING: Final = 40
# A statement that has nothing to do with the query must be sure, or matter, to fill a brief.
_UNRELATED: Final = 1.0
_WORTH_ANYWAY: Final = 0.37

_VITAL: Final = "It should colour every answer."
_BEARING: Final = "The person said it of themselves, and it may bear on the query."
_STATED: Final = "It is in the profile, and there was room for it."


def query_of(scope: Scope, text: str) -> Query | None:
    query = Query.embedded(scope, text)
    # The vector of bare punctuation is near enough to anything short.
    return query if any(map(str.isalnum, text)) else None


def brief(
    scope: Scope,
    query: Query | None,
    filters: Filters,
    room: int,
    reserved: int,
    *,
    with_profile: bool,
    is_guest: bool,
) -> Brief:
    """Only the stable start may use what is `reserved`. A guest reads a space for a member."""
    if query is None and not with_profile:
        return Brief()
    now, samples = scope.now(), samples_for(scope, filters)
    with backlog.search(scope) as (tx, index, gauge):
        if query and not is_guest:
            last_query.keep(index, scope.masked(query.text, is_said=True), query.vector)
        statements = statements_of(tx, index, gauge)
        view = View(tx, statements, samples, filters, now)
        allowed = view.for_hits
        layout = Layout(tx, statements, view.for_news, room, now, sensitive=filters.sensitive)
        relevant, bearing, doubtful = [], [], []
        if query and allowed.any():
            among = candidates(tx, index, gauge, query, allowed)
            most = max(_HITS_BESIDE_PROFILE, room // 50) if with_profile else _HITS
            shares, most = signals(index, query, among), min(most, _HITS)
            found = hits(tx, index, query, among, shares, most, sensitive=filters.sensitive)
            relevant = _relevant(found, query, among)
            layout.know(found)
            if with_profile:
                bearing, doubtful = _bearing(among, now), _doubtful(among)

        def add_hits(found: list[Found], share: float = 1) -> None:
            if query:
                layout.add_hits(found, query, share)

        if not with_profile:
            layout.reserve(reserved)
            add_hits(relevant)
            return layout.brief(counts_rest=False)
        layout.add_pins(view.pins())
        stated = layout.tellable(view.stated())
        if is_guest:  # how one member wants to be answered is nothing to another
            is_order = statements.stored.subject == POSITIONS["instruction"]
            stated = [n for n in stated if not is_order[n]]
            bearing = [each for each in bearing if not is_order[each[0]]]
        _add_stable(layout, statements, stated)
        layout.reserve(reserved)
        asks_assistant = query is not None and query.intent.assistant
        own = [f for f in relevant if asks_assistant or index.voice[f.row] != ASSISTANT]
        strong = [each for each in own if _is_strong(each, gauge)]
        add_hits(strong, share=_FIRST_HITS_ROOM)
        layout.add_statements(
            layout.tellable([n for n, score in bearing if score >= _BEARS]), _BEARING
        )
        is_stated = set(stated).difference(doubtful)
        nearest = [n for n, _ in bearing if n in is_stated]
        layout.add_statements(nearest, _BEARING, share=_FIRST_HITS_ROOM)
        add_hits(strong, share=_FIRST_HITS_ROOM)
        layout.add_statements([*nearest, *(n for n in stated if n in is_stated)], _STATED)
        add_hits(relevant)
        return layout.brief(counts_rest=True)


def _add_stable(layout: Layout, statements: Statements, stated: list[int]) -> None:
    """Neither the query nor the clock has a say here, so that a prompt cache can keep it."""
    worth = _worth(statements)
    core = _core(statements, stated)
    sure = list({*core, *(n for n in stated if worth[n] >= _WORTH_ANYWAY)})
    if layout.has_room_for(sure, _WHOLE_PROFILE_ROOM):
        sure.sort(key=lambda n: (round(float(worth[n]), 1), statements.at[n], n), reverse=True)
        layout.add_statements(core, _VITAL)
        layout.add_statements(sure, _STATED)
    else:
        layout.add_statements(core, _VITAL, share=_CORE_ROOM)
    layout.end_stable()


def _worth(statements: Statements) -> Vectors:
    worth: Vectors = IMPORTANCE.take(statements.stored.subject) * statements.lasting**2
    return worth


def _relevant(found: list[Found], query: Query, among: Candidates) -> list[Found]:
    if (
        found
        and not query.intent.has_topic
        and (query.intent.person or "date" in found[0].hit.explain)
    ):
        return [each for each in found if _is_asked_for(each)]
    bar = among.gauge.cosine_at(_CLOSENESS)
    if query.trust < 1:
        bar = math.inf  # to an English embedder, all of another language is alike
    least = _COVERAGE_OF_GRAMS if query.grams else _COVERAGE
    matching = {each.row for each in found if each.cosine >= bar or each.coverage >= least}
    if not matching:
        return []
    best = next(each.hit.score for each in found if each.row in matching)
    kept = {
        each.row: each.hit.conflict_ids
        for each in found
        if each.hit.score >= min(best, _SHARE_OF_BEST * best)
        and (each.row in matching or each.answers_a_match)
        and "rewording" not in each.hit.explain
    }
    # One side of a dispute would mislead, and the newer side often matches the query less well.
    disputes = {conflict_id for ids in kept.values() for conflict_id in ids}
    return [f for f in found if f.row in kept or disputes.intersection(f.hit.conflict_ids)]


def _is_strong(found: Found, gauge: Gauge) -> bool:
    """Whether a hit is worth more than a statement that may have nothing to do with the query."""
    is_saved = found.hit.role is None or found.hit.explain.get("date", 0) > 1
    return is_saved or found.cosine >= gauge.cosine_at(_STRONG) or found.coverage >= _MOST_WORDS


def _is_asked_for(found: Found) -> bool:
    """By a query with no topic, which asks for a time or about the person."""
    shares = found.hit.explain
    return shares.get("date", shares.get("statement", 0)) > 1


def _core(statements: Statements, stated: list[int]) -> list[int]:
    """One of each subject before a second of any."""
    subjects, positions = statements.stored.subject, np.array(stated, np.int64)
    is_core = IMPORTANCE[subjects[positions]] >= _CORE_IMPORTANCE
    core = positions[is_core & (statements.lasting[positions] >= _CORE_LASTING)]
    firsts = np.sort(np.unique(subjects[core], return_index=True)[1])
    return list(dict.fromkeys([*core[firsts].tolist(), *core.tolist()]))


def _doubtful(among: Candidates) -> list[int]:
    """The reader's mistakes are mostly among these."""
    statements = among.said.statements
    is_unrelated = among.said.closeness < _UNRELATED
    is_unrelated &= among.keywords.scores.take(statements.stored.row) == 0
    return list(np.flatnonzero(is_unrelated & (_worth(statements) < _WORTH_ANYWAY)).tolist())


def _bearing(among: Candidates, now: int) -> list[tuple[int, float]]:
    """The statements that are likeliest to bear on the query, each with its score."""
    said, statements = among.said, among.said.statements
    stored, lasting = statements.stored, statements.lasting
    is_current = among.allowed.take(stored.row) & ~statements.are_past(now)
    found = np.flatnonzero((lasting >= _MAY_LAST) & is_current)
    coverage = among.keywords.scores[stored.row[found]] / (among.keywords.weight or 1)
    scores = (
        said.closeness[found]
        + _IF_LASTING * lasting[found]
        + _IF_SUBJECT * np.sqrt(said.subjects[stored.subject[found]])
        + _IF_KEYWORDS * coverage.clip(max=1)
        + _IF_CHANGE * (stored.marks[found] & CHANGE != 0)
        + _IF_IMPORTANT * statements.weights(now)[found]
    )
    best = (-scores).argsort(kind="stable")[:_MOST_BEARING]
    return list(zip(found[best].tolist(), scores[best].tolist(), strict=True))
