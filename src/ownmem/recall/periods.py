"""Which chunks fall in the days that a query names, each by its own clock."""

from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from typing import Final

import numpy as np

from ownmem.corpus import settings
from ownmem.index.chunks import Derived, Index, Mask
from ownmem.language import periods
from ownmem.recall.query import Query
from ownmem.store.base import Transaction
from ownmem.values.times import DAY, from_micros, to_micros

# A memory saved with no `at` has no offset, and must not hide that of the chat before it.
_LATEST_CHUNKS: Final = 50
_SECOND: Final = 1_000_000
_OFFSET: Final = Derived[tzinfo]()


def named_period(tx: Transaction, index: Index, query: Query) -> Mask | None:
    if not periods.may_name_days(query.folded):
        return None
    own_zone, offsets = settings.zone(tx.account), index.offset
    zone = own_zone or _latest_offset(index)
    today = from_micros(query.now).astimezone(zone).date()
    if not (
        named := {*periods.relative(query.folded, today), *periods.absolute(query.folded, today)}
    ):
        return None
    # A time that came with no offset is the person's, if they have a zone or it was only stamped.
    is_zoned = (offsets == 0) & ((index.at == index.recorded_at) | (own_zone is not None))
    at = index.at + offsets * _SECOND
    first, last = at.min() - DAY, at.max() + DAY
    within = np.zeros(len(index), np.bool_)
    for days in named:
        if _midnight(days[0], UTC) <= last and first < _midnight(days[1], UTC):
            start, stop = (np.where(is_zoned, _midnight(d, zone), _midnight(d, UTC)) for d in days)
            within |= (at >= start) & (at < stop)
    return within


def _midnight(day: date, zone: tzinfo) -> int:
    return to_micros(datetime.combine(day, time(), zone))


def _latest_offset(index: Index) -> tzinfo:
    def latest() -> tzinfo:
        recent = index.offset[index.at.argsort(kind="stable")[-_LATEST_CHUNKS:]]
        return timezone(timedelta(seconds=int([0, *recent[recent != 0]][-1])))

    return _OFFSET.of(index, latest)
