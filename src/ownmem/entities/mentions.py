"""Storing the entities and relations that versions name."""

import json
from typing import Final

from ownmem.corpus import names, todo, writing
from ownmem.corpus.names import Spelling, Spellings
from ownmem.corpus.reading import LIVE, Version
from ownmem.entities import doubts, folds, own_words
from ownmem.entities.extractor import SELF, UNTYPED, Extraction, Extractor, Name, Text, gather
from ownmem.entities.llm_extractor import LLMExtractor
from ownmem.entities.own_words import Said
from ownmem.entities.spellings import alike, key, may_be_same
from ownmem.profile import backlog
from ownmem.records import CONTEXT
from ownmem.scope import Scope
from ownmem.store.base import Transaction

_NEAR: Final = "The two names are spelled nearly alike."
_AMBIGUOUS: Final = "The new name is a spelling of several entities that are kept apart."


def extract(scope: Scope, versions: list[Version]) -> int:
    """Do the task "extract" for these versions, and return how many were still waiting."""
    from ownmem.entities.rules import RulesExtractor  # its patterns are slow to compile

    llm, now = scope.parts.llm, scope.now()
    model = scope.parts.extractor or (None if llm is None else LLMExtractor(llm))
    with scope.read() as tx:
        is_unread = todo.has_any(tx, "read")
    if is_unread:
        backlog.read_all(scope)
    with scope.read() as tx:
        refused, said = todo.refused(tx), own_words.load(tx, versions)
    texts = {each.version.seq: each.own_words() for each in said}
    # What is superseded or expired never goes to a model. It may come back, so the rules read it.
    sent = [v.seq for v in versions if v.is_live(now) and v.seq not in refused]
    found = {} if model is None else _read(model, {n: texts[n] for n in sent if texts[n].content})
    found |= _read(RulesExtractor(), {n: text for n, text in texts.items() if n not in found})
    aliased = {each.version.seq: named for each in said if (named := _aliases(each))}
    with scope.write() as tx:
        waiting = todo.take(tx, "extract", list(texts))
        if waiting:
            types = {seq: _types(found[seq], aliased.get(seq, {})) for seq in sorted(waiting)}
            _store(tx, types, found, scope.now())
        for seq in sorted(waiting.intersection(aliased)):
            _merge(tx, list(aliased[seq]), scope.now())
        return len(waiting)


def _aliases(said: Said) -> dict[str, str]:
    """Names for one entity, with its type: a writer's, or those in a file's front matter."""
    version = said.version
    author = Text("", version.speaker, version.role).author
    if author and (name := said.own_name()) and name != author:
        return dict.fromkeys((author, name), "person")
    aliases = json.loads(version.metadata).get("aliases") if version.kind == CONTEXT else None
    named = [(version.name or "").partition(" > ")[0], *aliases] if aliases else []
    return {each.text: UNTYPED for each in gather((Name(n, UNTYPED) for n in named), ()).names}


def _merge(tx: Transaction, named: list[str], now: int) -> None:
    """Not those that the person has told apart."""
    spellings = Spellings(tx)
    seqs = {each.name: each.seq for each in spellings}
    keep, *others = dict.fromkeys(spellings.root(seqs[name]) for name in named)
    for other in others:
        if not any(each.resolution for each in doubts.between(tx, spellings, (keep, other))):
            folds.fold(tx, spellings.by_seq[keep], spellings.by_seq[other], folds.AUTOMATIC, now)


def requeue(scope: Scope) -> None:
    """Have everything extracted again. The graph stands until each version's turn comes."""
    query = "SELECT v.seq FROM versions v WHERE v.owner_id = :owner"
    if scope.parts.llm is not None or scope.parts.extractor is not None:
        query += f" AND {LIVE}"  # the others keep what the model once found in them
    with scope.write() as tx:
        todo.requeue(tx, "extract", tx.column(query, now=scope.now()))


def _read(extractor: Extractor, texts: dict[int, Text]) -> dict[int, Extraction]:
    return dict(zip(texts, extractor.extract(list(texts.values())), strict=True))


def _store(
    tx: Transaction, types: dict[int, dict[str, str]], found: dict[int, Extraction], now: int
) -> None:
    if had := names.mentions_in(tx, list(types)):
        vouched = _vouched_for(tx)
        for version, seq, entity_type in (each for each in had if each[1] in vouched):
            types[version].setdefault(vouched[seq], entity_type)
    for table in ("relations", "mentions"):
        tx.run(
            f"DELETE FROM {table} WHERE owner_id = :owner AND version_seq IN :seqs",
            seqs=list(types),
        )
    seqs = _register(tx, [name for named in types.values() for name in named], now)
    tx.insert(
        "mentions",
        [
            {"version_seq": version, "entity_seq": seqs[name], "type": entity_type}
            for version, named in types.items()
            for name, entity_type in named.items()
        ],
    )
    tx.insert(
        "relations",
        [
            {
                "version_seq": version,
                "source_seq": seqs[link.source],
                "target_seq": seqs[link.target],
                "type": link.type,
            }
            for version in types
            for link in dict.fromkeys(found[version].links)
        ],
    )
    if mentioned := {seqs[name] for named in types.values() for name in named}:
        doubts.ask_of_short_names(tx, mentioned, now)
    # Only at the end: a name that a rebuild drops here and finds there keeps its id and decisions.
    if not todo.has_any(tx, "extract"):
        names.prune(tx)
    tx.take_seqs()  # so that recall reads the names again


def _vouched_for(tx: Transaction) -> dict[int, str]:
    """The spellings that the person has corrected or merged. Reading again never drops those."""
    spellings = Spellings(tx)
    merged = [spellings.by_id[row[1]] for row in tx.rows(folds.SELECT) if row[2] == folds.CHOSEN]
    seqs = [seq for each in merged for seq in spellings.lineage(each.seq)]
    seqs += (each.seq for each in spellings if each.label or each.kind or each.is_removed)
    seqs += (seq for each in doubts.load(tx) if each.resolution for seq in each[:2])
    return {seq: spellings.by_seq[seq].name for seq in seqs}


def _types(extraction: Extraction, aliases: dict[str, str]) -> dict[str, str]:
    """Each name's type. The ends of a relation count as mentioned."""
    types = {name.text: name.type for name in extraction.names}
    for link in extraction.links:
        for end in (link.source, link.target):
            types.setdefault(end, "person" if end == SELF else UNTYPED)
    return types | {n: kind for n, kind in aliases.items() if types.get(n, UNTYPED) == UNTYPED}


def _register(tx: Transaction, mentioned: list[str], now: int) -> dict[str, int]:
    """The `seq` of every spelling, after adding those that are new."""
    if not mentioned:
        return {}
    spellings = Spellings(tx)
    seqs = {spelling.name: spelling.seq for spelling in spellings}
    if fresh := [name for name in dict.fromkeys(mentioned) if name not in seqs]:
        added = [
            spelled(seq, writing.new_id(), name)
            for name, seq in zip(fresh, tx.take_seqs(len(fresh)), strict=True)
        ]
        tx.insert("entities", [spelling._asdict() for spelling in added])
        compare(tx, spellings, added, now)
        seqs.update((spelling.name, spelling.seq) for spelling in added)
    return seqs


def spelled(seq: int, entity_id: str, name: str) -> Spelling:
    # "User" stands for whoever says "I", and a query about "the user" names nobody.
    return Spelling(seq, entity_id, name, "" if name == SELF else " ".join(names.words(name)), None)


def compare(
    tx: Transaction,
    spellings: Spellings,
    added: list[Spelling],
    now: int,
    *,
    with_each_other: bool = True,
) -> None:
    """Fold or question each new spelling. It happens this once, so a person's answer stands."""
    older = len(spellings.by_seq)
    known = [*spellings, *added]
    letters = [each.words.replace(" ", "") or each.name.lower() for each in known]
    renamed = {key(each.label): each.seq for each in spellings if each.label}
    asked = []
    for place, positions in enumerate(alike(letters[older:], letters), older):
        spellings.put(new := known[place])
        others = [known[n] for n in positions if n < (place if with_each_other else older)]
        own_key = key(new.name)
        twins = [other.seq for other in others if key(other.name) == own_key]
        twins += [renamed[own_key]] if own_key in renamed else []
        if len({spellings.root(seq) for seq in twins}) == 1:
            twin = spellings.by_seq[twins[0]]
            folds.fold(tx, twin, new, folds.AUTOMATIC, now)
            spellings.put(new._replace(folded_into=twin.id))
        else:
            rivals = twins or [other.seq for other in others if may_be_same(new.name, other.name)]
            one_each = {spellings.root(seq): seq for seq in rivals}
            asked += [
                doubts.Doubt(seq, new.seq, _AMBIGUOUS if twins else _NEAR, now)
                for seq in list(one_each.values())[: doubts.MOST_ASKED]
            ]
    doubts.add(tx, asked)
