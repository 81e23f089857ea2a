"""What members put in a space: a save, a share, and the messages of a group chat."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Final, TypeVar

from ownmem.corpus import reading
from ownmem.corpus.writing import Draft
from ownmem.errors import AccessError, InvalidInputError, NotFoundError
from ownmem.index.traits import is_assistant
from ownmem.memories import conversations, forgetting, saves
from ownmem.profile import listing
from ownmem.profile.discretion import is_sensitive
from ownmem.records import Saved
from ownmem.records.messages import Receipt
from ownmem.scope import Scope
from ownmem.spaces import following, members, sources
from ownmem.store.base import Transaction
from ownmem.values import checks
from ownmem.values.arguments import Message
from ownmem.values.messages import plain_message
from ownmem.values.owner import Owner

T = TypeVar("T")

_SENSITIVE: Final = (
    "This may be sensitive, so an assistant cannot put it in a space. "
    "The person can share it themselves, with `ownmem share`."
)


class _OvertakenError(Exception):
    """Something was removed from the space since its members were read."""


def save(person: Scope, space_id: str, draft: Draft) -> Saved:
    def write(space: Scope) -> Saved:
        seat = members.require(person, space_id, writing=True)
        refuse_from_a_model(person, draft.content, *map(str, draft.metadata.values()))
        name = seat.name or person.owner.user_id
        return saves.save(space, [replace(draft, author=str(seat.owner_id), name=name)])[0]

    return fenced(_space(person, space_id, writing=True), write)


def share(person: Scope, given_id: str, space_id: str) -> Saved:
    given_id, space = checks.record_id(given_id), _space(person, space_id, writing=True)
    draft = sources.to_share(person, given_id)
    refuse_from_a_model(person, draft.content)
    # The profile knows more than the words do, such as what a bare answer was to.
    for each in listing.profile(person) if person.is_model else ():
        if each.is_sensitive and given_id in (each.id, each.source_id):
            raise AccessError(_SENSITIVE)
    with following.followed(person):  # the source may change before its copy is there
        with space.read() as tx:
            copies = sources.copies_in(tx, person.owner.id)
        if not (known := [each for each in copies if each.source_id == draft.shared_from]):
            return save(person, space_id, draft)
        if known[0].shared_as == draft.shared_as:
            return Saved(known[0].id, "duplicate")
        following.rewrite(space, known[0], draft)
        return Saved(known[0].id, "versioned")


def unshare(person: Scope, given_id: str, space_id: str) -> None:
    given_id = checks.record_id(given_id)
    space, author = _space(person, space_id), str(person.owner.id)
    with space.write() as tx:
        ids = tx.column(
            "SELECT id FROM items WHERE owner_id = :owner AND author = :author "
            "AND (id = :id OR shared_from = :id)",
            author=author,
            id=given_id,
        )
        if not reading.latest_of(tx, ids):
            raise NotFoundError("This person has put nothing with that id in that space.")
        forgetting.carry_out(tx, ids)
    forgetting.embed_what_is_left(space)


def receive(
    space: Scope, messages: Iterable[Message], session_id: str | None, project: str | None
) -> list[Receipt]:
    given = checks.batch(messages, "messages")

    def write(pinned: Scope) -> list[Receipt]:
        seats = {str(each.owner_id): each for each in members.of_space(space) if each.is_current}
        named, authors = list(given), {}
        for n, message in enumerate(given):
            try:
                if signed := _signed(message, seats):
                    named[n], authors[n] = signed
            except (InvalidInputError, AccessError) as error:
                raise type(error)(f"messages[{n}]: {error} Nothing was saved.") from None
        return conversations.receive(pinned, named, session_id, project, authors)

    return fenced(space.pinned(create=True), write)


def refuse_from_a_model(person: Scope, *texts: str) -> None:
    text = "\n".join(texts)
    if person.is_model and is_sensitive(text, person.parts.reader.read(text).sensitive):
        raise AccessError(_SENSITIVE)


def fenced(space: Scope, write: Callable[[Scope], T]) -> T:
    """`write` checks its authors, and commits only if nothing was removed since.

    Removing a member always counts as a removal. So no words land after their author's erase.
    """

    @contextmanager
    def check(_owner: Owner, tx: Transaction) -> Iterator[None]:
        if tx.account.removed_seq != fence:
            raise _OvertakenError
        yield

    while True:
        with space.read() as tx:
            fence = tx.account.removed_seq
        with suppress(_OvertakenError):
            return write(replace(space, around_writes=check))


def _space(person: Scope, space_id: str, *, writing: bool = False) -> Scope:
    seat = members.require(person, space_id, writing=writing)
    return Scope(person.parts, seat.space, client=person.client).pinned(create=True)


def _signed(message: Message, seats: dict[str, members.Seat]) -> tuple[Message, str] | None:
    """The message under its author's name, and that author. An assistant needs none."""
    if (plain := plain_message(message)) is None or not plain["content"].strip():
        return None
    author = message.get("author") if isinstance(message, Mapping) else None
    if author is None and is_assistant(str(plain["role"])):
        return None
    if (seat := seats.get(str(author).lower())) is None:
        raise InvalidInputError("In a space, author must be the owner id of a member.")
    if seat.read_only:
        raise AccessError("Its author may only read this space.")
    return plain | {"name": plain.get("name") or seat.name}, str(seat.owner_id)
