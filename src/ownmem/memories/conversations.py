"""Conversation turns, kept verbatim as episodes."""

from collections.abc import Iterable, Mapping
from typing import Final

from ownmem import checks, limits
from ownmem.arguments import Message
from ownmem.corpus import briefs, copies, reading, removing, writing
from ownmem.corpus.digests import digest
from ownmem.corpus.writing import Draft
from ownmem.errors import InvalidInputError
from ownmem.records import Memory
from ownmem.scope import Scope
from ownmem.store.base import Transaction

_SKIPPED_ROLES: Final = frozenset({"system", "developer", "tool", "function"})
_TEXT_PARTS: Final = ("text", "input_text", "output_text")


def add(scope: Scope, messages: Iterable[Message], session_id: str | None) -> list[str]:
    turns = _turns(messages, checks.optional_name(session_id, "session_id"))
    if not turns:
        return []
    scope = scope.pinned(create=True)
    with scope.read() as tx:
        ids = _stored_ids(tx, turns)
        copied = copies.among(tx, list(ids.values()))
    ids = {key: item_id for key, item_id in ids.items() if item_id not in copied}
    unseen = [turn for turn in turns if turn.message_key not in ids]
    writing.embed(scope.parts.embedder, unseen)
    with scope.write() as tx:
        ids |= _without_namesakes(tx, _stored_ids(tx, unseen), unseen)
        new = []
        for turn in unseen:
            if turn.message_key is None or ids.setdefault(turn.message_key, turn.id) == turn.id:
                new.append(turn)
        writing.add(tx, new, scope.time_of(tx))
    return [ids.get(turn.message_key, turn.id) for turn in turns]


def _without_namesakes(
    tx: Transaction, ids: dict[str | None, str], turns: list[Draft]
) -> dict[str | None, str]:
    """A visitor's copied turn gives up its key to another message that is numbered alike."""
    if not (copied := list(copies.among(tx, list(ids.values())))):
        return ids
    said = {(ids.get(turn.message_key), turn.content) for turn in turns}
    versions = reading.versions(tx, "v.item_id IN :ids", ids=copied)
    resent = {each.id for each in versions if (each.id, each.content) in said}
    copies.note_resent(tx, resent)
    namesakes = set(copied) - resent
    tx.run(
        "UPDATE items SET message_key = NULL WHERE owner_id = :owner AND id IN :ids",
        ids=list(namesakes),
    )
    return {key: item_id for key, item_id in ids.items() if item_id not in namesakes}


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


def delete_session(scope: Scope, session_id: str) -> int:
    with scope.write() as tx:
        ids = tx.column(
            "SELECT id FROM items WHERE owner_id = :owner AND session_id = :id",
            id=checks.name(session_id, "session_id"),
        )
        removing.remove(tx, ids)
    return len(ids)


def _stored_ids(tx: Transaction, turns: list[Draft]) -> dict[str | None, str]:
    rows = tx.rows(
        "SELECT message_key, id FROM items WHERE owner_id = :owner AND message_key IN :keys",
        keys=[turn.message_key for turn in turns if turn.message_key],
    )
    return {key: item_id for key, item_id in rows}  # noqa: C416


def _turns(messages: Iterable[Message], session_id: str | None) -> list[Draft]:
    turns = []
    for position, message in enumerate(checks.batch(messages, "messages")):
        try:
            if turn := turn_of(message, session_id):
                turns.append(turn)
        except InvalidInputError as error:
            raise InvalidInputError(f"messages[{position}]: {error} Nothing was saved.") from None
    checks.batch_size(turn.content for turn in turns)
    return turns


def turn_of(message: object, session_id: str | None) -> Draft | None:
    if not isinstance(message, Mapping):
        raise InvalidInputError("a message must be a dict with a role and content.")
    role = checks.name(message.get("role"), "role")
    if role.lower() in _SKIPPED_ROLES:
        return None
    text = _text(message.get("content"))
    if not text.strip() or not (said := briefs.without_briefs(checks.content(text))):
        return None
    turn = Draft(
        content=said,
        kind="episode",
        metadata=checks.metadata(message.get("metadata")),
        at=checks.moment(message.get("at"), "at"),
        offset=checks.offset(message.get("at")),
        session_id=session_id,
        role=role,
        name=checks.optional_name(message.get("name") or None, "name"),
    )
    if (given := message.get("id")) is not None:
        message_id = checks.name(str(given) if type(given) is int else given, "id")
        turn.message_key = digest(session_id, message_id)
    elif turn.at is not None:
        # Different messages can share a timestamp, so it alone does not identify one.
        turn.message_key = digest(session_id, turn.at, role, turn.name, text)
    return turn


def _text(content: object) -> str:
    """The words of a message, without its images and tool calls."""
    if content is None or isinstance(content, str):
        return content or ""
    if not isinstance(content, list | tuple):
        raise InvalidInputError("content must be text or a list of parts.")
    texts = []
    for part in checks.batch(content, "parts"):
        if not isinstance(part, Mapping):
            texts.append(checks.text(part, "each part", limits.CONTENT_CHARS, blank=True))
        elif part.get("type", "text") in _TEXT_PARTS and "text" in part:
            texts.append(checks.text(part["text"], "each part", limits.CONTENT_CHARS, blank=True))
    checks.batch_size(texts)
    return "\n".join(filter(None, texts))
