"""A statement as it is stored."""

from typing import Final, NamedTuple

from ownmem.store.base import Transaction

STATED: Final = 500  # how likely a span must be to last, in thousandths, to be in the profile

# Stored, so their values never change.
CHANGE: Final = 1  # it says that something is no longer as it was
ANSWER: Final = 2  # it makes no sense without the assistant's question
FOREIGN: Final = 4  # the embedder does not read its language, so its vector says little
SENSITIVE: Final = 8


class Marked(NamedTuple):
    """The columns of `statements` that the reader fills."""

    start: int
    stop: int
    wording: int
    voice: int
    likelihood: int
    subject: int
    certainty: int
    marks: int
    embedding: bytes


COLUMNS: Final = ", ".join(f"s.{name}" for name in Marked._fields)


def of_versions(tx: Transaction, seqs: list[int]) -> dict[int, list[Marked]]:
    found: dict[int, list[Marked]] = {}
    for seq, *marked in tx.rows(
        f"SELECT s.version_seq, {COLUMNS} FROM statements s "
        "WHERE s.owner_id = :owner AND s.version_seq IN :seqs ORDER BY s.seq",
        seqs=seqs,
    ):
        found.setdefault(seq, []).append(Marked(*marked))
    return found


def texts(tx: Transaction, seqs: list[int]) -> dict[int, str]:
    rows = tx.rows(
        "SELECT s.seq, substr(v.content, s.start + 1, s.stop - s.start) FROM statements s "
        "CROSS JOIN versions v ON (v.owner_id = :owner AND v.seq = s.version_seq) "
        "WHERE s.owner_id = :owner AND s.seq IN :seqs",
        seqs=seqs,
    )
    return {row[0]: row[1] for row in rows}
