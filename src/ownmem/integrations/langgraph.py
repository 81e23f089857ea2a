"""A LangGraph store over one person's memory."""

import operator
from collections.abc import Iterable, Mapping
from typing import Any, Final

from ownmem.corpus.writing import Draft
from ownmem.errors import InvalidInputError
from ownmem.handle import OwnerMemory
from ownmem.integrations import keyed
from ownmem.integrations.binding import bound_scope
from ownmem.integrations.keyed import Entry
from ownmem.runtime import extras
from ownmem.runtime.offloading import on_worker
from ownmem.values import checks
from ownmem.values.times import from_micros

with extras.needed("langgraph", by="The LangGraph store"):
    from langgraph.store.base import (
        BaseStore,
        GetOp,
        Item,
        ListNamespacesOp,
        MatchCondition,
        Op,
        PutOp,
        Result,
        SearchItem,
        SearchOp,
        get_text_at_path,
    )

__all__ = ["OwnmemStore"]

_EQUALITIES: Final = {"$eq": operator.eq, "$ne": operator.ne}
_ORDERINGS: Final = {
    "$gt": operator.gt,
    "$gte": operator.ge,
    "$lt": operator.lt,
    "$lte": operator.le,
}


class OwnmemStore(BaseStore):
    """Every namespace is inside the memory of the person whose handle it was given.

    An item is an episode, with its namespace, key and value in metadata keys that start with
    `langgraph`. So `recall` finds its text, and it is never judged or folded. Each put adds a
    version, and `delete` removes them all. Concurrent puts of one key leave one item. Change an
    item with `put`: the handle's `update` changes its text but not its value. A query sees every
    field, or those that `index=` lists. With `index=False` it sees only the namespace and key.

    It has no TTLs, and `search` and `list_namespaces` read all of the person's store items. It
    differs from `InMemoryStore` in these ways:

    - Values must be plain JSON, and tuples come back as lists. A value may have 100,000 bytes. Past
      the limit on metadata, its JSON becomes the text, and `index=` is refused.
    - A query needs no index configuration. Scores are recall's, and not cosines.
    - `$gt`, `$gte`, `$lt` and `$lte` compare two non-numeric texts as text, and otherwise skip a
      field that is missing or not a number.
    - `created_at` survives a put, and a namespace with no items is not listed.
    - A batch's writes are all or nothing.
    """

    def __init__(self, memory: OwnerMemory) -> None:
        self._scope = bound_scope(memory)

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        """Reads see the store as it was before the batch. Writes are all or nothing."""
        operations = checks.batch(ops, "operations")
        changes = {
            (tuple(op.namespace), op.key): _draft(op) for op in operations if isinstance(op, PutOp)
        }
        results = [None if isinstance(op, PutOp) else self._read(op) for op in operations]
        keyed.change(self._scope, changes)
        return results

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await on_worker(lambda: self.batch(ops))

    def _read(self, op: Op) -> Result:
        if isinstance(op, GetOp):
            entry = keyed.get(self._scope, (tuple(op.namespace), op.key))
            return None if entry is None else Item(**_fields(entry))
        if isinstance(op, SearchOp):
            return self._search(op)
        if isinstance(op, ListNamespacesOp):
            return self._namespaces(op)
        raise InvalidInputError(f"{type(op).__name__} is not a store operation.")

    def _search(self, op: SearchOp) -> list[SearchItem]:
        page, prefix = _page(op), tuple(op.namespace_prefix)
        by_namespace: dict[tuple[str, ...], list[Entry]] = {}
        for entry in keyed.everything(self._scope):
            if entry.address[0][: len(prefix)] == prefix:
                by_namespace.setdefault(entry.address[0], []).append(entry)
        entries = [
            entry
            for group in by_namespace.values()
            for entry in group
            if all(_fits(entry.value.get(name), want) for name, want in (op.filter or {}).items())
        ]
        scored: list[tuple[Entry, float | None]] = []
        if op.query and op.query.strip():
            indexed = [entry for entry in entries if entry.is_indexed]
            scored += keyed.ranked(self._scope, op.query, indexed, page.stop)
            entries = [entry for entry in entries if not entry.is_indexed]
        scored += [(entry, None) for entry in entries]
        return [SearchItem(**_fields(entry), score=score) for entry, score in scored[page]]

    def _namespaces(self, op: ListNamespacesOp) -> list[tuple[str, ...]]:
        used = {entry.address[0] for entry in keyed.everything(self._scope)}
        conditions = op.match_conditions or ()
        met = {each[: op.max_depth] for each in used if all(_meets(each, c) for c in conditions)}
        return sorted(met)[_page(op)]


def _draft(op: PutOp) -> Draft | None:
    if op.value is None:
        return None
    value = keyed.plain(op.value)
    texts = [text for path in op.index or () for text in get_text_at_path(value, path)]
    return keyed.draft((tuple(op.namespace), op.key), value, None if op.index is None else texts)


def _fields(entry: Entry) -> dict[str, Any]:
    return {
        "namespace": entry.address[0],
        "key": entry.address[1],
        "value": entry.value,
        "created_at": from_micros(entry.version.at),
        "updated_at": from_micros(entry.version.recorded_at),
    }


def _page(op: SearchOp | ListNamespacesOp) -> slice:
    if not all(isinstance(number, int) and number >= 0 for number in (op.limit, op.offset)):
        raise InvalidInputError("limit and offset must be whole numbers, 0 or more.")
    return slice(op.offset, op.offset + op.limit)


def _meets(namespace: tuple[str, ...], condition: MatchCondition) -> bool:
    spare = len(namespace) - len(condition.path)
    is_suffix = checks.one_of(condition.match_type, "match_type", ("prefix", "suffix")) == "suffix"
    labels = namespace[spare:] if is_suffix else namespace
    pairs = zip(labels, condition.path, strict=False)
    return spare >= 0 and all(want in ("*", label) for label, want in pairs)


def _fits(value: object, want: object) -> bool:
    match want:
        case Mapping() if any(name.startswith("$") for name in want):
            return all(_compares(value, name, operand) for name, operand in want.items())
        case Mapping():
            return isinstance(value, dict) and all(_fits(value.get(k), want[k]) for k in want)
        case list() | tuple():
            return (
                isinstance(value, list) and len(value) == len(want) and all(map(_fits, value, want))
            )
    return value == want


def _compares(value: Any, name: str, operand: Any) -> bool:  # noqa: ANN401
    checks.one_of(name, "Each filter operator", [*_EQUALITIES, *_ORDERINGS])
    if name in _EQUALITIES:
        return bool(_EQUALITIES[name](value, operand))
    try:
        return bool(_ORDERINGS[name](float(value), float(operand)))
    except (TypeError, ValueError, OverflowError):
        are_texts = isinstance(value, str) and isinstance(operand, str)
        return are_texts and bool(_ORDERINGS[name](value, operand))
