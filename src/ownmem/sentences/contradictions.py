"""The ways in which a later clause can rule out an earlier one."""

from itertools import pairwise
from typing import Final, NamedTuple

from ownmem.sentences import lexicon, places
from ownmem.sentences.clauses import Clause
from ownmem.sentences.lexicon import CIRCUMSTANCES, MANY_VALUED, OPPOSITES, RIVALS, stem, stems

_PLACES: Final = ("residence", "birthplace", "background")
_FEELINGS: Final = stems("like want prefer need")
_ONE_WAY: Final = stems("than over depend under manager mentor report")
_ONCE: Final = stems("graduate born marry found")
_NO_EMPLOYERS: Final = stems("night home weekend myself club choir gym band team group class")
_OTHER_VALUE: Final = "They give different values for something that has only one."


class Contradiction(NamedTuple):
    reason: str  # it quotes neither text, since it may outlive one
    is_sure: bool  # and nothing that the earlier clause says is left standing


def between(new: Clause, old: Clause) -> Contradiction | None:
    if new.is_denied != old.is_denied:
        return _denial(new, old)
    if new.is_denied or not _of_one_subject(new, old):
        return None
    if (new.is_past or old.is_past) and _ONCE.isdisjoint(new.words & old.words):
        return None
    if new.slot and new.slot == old.slot and new.who == old.who:
        return _other_filler(new, old) or (None if new.slot in _PLACES else _other_value(new, old))
    return (
        _other_value(new, old)
        or _other_option(new, old)
        or _switch(new, old)
        or _reversal(new, old)
    )


def _of_one_subject(new: Clause, old: Clause) -> bool:
    """Each names the other's subject, unless one took the place of the other."""
    if new.dropped & old.who or (
        new.who & new.names and old.who & old.names and _is_sole_role(old)
    ):
        return True
    return new.who <= old.words and (
        old.who <= new.words or bool(new.dropped and "team" in old.who)
    )


def _is_sole_role(clause: Clause) -> bool:
    return "lead" in clause.words


def _denial(new: Clause, old: Clause) -> Contradiction | None:
    denial, other = (new, old) if new.is_denied else (old, new)
    denied, said = _everything(denial), _everything(other)
    kinds = {lexicon.KINDS.get(word, word) for word in said}
    if not denied or not denied <= said | kinds or denial.is_past or not other.who <= denied:
        return None
    if other.is_past and (other is old or other.verb not in ("get", "buy", "start")):
        return None
    if (other.verb in _FEELINGS and other.verb not in denied) or (
        denied == denial.who and not denial.is_ended
    ):
        return None
    # "No TV" says nothing of a TV stand.
    last = next((word for word in reversed(denial.order) if word in denied), "")
    following = dict(pairwise(other.order)).get(last, "")
    if last != other.verb and following in other.words - denied - CIRCUMSTANCES - {"call", "daili"}:
        return None
    is_sure = said - {"work", "live"} <= denied and not denial.is_implied
    return Contradiction(
        "One denies what the other says.",
        is_sure and (denial.verb == other.verb or denial.is_ended),
    )


def _everything(clause: Clause) -> frozenset[str]:
    return clause.words.union(*clause.values.values())


def _other_filler(new: Clause, old: Clause) -> Contradiction | None:
    """Both fill one slot, such as where someone lives."""
    ours, theirs = " ".join(new.value), " ".join(old.value)
    if (new.rest ^ old.rest) & CIRCUMSTANCES or _may_be_one(new.value, old.value):
        return None
    kinds = {_kind(new), _kind(old)}
    if new.slot in _PLACES:
        apart = places.are_apart(ours, theirs)
        if apart == "no" or "description" in kinds or (len(kinds) > 1 and "number" in kinds):
            return None
        # No one moves to the city that they already live in.
        is_sure = apart == "yes" or (new.is_changed and places.is_known(ours))
    elif new.slot == "employer":
        if not _NO_EMPLOYERS.isdisjoint(map(stem, new.value + old.value)):
            return None
        if len(kinds) > 1 and not (new.is_changed and new.verb != "join"):
            return None
        is_sure = (kinds == {"name"} or new.is_changed) and not (
            new.verb == "join" and "description" in kinds
        )
    elif new.slot in ("job", "commute", "name") or new.who & lexicon.SOLE:
        is_sure = new.slot != "job" or new.is_changed
    elif (
        "description" in kinds
        and not (new.is_changed and len(kinds) == 1)
        and not _is_literal(new, old)
    ):
        return _other_option(new, old)
    else:  # a capital is too weak a sign of a person's name to retire a memory on
        is_sure = new.is_changed or new.slot not in lexicon.ROLES
    if (
        new.is_changed
        and (new.values.keys() - old.values.keys()) & {"number", "duration"}
        and "sinc" not in new.order
    ):
        is_sure = False  # "moved there in 2005" may be history
    is_whole = old.rest <= new.rest or all(word.isdigit() or word == "year" for word in old.rest)
    return Contradiction(_OTHER_VALUE, is_sure and is_whole)


def _is_literal(new: Clause, old: Clause) -> bool:
    return new.slot in ("password", "branch", "store") and (
        new.slot == "store" or len(new.value) == len(old.value) == 1
    )


def _kind(clause: Clause) -> str:
    """Whether the value names something, or only describes it."""
    value = " ".join(clause.value)
    if clause.slot in _PLACES and places.is_known(value):
        return "name"
    if any(map(str.isdigit, value)) or "@" in value:
        return "number"
    is_people = value in lexicon.PEOPLES or value.endswith(("ish", "ese"))
    if (clause.slot in lexicon.ROLES and is_people) or (
        clause.slot in _PLACES and stem(value) in RIVALS
    ):
        return "description"
    return "name" if stem(clause.value[0]) in clause.names else "description"


def _may_be_one(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """One is the other in short: some of its words, their initials, or the start of a name."""
    short, long = sorted((one, other), key=lambda value: len("".join(value)))
    initials = "".join(word[0] for word in long)
    is_clipped = (
        len(short) == 1
        and short[0].isalpha()
        and (short[0] == initials or (len(short[0]) > 2 and long[0].startswith(short[0])))
    )
    return is_clipped or set(map(stem, short)) <= set(map(stem, long))


def _other_value(new: Clause, old: Clause) -> Contradiction | None:
    """The same words, with another number, time or date."""
    differing = {
        k
        for k in new.values.keys() & old.values.keys()
        if not (new.values[k] <= old.values[k] or old.values[k] <= new.values[k])
        or (new.dropped & old.values[k])
    }
    if not differing or (new.words | old.words) & MANY_VALUED:
        return None
    extra = new.words ^ old.words
    is_nested = new.words <= old.words or old.words <= new.words
    if extra and not (
        is_nested and new.words and old.words and (new.is_changed or old.who or new.who)
    ):
        return None
    if differing & {"day", "date"}:  # one can do a thing on many days
        if not (new.is_changed or (old.who and (old.verb == "be" or len(differing) == 1))):
            return None
    elif extra & CIRCUMSTANCES - {"night", "weekday"} or (
        not old.who and old.verb in ("have", "use") and "time" in differing
    ):
        return None
    if not old.words and old.verb != "be":
        return None
    is_whole = old.words <= new.words and old.values.keys() <= new.values.keys()
    return Contradiction(
        _OTHER_VALUE, is_whole and (new.is_changed or (old.verb == "be" and not extra))
    )


def _other_option(new: Clause, old: Clause) -> Contradiction | None:
    """The same words, with an opposite or a rival in place of one."""
    ours, theirs = set(new.order) - set(old.order), set(old.order) - set(new.order)
    if new.verb in MANY_VALUED or old.verb == "have" != new.verb or old.words & MANY_VALUED:
        return None
    if any(
        new.values[kind] != old.values[kind]
        for kind in new.values.keys() & old.values.keys() & {"day", "date"}
    ):
        return None
    is_choice = (
        new.is_changed or new.verb in _FEELINGS or ("for" in new.order and "for" in old.order)
    )
    for word in theirs - old.who:
        others = OPPOSITES.get(word, frozenset()) | (
            RIVALS.get(word, frozenset())
            if is_choice
            or (old.who and old.verb != "be")
            or (word in ("iphon", "android")
            and not old.who)
            else frozenset()
        )
        options = ours & others or ({"un" + word, word.removeprefix("un")} & ours)
        added, lost = (ours - options) & new.words, (theirs - {word}) & old.words
        if (
            options
            and not (added and lost)
            and not (new.verb == old.verb == "have" and word != "rent")
        ):
            is_sure = not (added or lost) and (new.is_changed or new.verb in ("be", "prefer"))
            return Contradiction("They choose options that exclude each other.", is_sure)
    ours, theirs = ours & new.words, theirs & old.words
    shared = (new.words & old.words) - {old.verb}
    is_named = ours and theirs and ours <= new.names and theirs <= old.names
    is_one = (
        is_choice
        or _is_sole_role(old)
        or (
            old.who
            and old.who.isdisjoint(old.names)
            and "in" in new.order
            and "in" in old.order
            and old.verb == "be"
        )
    )
    if (
        is_named
        and shared
        and is_one
        and places.are_apart(" ".join(ours), " ".join(theirs)) != "no"
    ):
        return Contradiction(_OTHER_VALUE, is_sure=False)
    return None


def _switch(new: Clause, old: Clause) -> Contradiction | None:
    """It says what was left behind, and the earlier one still has that."""
    if (
        new.dropped
        and new.dropped <= _everything(old)
        and not old.dropped
        and old.verb not in _FEELINGS
        and not (new.words - new.dropped - new.who) <= old.words
    ):
        return Contradiction("The later one says that this has changed.", old.words <= new.words)
    return None


def _reversal(new: Clause, old: Clause) -> Contradiction | None:
    """The same words, on the other sides of one that points one way."""
    if sorted(new.order) == sorted(old.order) and not _ONE_WAY.isdisjoint(new.order):
        at = next(at for at, word in enumerate(new.order) if word in _ONE_WAY)
        if set(new.order[:at]) & set(old.order[at:]) & new.words and old.order[at] == new.order[at]:
            return Contradiction(
                "They put the same things in opposite order.", new.verb == "prefer"
            )
    return None
