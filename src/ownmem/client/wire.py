"""Records to JSON and back, with no library that is slow to import."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import MISSING, fields, is_dataclass
from datetime import datetime
from functools import cache
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints
from uuid import UUID

hints_of = cache(get_type_hints)


def plain(value: object) -> Any:  # noqa: ANN401
    """A result as the daemon sends it."""
    return json.loads(json.dumps(value, default=_simpler))


def _simpler(value: object) -> object:
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, datetime):
        return value.isoformat().replace("+00:00", "Z")
    return str(value)


def typed(kind: Any, value: Any) -> Any:  # noqa: ANN401
    """The reverse of `plain`. Fields that a newer server adds are passed over."""
    origin, inner = get_origin(kind), get_args(kind)
    if value is None:
        return None
    if origin in (Union, UnionType):
        return typed(next(each for each in inner if _fits(each, value)), value)
    if isinstance(kind, type) and is_dataclass(kind):
        known = hints_of(kind)
        return kind(**{name: typed(known[name], value[name]) for name in known if name in value})
    if origin in (list, tuple, Iterable):
        return (tuple if origin is tuple else list)(typed(inner[0], each) for each in value)
    if origin in (dict, Mapping):
        return {typed(inner[0], key): typed(inner[1], each) for key, each in value.items()}
    if kind is datetime:
        return datetime.fromisoformat(value)
    return UUID(value) if kind is UUID else value


def _fits(kind: Any, value: Any) -> bool:  # noqa: ANN401
    if not (isinstance(kind, type) and is_dataclass(kind)):
        return kind is not NoneType
    needed = (field.name for field in fields(kind) if field.default is MISSING)
    return all(name in value and _fits(hints_of(kind)[name], value[name]) for name in needed)
