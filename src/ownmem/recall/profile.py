"""What is true of a person now, in their own words."""

from collections.abc import Iterator
from typing import Final

import numpy as np

from ownmem import checks, limits
from ownmem.corpus import reading, sentences, settings
from ownmem.corpus.index import Index, Mask
from ownmem.digests import digest
from ownmem.errors import NotFoundError
from ownmem.recall import backlog
from ownmem.recall.statements import IMPORTANCE, STATED, Statements, statements_of
from ownmem.recall.succession import Strength, Succession, succession_of
from ownmem.records import Statement
from ownmem.scope import Scope
from ownmem.sentences.subjects import SUBJECTS
from ownmem.store.base import Transaction

_FADED: Final = 0.01


def profile(scope: Scope) -> list[Statement]:
    with backlog.search(scope, is_whole=True) as (tx, index, model):
        if model is None or not len(index.sentences):
            return []
        now, statements = scope.now(), statements_of(tx, index)
        allowed = index.live(now) & index.kept(tx)
        stated = by_weight(statements, allowed, now)[: limits.PROFILE_STATEMENTS]
        succession = succession_of(tx, index, model)
        shown = list(dict.fromkeys(_current(tx, succession, stated, allowed)))
        replaced: dict[int, list[str]] = {}
        for n in stated:
            for link in succession.links(tx, n, allowed):
                if link.strength == Strength.SURE:
                    replaced.setdefault(link.later, []).append(statements.texts(tx, [n])[n])
        return _records(tx, index, shown[: limits.PROFILE_STATEMENTS], replaced)


def by_weight(statements: Statements, allowed: Mask, now: int) -> list[int]:
    """The allowed statements, the most needed first and then the latest. Some may be outdated."""
    weights = statements.weights(now)
    is_allowed = allowed.take(statements.index.sentences.row)
    found = np.flatnonzero(is_allowed & (statements.lasting >= STATED) & (weights >= _FADED))
    importance = IMPORTANCE.take(statements.index.sentences.subject[found])
    order = np.lexsort((found, statements.at[found], importance, weights[found].round(1)))[::-1]
    return list(found[order].tolist())


def dismiss(scope: Scope, statement_id: str) -> None:
    """Repeats go too, or an earlier one would take its place."""
    source_id, _, tag = checks.record_id(statement_id).rpartition("-")
    scope = scope.pinned()
    with backlog.search(scope, is_whole=True) as (tx, index, model):
        rows = tx.rows(
            "SELECT s.seq, s.wording FROM versions v "
            "CROSS JOIN sentences s ON (s.owner_id = :owner AND s.version_seq = v.seq) "
            "WHERE v.owner_id = :owner AND v.item_id = :id",
            id=source_id,
        )
        named = [seq for seq, wording in rows if _tag(source_id, wording) == tag]
        if model is None or not named:
            raise NotFoundError("No statement has that id. `profile()` lists them.")
        said = index.sentences
        same = set(np.flatnonzero(said.wording == said.wording[said.seq == named[0]][0]).tolist())
        allowed, succession = index.live(scope.now()), succession_of(tx, index, model)
        for n in np.flatnonzero(said.subject == said.subject[min(same)]).tolist():
            links = succession.links(tx, n, allowed)
            if any(strength == Strength.REPEAT and later in same for later, strength in links):
                same.add(n)
        seqs = said.seq[list(same)].tolist()
    with scope.write() as tx:
        wrong = tx.rows(
            "SELECT v.item_id, s.wording FROM sentences s "
            "CROSS JOIN versions v ON (v.owner_id = :owner AND v.seq = s.version_seq) "
            "WHERE s.owner_id = :owner AND s.seq IN :seqs",
            seqs=seqs,
        )
        sentences.dismiss(tx, [(item_id, wording) for item_id, wording in wrong])


def _current(
    tx: Transaction, succession: Succession, stated: list[int], allowed: Mask
) -> Iterator[int]:
    for n in stated:
        for each in (*succession.news(tx, n, allowed), n):
            if not succession.is_outdated(tx, each, allowed):
                yield each


def _records(
    tx: Transaction, index: Index, positions: list[int], replaced: dict[int, list[str]]
) -> list[Statement]:
    said, zone = index.sentences, settings.zone(tx.account)
    seqs = index.version_seq[said.row[positions]].tolist()
    versions = reading.by_seq(tx, seqs)
    found = [
        Statement(
            id=f"{version.id}-{_tag(version.id, int(said.wording[n]))}",
            content=version.content[said.start[n] : said.stop[n]],
            topic=SUBJECTS[said.subject[n]].topic,
            at=version.moment(zone),
            source_id=version.id,
            replaces=tuple(replaced.get(n, ())),
        )
        for n, version in zip(positions, map(versions.__getitem__, seqs), strict=True)
    ]
    return list({each.id: each for each in found}.values())  # a turn may repeat itself


def _tag(source_id: str, wording: int) -> str:
    """It survives a rebuild, and tells nothing of the words without their source's id."""
    return digest(source_id, wording)[:8]


def of_due_turns(scope: Scope) -> list[Statement]:
    """What is still true among the statements whose turns are past their retention."""
    with backlog.search(scope, is_whole=True) as (tx, index, model):
        if model is None or not len(index.sentences):
            return []
        allowed, is_kept = index.live(scope.now()), index.kept(tx).take(index.sentences.row)
        stated = by_weight(statements_of(tx, index), allowed, scope.now())
        succession = succession_of(tx, index, model)
        due = [n for n in stated if not is_kept[n] and not succession.is_outdated(tx, n, allowed)]
        return _records(tx, index, sorted(due), {})
