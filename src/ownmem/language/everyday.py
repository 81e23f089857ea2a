"""English word classes, in lower case."""

import re
from typing import Final

from ownmem.language.calendar_words import MONTH_NUMBERS, WEEKDAY_NUMBERS, WEEKDAYS
from ownmem.language.words import STOP_WORDS


def words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


CALENDAR: Final = words("today tomorrow yesterday tonight am pm a.m. p.m. utc gmt").union(
    MONTH_NUMBERS, WEEKDAY_NUMBERS.keys() - {"sun"}, (f"{day}s" for day in WEEKDAYS)
)
_GREETINGS: Final = words("hi hey hello hiya heya howdy dear thanks congrats bye goodbye cheers yo")
_INTERJECTIONS: Final = words("""
    wow whoa woah oh ooh ohh ah ahh aw aww awww oof ugh oops ouch phew hmm hm um uh huh yay woohoo
    yes yeah yea yep yup nope nah ok okay alright sure sorry please thank congratulations welcome
    haha hahaha lol lmao omg btw fyi asap imo tbh idk ttyl brb gosh geez damn dang well todo etc""")
_GRAMMAR: Final = words("""
    above according across against along although always among another anybody anyone anything
    anyway anyways around because behind below besides between beyond cannot despite either else
    even ever every everybody everyone everything few however instead least less let lots many maybe
    meanwhile much must neither never nobody none nothing now often one otherwise perhaps plus
    rather several since somebody someone something sometimes soon still therefore though thus
    together toward under unless upon whatever whenever wherever whether whoever within without yet
    anytime anywhere everywhere somewhere
    already almost gonna gotta wanna y'all ya u user assistant""")
NEVER_NAMES: Final = STOP_WORDS | CALENDAR | _GREETINGS | _INTERJECTIONS | _GRAMMAR

ROLES: Final = words("""
    sister brother mother father mom mum dad wife husband spouse partner fiance fiancee fiancé
    fiancée girlfriend boyfriend son daughter child parent sibling aunt uncle cousin niece nephew
    grandmother grandfather grandma grandpa grandson granddaughter friend buddy neighbor neighbour
    roommate colleague coworker teammate manager boss mentor teacher coach doctor dentist therapist
    lawyer accountant landlord ceo cto cfo founder cofounder director president
    flatmate housemate classmate client student tutor trainer supervisor gp vet nanny
    baby toddler granny nan godmother godfather stepson stepdaughter""")
PETS: Final = words("dog puppy pup cat kitten pet horse rabbit hamster parrot")
PARTED: Final = re.compile(r"\b(?:(?:broke|broken|breaking|break|split) ?up|divorc\w+|dumped)\b")

_PASTIMES: Final = words("""
    football soccer basketball baseball volleyball tennis golf hockey rugby cricket badminton karate
    judo yoga pilates ballet gymnastics chess poker piano guitar violin drum pottery photography
    poetry theater theatre film comedy fiction fantasy garden craft hobby therapy math science""")
_GOODS: Final = words("""
    pizza pasta sushi bread rice cheese chocolate cake soup salad meat fish chicken fruit milk sugar
    wood clay glass paper metal red orange yellow green blue purple pink black white store shop
    phone laptop computer bike train bus flower tree animal bird snow""")

# Ordinary words. A capital on one of them says nothing when it opens a sentence.
OPENERS: Final = (
    ROLES
    | PETS
    | _PASTIMES
    | _GOODS
    | words("""
    add agree agreed allergic appreciate ask avoid bet bring build buy call catch change check
    choose click come contact create delete email enjoy feel find finish fix follow get give go
    guess hang hear help hold hope imagine install join keep know learn leave like listen live look
    love make meet miss move need open pay pick play prefer put reach read remember remind remove
    run say see seem send set share show sound speak start stay stop take talk tell think try turn
    update upgrade use visit wait want watch wish work write eat drink own hate dislike teach drive
    bought brought built came felt found gave got had heard kept left lost made met ran said saw
    seen sent spent spoke thought told took went won wrote done grew born
    amazing awesome bad beautiful best better big busy cool crazy cute easy excellent fantastic fine
    first fun funny glad good gorgeous great happy hard huge important incredible last late later
    little long lucky next nice old perfect pretty proud quick ready real right sad second short
    simple small super sweet third tough true two three four five six seven eight nine ten wonderful
    young former tons loads plenty
    current favorite favourite early half high low new free
    art baby balance beer body book breakfast business car class code coffee community company data
    day deadline dinner dream error evening example exercise failure faith family fear food future
    game goal growth health history home house idea job joy kid knowledge life luck lunch man
    memory message mind money morning movie music name nature news night note office pain peace
    people person photo plan power practice price problem progress project question rain reason rent
    research result school service setback sleep sport step story stress stuff success summary
    support task tea team test thing time tip traffic travel trust truth water way weather week
    weekend wine woman world year spring summer autumn fall winter children men women server
    database file page user patience courage beauty dance fashion adventure passion challenge""")
)
