"""Where the last sessions stopped, in their own words."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import chain, compress, dropwhile, pairwise
from typing import Final

from ownmem import limits
from ownmem.corpus import briefs, reading, settings
from ownmem.corpus.chunking import estimate_tokens
from ownmem.corpus.reading import Version
from ownmem.index.traits import is_user
from ownmem.language.sentences import every_sentence, split, without
from ownmem.language.words import terms
from ownmem.profile import backlog
from ownmem.profile.discretion import sentences_as_read
from ownmem.profile.skimmer import are_sensitive
from ownmem.profile.statements import Statements, statements_of
from ownmem.scope import Scope
from ownmem.store.base import Transaction
from ownmem.values import checks, projects

_HEADING: Final = "Last sessions, the latest first:"
_SESSIONS: Final = 3
_SHARE: Final = 0.62  # of the room that is left, for a session that has others after it
_LEAST_TOKENS: Final = 50  # of a session's line
_TELLING_TERMS: Final = 3  # "Go ahead" and "You're welcome" have fewer
_READ_CHARS: Final = 2_000
# An assistant says what it is about to do.
_LEAD_IN: Final = re.compile(
    r"(?i)(?:\w+[,!.]? ){0,2}(?:let(?: me|['’]s| us)|I(?:['’]ll| will|(?:['’]m| am) going to))\b"
    r"|\w+[!.]$"
)


def recap(scope: Scope, project: str | None, max_tokens: int, *, sensitive: bool) -> str:
    sensitive = checks.flag(sensitive, "sensitive")
    project = checks.optional_name(project, "project")
    room = checks.count(max_tokens, "max_tokens", limits.BRIEF_TOKENS) - estimate_tokens(_HEADING)
    lines = []
    with backlog.search(scope) as (tx, index, gauge):
        sessions, zone = _last_sessions(tx, project, scope.now()), settings.zone(tx.account)
        read = None if sensitive else sentences_as_read(tx, list(chain(*sessions)))
        if not (statements := statements_of(tx, index, gauge)).withheld.is_empty:
            sessions = [list(_less_withheld(tx, statements, turns)) for turns in sessions]
    for turns in sessions:
        share = room if turns is sessions[-1] else max(int(_SHARE * room), _LEAST_TOKENS)
        last = turns[-1]
        labels = [projects.readable(last.project)] if last.project and not project else []
        start = briefs.entry(last.moment(zone).date(), labels, "")
        parts = _parts(turns, read)
        if share <= room and (told := _fitted(parts, share - estimate_tokens(start) - 1)):
            lines.append(briefs.entry(last.moment(zone).date(), labels, told))
            room -= estimate_tokens(lines[-1])
    return "\n".join([_HEADING, *lines]) if lines else ""


def _last_sessions(tx: Transaction, project: str | None, now: int) -> list[list[Version]]:
    names = reading.names_of_project(tx, project) if project else []
    wanted = reading.LIVE + " AND i.project IN :names" * bool(project)
    ids = tx.column(
        "SELECT i.session_id "
        "FROM items i CROSS JOIN versions v ON (v.owner_id = :owner AND v.item_id = i.id) "
        f"WHERE i.owner_id = :owner AND i.session_id IS NOT NULL AND {wanted} "
        f"GROUP BY i.session_id ORDER BY max(v.at) DESC, max(i.seq) DESC LIMIT {_SESSIONS}",
        names=names,
        now=now,
    )
    in_order = f"i.session_id = :id AND {wanted} ORDER BY v.at, i.seq"
    return [reading.versions_of_items(tx, in_order, id=id, names=names, now=now) for id in ids]


def _less_withheld(
    tx: Transaction, statements: Statements, turns: list[Version]
) -> Iterator[Version]:
    asked_in = 0
    for turn in turns:
        row = int(statements.index.version_seq.searchsorted(turn.seq))
        asked_in = row if is_user(turn.role or "") else asked_in
        text = turn.content
        left_out = [
            text[start:stop]
            for start, stop in split(text[:_READ_CHARS])
            if statements.withheld.covers(tx, row, range(start, stop), text, asked_in)
        ]
        yield turn._replace(content=without(text[:_READ_CHARS], left_out).strip())


def _parts(turns: list[Version], read: dict[int, list[str]] | None) -> dict[str, str]:
    """`read` is given if what is sensitive is to be left out."""
    asked, closing = [], []
    are_users = [is_user(turn.role or "") for turn in turns]
    for turn, (is_users, is_next_users) in zip(turns, pairwise([*are_users, True]), strict=True):
        text = turn.content[:_READ_CHARS]
        # A command that the client answers itself, such as /model, asks for no work.
        if is_users and not (is_next_users and text.startswith("/")):
            asked.append((turn.seq, text))
        elif not is_users and is_next_users:  # its earlier words were said along the way
            closing.append((turn.seq, without_lead_in(text)))

    def first(texts: list[tuple[int, str]]) -> str:
        """A telling one if there is any, without what is to be left out."""
        in_order = sorted(texts, key=lambda each: len(terms(each[1][:200])) < _TELLING_TERMS)
        kept = (text if read is None else _discreet(text, read.get(seq)) for seq, text in in_order)
        return next(filter(None, kept), "")

    opening, latest = first(asked), first(asked[::-1])
    parts = {
        "Asked:": opening,
        "| Last asked:": latest * (latest != opening),
        "| Changed:": ", ".join(dict.fromkeys(f for turn in turns[::-1] for f in _files(turn))),
        "| Ended:": first(closing[::-1]),
    }
    return {label: " ".join(text.split()) for label, text in parts.items() if text}


def _discreet(text: str, found: list[str] | None) -> str:
    """`found` are the reader's sentences, of which the text may hold only a part."""
    sentences = every_sentence(text)
    if found is None:
        found = list(compress(sentences, are_sensitive(sentences)))
    left_out = [each for each in sentences if any(each in whole for whole in found)]
    return without(text, left_out).strip() if left_out else text


def _files(turn: Version) -> list[str]:
    files = json.loads(turn.metadata).get("files")
    return [each for each in files if isinstance(each, str)] if isinstance(files, list) else []


def without_lead_in(text: str) -> str:
    told = dropwhile(lambda span: _LEAD_IN.match(text[slice(*span)]), split(text))
    return text[next(told, (len(text),))[0] :]


def _fitted(parts: dict[str, str], room: int) -> str:
    """Each part gets an equal share, and what a short one leaves goes to the longer."""
    kept = {}
    for n, label in enumerate(sorted(parts, key=lambda label: len(parts[label]))):
        whole = f"{label} {parts[label]} "
        clipped = _clipped(whole, room // (len(parts) - n))
        if len(clipped) > len(f"{label} … "):
            kept[label] = clipped
            room -= estimate_tokens(clipped)
    return "".join(kept.get(label, "") for label in parts).removeprefix("| ")


def _clipped(text: str, room: int) -> str:
    if estimate_tokens(text) <= room:
        return text
    size = bisect_right(range(len(text)), room, key=lambda n: estimate_tokens(f"{text[:n]} … "))
    start = text[: max(size - 1, 0)]
    words = start.rpartition(" ")[0]
    return f"{words if 2 * len(words) > len(start) else start} … "
