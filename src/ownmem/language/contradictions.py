"""Whether a later claim rules out an earlier one.

How the two differ gives a ground, and a small network weighs the signs for and against it.
"""

from itertools import product, starmap
from typing import Final, NamedTuple

from ownmem.language.claims import CLASSES, Claim, Words
from ownmem.language.differences import (
    SINGLE,
    Difference,
    are_places,
    difference,
    figures_in,
    is_a_swap,
    is_read_alike,
    kinds_of,
    word_after,
    word_before,
)
from ownmem.language.weighing import shipped

# None quotes a text, since a reason may outlive one.
REASONS: Final = {
    "denial": "One denies what the other says.",
    "change": "One says that this has changed.",
    "order": "They put the same things in opposite order.",
    "option": "They choose options that exclude each other.",
    "figure": "They give different figures for one thing.",
    "value": "Only one of these can be true at a time.",
}
# Log odds of a contradiction
LIKELY: Final = 1.2
SURE: Final = 2.5
_CERTAIN: Final = 0.5  # of the reader's subject
_PREPOSITIONS: Final = frozenset(("in", "on", "at", "to", "for", "with", "from", "by", "as", "of"))


class Contradiction(NamedTuple):
    reason: str
    is_sure: bool  # and the earlier says nothing else


def contradiction(new: Claim, old: Claim) -> Contradiction | None:
    if not (new.parts or old.parts) or "doubts" in new.classes | old.classes:
        return _weighed(new, old)
    pairs = product(new.parts or [new], old.parts or [old])
    found = next(filter(None, starmap(_weighed, pairs)), None)
    return found and found._replace(is_sure=found.is_sure and not old.parts)


def _weighed(new: Claim, old: Claim) -> Contradiction | None:
    if (found := difference(new, old)) is None:
        return None
    network = shipped()
    score = network.score(signs(new, old, found))
    is_bare_denial = found.ground == "denial" and {*new.order} ^ {*old.order} == {"not"}
    if score < LIKELY and not is_bare_denial:
        return None
    return Contradiction(REASONS[found.ground], score >= SURE and is_plain(new, old, found))


def signs(new: Claim, old: Claim, found: Difference) -> set[str]:
    """What speaks for or against a ground. Each is the same whichever was said first."""
    shared = new.words & old.words
    sides = (_signs_of(new, old, found.new), _signs_of(old, new, found.old))
    is_one_subject = is_read_alike(new, old)
    is_single = is_one_subject and new.reading.is_single
    certainty = min(new.reading.certainty, old.reading.certainty)
    is_swap = is_a_swap(new, old, found)
    is_alike = kinds_of(new, found.new) == kinds_of(old, found.old)
    is_led_alike = word_before(new, found.new) == word_before(old, found.old)
    holding = {
        f"ground: {found.ground}": True,
        "nothing else differs": is_swap,
        "read as single, and nothing else differs": is_single and is_swap,
        "read as single, and led alike": is_single and is_led_alike and is_alike,
        "has one, and nothing else differs": is_swap and bool(shared & (SINGLE | CLASSES["sole"])),
        "shares nothing": not shared,
        "shares several": len(shared) > 1,
        "shares a name": bool(shared & new.names),
        "shares a figure": bool(figures_in(new, shared)),
        "shares a subject": bool(new.who & old.who),
        "shares more than a subject": bool(shared - new.who - old.who),
        "places": found.ground == "value" and are_places(new, old, found),
        "alike in kind": is_alike,
        "led alike": is_led_alike,
        "alike, and led alike": is_alike and is_led_alike,
        "read as one subject": is_one_subject,
        "read as single": is_single,
        "read as two subjects": certainty > 0 and not is_one_subject,
        "read with certainty": certainty >= _CERTAIN,
        **{f"shares {name}": bool(shared & words) for name, words in CLASSES.items()},
    }
    return {
        *(sign for sign, holds in holding.items() if holds),
        *(f"either: {sign}" for sign in sides[0] | sides[1]),
        *(f"both: {sign}" for sign in sides[0] & sides[1]),
    }


def is_plain(new: Claim, old: Claim, found: Difference) -> bool:
    """Whether nothing else differs, so that hiding the earlier would lose nothing."""
    ours, theirs = new.words - old.words - found.new, old.words - new.words - found.old
    if (
        (ours and theirs)
        or (ours | theirs) - (SINGLE - old.who)
        or not {"and", "but", ";", "."}.isdisjoint(old.order)
    ):
        return False
    if found.ground not in ("value", "figure"):
        return True
    kinds = kinds_of(old, found.old)
    is_changed = "changes" in new.classes
    is_led_alike = word_before(new, found.new) == word_before(old, found.old)
    is_alike = kinds == kinds_of(new, found.new) and (is_led_alike or is_changed)
    # One may well have two trades, unless one tells of a change.
    return are_places(new, old, found) or (is_alike and (is_changed or "word" not in kinds))


def _signs_of(claim: Claim, other: Claim, value: Words) -> set[str]:
    own, unshared = claim.words - other.words, {*claim.order} - {*other.order}
    rest, lead = own - value - SINGLE, word_before(claim, value)
    is_changed = bool(claim.classes & {"changes", "ends"})
    uncovered = claim.denied - value
    after = word_after(claim, value)
    holding = {
        "says more": bool(rest),
        "says much more": len(rest) > 1,
        "denies more": bool(uncovered),
        "denies more than a figure": bool(uncovered - figures_in(claim, claim.denied)),
        "long value": len(value) > 1,
        "another subject": bool(claim.who - other.words - value),
        "a subject of its own": bool(claim.who) and claim.who.isdisjoint(other.words),
        "value in subject": bool(claim.who & value),
        "value goes on": after in rest,
        "value before shared": after in other.words,
        "has a subject": bool(claim.who),
        "copula": not {"am", "is", "are", ":"}.isdisjoint(claim.order),
        "has": not {"have", "has"}.isdisjoint(claim.order),
        "indefinite": not {"a", "an"}.isdisjoint(claim.order),
        "led by a preposition": lead in _PREPOSITIONS,
        "led by a word": lead in claim.words,
        "led by a name": lead in claim.names,
        "led by an attribute": lead in CLASSES["attributes"],
        "changed": is_changed,
        "past": claim.is_past,
        "foreign": claim.is_foreign,
        "read as changed": claim.reading.is_change,
        "of the speaker, unlike the other": claim.order[0] == "i" and bool(other.who - claim.words),
        **{f"says {name}": bool(unshared & words) for name, words in CLASSES.items()},
    }
    return {sign for sign, holds in holding.items() if holds} | kinds_of(claim, value)
