"""Saving new memories."""

from collections.abc import Iterable, Mapping
from typing import Any, Final

from ownmem import checks
from ownmem.beliefs import assessing
from ownmem.corpus import briefs, writing
from ownmem.corpus.writing import Draft
from ownmem.errors import InvalidInputError
from ownmem.memories import placing
from ownmem.records import KINDS, Saved
from ownmem.scope import Scope

NewMemory = str | Mapping[str, Any]

_FIELDS: Final = ("content", "kind", "metadata", "at", "expires_at")
_ECHO: Final = "This is a brief of what is already remembered, so nothing was saved."


def draft(
    content: object = None,
    kind: object = "fact",
    metadata: object = None,
    at: object = None,
    expires_at: object = None,
) -> Draft:
    return Draft(
        content=briefs.without_briefs(text := checks.content(content)) or text,
        kind=checks.one_of(kind, "kind", KINDS),
        metadata=checks.metadata(metadata),
        at=checks.moment(at, "at"),
        offset=checks.offset(at),
        expires_at=checks.moment(expires_at, "expires_at"),
    )


def drafts(memories: Iterable[NewMemory]) -> list[Draft]:
    checked = []
    for position, memory in enumerate(checks.batch(memories, "memories")):
        fields = memory if isinstance(memory, Mapping) else {"content": memory}
        try:
            for key in fields:
                checks.one_of(key, "each key", _FIELDS)
            checked.append(draft(**fields))
        except InvalidInputError as error:
            raise InvalidInputError(f"memories[{position}]: {error} Nothing was saved.") from None
    checks.batch_size(new.content for new in checked)
    return checked


def save(scope: Scope, new: list[Draft]) -> list[Saved]:
    """Store all of the drafts or none."""
    if not new:
        return []
    scope = scope.pinned(create=True)
    echoes = {}
    for each in new:
        if not briefs.without_briefs(each.content):
            with scope.read() as tx:
                if quoted_id := briefs.quoted_in(tx, each.content, scope.now()):
                    echoes[each.id] = Saved(quoted_id, "duplicate", warnings=(_ECHO,))
    rest = [each for each in new if each.id not in echoes]
    saved = iter(_stored(scope, rest) if rest else ())
    return [echoes.get(each.id) or next(saved) for each in new]


def _stored(scope: Scope, new: list[Draft]) -> list[Saved]:
    writing.embed(scope.parts.embedder, new)
    assessments = assessing.assess(scope, new)
    with scope.write() as tx:
        results = placing.place(
            tx, new, assessments, scope.time_of(tx), on_conflict=scope.parts.on_conflict
        )
        writing.disown(tx, [r.id for r in results if r.outcome != "added"])
    return results
