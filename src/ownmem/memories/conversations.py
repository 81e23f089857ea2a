"""Conversation turns, kept verbatim as episodes."""

from collections.abc import Iterable, Mapping

from ownmem import limits
from ownmem.corpus import reading, removing, sources
from ownmem.errors import InvalidInputError
from ownmem.memories import incoming, lookup
from ownmem.memories.intake import Intake
from ownmem.records import Memory
from ownmem.records.messages import Receipt
from ownmem.scope import Scope
from ownmem.values import checks
from ownmem.values.arguments import Message


def add(
    scope: Scope, messages: Iterable[Message], session_id: str | None, project: str | None
) -> list[str]:
    return [each.id for each in receive(scope, messages, session_id, project) if each.id]


def receive(
    scope: Scope,
    messages: Iterable[Message],
    session_id: str | None,
    project: str | None,
    authors: Mapping[int, str] | None = None,
) -> list[Receipt]:
    """In a space, `authors` has each message's by its position."""
    session_id = checks.optional_name(session_id, "session_id")
    project = checks.optional_name(project, "project")
    given = incoming.read_all(messages, session_id, redact=scope.parts.masks(is_said=True))
    receipts = [Receipt(None, "skipped")] * len(given)
    if said := {n: each for n, each in enumerate(given) if each}:
        for n, each in said.items():
            each.turn.author = authors.get(n) if authors else None
            each.turn.project, each.turn.client = project, scope.client
        intake = Intake(scope, list(said.values()), is_import=False)
        intake.store(intake.new())
        for place, n in enumerate(said):
            receipts[n] = intake.receipts[place]
    return receipts


def messages(scope: Scope, session_id: str, limit: int | None) -> list[Memory]:
    most = "" if limit is None else f"LIMIT {checks.count(limit, 'limit', limits.BATCH_ITEMS)}"
    with scope.read() as tx:
        found = reading.versions_of_items(
            tx,
            f"i.session_id = :id AND {reading.LIVE} ORDER BY v.at DESC, i.seq DESC {most}",
            id=checks.name(session_id, "session_id"),
            now=scope.now(),
        )
        return reading.memories(tx, found[::-1])


def around(scope: Scope, turn_id: str, before: int, after: int) -> list[Memory]:
    for name, number in (("before", before), ("after", after)):
        if type(number) is not int or not 0 <= number <= limits.RESULTS:
            raise InvalidInputError(f"{name} must be a whole number from 0 to {limits.RESULTS}.")
    with scope.read() as tx:
        turn = lookup.require(tx, turn_id)
        if turn.role is None:
            raise InvalidInputError("That is a saved memory, and no turn of a conversation.")

        def nearest(side: str, order: str, most: int) -> list[reading.Version]:
            return reading.versions_of_items(
                tx,
                f"{sources.in_conversation(turn.session_id)} AND {reading.LIVE} "
                f"AND (v.at, i.seq) {side} (:at, :seq) "
                f"ORDER BY v.at {order}, i.seq {order} LIMIT :most",
                session_id=turn.session_id,
                now=scope.now(),
                at=turn.at,
                seq=turn.item_seq,
                most=most,
            )

        return reading.memories(
            tx, nearest("<", "DESC", before)[::-1] + nearest(">=", "", after + 1)
        )


def delete_session(scope: Scope, session_id: str) -> int:
    with scope.write() as tx:
        ids = tx.column(
            "SELECT id FROM items WHERE owner_id = :owner AND session_id = :id",
            id=checks.name(session_id, "session_id"),
        )
        removing.forget(tx, ids)
    return len(ids)
