"""Relations, read from a sentence's outline: lower case, with its names as `<0>`, `<1>`..."""

import re
from collections.abc import Iterator
from typing import Final

from ownmem.entities.extractor import SELF, Link
from ownmem.entities.tagger import Mention
from ownmem.language.everyday import CALENDAR, PETS, ROLES, words

_N: Final = r"<\d+>"
# What else "my ..." may introduce, with its type.
_BELONGINGS: Final = {
    **dict.fromkeys(words("country city town hometown village neighbourhood"), "place"),
    **dict.fromkeys(words("company employer school university bank"), "organization"),
}
_NAMES: Final = rf"{_N}(?:(?: , {_N})* (?:, )?and {_N}(?= [.,!]| for | at |$))?"
_PLURALS: Final = {f"{role}s": role for role in ROLES | PETS} | {
    "kids": "child",
    "kid": "child",
    "children": "child",
    "twins": "child",
}
_KNOWN_ROLES: Final = frozenset({*ROLES, *PETS, *_PLURALS, *_BELONGINGS})
_ROLE_CUES: Final = _KNOWN_ROLES | {"our", "'s"}
_ROLE: Final = (
    r"(?:(?!of |and |to |in |with |for )[a-z0-9-]+ ){0,2}?"
    r"(?P<role>(?:ex[- ]|former |step-?|half-|favou?rite )?"
    rf"(?:{'|'.join(sorted(_KNOWN_ROLES))})(?:-in-law)?|ex|favou?rite [a-z]+)"
)
_JOB: Final = r"an? (?:[a-z-]+ ){0,2}(?:[a-z]+(?:er|or|ist|ian|ant|yst)|nurse|intern|architect)"
# Relation, the types of its ends, and what stands between them.
_VERBS: Final = (
    ("works_at", "person", "organization", rf"work(?:s|ing)? (?:as {_JOB} )?(?:at|for)"),
    ("works_at", "person", "organization", rf"employed (?:at|by)|{_JOB} (?:at|for|with)"),
    ("works_at", "person", "organization", r"(?:started|got|took) (?:an? (?:new )?job |work )?at"),
    ("joined", "person", "organization", r"joined"),
    ("comes_from", "person", "place", r"(?:comes? |originally )?from"),
    ("worked_at", "person", "organization", r"(?:worked|used to work) (?:at|for)"),
    ("works_on", "person", "thing", r"work(?:s|ing)? on"),
    ("lives_in", "person", "place", r"(?:lives?|living|resides?) in"),
    ("lived_in", "person", "place", r"(?:lived|used to live|grew up) in"),
    ("moved_to", "thing", "thing", rf"(?:moved|relocated) (?:back |from {_N} )?to"),
    ("born_in", "person", "place", r"(?:was )?born in"),
    ("studied_at", "person", "organization", r"studied (?:[a-z]+ ){0,2}at|graduated from"),
    ("studies_at", "person", "organization", r"stud(?:y|ies|ying) (?:[a-z]+ ){0,2}at"),
    ("founded", "person", "organization", r"(?:co-?)?founded"),
    ("uses", "thing", "product", r"uses?|using|runs on|built (?:on|with)"),
    ("depends_on", "thing", "thing", r"depends on"),
    ("part_of", "thing", "thing", r"(?:a )?(?:part|division|subsidiary) of"),
    ("member_of", "person", "organization", r"a member of"),
    ("located_in", "thing", "place", r"(?:located|based|headquartered|an? (?:city|town)) in"),
    ("married_to", "person", "person", r"married(?: to)?"),
    ("reports_to", "person", "person", r"reports? to"),
    ("manages", "person", "thing", r"manages?|leads?"),
    ("owns", "thing", "thing", r"owns?|acquired"),
    ("visited", "person", "place", r"visited|(?:travell?ed|flew) to|got back from"),
)
_FILLER: Final = (
    r"(?:(?:am|is|are|'m|'s|'ve|'re|have|has|been|now|still|also|currently|just|recently|finally"
    r"|actually) )*"
)
_PREDICATE: Final = re.compile(
    rf"{_FILLER}(?:{'|'.join(f'({verb})' for *_, verb in _VERBS)}) (?:the )?"
    rf"(?P<targets>{_NAMES})(?! 's)"
)
_SUBJECT: Final = re.compile(
    rf"^(?:(?:the )?user )?|(?<!\S)(?:i|we|(?P<name>{_N})(?: , who| ,)?) (?:and i (?=[a-z]))?"
)
_AND: Final = re.compile(rf"(?: (?:in|as an?) (?:{_N}|[a-z]+))?(?: ,)? and ")
_OWNER: Final = rf"(?P<owner>my|our|(?:the )?user 's|{_N} 's)"
_CALLED: Final = r"(?:[,:(] |is |are |(?:is |are )?(?:called|named) |'s name is )"
_ROLE_PATTERNS: Final = tuple(
    re.compile(rf"(?<!\S){pattern}")
    for pattern in (
        rf"{_OWNER} {_ROLE} {_CALLED}?(?P<name>{_N}(?: , {_N})*(?: (?:, )?and {_N})?)(?! 's)",
        rf"(?P<name>i) (?:am|'m) (?P<owner>{_N}) 's {_ROLE}(?= [.,!]| and | at |$)",
        rf"(?P<name>{_N}) (?:is|,) {_OWNER} {_ROLE}(?= [.,!]| and | at |$)",
        rf"(?P<name>{_N}) (?:is|,) (?:the|an?) {_ROLE} (?:of|at) (?P<owner>{_N})(?! 's)",
        rf"(?P<owner>i|we|user|{_N}) (?:ha(?:ve|s)|got|adopted) (?:an?|two|three|four) {_ROLE} "
        rf"(?:called|named|[,:]) (?P<name>{_NAMES})",
    )
)
_PASSIVE: Final = re.compile(rf"({_N}) was (founded|acquired) (?:in \d+ )?by ({_N})(?! 's)")
# "I live in Oslo, so where can I ski?" states its first part.
_CLOSING_QUESTION: Final = re.compile(
    r" (?:[,;:—–-]|so|and)(?: so| and| but)? (?:what|which|where|when|how|who|any|can|could|do|does"
    r"|should|would|is (?:it|there)|are there) [^?]{0,300}\?$"
)
# These put all of a sentence in doubt; a denial reaches only to the end of its clause.
_SUPPOSED: Final = re.compile(
    r'[?"“]|\b(?:if|unless|whether|suppose|imagine|pretend|wish|maybe|perhaps|assuming)\b'
    r"|^(?:do|does|did|is|are|can|should|where|who|why|how) "
)
_UNSTATED: Final = re.compile(
    r"n't\b|'d\b|'ll\b|\b(?:not|no|never|nor|neither|nobody|false|untrue|would|could|might|may"
    r"|will|should|dont|doesnt|probably|(?:hope|doubt|think|dream|claim|guess|wonder)(?:s|ed)?"
    r"|thought|dreamt|denie[sd]|rumou?rs?)\b"
)
_CLAUSE_END: Final = re.compile(r" (?:but|;|because) |(?: , not | , and (?=i ))")
_BEFORE_SUBJECT: Final = (
    _KNOWN_ROLES | CALENDAR | words("ex the and so that now also since while , : - – — (")
)
_QUOTING: Final = re.compile(r"\b(?:said|says|wrote|writes|asked|replied)\b|^<\d+> : ")
_TENSED: Final = re.compile(
    r"(?!depends|runs|located|headquartered)(?:\w+(?:s|ed)|born|grew|has|currently|now|recently) "
)
_LATER_SUBJECT: Final = re.compile(rf" , (?:{_N}|the \w+|he|she|it|they) (?!and )[a-z]")


def relations(
    sentence: list[str], found: list[Mention], author: str | None
) -> tuple[dict[Mention, str], list[Link]]:
    """The types that a sentence's relations imply for their ends, and those relations."""
    tokens = [token.lower().replace("<", "(") for token in sentence]
    for number, mention in reversed(list(enumerate(found))):
        tokens[mention.start : mention.end] = [f"<{number}>"]
    outline = _CLOSING_QUESTION.sub(" .", " ".join(tokens))
    implied: dict[Mention, str] = {}
    links = []
    if _SUPPOSED.search(outline):
        return {}, []

    def mention_in(slot: str) -> Mention | None:
        return found[int(slot[1 : slot.index(">")])] if slot.startswith("<") else None

    def named(slot: str) -> str | None:
        if mention := mention_in(slot):
            return mention.text
        is_author = author == SELF if "user" in slot else not _QUOTING.search(outline)
        return author if is_author else None

    for number, clause in enumerate(_CLAUSE_END.split(outline)):
        doubt = _UNSTATED.search(clause)
        stated = clause[: doubt.start()] + "…" if doubt else clause
        for one, one_type, kind, other, other_type in _stated(stated, is_first=number == 0):
            if (source := named(one)) and (target := named(other)):
                links.append(Link(source, kind, target))
                for slot, its_type in ((one, one_type), (other, other_type)):
                    if (end := mention_in(slot)) and implied.get(end, "thing") in (
                        "thing",
                        "person",
                    ):
                        implied[end] = (
                            implied.get(end, its_type) if its_type == "thing" else its_type
                        )
    return implied, links


def _stated(clause: str, *, is_first: bool) -> Iterator[tuple[str, str, str, str, str]]:
    if "<" not in clause:
        return
    for subject in _SUBJECT.finditer(clause):
        if subject["name"]:
            before = clause[: subject.start()].replace("ex-", "").split()[-1:]
            if not _BEFORE_SUBJECT.issuperset(before):  # "the boss of Ana lives in Oslo"
                continue
        elif not subject[0] and not (is_first and _is_about_author(clause)):
            continue
        yield from _predicates(subject["name"] or subject[0], clause, subject.end())
    if "my " in clause or not _ROLE_CUES.isdisjoint(clause.split()):
        yield from _roles(clause)
    for target, verb, source in _PASSIVE.findall(clause):
        yield source, "thing", "owns" if verb == "acquired" else verb, target, "organization"


def _roles(clause: str) -> Iterator[tuple[str, str, str, str, str]]:
    for match in (match for pattern in _ROLE_PATTERNS for match in pattern.finditer(clause)):
        *before, noun = re.split("[- ]", match["role"].replace("-in-law", "_in_law"))
        names = re.findall(_N, match["name"]) or [match["name"]]
        if noun not in _PLURALS:  # "my sister Ana and Bo" has one sister
            del names[1:]
        noun = _PLURALS.get(noun, noun)
        kind = "pet" if noun in PETS else _BELONGINGS.get(noun, "person")
        if before and before[0].startswith("fav") and noun not in _KNOWN_ROLES:
            kind = "thing"
        role = "_".join([*before, noun]).replace("é", "e")
        for name in names:
            yield name, kind, f"{role}_of", match["owner"], "thing"


def _is_about_author(clause: str) -> bool:
    """True of "Uses Redis", but not of "Use Redis" or "Born in Oslo, Ana loves snow"."""
    return bool(_TENSED.match(clause)) and not _LATER_SUBJECT.search(clause)


def _predicates(subject: str, clause: str, at: int) -> Iterator[tuple[str, str, str, str, str]]:
    while match := _PREDICATE.match(clause, at):
        kind, subject_type, target_type, _ = next(
            verb for verb, said in zip(_VERBS, match.groups(), strict=False) if said
        )
        for target in re.findall(_N, match["targets"]):
            yield subject, subject_type, kind, target, target_type
        if not (joined := _AND.match(clause, match.end())):
            return
        at = joined.end()
