"""What one clause says: of whom, in which words and values, and whether it denies or changes it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile
from typing import Final

from ownmem.sentences import lexicon
from ownmem.sentences.lexicon import ADVERBS, CHANGING, LIGHT, PREPOSITIONS, listed, stem, stems
from ownmem.sentences.words import Phrasebook

# Near enough to contradict each other, though not to stand for each other.
_LOOSE: Final = Phrasebook(
    """ended: stopped, quit, gave up, given up, gave up on, sold, cancelled, canceled, dropped,
    dropped out of, left, resigned from, used to, got rid of, cut out, laid off from, fired from,
    broke up with, broke up, split up, shut down, moved off, moved out of, moved out, paid off,
    stepped down as, called off, ripped out, done away with, finished, passed away, died, ditched;
    instead: instead of, in favour of, in favor of, replacing; new: took over, taken over;
    not like: avoid, can not handle; changed: went up, got raise, down to; earn: salary, make;
    be now: became, become, went, turned; have: own; smoke: smoker; not smoke: non-smoker;
    1 times: once; 2 times: twice; 1st: first; 3rd: third; 4th: fourth; 5th: fifth"""
)
# The words that lead to the value of something that one has only one of. Where `SUBJECTS` has a
# name for it, that is its name here.
_FRAMES: Final = {
    tuple(map(stem, frame.split())): slot
    for frame, slot in lexicon.table(
        """residence: live in, live at, be living in, be based in, be located in, move to, move back to,
        relocate to, settle in, be headquartered in; birthplace: be born in; background: be from;
        employer: work at, work for, join, start job at, start at, start working at, get job at,
        take job at, start job with, be working at; job: work as, get job as, start job as,
        start working as, promote to, be promoted to, retrain as; spouse: be married to;
        partner: be dating, be engaged to; name: be called, be renamed to, change name to; car: drive;
        lead: be led by; bank: bank with, bank at; school: study at, attend, be student at;
        host: be hosted on, be deployed on, be deployed to, deploy to; commute: commute by;
        language: be written in, be rewritten in; major: major in; license: be licensed under;
        tool: be managed with, be built with, be generated with; store: be stored in, be kept in"""
    ).items()
}
_IMPLIED: Final = lexicon.table(
    "not eat meat: vegan, vegetarian; not work: unemployed, retired; not have partner: single"
)
_UNCOUNTED: Final = LIGHT | CHANGING | stems(" ".join(ADVERBS)) | {"end"}
_OWNING: Final = listed("i we my our 's her his their new current")
_WHEN: Final = re.compile(
    r" (?:(?:last|this) (?:week|weekend|month|year|spring|summer|autumn|fall|winter)|yesterday|today"
    r"|(?:(?:a few|couple of|\d+) )?(?:day|week|month)s? ago|most days)\b"
)
_KINDS: Final = re.compile(
    rf"(?P<time>[\d:]+[ap]m|\d+:\d\d)|(?P<day>(?:{lexicon.WEEKDAYS.replace(' ', '|')})s?)"
    rf"|(?P<date>{lexicon.MONTHS.replace(' ', '|')})|(?P<number>\d[\d.,]*(?:k|s|st|nd|rd|th)?)"
    r"|(?P<code>.*[\d@].*)"
)
_SECONDS: Final = {"second": 1, "minut": 60, "hour": 3_600, "day": 86_400, "week": 604_800}
_SECONDS.update(month=2_592_000, year=31_104_000)


@dataclass(frozen=True, slots=True)
class Clause:
    who: frozenset[str]  # the subject's stems: none for the speaker
    verb: str
    order: tuple[str, ...]  # every stem, the subject's too
    words: frozenset[str]  # those that carry meaning, other than the values
    values: dict[str, frozenset[str]]  # numbers, times and dates, by their kind
    names: frozenset[str]
    dropped: frozenset[str]  # what it says was left for something else
    slot: str  # what it gives the one value of, if anything
    value: tuple[str, ...]  # as written
    rest: frozenset[str]  # the words beyond that value
    is_denied: bool
    is_ended: bool
    is_changed: bool
    is_past: bool
    is_implied: bool = False


def read(line: str, names: frozenset[str]) -> Iterator[Clause]:
    """The clause that `wording` wrote as this line, and then those that it implies."""
    clause = _clause(line, names)
    yield clause
    if clause.verb == "be" and not (clause.is_denied or clause.is_past):
        head, _, last = line.rpartition(" ")
        if last in _IMPLIED and len(clause.words - clause.who) == 1:
            implied = _clause(f"{head.partition('|')[0]}| {_IMPLIED[last]}", names)
            yield replace(implied, is_implied=True)


def _clause(line: str, names: frozenset[str]) -> Clause:
    head, bar, tail = _WHEN.sub("", line).rpartition("| ")
    subject, said = [w for w in _LOOSE(head.split()) if w not in _OWNING], _LOOSE(tail.split())
    is_ended = "ended" in said and "instead" not in said
    is_denied = is_ended != (not {"not", "never", "no"}.isdisjoint(said[:4]))
    is_changed = not CHANGING.isdisjoint(map(stem, said)) or "new" in head.split()
    core = [
        w for w in said if w not in ADVERBS and not (w == "new" and said[-1] != w and "job" in said)
    ]
    if (
        core[1:]
        and core[0] in ("have", "be", "will")
        and (
            core[1] in ("been", "be")
            or stem(core[1]) in CHANGING
            or (core[0] == "have" and core[1].endswith("ed"))
        )
    ):
        core = core[1:]
    first = core[0] if core and bar else ""
    is_past = first in lexicon.IRREGULAR_PAST or (first.endswith("ed") and first != "need")
    is_past = is_past and "have" not in said[:1]
    dropped = _dropped(said) if is_changed else []
    who, order = frozenset(map(stem, subject)), tuple(map(stem, subject + core))
    values, plain = _values(core, names, has_verb=bool(bar))
    words = who | (frozenset(stem(w) for w in plain if w[0].isalnum()) - _UNCOUNTED)
    slot, start, core = _slot(subject, core, dropped)
    value = core[start : start + 1] + list(takewhile(_continues, core[start + 1 :]))
    is_changed = is_changed or (is_past and slot in ("employer", "job") and stem(first) != "work")
    return Clause(
        who=who,
        verb=stem(first),
        order=order,
        words=words,
        values=values,
        names=frozenset(map(stem, names)),
        dropped=frozenset(map(stem, dropped)) - _UNCOUNTED,
        slot=slot,
        value=tuple(value) if slot else (),
        rest=frozenset(map(stem, core[start + len(value) :])) - _UNCOUNTED,
        is_denied=is_denied,
        is_ended=is_ended,
        is_changed=is_changed,
        is_past=is_past and not (is_changed or is_ended or "born" in said),
    )


def _continues(word: str) -> bool:
    is_word = word[0].isalnum() or word == "'s"
    return (
        is_word
        and word not in PREPOSITIONS
        and word not in ("and", "or", "because", "when", "so", "which", "where", "instead")
    )


def _dropped(said: list[str]) -> list[str]:
    for at, word in enumerate(said):
        if word in ("from", "instead", "replace", "replaced", "ended"):
            return list(takewhile(_continues, said[at + 1 :]))
    return []


def _slot(subject: list[str], core: list[str], dropped: list[str]) -> tuple[str, int, list[str]]:
    """The slot that the predicate fills, where its value starts, and the predicate itself."""
    if dropped and core[1:2] == ["from"]:  # "moved from Tartu to Riga"
        core = [core[0], *core[2 + len(dropped) :]]
    opening = tuple(map(stem, core[:4]))
    for size in (4, 3, 2, 1):
        if len(core) > size and (slot := _FRAMES.get(opening[:size])):
            return slot, size, core
    last = stem(subject[-1]) if subject else ""
    is_sole = last in lexicon.ROLES | lexicon.ATTRIBUTES or not lexicon.SOLE.isdisjoint(
        map(stem, subject)
    )
    if is_sole and opening[:1] == ("be",):
        start = 3 if opening[1:3] == ("chang", "to") else 1
        if core[start:] and core[start] not in PREPOSITIONS:
            return last, start, core
    return "", 0, core


def _values(
    said: list[str], names: frozenset[str], *, has_verb: bool
) -> tuple[dict[str, frozenset[str]], list[str]]:
    """The values by their kind, and the other words."""
    found: dict[str, frozenset[str]] = {}
    plain, unit = [], -1
    for at, (before, word) in enumerate(pairwise(["", *said])):
        match = _KINDS.fullmatch(word)
        kind, after = match.lastgroup if match else None, stem("".join(said[at + 1 : at + 2]))
        if kind == "number":
            if word.isdecimal() and after in _SECONDS:
                kind, word, unit = "duration", str(int(word) * _SECONDS[after]), at + 1
            elif after in stems(lexicon.MONTHS) if after[:1].isalpha() and len(word) < 3 else False:
                kind = "date"
            elif before == "-" or not (
                (at == 1 and has_verb)
                or not before.isalpha()
                or before in names
                or after.isalpha()
                or stem(before) in _UNCOUNTED
                or stem(before) in lexicon.MEASURES
            ):
                kind = None  # a label, as in "ticket 7"
        if kind:
            found[kind] = found.get(kind, frozenset()) | {word.removesuffix("s")}
        elif at != unit:
            plain.append(word)
    return found, plain
