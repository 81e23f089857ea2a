"""What a lasting statement can be about."""

from typing import Final, NamedTuple


class Subject(NamedTuple):
    name: str
    topic: str
    importance: float  # how much an assistant needs it, whatever it is asked
    half_life_days: int | None = None  # None: it never fades
    is_single: bool = False  # a person has one at a time, so a later one replaces an earlier


# Stored sentences hold positions in this list, so add only at its end.
SUBJECTS: Final = (
    Subject("name", "identity", 0.95, is_single=True),
    Subject("age", "identity", 0.55, is_single=True),
    Subject("background", "identity", 0.55),
    Subject("residence", "home", 0.9, is_single=True),
    Subject("household", "home", 0.45, 1500),
    Subject("transport", "home", 0.5, 1500),
    Subject("job", "work", 0.8, is_single=True),
    Subject("workplace", "work", 0.4, 500),
    Subject("study", "work", 0.5, 700),
    Subject("money", "work", 0.5, 500),
    Subject("allergy", "health", 1.0),
    Subject("condition", "health", 0.85),
    Subject("medication", "health", 0.75),
    Subject("diet", "diet", 0.9),
    Subject("partner", "people", 0.65),
    Subject("children", "people", 0.65),
    Subject("people", "people", 0.45),
    Subject("pet", "pets", 0.55),
    Subject("taste", "likes", 0.4, 1500),
    Subject("preference", "likes", 0.4, 1500),
    Subject("hobby", "likes", 0.4, 1000),
    Subject("routine", "routines", 0.45, 500),
    Subject("device", "tools", 0.35, 700),
    Subject("software", "tools", 0.4, 700),
    Subject("instruction", "instructions", 1.0),
    Subject("plan", "plans", 0.45, 60),
)
