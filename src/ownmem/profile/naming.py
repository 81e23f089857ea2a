"""A statement's id, and the statements that an id stands for."""

from typing import Final

import numpy as np

from ownmem.corpus import reading
from ownmem.errors import NotFoundError
from ownmem.index.chunks import Mask
from ownmem.language.rewordings import Gist, is_rewording
from ownmem.profile import rows
from ownmem.profile.gauge import Gauge
from ownmem.profile.linking import Strength
from ownmem.profile.statements import Statements
from ownmem.store.base import Transaction
from ownmem.values.digests import digest

NEAR: Final = 4.5  # how close two wordings of one fact are at least, as `Gauge.closeness` counts


def id_of(source_id: str, wording: int) -> str:
    """It survives a rebuild, and tells nothing of the words without their source's id."""
    return f"{source_id}-{digest(source_id, wording)[:8]}"


def find(tx: Transaction, statements: Statements, statement_id: str) -> list[int]:
    """Its position in each version of its source that has it."""
    if (source := reading.latest(tx, statement_id.rpartition("-")[0])) is None:
        return []
    stored = statements.stored
    own = np.flatnonzero(statements.index.item_seq.take(stored.row) == source.item_seq).tolist()
    return [n for n in own if id_of(source.id, int(stored.wording[n])) == statement_id]


def require(tx: Transaction, statements: Statements, statement_id: str) -> int:
    if not (found := find(tx, statements, statement_id)):
        raise NotFoundError("No statement has that id. `profile()` lists them.")
    return max(found, key=statements.stored.version_seq.__getitem__)


def are_near(statements: Statements, gauge: Gauge, n: int) -> Mask:
    """Those of its speaker that are near enough to a statement to be another wording of it."""
    directions = statements.stored.directions
    [cosines] = directions.cosines(directions.vectors(slice(n, n + 1)))
    return _are_theirs(statements, n) & (gauge.closeness(cosines) >= NEAR)


def _are_theirs(statements: Statements, n: int) -> Mask:
    found: Mask = statements.speaker == statements.speaker[n]
    return found | (not statements.has_several_speakers)


def repeats(tx: Transaction, statements: Statements, gauge: Gauge, n: int) -> set[int]:
    """A statement, and wherever its speaker said the same, in any words."""
    stored, is_theirs = statements.stored, _are_theirs(statements, n)
    is_near = are_near(statements, gauge, n)
    # A bare answer is the same only to the same question, which its vector holds.
    is_same = (is_near if stored.marks[n] & rows.ANSWER else is_theirs) & (
        stored.wording == stored.wording[n]
    )
    near = np.flatnonzero(is_near).tolist()
    texts = statements.texts(tx, [n, *near])
    said = Gist(texts[n])
    same = {n, *np.flatnonzero(is_same).tolist()}
    same.update(m for m in near if is_rewording(said, Gist(texts[m])))
    links = stored.links[stored.links[:, 2] == Strength.REPEAT, :2]
    links = links[is_theirs[links].all(axis=1)]
    while more := set(links[np.isin(links, list(same)).any(axis=1)].ravel().tolist()) - same:
        same |= more
    return same
