"""Reading a person together with spaces: one transaction for each owner, merged afterwards."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Final

from ownmem import limits
from ownmem.corpus import briefs, reading
from ownmem.corpus.chunking import estimate_tokens
from ownmem.corpus.filters import Filters
from ownmem.documents import sync
from ownmem.recall import at_work, search
from ownmem.recall import brief as briefing
from ownmem.records import Hit, Memory
from ownmem.records.briefs import Brief, BriefEntry
from ownmem.records.spaces import Shared, Sharing
from ownmem.scope import Scope
from ownmem.spaces import following, members
from ownmem.values import checks, shared
from ownmem.values.times import from_micros

_SHARED_ROOM: Final = 0.35  # of a brief, that the person's own lines leave for their spaces
_SHARED: Final = "It is in a space that was named, and may bear on the query."
_FRAME: Final = estimate_tokens(f"\n{shared.section([])}")


def recall(
    person: Scope, text: str, filters: Filters, limit: int, space_ids: Iterable[str] | None
) -> list[Hit]:
    limit = checks.count(limit, "limit")
    return search.find(person, text, filters, limit, _spaces(person, space_ids))


def brief(
    person: Scope,
    text: str,
    filters: Filters,
    max_tokens: int,
    space_ids: Iterable[str] | None,
    *,
    with_profile: bool,
) -> Brief:
    room = checks.count(max_tokens, "max_tokens", limits.BRIEF_TOKENS)
    spaces, query = _spaces(person, space_ids), briefing.query_of(person, text)

    def of(scope: Scope, room: int, reserved: int) -> Brief:
        is_guest = scope is not person
        return briefing.brief(
            scope, query, filters, room, reserved, with_profile=with_profile, is_guest=is_guest
        )

    return _together(person, spaces, room, of)


def work_brief(
    person: Scope,
    prompt: str,
    project: str | None,
    session_id: str | None,
    given: Iterable[str],
    max_tokens: int,
    space_ids: Iterable[str] | None,
) -> Brief:
    room = checks.count(max_tokens, "max_tokens", limits.BRIEF_TOKENS)
    heard = checks.batch(given, "ids")

    def of(scope: Scope, room: int, reserved: int) -> Brief:
        is_guest = scope is not person
        room -= reserved
        return at_work.brief(scope, prompt, project, session_id, heard, room, is_guest=is_guest)

    return _together(person, _spaces(person, space_ids), room, of)


def sharing(person: Scope) -> list[Sharing]:
    found = []
    for seat in filter(lambda each: each.is_current, members.of_person(person)):
        following.settle(person.parts, [seat])
        space = Scope(person.parts, seat.space)
        others = (each.name for each in members.listed(space) if each.owner_id != seat.owner_id)
        with space.read() as tx:
            theirs = f"i.author = :author AND {reading.LATEST} ORDER BY i.seq DESC"
            versions = reading.versions_of_items(tx, theirs, author=str(seat.owner_id))
        items = (
            Shared(v.id, v.content, from_micros(v.at, v.offset), v.shared_from) for v in versions
        )
        found.append(Sharing(str(seat.space.space_id), seat.read_only, tuple(others), tuple(items)))
    return sorted(found, key=lambda each: each.space)


def written_by(person: Scope) -> Iterator[tuple[str, Memory]]:
    """Every version of what the person wrote, each with the id of its space."""
    for seat in members.of_person(person):
        with Scope(person.parts, seat.space).read() as tx:
            theirs = "i.author = :author ORDER BY i.seq, v.number"
            versions = reading.versions_of_items(tx, theirs, author=str(seat.owner_id))
            found = reading.memories(tx, versions)
        yield from ((str(seat.space.space_id), each) for each in found)


def count_written_by(person: Scope) -> int:
    count = 0
    for seat in members.of_person(person):
        with Scope(person.parts, seat.space).read() as tx:
            query = "SELECT count(*) FROM items WHERE owner_id = :owner AND author = :author"
            count += sum(tx.column(query, author=str(seat.owner_id)))
    return count


def _together(
    person: Scope, spaces: list[Scope], room: int, of: Callable[[Scope, int, int], Brief]
) -> Brief:
    """The person's own part comes first. `of` briefs one owner, in some room, less a reserve."""
    if not spaces:
        return _as_a_group(of(person, room, 0)) if person.owner.is_space else of(person, room, 0)
    own = of(person, room, int(_SHARED_ROOM * room))
    left, left_out = room - estimate_tokens(own.text) - _FRAME, 0
    said, entries = {_words(each) for each in own.entries}, list[BriefEntry]()
    for place, space in enumerate(spaces):
        part = of(space, max(left // (len(spaces) - place), 1), 0)
        # What the person has shared need not be said twice.
        mine = _written_among(space, person, part.entries)
        new = [e for e in part.entries if e.source_id not in mine or _words(e) not in said]
        left -= sum(estimate_tokens(f"\n{each.text}") for each in new)
        entries += [replace(each, reason=_SHARED) for each in new]
        left_out += part.left_out
    if entries:
        text = "\n".join(filter(None, [own.text, shared.section([e.text for e in entries])]))
        own = replace(own, text=text, entries=(*own.entries, *entries))
    elif own.left_out:
        own = of(person, room, 0)
    return replace(own, left_out=own.left_out + left_out)


def _spaces(person: Scope, space_ids: Iterable[str] | None) -> list[Scope]:
    seats, owing = members.require_all(person, () if space_ids is None else space_ids)
    following.settle(person.parts, owing)
    spaces = [Scope(person.parts, seat.space) for seat in seats]
    for each in (person, *spaces):
        sync.at_first_use(each)
    return spaces


def _words(entry: BriefEntry) -> str:
    return entry.text.partition("] ")[2]


def _written_among(space: Scope, person: Scope, entries: Iterable[BriefEntry]) -> set[str]:
    with space.read() as tx:
        versions = reading.latest_of(tx, [each.source_id for each in entries]).values()
    return {each.id for each in versions if each.author_id == person.owner.id}


def _as_a_group(brief: Brief) -> Brief:
    def headed(text: str) -> str:
        rest = text.removeprefix(briefs.PROFILE_HEADING)
        return text if rest == text else briefs.MEMBERS_HEADING + rest

    return replace(brief, text=headed(brief.text), stable=headed(brief.stable))
