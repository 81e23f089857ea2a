"""What a person says of an entity. It is kept with the spelling, which a rebuild leaves alone."""

from ownmem.corpus.names import Spelling
from ownmem.entities import folds
from ownmem.entities.extractor import NAME_CHARS, TYPES
from ownmem.entities.spellings import key, keys
from ownmem.entities.views import Census
from ownmem.errors import InvalidInputError
from ownmem.records.entities import Entity
from ownmem.scope import Scope
from ownmem.store.base import Transaction
from ownmem.values import checks


def update(scope: Scope, name_or_id: str, name: str | None, kind: str | None) -> Entity:
    label = None if name is None else " ".join(checks.text(name, "name", NAME_CHARS).split())
    if kind is not None and kind not in TYPES:
        raise InvalidInputError(f"type must be one of: {', '.join(TYPES)}.")
    with scope.write() as tx:
        census = Census(tx, scope.now(), with_removed=True)
        root = census.spellings.by_seq[census.find(name_or_id)]
        if label and label != census.entity(root.seq).name:
            _take_name(tx, census, root, label, scope.now())
        _set(tx, root.id, label or root.label, kind or root.kind, is_removed=False)
        return Census(tx, scope.now()).entity(root.seq)


def remove(scope: Scope, name_or_id: str) -> None:
    with scope.write() as tx:
        census = Census(tx, scope.now())
        root = census.spellings.by_seq[census.find(name_or_id)]
        _set(tx, root.id, root.label, root.kind, is_removed=True)


def _take_name(tx: Transaction, census: Census, root: Spelling, label: str, now: int) -> None:
    """An entity of that name that is out of sight is merged here, since nobody else can."""
    spellings = census.spellings
    named = {spellings.root(s.seq) for s in spellings if key(label) in keys(s.name, s.label)}
    for other in (spellings.by_seq[seq] for seq in sorted(named - {root.seq})):
        if other.seq in census.members and not other.is_removed:
            raise InvalidInputError("Another entity has that name. Merge the two instead.")
        folds.fold(tx, root, other, folds.CHOSEN, now)


def _set(
    tx: Transaction, id: str, label: str | None, kind: str | None, *, is_removed: bool
) -> None:
    tx.run(
        "UPDATE entities SET label = :label, kind = :kind, is_removed = :is_removed "
        "WHERE owner_id = :owner AND id = :id",
        label=label,
        kind=kind,
        is_removed=int(is_removed),
        id=id,
    )
    tx.take_seqs()  # so that recall reads the names again
