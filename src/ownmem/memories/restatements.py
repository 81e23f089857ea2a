"""Where a statement is made, in all its wordings, so that it can be forgotten."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

import numpy as np

from ownmem.corpus import names, reading
from ownmem.language.sentences import every_place
from ownmem.language.words import terms
from ownmem.profile import backlog, naming
from ownmem.profile.statements import statements_of
from ownmem.profile.succession import succession_of
from ownmem.records import CONTEXT
from ownmem.scope import Scope

MAY_SAY_IT: Final = "It may say the same."
_SAYS_IT: Final = "It says so."
_REPLACED: Final = "It was replaced by this, and would count again."
_TELLING: Final = 3  # words: fewer, such as a bare answer, may mean something else elsewhere


@dataclass(frozen=True, slots=True)
class Restatements:
    # Each with its item's id, a reason, and whether it is sure
    sentences: list[tuple[str, str, str, bool]]
    wordings: list[str]  # those that mean it wherever they stand
    passages: list[str]  # the ids of those that hold it
    _terms: set[frozenset[str]]

    def may_be_in(self, text: str) -> bool:
        return any(map(set(terms(text)).issuperset, self._terms))


def of(scope: Scope, statement_id: str) -> Restatements:
    with backlog.search(scope) as (tx, index, gauge):
        statements = statements_of(tx, index, gauge)
        stored, n = statements.stored, naming.require(tx, statements, statement_id)
        same = [n, *sorted(naming.repeats(tx, statements, gauge, n) - {n})]
        replaced = succession_of(tx, statements).replaced_by(same, index.live(scope.now()))
        near = np.flatnonzero(naming.are_near(statements, gauge, n)).tolist()
        reasons = dict.fromkeys(same, _SAYS_IT)
        for some, reason in ((replaced, _REPLACED), (near, MAY_SAY_IT)):
            reasons |= {m: reason for m in some if m not in reasons}
        versions = reading.by_seq(tx, stored.version_seq[list(reasons)].tolist())
        texts = statements.texts(tx, same)
    sources = {m: versions[stored.version_seq[m]] for m in reasons}
    said = list(dict.fromkeys(texts[m] for m in same))
    return Restatements(
        [
            (each.id, sentence, reasons[m], m in same)
            for m, each in sources.items()
            for sentence in _overlapping(each.content, stored.start[m], stored.stop[m])
        ],
        [each for each in said if len(names.words(each)) >= _TELLING],
        [sources[m].id for m in same if sources[m].kind == CONTEXT],
        set(filter(None, (frozenset(terms(each)) for each in said))),
    )


def _overlapping(text: str, start: int, stop: int) -> Iterator[str]:
    return (text[begin:end] for begin, end in every_place(text) if begin < stop and start < end)
