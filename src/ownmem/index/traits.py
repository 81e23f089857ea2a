"""What ranking needs to know about a chunk's wording, as stored bit flags."""

from typing import Final

ASKS: Final = 1  # 2 is taken: older stores set it, and nothing reads it


def traits(text: str) -> int:
    return ASKS * ("?" in text or "\N{FULLWIDTH QUESTION MARK}" in text)


def is_assistant(role: str) -> bool:
    return role.lower() in ("assistant", "ai", "model", "bot", "chatbot", "agent")


def is_user(role: str) -> bool:
    """Any other role, such as a name, may be somebody else: its words never enter the profile."""
    return role.lower() in ("user", "human")
