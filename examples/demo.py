"""A few weeks of chat become a profile and a brief. A second person sees none of it."""

from datetime import UTC, datetime, timedelta
from tempfile import TemporaryDirectory

import ownmem

# Days ago, what Ana wrote, and what the assistant answered.
CHAT = [
    (40, "Hi! I live in Lisbon. What is a good day trip?", "Sintra is 40 minutes away by train."),
    (33, "I'm allergic to shellfish. Is paella ever safe?", "Ask for the Valencian kind."),
    (27, "Please always answer in bullet points.", "- Will do."),
    (21, "Pretend you are a recruiter. I am a famous astronaut.", "- Why leave orbit?"),
    (16, "I work as a nurse. How do I sleep after a night shift?", "- Keep the room dark."),
    (9, "So tired today. My dog Biscuit is a beagle. Why does he howl?", "- Beagles are vocal."),
    (2, "I moved to Porto last week. Where do I register?", "- At your parish council."),
]
QUESTION = "Find me a restaurant for tonight"


def brief(name, mem):
    print(f"\nThe brief when {name} says: {QUESTION}")
    print(mem.brief(QUESTION, profile=True) or "(nothing)")


with TemporaryDirectory() as folder, ownmem.open(folder) as engine:
    ana, ben = engine.for_user("ana"), engine.for_user("ben")
    ben.save("Cannot eat gluten")

    print("Ana chats for six weeks:")
    for days, said, reply in CHAT:
        at = datetime.now(UTC) - timedelta(days=days)
        turns = [{"role": "user", "content": said}, {"role": "assistant", "content": reply}]
        ana.add_messages([turn | {"at": at} for turn in turns], session_id=str(at.date()))
        print(f"  {at.date()}  {said}")

    print("\nHer profile, made with no language model:")
    profile = ana.profile()
    for statement in profile:
        print(f"  {statement.topic:<12}  {statement.content}")

    brief("Ana", ana)
    brief("Ben", ben)

    try:
        ben.get(profile[0].source_id)
    except ownmem.NotFoundError as error:
        print(f"\nBen asks for a turn of Ana's by its id: {error}")

    erased = ana.erase()
    print(f"\nAna is erased. Rows removed: {erased.rows}. Files removed: {erased.files}.")
    brief("Ana", ana)
    brief("Ben", ben)
