"""A query, read and embedded once."""

from dataclasses import dataclass
from typing import Self

from ownmem import checks, limits
from ownmem.corpus.terms import fold, terms
from ownmem.providers.embedder import unit_vectors
from ownmem.recall.intent import Intent, intent
from ownmem.scope import Scope
from ownmem.store.base import Vectors


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    folded: str
    terms: list[str]
    vector: Vectors
    now: int
    intent: Intent

    @classmethod
    def embedded(cls, scope: Scope, text: str) -> Self | None:
        """None if the text is blank. It calls the embedder, so call it outside a transaction."""
        text = checks.text(text, "query", limits.QUERY_CHARS, blank=True)
        if not (text := scope.masked(text)).strip():
            return None
        [vector] = unit_vectors(scope.parts.embedder, [text])
        folded, distinct = fold(text), list(dict.fromkeys(terms(text)))
        return cls(text, folded, distinct, vector, scope.now(), intent(folded, distinct))
