"""Facts that a language model draws from conversation turns.

The model sees up to 20 earlier turns, so that it can tell that "I am a surgeon" follows "pretend
that we are in a hospital". A fact cannot cite those, but goes with one if it took a name or a
number from it. A fact carries its turns' metadata, less the keys on which they disagree, and
follows a change of it. Said again with other metadata, it is a second fact, so that `where=` finds
each.
"""

from contextlib import suppress
from datetime import tzinfo
from typing import Final

from ownmem import limits
from ownmem.conflicts import comparison
from ownmem.conflicts.comparison import BELIEF_KINDS
from ownmem.corpus import reading, settings, sources, todo
from ownmem.corpus.chunking import spans
from ownmem.corpus.reading import Version
from ownmem.corpus.writing import Draft
from ownmem.errors import InvalidInputError
from ownmem.memories import saves
from ownmem.profile import reading as profile
from ownmem.providers.llm import LLM, BadReplyError, ask, objects, position
from ownmem.records import CONTACT
from ownmem.scope import Scope
from ownmem.store.base import Transaction
from ownmem.values import checks
from ownmem.values.times import from_micros

_EARLIER_TURNS: Final = 20
_EARLIER_TURN_CHARS: Final = 1_000
_EARLIER_CHARS: Final = 3_000
_INSTRUCTIONS: Final = """\
From these conversation turns, list what is worth remembering about the people in it: lasting
facts, preferences and ways of doing things. Leave out small talk, questions, guesses, role-play,
quoted or pasted text, and what an assistant says of itself. Write each as one short sentence that
stands alone, in the conversation's language, with names and dates spelled out. "turns" are the ids
of the turns that state it. "earlier" turns are context only: they show what the others mean, and
whether they are meant in earnest. Take no fact from them, and never cite them.
"kind" is "fact", "preference" or "procedure". An empty list is a good answer.
Format: {"facts": [{"content": "...", "kind": "fact", "turns": [1]}]}"""
_HOSTS_OWN: Final = "Follow these instructions too, and keep to that format:"


def distil(scope: Scope, llm: LLM, versions: list[Version]) -> int:
    """Distil turns of one conversation, and return how many facts were new."""
    turns = sorted((each for each in versions if each.is_live(scope.now())), key=_order)
    with scope.read() as tx:
        earlier = _earlier(tx, turns, scope.now()) if turns else []
        zone = settings.zone(tx.account)
    prompts = [turns] if turns else []
    if len(turns) == 1:  # only a turn that comes alone can be over the budget
        whole = turns[0].content
        prompts = [
            [turns[0]._replace(content=whole[a:b])] for a, b in spans(whole, limits.PROMPT_TOKENS)
        ]
    facts = [
        f for shown in prompts for f in _ask(llm, scope.parts.instructions, earlier, shown, zone)
    ]
    drafts = [draft for draft, _ in facts]
    profile.prepare(scope, drafts)
    with scope.read() as tx:
        if _any_changed(tx, earlier + turns):
            return 0
    assessments = comparison.assess(scope, drafts)
    with scope.write() as tx:
        if _any_changed(tx, earlier + turns):
            return 0
        waiting = todo.take(tx, "distil", [version.seq for version in versions])
        if not waiting.issuperset(turn.seq for turn in turns):  # another call did some of them
            todo.queue(tx, "distil", sorted(waiting))
            return 0
        if not facts:
            return 0
        fresh_ids = {draft.id for draft in drafts}
        results = saves.place(
            tx, drafts, assessments, scope.now(), restate=False, on_conflict=scope.parts.on_conflict
        )
        new_ids = fresh_ids.intersection(saved.id for saved in results)
        placed = zip(results, facts, strict=True)
        sources.add(
            tx, ((saved.id, turn.id) for saved, (_, cited) in placed for turn in cited), new_ids
        )
    return len(new_ids)


def _order(turn: Version) -> tuple[int, int]:
    return turn.at, turn.item_seq


def _any_changed(tx: Transaction, shown: list[Version]) -> bool:
    """Whether a turn was deleted or edited since the model saw it. Any fact may echo it."""
    still = reading.by_seq(tx, [turn.seq for turn in shown]).values()
    return sum(turn.retired_at is None for turn in still) < len(shown)


def _earlier(tx: Transaction, turns: list[Version], now: int) -> list[Version]:
    """The live turns that come most closely before any of these, which need not be neighbours."""
    conversation = tx.column(
        "SELECT v.seq FROM items i "
        "CROSS JOIN versions v ON (v.owner_id = :owner AND v.item_id = i.id) "
        f"WHERE i.owner_id = :owner AND {sources.in_conversation(turns[0].session_id)} "
        f"AND {reading.LIVE} ORDER BY v.at DESC, i.seq DESC",
        session_id=turns[0].session_id,
        now=now,
    )
    new, distances, last_new = {turn.seq for turn in turns}, {}, None
    refused = todo.refused(tx)
    for place, seq in enumerate(conversation):
        if seq in new:
            last_new = place
        elif last_new is not None and seq not in refused:
            distances[seq] = place - last_new
    nearest = sorted(distances, key=distances.__getitem__)[:_EARLIER_TURNS]
    found, chosen, room = reading.by_seq(tx, nearest), [], _EARLIER_CHARS
    for seq in nearest:
        room -= min(len(found[seq].content), _EARLIER_TURN_CHARS)
        if room >= 0:
            chosen.append(found[seq])
    return sorted(chosen, key=_order)


def _shown(turn: Version, chars: int, zone: tzinfo | None) -> dict[str, object]:
    said = from_micros(turn.at, turn.offset)
    if zone and not turn.offset:
        with suppress(OverflowError):  # at either end of the calendar
            said = said.astimezone(zone)
    return {
        "date": said.date().isoformat(),
        "speaker": turn.name or turn.role,
        "text": turn.content[:chars],
    }


def _ask(
    llm: LLM,
    hosts_own: str | None,
    earlier: list[Version],
    turns: list[Version],
    zone: tzinfo | None,
) -> list[tuple[Draft, list[Version]]]:
    instructions = f"{_INSTRUCTIONS}\n{_HOSTS_OWN}\n{hosts_own}" if hosts_own else _INSTRUCTIONS
    shown = {
        "earlier": [_shown(turn, _EARLIER_TURN_CHARS, zone) for turn in earlier],
        "turns": [
            {"id": n, **_shown(turn, len(turn.content), zone)} for n, turn in enumerate(turns, 1)
        ],
    }
    facts = []
    for fact in objects(ask(llm, instructions, shown), "facts"):
        try:
            content = checks.content(fact.get("content"))
            kind = checks.one_of(fact.get("kind", "fact"), "kind", BELIEF_KINDS)
            cited = [turns[position(n, len(turns))] for n in checks.batch(fact["turns"], "turns")]
            last = max(cited, key=_order)
        except (InvalidInputError, KeyError, ValueError):
            raise BadReplyError from None
        draft = Draft(content, kind, sources.metadata(cited), at=last.at, offset=last.offset)
        draft.project, draft.client = last.project, last.client
        if authored := [turn for turn in cited if turn.author]:
            draft.author, draft.name = authored[-1].author, authored[-1].name
        if any(turn.role != CONTACT for turn in cited):
            facts.append((draft, cited))
    return facts
