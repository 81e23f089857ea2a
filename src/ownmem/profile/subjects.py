"""What a lasting statement can be about."""

from typing import Final, NamedTuple


class Subject(NamedTuple):
    name: str
    topic: str
    importance: float  # how much an assistant needs it, whatever it is asked
    needed_for: str  # requests that it bears on. A query is compared with these
    half_life_days: int | None = None  # None: it never fades
    is_single: bool = False  # a person has one at a time, so a later one replaces an earlier


# Stored statements hold positions in this list, so add only at its end.
SUBJECTS: Final = (
    Subject("name", "identity", 0.95, "What is my name? Sign this for me", is_single=True),
    Subject("age", "identity", 0.55, "How old am I? When is my birthday?", is_single=True),
    Subject("background", "identity", 0.55, "Where am I from, and which languages do I speak?"),
    Subject("residence", "home", 0.9, "Where do I live? What is on near me?", is_single=True),
    Subject("household", "home", 0.45, "Furnish or repair my house, flat or garden", 1500),
    Subject("transport", "home", 0.5, "How do I get there, by car, bike or train?", 1500),
    Subject("job", "work", 0.8, "What is my job? Write my CV", is_single=True),
    Subject("workplace", "work", 0.4, "Advice about my boss, team and career", 500),
    Subject("study", "work", 0.5, "Help me study for my course or degree", 700),
    Subject("money", "work", 0.5, "What can I afford? Budget, savings and debts", 500),
    Subject("allergy", "health", 1.0, "Which food or restaurant is safe for me to eat?"),
    Subject("condition", "health", 0.85, "My health: symptoms, pain and safe exercise"),
    Subject("medication", "health", 0.75, "Can I take this medicine with my pills?"),
    Subject("diet", "diet", 0.9, "What should I cook? Recipes for a meal"),
    Subject("partner", "people", 0.65, "A date or an anniversary gift for my partner"),
    Subject("children", "people", 0.65, "Things to do with my kids, and their school"),
    Subject("people", "people", 0.45, "Visit or write to my family and friends"),
    Subject("pet", "pets", 0.55, "Look after my dog, cat or other pet"),
    Subject("taste", "likes", 0.4, "Which dish or drink would I enjoy?", 1500),
    Subject("preference", "likes", 0.4, "Recommend a film, book, music or place for me", 1500),
    Subject("hobby", "likes", 0.4, "A sport or pastime for my free weekend", 1000),
    Subject("routine", "routines", 0.45, "Find a time in my daily schedule", 500),
    Subject("device", "tools", 0.35, "Set up my phone or laptop", 700),
    Subject("software", "tools", 0.4, "Write code, or choose an app or a library", 700),
    Subject("instruction", "instructions", 1.0, "How do I want you to format your answers?"),
    Subject("plan", "plans", 0.45, "Prepare for my trip, project or goal", 60),
    Subject("event", "plans", 0.45, "What do I have coming up this week?", 7),
    Subject("care", "people", 1.0, "Plan a menu, party or outing that suits my family"),
    Subject("belief", "identity", 0.55, "My religion, politics and values"),
)
POSITIONS: Final = {subject.name: position for position, subject in enumerate(SUBJECTS)}
# A statement on one of these is sensitive, whatever its words.
DELICATE: Final = frozenset(("allergy", "condition", "medication", "care", "belief", "money"))
