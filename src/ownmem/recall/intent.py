"""What a query asks for besides its topic. The cues are English."""

import re
from typing import Final, NamedTuple

from ownmem.language.calendar_words import MONTH_NUMBERS, WEEKDAYS
from ownmem.language.words import terms

_SAY: Final = (
    "say|tell|suggest|recommend|advise|give|write|explain|mention|answer|reply|propose|list|show"
    "|send|make|draft|describe|provide|offer|outline|come up|call|promise|share|teach|pick|find"
)
_SAID: Final = (
    "said|told|suggested|recommended|advised|gave|given|wrote|written|explained|mentioned|answered"
    "|replied|proposed|listed|showed|shown|sent|made|drafted|described|provided|offered|outlined"
    "|came up|promised|shared|taught|picked|generated|created|calculated"
)
_ASSISTANT: Final = r"(?:you|u|the (?:assistant|ai|bot|chatbot|agent))"
_REPLY: Final = (
    r"(?:answer|repl(?:y|ie)|response|suggestion|recommendation|advice|idea|tip|draft)s?"
)
_ASKS_ASSISTANT: Final = re.compile(
    rf"\b(?:did(?:n't)? {_ASSISTANT} (?:\w+ )?(?:{_SAY})"
    rf"|(?<!if ){_ASSISTANT}(?:'ve|'d| have| had)? (?:just |once |already |\w+ly )?(?:{_SAID})"
    rf"|(?:was|were|remind me of|repeat) your (?:\w+ )?{_REPLY}"
    rf"|your (?:earlier|previous|last|first|original) \w+|assistant's (?:\w+ )?{_REPLY})\b"
)
_ASKS_NEWEST: Final = re.compile(r"\b(recent(ly)?|lately|latest|newest|last (thing|time)|last\W*$)")
_ASKS_PERSON: Final = re.compile(
    r"\b((about|on|of|know|describe|summari[sz]e) (me|myself|them|him|her|th(e|is) (user|person))"
    r"|who (am i|i am|is th(e|is) (user|person))|(my|user) profile)\b"
)
_LOOKS_BACK: Final = re.compile(r"\b(did|was|were|have i|have we|had|happened)\b")
# Words that ask, and those that say when. A query with no others has no topic.
_NO_TOPIC: Final = frozenset(
    terms(
        """know known remember recall remind tell told say said talk chat discuss mention ask save
        store note add learn learnt happen go went get got done show list give describe summarise
        summarize summary recap thing stuff something anything everything fact detail info
        information memory conversation user person profile far already really actually please hey
        hi ok much new recent recently lately latest newest last past ago time today yesterday night
        morning afternoon evening day week weekend month year early late mid since couple few one
        two three four five six seven eight nine ten"""
    )
    + terms(" ".join([*WEEKDAYS, *MONTH_NUMBERS]))
)
_DATE_PART: Final = re.compile(r"[\d-]+(st|nd|rd|th)?")


class Intent(NamedTuple):
    assistant: bool  # what the assistant said
    newest: bool
    person: bool  # what is known of the person
    looks_back: bool
    has_topic: bool  # unlike "what did I do last week?"


def intent(folded: str, query_terms: list[str]) -> Intent:
    has_topic = not all(term in _NO_TOPIC or _DATE_PART.fullmatch(term) for term in query_terms)
    return Intent(
        assistant=bool(_ASKS_ASSISTANT.search(folded)),
        newest=bool(_ASKS_NEWEST.search(folded)),
        person=not has_topic and bool(_ASKS_PERSON.search(folded)),
        looks_back=bool(_LOOKS_BACK.search(folded)),
        has_topic=has_topic,
    )
