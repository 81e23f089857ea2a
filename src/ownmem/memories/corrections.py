"""Putting other words in the place of a statement."""

import json

import numpy as np

from ownmem.corpus import dismissals, reading
from ownmem.corpus.dismissals import WHOLE
from ownmem.corpus.reading import Version
from ownmem.errors import InvalidInputError
from ownmem.language.words import terms
from ownmem.memories import edits, lookup, saves
from ownmem.profile import backlog, listing, naming, pins
from ownmem.profile.reading import CORRECTS
from ownmem.profile.statements import statements_of
from ownmem.profile.succession import succession_of
from ownmem.records import CONTEXT, Memory
from ownmem.scope import Scope
from ownmem.values import checks
from ownmem.values.arguments import KEEP
from ownmem.values.times import from_optional_micros


def correct(scope: Scope, statement_id: str, content: str) -> Memory:
    """A saved memory gets a new version. What was said in a chat or a note stays as it was said."""
    statement_id, content = checks.record_id(statement_id), checks.content(content).strip()
    scope = scope.pinned()
    with backlog.search(scope) as (tx, index, gauge):
        statements, now = statements_of(tx, index, gauge), scope.now()
        stored, n = statements.stored, naming.require(tx, statements, statement_id)
        if not (index.live(now)[stored.row[n]] and statements.lasting[n]):
            raise InvalidInputError("That statement no longer stands. `profile()` has today's.")
        is_pinned = n in pins.pinned_statements(tx, statements, gauge, now)
        same = sorted(naming.repeats(tx, statements, gauge, n), key=lambda m: (m != n, -m))
        versions = reading.by_seq(tx, stored.version_seq[same].tolist())
        replaced = succession_of(tx, statements).replaced_by(same, index.live(now))
        wrong_terms = set(terms(statements.texts(tx, [n])[n]))
    sources = {m: versions[stored.version_seq[m]] for m in same}
    source = sources[n]
    if _is_saved(source):
        here = sorted(m for m, each in sources.items() if each.seq == source.seq)
        spots = [slice(stored.start[m], stored.stop[m]) for m in here]
        new = _reworded(source.content, spots, content)
        metadata = json.loads(source.metadata) | {CORRECTS: statement_id}
        saved_id = edits.update(scope, source.id, new, None, metadata, KEEP, source.number).id
        sources = {m: each for m, each in sources.items() if each.id != source.id}
    else:
        labels = {} if source.kind == CONTEXT else json.loads(source.metadata)
        fact = saves.draft(
            content,
            metadata=labels | {CORRECTS: statement_id},
            expires_at=from_optional_micros(source.expires_at),
            project=source.project,
        )
        saved_id = saves.save(scope, [fact])[0].id
    with scope.write() as tx:
        wrong = [m for m, each in sources.items() if each.id != saved_id]
        listing.take_out(tx, statements, wrong)
        if is_pinned:
            dismissals.add(tx, [(lookup.require(tx, saved_id).id, WHOLE)], "pins")
    # "Braga" for "I moved to Porto" still tells of a move. "I only visited Porto" does not.
    if replaced and wrong_terms.isdisjoint(terms(content)):
        _keep_replaced(scope, stored.seq[replaced].tolist(), saved_id)
    return lookup.get(scope, saved_id)


def _reworded(text: str, spots: list[slice], content: str) -> str:
    """The content takes the first spot, and the others go."""
    first, *others = spots
    for spot in reversed(others):
        text = text[: spot.start].rstrip(" ") + text[spot.stop :]
    has_stop = content[-1] in ".!?" or not text[first.stop :].strip()
    stop = "" if has_stop else text[first][len(text[first].rstrip(".!?")) :]
    return text[: first.start] + content + stop + text[first.stop :]


def _keep_replaced(scope: Scope, seqs: list[int], correction_id: str) -> None:
    """Dismiss those statements that the correction's own words do not surely replace."""
    with backlog.search(scope) as (tx, index, gauge):
        statements, live = statements_of(tx, index, gauge), index.live(scope.now())
        stored, succession = statements.stored, succession_of(tx, statements)
        own = lookup.require(tx, correction_id).seq
        back = [
            n
            for n in np.flatnonzero(
                np.isin(stored.seq, seqs) & (stored.version_seq != own)
            ).tolist()
            if not succession.is_outdated(n, live)
        ]
        same = {m for n in back for m in naming.repeats(tx, statements, gauge, n)}
    with scope.write() as tx:
        listing.take_out(tx, statements, (m for m in same if stored.version_seq[m] != own))


def _is_saved(version: Version) -> bool:
    return version.role is None and version.kind != CONTEXT
