"""Conversations as a list, each known by its own opening words."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Final, Literal

from ownmem import limits
from ownmem.corpus import reading
from ownmem.errors import InvalidInputError
from ownmem.index.traits import is_assistant
from ownmem.language.sentences import every_sentence
from ownmem.language.words import fold, terms
from ownmem.records.forgetting import Session, SessionPage
from ownmem.scope import Scope
from ownmem.store.base import Transaction
from ownmem.values import checks
from ownmem.values.times import from_micros

_CURSOR: Final = re.compile(r"p(-?\d{1,18})_(\d{1,18})")
_OPENING: Final = 6  # turns
_TELLING: Final = 3  # terms: a greeting has fewer
_TITLE: Final = 80  # characters
_PREVIEW: Final = 200
_TURNS: Final = f"""
FROM items i CROSS JOIN versions v ON (v.owner_id = :owner AND v.item_id = i.id)
WHERE i.owner_id = :owner AND i.session_id IS NOT NULL AND {reading.LIVE}"""


def page(
    scope: Scope,
    by: Literal["min", "max"],
    limit: int,
    after: str | None,
    query: str = "",
    session_id: str | None = None,
) -> SessionPage:
    """The latest first, `by` the time of their first turn or of their last."""
    limit, (before, before_seq) = checks.count(limit, "limit"), _position(after)
    words = set(fold(checks.text(query, "query", limits.QUERY_CHARS, blank=True)).split())
    only = "AND i.session_id = :id" if checks.optional_name(session_id, "session_id") else ""
    with scope.read() as tx:
        now = scope.now()
        rows = tx.rows(
            f"SELECT {by}(v.at), min(i.seq), i.session_id, count(*), sum(length(v.content)), "
            f"min(v.at), max(v.at) {_TURNS} {only} GROUP BY i.session_id "
            f"HAVING ({by}(v.at), min(i.seq)) < (:before, :seq) ORDER BY 1 DESC, 2 DESC",
            now=now,
            id=session_id,
            before=before,
            seq=before_seq,
        )
        matches = _matches(tx, words, now) if words else {}
        rows = [row for row in rows if row[2] in matches or not words]
        found = []
        for _, _, id, turns, size, first, last in rows[:limit]:
            title, rest = _opening(tx, id, now)
            preview = _shortened(matches.get(id) or rest, _PREVIEW)
            times = from_micros(first), from_micros(last)
            found.append(Session(id, turns, size, *times, _shortened(title, _TITLE), preview))
    return SessionPage(found, "p{}_{}".format(*rows[limit - 1]) if len(rows) > limit else None)


def _position(after: str | None) -> tuple[int, int]:
    if after is None:
        return 2**62, 0
    if not (isinstance(after, str) and (cursor := _CURSOR.fullmatch(after))):
        raise InvalidInputError("after must be the .next of an earlier page.")
    return int(cursor[1]), int(cursor[2])


def _opening(tx: Transaction, session_id: str, now: int) -> tuple[str, str]:
    """The first sentence that says something, and what follows it. People's come first."""
    turns = reading.versions_of_items(
        tx,
        f"i.session_id = :id AND {reading.LIVE} ORDER BY v.at, i.seq LIMIT {_OPENING}",
        id=session_id,
        now=now,
    )
    turns.sort(key=lambda turn: is_assistant(turn.role or ""))
    said = [
        (is_assistant(turn.role or ""), sentence)
        for turn in turns
        for sentence in every_sentence(turn.content[: 4 * _PREVIEW])
    ] or [(False, "")]
    best = max(range(len(said)), key=lambda n: (not said[n][0], _substance(said[n][1])))
    return said[best][1], " · ".join(text for _, text in said[best + 1 :])


def _substance(sentence: str) -> tuple[int, int]:
    return min(len(terms(sentence)), _TELLING), min(len(sentence.split()), _TELLING)


def _matches(tx: Transaction, words: set[str], now: int) -> dict[str, str]:
    """The conversations that hold all the words, each with its sentence that has most of them."""
    held, best = defaultdict[str, set[str]](set), dict[str, tuple[int, str]]()
    query = f"SELECT i.session_id, i.name, v.content {_TURNS} ORDER BY i.seq"
    for id, name, content in tx.rows(query, now=now):
        if not (found := set(_among(words, f"{id} {name or ''} {content}"))):
            continue
        held[id] |= found
        if len(found) > best.get(id, (0,))[0]:
            for sentence in every_sentence(content):
                if (count := len(set(_among(found, sentence)))) > best.get(id, (0,))[0]:
                    best[id] = count, sentence
    return {id: best.get(id, (0, ""))[1] for id in held if held[id] == words}


def _among(words: set[str], text: str) -> Iterator[str]:
    return filter(fold(text).__contains__, words)


def _shortened(text: str, most: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[:most].rsplit(' ', 1)[0]}…"
