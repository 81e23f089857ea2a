"""What the document and note methods return."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

EMPTY = "empty"  # the version of a note that is empty, or not there

RECORDINGS = (".flac", ".m4a", ".mp3", ".mp4", ".mpga", ".oga", ".ogg", ".opus", ".wav", ".webm")

State = Literal["ok", "problems", "missing", "detached"]


@dataclass(frozen=True, slots=True)
class Problem:
    """Why a file could not be taken in."""

    path: str
    reason: str


@dataclass(frozen=True, slots=True)
class Document:
    """A linked file or folder, or an upload.

    One that is `missing` keeps its passages. So does a `detached` one: a link from an archive,
    which is not read until it is added again.

    `path` is a link's absolute path or an upload's name. `files` counts those that were taken in.
    """

    id: str
    type: Literal["file", "folder", "upload"]
    path: str
    state: State
    files: int
    passages: int
    problems: tuple[Problem, ...]
    added_at: datetime
    skipped: tuple[Problem, ...] = ()  # what a folder link leaves out on purpose
    project: str | None = None


@dataclass(frozen=True, slots=True)
class Note:
    """A note's text. `version` changes whenever that does, whoever changed it."""

    path: str
    text: str
    version: str


@dataclass(frozen=True, slots=True)
class Scratchpad:
    """The scratchpad's fields. `version` changes whenever they do, whoever changed them."""

    fields: dict[str, Any]
    version: str
