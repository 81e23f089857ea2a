"""What an archive holds. docs/archive.md describes it; a change needs a new `VERSION`."""

import re
from typing import Annotated, Any, Final, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    ConfigDict,
    Field,
    JsonValue,
    model_validator,
)

from ownmem import limits
from ownmem.documents import names
from ownmem.documents.catalog import Area
from ownmem.documents.catalog import Type as ContextType
from ownmem.entities.extractor import NAME_CHARS
from ownmem.records import CONTEXT, Action, Kind
from ownmem.values import checks

VERSION: Final = 3
OWN_WORDS_SINCE: Final = 3  # an earlier graph also came from pasted and acted text
READABLE_VERSIONS: Final = (1, 2, 3)  # each only added fields
MANIFEST: Final = "manifest.json"
VECTORS: Final = "vectors.f32"
FILES: Final = "files/"
SPACES: Final = "spaces.jsonl"  # for the reader alone, and only if the person wrote in one
_MOST_SECRETS: Final = 1_000  # each is tried on every message


def _text(limit: int, *, blank: bool = False) -> AfterValidator:
    return AfterValidator(lambda value: checks.verbatim(value, "It", limit, blank=blank))


def _in_range(time: Any) -> Any:  # noqa: ANN401
    checks.moment(time, "It")
    return time


T = TypeVar("T")
Many = Annotated[list[T], Field(fail_fast=True)]  # or a million bad values make a million errors
Id = Annotated[str, Field(pattern=r"^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$")]
Hash = Annotated[str, Field(pattern=r"^[0-9a-f]{0,64}$")]
Number = Annotated[int, Field(ge=0, lt=2**31 - 1)]
Time = Annotated[AwareDatetime, AfterValidator(_in_range)]
Name = Annotated[str, _text(limits.NAME_CHARS)]
EntityName = Annotated[str, _text(NAME_CHARS)]
FilePath = Annotated[str, _text(4 * limits.PATH_CHARS)]
Prose = Annotated[str, _text(limits.CONTENT_CHARS, blank=True)]
Task = Literal["distil", "judge", "extract"]  # not "read": each store reads sentences for itself


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)


class Settings(Record):
    time_zone: Annotated[str, AfterValidator(checks.time_zone)] | None = None
    keep_turns_days: Annotated[int, Field(ge=1, le=limits.KEEP_DAYS)] | None = None
    keep_statements: bool | None = None


class Manifest(Record):
    format: Literal["ownmem-archive"]
    version: int
    exported_at: Time
    owner_id: Id
    fingerprint: Name | None  # None if there are no vectors
    dimensions: Annotated[int, Field(ge=0, le=limits.DIMENSIONS)]
    members: dict[str, int]  # the size of each, so that a lost one is noticed
    identity_signals: Many[dict[str, JsonValue]] = []  # for the reader alone
    settings: Settings = Settings()
    tombstones: dict[Hash, Id] = {}
    mark_secrets: Annotated[Many[Hash], Field(max_length=_MOST_SECRETS)] = []
    message_order: dict[Hash, Many[tuple[Hash, Id, Id | None]]] = {}  # mark, turn, the one before


class Version(Record):
    number: Annotated[Number, Field(ge=1)]
    content: Annotated[str, _text(limits.CONTENT_CHARS)]  # see private_text.py
    kind: Literal[Kind, "context"]
    metadata: Annotated[dict[str, Any], AfterValidator(checks.metadata)] = {}
    at: Time
    recorded_at: Time
    expires_at: Time | None = None
    superseded_at: Time | None = None
    valid_until: Time | None = None
    order: Number  # among all of the archive's versions
    chunks: Many[tuple[Number, Number]] = []  # the start and stop of each vector's text
    mentions: dict[EntityName, EntityName] = {}  # each name with its type
    relations: Many[tuple[EntityName, EntityName, EntityName]] = []  # source, type, target
    pending: Many[Task] = []


class Place(Record):
    area: Area
    path: FilePath
    ordinal: Number
    headings: Many[Prose] = []
    page: Number | None = None
    lines: tuple[Number, Number] | None = None


class Copied(Record):
    review: Id
    upto: Number
    is_confirmed: bool = False


class Item(Record):
    id: Id
    session_id: Name | None = None
    role: Name | None = None
    name: Annotated[str, _text(limits.NAME_CHARS, blank=True)] | None = None
    versions: Annotated[Many[Version], Field(min_length=1)]
    message_key: Hash | None = None
    project: Name | None = None
    client: Name | None = None
    mark: Hash | None = None
    author: Id | None = None
    shared_from: Name | None = None
    shared_as: Annotated[str, Field(pattern=r"^\d{1,10} [0-9a-f]{1,64}$")] | None = None
    absorbed_by: Id | None = None
    source_turns: Many[Id] = []
    place: Place | None = None
    copied: Copied | None = None
    dismissed: Many[Annotated[int, Field(ge=-(2**63), lt=2**63)]] = []  # hashes of statements
    pinned: Many[Annotated[int, Field(ge=0, lt=2**63)]] = []  # the same, or 0 for all of it

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        for earlier, later in zip(self.versions, self.versions[1:], strict=False):
            is_in_order = earlier.number < later.number and earlier.order < later.order
            if not is_in_order or earlier.superseded_at is None:
                raise ValueError("versions must be in order, and all but the last superseded")
        if (self.shared_from is None) != (self.shared_as is None):
            raise ValueError("a shared copy has both shared_from and shared_as")
        for version in self.versions:
            if (version.kind == CONTEXT) != (self.place is not None):
                raise ValueError("passages, and only they, have a place")
            if any({ends[0], ends[2]} - version.mentions.keys() for ends in version.relations):
                raise ValueError("both ends of a relation must be mentioned")
        return self


class Conflict(Record):
    id: Id
    existing_id: Id
    new_id: Id
    reason: Prose
    opened_at: Time
    resolution: Action | None = None
    versions_before: Number  # how many of the archive's versions were recorded before it


class Fold(Record):
    id: Id
    into: EntityName
    automatic: bool
    at: Time
    order: Number


class Entity(Record):
    id: Id
    name: EntityName
    fold: Fold | None = None
    label: EntityName | None = None  # the name and the type that the person gave it
    type: EntityName | None = None
    removed: bool = False


class EntityConflict(Record):
    id: Id
    existing: EntityName
    new: EntityName
    reason: Prose
    opened_at: Time
    resolution: Action | None = None
    fold_id: Id | None = None


class Context(Record):
    id: Id
    type: ContextType
    path: FilePath
    added_at: Time
    detached: bool = False
    project: Name | None = None
    exclude: Many[FilePath] | None = None

    @model_validator(mode="after")
    def _is_named_well(self) -> Self:
        name = re.sub(r"^[A-Za-z]:/", "d/", self.path)  # only one drive is taken off a name
        if self.type == "upload" and names.upload_name(name) != name:
            raise ValueError("this is not the name of an upload")
        return self


class Document(Record):
    area: Area
    path: FilePath
    context_id: Id | None = None
    sha256: Hash
    problem: Prose | None = None


class RowStep(Record):
    table: Literal["items", "conflicts"]
    id: Id
    before: dict[Literal["absorbed_by", "resolution"], None] | None
    after: dict[Literal["absorbed_by", "resolution"], Id | Action | None]

    @model_validator(mode="after")
    def _fits_its_table(self) -> Self:
        column = {"items": "absorbed_by", "conflicts": "resolution"}[self.table]
        if [*self.after] != [column] or self.before not in ({column: None}, None):
            raise ValueError("this step does not fit its table")
        if self.before is None and self.table == "items":
            raise ValueError("no step deletes an item")
        return self


class VersionStep(Record):
    item: Id
    number: Number
    retired: bool

    @model_validator(mode="after")
    def _adds_a_later_version(self) -> Self:
        if not self.retired and self.number < 2:
            raise ValueError("no step adds a first version")
        return self


class CurrentStep(Record):
    item: Id
    current: Number


class TurnsStep(Record):
    item: Id
    turns: Many[Id]


class Entry(Record):
    id: Id
    action: Literal["resolve", "fold", "conflict"]
    subject: Id
    at: Time
    steps: Many[RowStep | VersionStep | CurrentStep | TurnsStep]


class CopiedFile(Record):
    review: Id
    address: Name  # a hash, or for the trail of an item a pair of ids
    digest: Name


class Contents(Record):
    """Each field is a member of JSON lines, named by `member`."""

    memories: list[Item]
    conflicts: list[Conflict]
    entities: list[Entity]
    entity_conflicts: list[EntityConflict]
    contexts: list[Context]
    documents: list[Document]
    journal: list[Entry]
    copies: list[CopiedFile]


def most_unpacked(packed_bytes: int) -> int:
    """What an archive of this size may unpack to, so that a small one cannot be a bomb."""
    return max(limits.SPOOL_BYTES, limits.ARCHIVE_RATIO * packed_bytes)


def member(field: str) -> str:
    return f"{field.replace('_', '-')}.jsonl"
