"""The part of a text that is the person's own, which alone gives names and relations."""

import re
from typing import Final, NamedTuple

from ownmem.corpus.reading import Version
from ownmem.entities import tagger
from ownmem.entities.extractor import Text
from ownmem.entities.tagger import Mention
from ownmem.entities.tokens import by_sentence, has_capital
from ownmem.profile import rows
from ownmem.profile.labels import Frame, Voice
from ownmem.store.base import Transaction

_INTRODUCTION: Final = re.compile(r"(?i)\b(?:i '?a?m|(?:my|user 's) name (?:is|'s))$")
_UNFRAMED: Final = f"""
SELECT version_seq FROM readings WHERE owner_id = :owner AND version_seq IN :seqs
AND frame = {Frame.NONE:d} AND next_frame = {Frame.NONE:d}"""


class Said(NamedTuple):
    """A version as the reader read it. Its methods run a model: call them in no transaction."""

    version: Version
    statements: list[str]
    is_plain: bool  # a turn of the person's, of which nothing is acted, pasted or to be forgotten

    def own_words(self) -> Text:
        """All of what was saved. Of a turn its statements, or all if it is about their affairs."""
        version = self.version
        is_whole = version.role is None or (self.is_plain and self._is_own_affair())
        content = version.content if is_whole else "\n\n".join(self.statements)
        return Text(content, version.speaker, version.role)

    def own_name(self) -> str | None:
        """What the writer calls themselves. Two names may be two people, so that gives none."""
        found = {
            each.text
            for statement in self.statements
            for sentence in by_sentence(statement)
            if any(map(has_capital, sentence[1:] or sentence))
            for each in tagger.mentions(sentence)
            if _is_introduced(sentence, each)
        }
        return found.pop() if len(found) == 1 else None

    def _is_own_affair(self) -> bool:
        if len(self.version.content) > tagger.LONGEST_TURN:
            return False
        words = [word for sentence in by_sentence(self.version.content) for word in sentence]
        return any(map(has_capital, words)) and tagger.is_own_affair(words)


def _is_introduced(sentence: list[str], name: Mention) -> bool:
    before, after = " ".join(sentence[: name.start]), sentence[name.end : name.end + 1]
    is_writer = name.is_writer or bool(_INTRODUCTION.search(before))
    return is_writer and after != ["'s"] and name.type("person") == "person"


def load(tx: Transaction, versions: list[Version]) -> list[Said]:
    seqs = [version.seq for version in versions]
    marked, unframed = rows.of_versions(tx, seqs), set(tx.column(_UNFRAMED, seqs=seqs))
    found = []
    for version in versions:
        spans = marked.get(version.seq, [])
        own = [each for each in spans if each.voice == Voice.OWN]
        stated = [version.content[s.start : s.stop] for s in own if s.likelihood >= rows.STATED]
        found.append(Said(version, stated, version.seq in unframed and len(own) == len(spans)))
    return found
