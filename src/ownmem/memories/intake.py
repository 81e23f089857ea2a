"""One way in for a session's messages: known again or not, then read and embedded, then written."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Final, NamedTuple

from ownmem.corpus import briefs, copies, message_order, reading, tombstones
from ownmem.corpus.message_order import Entry
from ownmem.corpus.writing import Draft
from ownmem.memories import resends
from ownmem.memories.incoming import Incoming
from ownmem.profile import context
from ownmem.profile import reading as profile
from ownmem.records.messages import Receipt
from ownmem.scope import Scope
from ownmem.store.base import Transaction
from ownmem.values.digests import digest

_SLACK: Final = 50  # entries that are read beyond a batch's reach, for replies that were replaced


class Keys(NamedTuple):
    """What a message is known again by: what it is, never where it stood."""

    own: list[str]  # it is stored under the first, unless it has wordings
    wordings: list[str]  # of one with no id and no time, which is known by those around it
    ids: list[str]  # its id without its text, as formats 1 and 2 stored it
    former_marks: list[str]  # what format 2 kept of it once deleted


def keys_of(messages: Sequence[Incoming]) -> list[Keys]:
    found, places = [], Counter[str]()
    for each in messages:
        turn, texts = each.turn, each.texts
        ids = [digest(turn.session_id, id) for id in (each.given_id, *each.former_ids) if id]
        own = [each.source_key] if each.source_key else []
        own += [digest(key, text) for key in ids for text in texts]
        marks, wordings = [*each.former_marks, *ids], []
        speaker = turn.role, turn.author or turn.name
        if each.has_own_time and not each.given_id:
            slot = turn.session_id, turn.at, *speaker
            own += [digest(*slot, text) for text in texts]
            marks.append(digest(digest(*slot), places[digest(*slot)]))
            places[digest(*slot)] += 1
        elif not (each.source_key or each.given_id):
            wordings = [digest(turn.session_id, *speaker, t.strip()) for t in texts]
        found.append(Keys(own + each.former_keys, wordings, ids, marks))
    return found


def find(tx: Transaction, keys: Mapping[int, Keys]) -> dict[int, str]:
    """The id that each message has, or had until it was deleted."""
    every = [key for each in keys.values() for key in each.own]
    ids = tombstones.find(tx, every) | _numbered(tx, keys.values()) | stored_ids(tx, every)
    return {n: ids[key] for n, each in keys.items() for key in reversed(each.own) if key in ids}


class Intake:
    """`receipts` has each message's by its position. One that has none yet is new."""

    def __init__(self, scope: Scope, messages: Sequence[Incoming], *, is_import: bool) -> None:
        self._messages, self._is_import = messages, is_import
        session_id = messages[0].turn.session_id if messages else None
        self._thread = digest(session_id)
        self._length = 0  # of the session's order, as it was last seen
        self._places: dict[int, int] = {}  # there, of the messages that repeat it
        self.receipts: dict[int, Receipt] = {}
        with scope.read() as tx:
            self._cutoff, self._seen = tx.cutoff, (tx.account.copy, tx.account.seq)
            self._cut_briefs(tx)
            self._keys = keys_of(messages)
            self._bare = [n for n in self.new() if self._keys[n].wordings]
            self._know(tx, self.new())
            self._copied = copies.among(tx, [r.id for r in self.receipts.values() if r.id])
            self._context = context.before(tx, session_id, context.END, scope.now())
        self._scope = scope.pinned(create=True, seen=tx.account)

    def new(self) -> list[int]:
        return [n for n in range(len(self._messages)) if n not in self.receipts]

    def is_past_retention(self, position: int) -> bool:
        at = self._messages[position].turn.at
        return at is not None and at <= self._cutoff

    def store(self, positions: Sequence[int]) -> None:
        """All or none, in the order of the batch."""
        positions = [n for n in positions if n not in self.receipts]
        if not (positions or self._copied):
            return
        turns = [self._messages[n].turn for n in positions]
        self._context = profile.prepare(self._scope, turns, self._context)
        with self._scope.write() as tx:
            if (tx.account.copy, tx.account.seq) != self._seen:  # somebody has written since
                self._know(tx, positions)
            if self._copied:
                copies.note_resent(tx, self._copied)
                self._copied = set()
            turns = self._admit(tx, [n for n in positions if n not in self.receipts])
            profile.add(tx, turns, self._scope.time_of(tx))

    def _cut_briefs(self, tx: Transaction) -> None:
        sent = [each.sent for each in self._messages]
        for n, (text, quoted_id) in enumerate(briefs.cut(tx, sent)):
            # What a brief quotes may have been deleted since this message first came.
            self._messages[n].shorten(text, briefs.without_entries(sent[n]))
            if quoted_id and not text:
                self.receipts[n] = Receipt(None, "skipped")

    def _know(self, tx: Transaction, positions: Sequence[int]) -> None:
        marks = [(n, mark) for n in positions for mark in self._keys[n].former_marks]
        buried = tombstones.find_marks(tx, [mark for _, mark in marks])
        ids = {n: buried[mark] for n, mark in marks if mark in buried}
        ids |= find(tx, {n: self._keys[n] for n in positions})
        self._settle(tx, self._by_order(tx, ids) | ids)

    def _by_order(self, tx: Transaction, found: Mapping[int, str]) -> dict[int, str]:
        length = message_order.length(tx, self._thread) if self._bare else 0
        if length == self._length:
            return {}
        self._length = length
        known = {n: receipt.id for n, receipt in self.receipts.items() if receipt.id} | dict(found)
        reach = length if self._is_import else 2 * len(self._bare) + _SLACK
        entries = message_order.between(tx, self._thread, 0, reach)
        entries += message_order.between(tx, self._thread, max(reach, length - reach), length)
        ids = {each.item_id for each in entries}
        secrets = tombstones.secrets_of(tx)
        last_known = max(known, default=-1)
        batch = [
            resends.Sent(
                [
                    tombstones.keyed(s, wording)
                    for wording in self._keys[n].wordings
                    for s in secrets
                ],
                known.get(n),
                known.get(n - 1),
                self._is_import or n < last_known,
            )
            for n in self._bare
        ]
        repeated = resends.Session(entries, ids - _present(tx, ids)).repeated(batch)
        repeats = {self._bare[n]: entry for n, entry in repeated.items()}
        repeats = {n: entry for n, entry in repeats.items() if n not in self.receipts}
        self._places |= {n: entry.place for n, entry in repeats.items()}
        return {n: entry.item_id for n, entry in repeats.items()}

    def _settle(self, tx: Transaction, ids: dict[int, str]) -> None:
        present = _present(tx, ids.values())
        gone = set(ids.values()) - present
        lapsed = tombstones.lapsed(tx, gone) if gone else set()
        for n, item_id in ids.items():
            if item_id in present:
                self.receipts[n] = Receipt(
                    item_id, "expired" if self.is_past_retention(n) else "known"
                )
            elif item_id not in lapsed:
                self.receipts[n] = Receipt(item_id, "deleted")
            elif self._messages[n].turn.at is None or self.is_past_retention(n):
                self.receipts[n] = Receipt(item_id, "expired")

    def _admit(self, tx: Transaction, positions: list[int]) -> list[Draft]:
        bare = [n for n in positions if self._keys[n].wordings]
        length = message_order.length(tx, self._thread) if bare else self._length
        new = [n for n in bare if n not in self._places]
        self._places |= {n: place for place, n in enumerate(new, length)}
        self._length = length + len(new)
        turns: dict[str, Draft] = {}
        for n in positions:
            turn, keys = self._messages[n].turn, self._keys[n]
            # By this key, a restore sees that an archive has the same turn.
            key = digest(keys.wordings[0], self._places[n]) if keys.wordings else keys.own[0]
            turn.message_key = key
            if (first := turns.setdefault(key, turn)) is not turn:
                self.receipts[n] = Receipt(first.id, "known")
            else:
                self.receipts[n] = Receipt(
                    turn.id, "expired" if self.is_past_retention(n) else "added"
                )
        if bare:
            self._record_order(tx, bare, length)
        for key in stored_ids(tx, turns):  # a restored turn had that place in another store
            turns[key].message_key = None
        return list(turns.values())

    def _record_order(self, tx: Transaction, bare: list[int], length: int) -> None:
        secret, entries = tombstones.own_secret(tx), []
        for n in bare:
            turn_id, place = self._messages[n].turn.id, self._places[n]
            if place < length:
                message_order.hand_over(tx, self._thread, place, turn_id)
            else:
                mark = tombstones.keyed(secret, self._keys[n].wordings[0])
                before = self.receipts.get(n - 1)
                entries.append(Entry(place, mark, turn_id, before.id if before else None))
        message_order.add(tx, self._thread, entries)


def stored_ids(tx: Transaction, keys: Iterable[str]) -> dict[str, str]:
    query = "SELECT message_key, id FROM items WHERE owner_id = :owner AND message_key IN :keys"
    wanted = list(keys)
    return {row[0]: row[1] for row in (tx.rows(query, keys=wanted) if wanted else ())}


def _numbered(tx: Transaction, messages: Iterable[Keys]) -> dict[str, str]:
    """Today's keys for the turns that formats 1 and 2 stored under an id alone."""
    stored = stored_ids(tx, (key for each in messages for key in each.ids))
    keys = {item_id: key for key, item_id in stored.items()}
    versions = reading.versions(tx, "v.item_id IN :ids", ids=list(keys)) if keys else []
    return {digest(keys[each.id], each.content): each.id for each in versions}


def _present(tx: Transaction, item_ids: Iterable[str]) -> set[str]:
    query, wanted = "SELECT id FROM items WHERE owner_id = :owner AND id IN :ids", list(item_ids)
    return set(tx.column(query, ids=wanted) if wanted else ())
