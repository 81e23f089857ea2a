"""A brief for a coding agent's prompt: nothing private, and nothing that the session has heard."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Final

import numpy as np

from ownmem.corpus.filters import Filters
from ownmem.index.chunks import ASSISTANT, NONE
from ownmem.language.words import terms
from ownmem.profile import backlog
from ownmem.profile.statements import STATED, statements_of
from ownmem.profile.succession import succession_of
from ownmem.profile.work import Samples, Work, samples_of
from ownmem.recall.candidates import Candidates, candidates
from ownmem.recall.hits import Found, hits
from ownmem.recall.layout import Layout
from ownmem.recall.query import Query
from ownmem.recall.recap import without_lead_in
from ownmem.recall.signals import signals
from ownmem.recall.view import View
from ownmem.records.briefs import Brief
from ownmem.scope import Scope
from ownmem.store.base import Transaction
from ownmem.values import checks

_STANDING: Final = 20  # statements about work. The rest wait for a prompt that they bear on
_STANDING_ROOM: Final = 0.6  # beside a prompt's own matches
_HITS: Final = 10
_MOST_BEARING: Final = 5
# As `Gauge.closeness` counts
_NEAR: Final = 3.0
_VERY_NEAR: Final = 4.0
_MOST_WORDS: Final = 0.5  # of the prompt's keyword weight
_NEW_TERMS: Final = 2  # a hit with fewer only repeats the prompt

_OF_WORK: Final = "It is about how the person works."
_BEARING: Final = "The person said it, and it bears on the prompt."


def brief(
    scope: Scope,
    prompt: str,
    project: str | None,
    session_id: str | None,
    given: Iterable[str],
    room: int,
    *,
    is_guest: bool,
) -> Brief:
    """A guest reads a space for a member, and takes none of the others' ways of working."""
    heard = set(map(checks.record_id, checks.batch(given, "ids")))
    session_id = checks.optional_name(session_id, "session_id")
    filters = Filters.checked(project=project, sensitive=False)
    filters = replace(filters, project=filters.project or "")  # outside a project, none is seen
    query, samples = Query.embedded(scope, prompt), samples_of(scope.parts.embedder)
    if query and (not query.terms or samples.is_assent(query.text, query.vector)):
        query = None
    now = scope.now()
    with backlog.search(scope) as (tx, index, gauge):
        statements = statements_of(tx, index, gauge)
        view = View(tx, statements, samples, filters, now)
        work = Work(tx, statements, samples, filters.project)
        layout = Layout(tx, statements, view.for_news, room, now, sensitive=False)
        layout.begin_at(work, heard)
        layout.add_pins(view.pins())
        # The agent has its own session before it.
        is_elsewhere = index.session != index.sessions.get(session_id or "", NONE - 1)
        is_new, succession = is_elsewhere.take(statements.stored.row), succession_of(tx, statements)
        current = [n for n in view.stated() if not succession.is_outdated(n, view.for_news)]
        standing = layout.tellable([n for n in current if work.of_work[n]])[:_STANDING]
        share = _STANDING_ROOM if query else 1
        if not is_guest:
            layout.add_statements([n for n in standing if is_new[n]], _OF_WORK, share)
        if query and (allowed := view.for_hits & is_elsewhere).any():
            among = candidates(tx, index, gauge, query, allowed)
            judge = _Judge(query, among, work, samples)
            bearing = judge.bearing([n for n in current if is_new[n]])
            layout.add_statements(layout.tellable(bearing)[:_MOST_BEARING], _BEARING)
            shares = signals(index, query, among)
            found = hits(tx, index, query, among, shares, _HITS, sensitive=False)
            layout.add_hits(judge.useful(tx, found), query)
        return layout.brief(counts_rest=False)


class _Judge:
    """Nearness is not enough: a failed driving test is near to a failing unit test."""

    def __init__(self, query: Query, among: Candidates, work: Work, samples: Samples) -> None:
        self._query, self._among, self._work, self._samples = query, among, work, samples
        self._statements = among.said.statements
        is_of_code = samples.are_of_code(query.vector[None])[0]
        self._may_be_of_life = query.trust == 1 and not is_of_code

    def bearing(self, positions: list[int]) -> list[int]:
        gauge, closeness = self._among.gauge, self._among.said.closeness
        asked_for = gauge.closeness(np.vecdot(gauge.requests, self._query.vector)) >= _VERY_NEAR
        of_life = (closeness >= _VERY_NEAR) | asked_for.take(self._statements.stored.subject)
        bears = np.where(self._work.of_work, closeness >= _NEAR, of_life & self._may_be_of_life)
        return sorted((n for n in positions if bears[n]), key=lambda n: -closeness[n])

    def useful(self, tx: Transaction, found: list[Found]) -> list[Found]:
        voices = self._statements.index.voice
        found = [f for f in found if voices[f.row] != ASSISTANT or without_lead_in(f.hit.content)]
        if not found:
            return []
        vectors = self._statements.index.vectors(tx, np.array([each.row for each in found]))
        verdicts = zip(found, self._samples.are_of_code(vectors), strict=True)
        matching = [each for each, is_of_code in verdicts if self._is_useful(each, is_of_code)]
        asked_in = {each.hit.session_id for each in matching if each.hit.role}
        replies = [
            each
            for each in found
            if each.hit.session_id in asked_in
            and voices[each.row] == ASSISTANT
            and each.answers_a_match
        ]
        return [*matching, *replies]

    def _is_useful(self, found: Found, is_of_code: bool) -> bool:
        said = found.hit.content[found.excerpt.start : found.excerpt.stop]
        if found.hit.role and len(set(terms(said)).difference(self._query.terms)) < _NEW_TERMS:
            return False
        closeness = self._among.gauge.closeness(np.array(found.cosine)) * (self._query.trust == 1)
        own = [n for n in found.excerpt.statements if self._statements.lasting[n] >= STATED]
        if (is_of_code or self._work.own_rows[found.row]) and self._work.of_work[own].all():
            return bool(closeness >= _NEAR) or found.coverage >= _MOST_WORDS
        return self._may_be_of_life and bool(closeness >= _VERY_NEAR)
