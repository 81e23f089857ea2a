"""The extractor that needs no language model. Its names are tagged, and its relations English."""

from collections.abc import Sequence
from typing import Final

from ownmem.entities import tagger
from ownmem.entities.extractor import Extraction, Link, Name, Text, gather
from ownmem.entities.rules.relations import relations
from ownmem.entities.tokens import by_sentence

__all__ = ["RulesExtractor"]

_MOST_MENTIONS: Final = 100  # in one text


class RulesExtractor:
    def extract(self, texts: Sequence[Text]) -> list[Extraction]:
        return [_read(text) for text in texts]


def _read(text: Text) -> Extraction:
    names: list[Name] = []
    links: list[Link] = []
    for sentence in by_sentence(text.content):
        if len(names) >= _MOST_MENTIONS:
            break
        found = [each for each in tagger.mentions(sentence) if not (text.role and each.is_listener)]
        if found:
            implied, stated = relations(sentence, found, text.author)
            links += stated
            names += (Name(each.text, each.type(implied.get(each))) for each in found)
    if text.author and any(text.author in (link.source, link.target) for link in links):
        names.insert(0, Name(text.author, "person"))
    return gather(names, links)
