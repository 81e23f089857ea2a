"""A recording as Markdown, whose headings are times, so that a passage cites its own."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Final, Protocol

from ownmem.errors import InvalidInputError

_SECTION_SECONDS: Final = 45


class Transcriber(Protocol):
    def transcribe(self, data: bytes, name: str) -> Sequence[tuple[float, str]]:
        """Each stretch of speech, after the second at which it starts."""


def transcript(transcriber: Transcriber | None, name: str, data: bytes) -> bytes:
    if transcriber is None:
        raise InvalidInputError(
            f"{name}: A recording needs a speech model. Set OWNMEM_TRANSCRIPTION_MODEL with its "
            "_URL or _KEY, or pass transcriber= to ownmem.open()."
        )
    lines, since = list[str](), 0.0
    for start, text in transcriber.transcribe(data, name):
        if not lines or start - since >= _SECTION_SECONDS:
            lines.append(f"\n# {timedelta(seconds=int(since := start))}\n")
        lines.append(" ".join(text.split()).lstrip("#"))
    return "\n".join(lines).lstrip().encode()
