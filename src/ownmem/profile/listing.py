"""The profile as a list of statements, and taking one out of it."""

import json
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from ownmem import limits
from ownmem.corpus import dismissals, reading, settings
from ownmem.index.chunks import Mask
from ownmem.profile import backlog, context, naming, pins, rows
from ownmem.profile.discretion import Discretion
from ownmem.profile.linking import Strength
from ownmem.profile.reading import CORRECTS
from ownmem.profile.statements import STATED, Statements, statements_of
from ownmem.profile.subjects import SUBJECTS
from ownmem.profile.succession import Succession, succession_of
from ownmem.records import Statement
from ownmem.scope import Scope
from ownmem.store.base import Transaction
from ownmem.values import checks


def profile(scope: Scope, *, sensitive: bool = True) -> list[Statement]:
    sensitive = checks.flag(sensitive, "sensitive")
    with backlog.search(scope) as (tx, index, gauge):
        now, statements = scope.now(), statements_of(tx, index, gauge)
        allowed, succession = index.live(now) & index.kept(tx), succession_of(tx, statements)
        discretion = Discretion(tx, statements)

        def told(positions: Collection[int]) -> list[int]:
            if sensitive:
                return list(positions)
            verdicts = zip(positions, discretion.of_statements(positions), strict=True)
            return [n for n, is_sensitive in verdicts if not is_sensitive]

        pinned = pins.pinned_statements(tx, statements, gauge, now)
        is_live = index.live(now).take(statements.stored.row) & (statements.lasting > 0)
        first = [n for n in sorted(pinned) if is_live[n] and not succession.is_outdated(n, allowed)]
        stated = statements.by_weight(allowed, now)[: limits.PROFILE_STATEMENTS]
        current = _current(statements, succession, stated, allowed, now)
        shown = told(dict.fromkeys([*first, *current]))[: limits.PROFILE_STATEMENTS]
        replaced = _corrected(tx, statements, shown)
        for n in stated:
            for link in succession.links(n, allowed):
                if link.strength == Strength.SURE:
                    replaced.setdefault(link.later, []).append(n)
        found = []
        for n, each in zip(shown, records(tx, statements, shown, now), strict=True):
            earlier = told(replaced.get(n, ()))
            texts = dict.fromkeys(map(statements.texts(tx, earlier).__getitem__, earlier))
            found.append(replace(each, replaces=tuple(texts), is_pinned=n in pinned))
    return list({each.id: each for each in found}.values())  # a turn may repeat itself


def _current(
    statements: Statements, succession: Succession, stated: list[int], allowed: Mask, now: int
) -> Iterator[int]:
    is_change = statements.stored.marks & rows.CHANGE != 0
    is_news = is_change | ((statements.lasting >= STATED) & ~statements.are_past(now))
    for n in stated:
        for each in (*succession.news(n, allowed), n):
            if is_news[each] and not succession.is_outdated(each, allowed):
                yield each


def _corrected(tx: Transaction, statements: Statements, shown: list[int]) -> dict[int, list[int]]:
    """What each was put in the place of. It is looked up, so that it goes with its source."""
    stored, found = statements.stored, {}
    seqs = stored.version_seq[shown].tolist()
    versions = reading.by_seq(tx, seqs)
    for n, seq in zip(shown, seqs, strict=True):
        wrong_id = json.loads(versions[seq].metadata).get(CORRECTS)
        if isinstance(wrong_id, str) and (wrong := naming.find(tx, statements, wrong_id)[-1:]):
            beside = stored.wording[stored.version_seq == stored.version_seq[wrong[0]]]
            if stored.wording[n] not in beside:  # or it is a sentence that the correction left
                found[n] = wrong
    return found


def of_due_turns(scope: Scope) -> list[Statement]:
    """What is still true among the statements whose turns are past their retention."""
    backlog.read_all(scope)
    with backlog.search(scope) as (tx, index, gauge):
        statements, allowed = statements_of(tx, index, gauge), index.live(scope.now())
        is_kept, succession = index.kept(tx), succession_of(tx, statements)
        due = [
            n
            for n in statements.by_weight(allowed, scope.now())
            if not is_kept[statements.stored.row[n]] and not succession.is_outdated(n, allowed)
        ]
        return records(tx, statements, sorted(due), scope.now())


def dismiss(scope: Scope, statement_id: str) -> None:
    """Repeats go too, or an earlier one would take its place."""
    statements, same = _with_repeats(scope := scope.pinned(), statement_id)
    with scope.write() as tx:
        take_out(tx, statements, same)


def restore(scope: Scope, statement_id: str) -> None:
    statements, same = _with_repeats(scope := scope.pinned(), statement_id)
    with scope.write() as tx:
        dismissals.remove(tx, _marks(tx, statements, same), "dismissals")


def take_out(tx: Transaction, statements: Statements, positions: Iterable[int]) -> None:
    dismissals.add(tx, _marks(tx, statements, positions))


def _with_repeats(scope: Scope, statement_id: str) -> tuple[Statements, set[int]]:
    statement_id = checks.record_id(statement_id)
    with backlog.search(scope) as (tx, index, gauge):
        statements = statements_of(tx, index, gauge)
        n = naming.require(tx, statements, statement_id)
        return statements, naming.repeats(tx, statements, gauge, n)


def _marks(
    tx: Transaction, statements: Statements, positions: Iterable[int]
) -> list[tuple[str, int]]:
    """Those whose source has gone since are passed over."""
    stored = statements.stored
    wrong = [(int(stored.version_seq[n]), int(stored.wording[n])) for n in positions]
    versions = reading.by_seq(tx, [seq for seq, _ in wrong])
    return [(versions[seq].id, said) for seq, said in wrong if seq in versions]


def records(
    tx: Transaction, statements: Statements, positions: list[int], now: int
) -> list[Statement]:
    stored, zone = statements.stored, settings.zone(tx.account)
    seqs = stored.version_seq[positions].tolist()
    versions = reading.by_seq(tx, seqs)
    verdicts = Discretion(tx, statements).of_statements(positions)
    return [
        Statement(
            id=naming.id_of(version.id, int(stored.wording[n])),
            content=version.content[stored.start[n] : stored.stop[n]],
            topic=SUBJECTS[stored.subject[n]].topic,
            at=version.moment(zone),
            source_id=version.id,
            name=version.speaker,
            space=tx.space.space_id if tx.space else None,
            author=version.author_id,
            # Looked up, so that it goes when the assistant's turn does.
            asked=context.before(tx, version.session_id, version.item_seq, now).question or None
            if stored.marks[n] & rows.ANSWER
            else None,
            is_sensitive=is_sensitive,
        )
        for n, version, is_sensitive in zip(
            positions, map(versions.__getitem__, seqs), verdicts, strict=True
        )
    ]
