"""`ownmem.connect`: handles whose memory is on a server."""

import copy
import inspect
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from datetime import datetime
from functools import cached_property, wraps
from pathlib import Path
from typing import IO, Any, Self, TypeVar
from uuid import UUID

from ownmem import limits
from ownmem.client.http import EXPORTED_HEADER, Client, Json, encoded, segment
from ownmem.client.wire import hints_of, typed
from ownmem.errors import InvalidInputError, NotFoundError
from ownmem.handle import OwnerMemory
from ownmem.handle.routes import ROUTES
from ownmem.handle.space import SpaceMemory
from ownmem.records import Erased, Indexed, Progress
from ownmem.records.documents import Document
from ownmem.records.spaces import Member
from ownmem.records.transfer import Exported, Restored
from ownmem.runtime.disk import whole_file
from ownmem.values import checks
from ownmem.values.arguments import KEEP
from ownmem.values.messages import plain_message
from ownmem.values.owner import Owner, owner_of_space, owner_of_user, parse_owner_id

T = TypeVar("T")


def connect(url: str, *, key: str | None = None, timeout: float | None = None) -> "Server":
    """The ownmem server at `url`. Nothing is sent until a handle's first call.

    The daemon of your own home, which `OWNMEM_HOME` names, needs no `key`.
    `timeout` is the longest silence from the server, in seconds.
    """
    return Server(Client.of_url(url, None, os.environ, key=key, timeout=timeout))


class Server:
    """Gives handles as an `Engine` does. Share it between threads."""

    def __init__(self, client: Client) -> None:
        self._client = client

    def for_owner(self, owner_id: UUID | str) -> OwnerMemory:
        """The memory of the person with this UUID."""
        return RemoteMemory(self._client.acting_for(Owner(parse_owner_id(owner_id))))

    def for_user(self, user_id: str | int) -> OwnerMemory:
        """The memory of the person with this id in your sign-in system."""
        return RemoteMemory(self._client.acting_for(owner_of_user(user_id)))

    def for_space(self, space_id: str | int) -> SpaceMemory:
        """The memory of a space. A person's key may only read it, and only as a member."""
        return RemoteSpace(self._client.acting_for(owner_of_space(space_id)))

    def default_owner(self) -> OwnerMemory:
        """The memory of the key's person or, with no key, of the daemon's default owner."""
        return RemoteMemory(self._client)

    def close(self) -> None:
        """It holds no connection. This is here for programs that were written for an `Engine`."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()


class RemoteMemory(OwnerMemory):
    """Methods that are not spelled out here follow from their route."""

    def __init__(self, client: Client) -> None:
        self._client = client

    @cached_property
    def owner_id(self) -> UUID:
        owner = self._client.owner
        return owner.id if owner else UUID(self._client.call("GET", "/v1/whoami")["owner_id"])

    def add_document(
        self,
        path: str | os.PathLike[str],
        *,
        exclude: Iterable[str] | None = None,
        project: str | None = None,
    ) -> Document:
        given = os.fspath(path) if isinstance(path, os.PathLike) else path
        absolute = Path(checks.exact(given, "path", limits.PATH_CHARS)).expanduser().absolute()
        patterns = [exclude] if isinstance(exclude, str) else _sendable("exclude", exclude)
        body = {"path": str(absolute), "exclude": patterns, "project": project}
        return _as(Document, self._call("add_document", body))

    def upload_document(self, data: bytes, *, name: str, project: str | None = None) -> Document:
        if not isinstance(data, bytes | bytearray | memoryview):
            raise InvalidInputError("data must be bytes.")
        query = {"name": checks.name(name, "name"), "project": project}
        return _as(Document, self._call("upload_document", bytes(data), query))

    def update_scratchpad(
        self, /, *, if_version: str | None = None, **fields: object
    ) -> dict[str, Any]:
        checked = checks.json_object(fields, "The scratchpad", limits.SCRATCHPAD_BYTES)
        query = {"if_version": checks.optional_name(if_version, "if_version")}
        return dict(self._call("update_scratchpad", checked, query))

    def index(self, *, rebuild: bool = False, progress: Progress | None = None) -> Indexed:
        report = progress or (lambda _done, _total: None)
        return _as(Indexed, self._client.follow(ROUTES["index"].path, {"rebuild": rebuild}, report))

    def export(self, to: str | os.PathLike[str] | IO[bytes]) -> Exported:
        with ExitStack() as stack:
            answer = stack.enter_context(self._client.response("GET", ROUTES["export"].path))
            try:
                if isinstance(to, str | os.PathLike):
                    to = stack.enter_context(whole_file(Path(to).expanduser()))
                for part in answer.iter_bytes():
                    to.write(part)
            except OSError as error:
                raise InvalidInputError(
                    f"The archive could not be written: {error.strerror}."
                ) from None
            return Exported(*map(int, answer.headers[EXPORTED_HEADER].split(",")))

    def restore(self, source: str | os.PathLike[str] | IO[bytes]) -> Restored:
        with ExitStack() as stack:
            try:
                if isinstance(source, str | os.PathLike):
                    source = stack.enter_context(Path(source).expanduser().open("rb"))
                # A copy, since its size must be known and it may be a pipe.
                shutil.copyfileobj(source, archive := stack.enter_context(tempfile.TemporaryFile()))
                archive.seek(0)
            except OSError as error:
                raise InvalidInputError(
                    f"The archive could not be read: {error.strerror}."
                ) from None
            return _as(Restored, self._call("restore", archive))

    def erase(self) -> Erased:
        return _as(Erased, self._call("erase"))

    def _call(
        self, name: str, body: object = None, query: Mapping[str, object] | None = None
    ) -> Json:
        return self._client.call(ROUTES[name].verb, ROUTES[name].path, body, query=query)


class RemoteSpace(RemoteMemory, SpaceMemory):
    def add_member(
        self, owner_id: UUID | str, *, read_only: bool = False, name: str | None = None
    ) -> Member:
        path, body = f"/v1/members/{parse_owner_id(owner_id)}", {"read_only": read_only}
        return _as(Member, self._client.call("PUT", path, body | {"name": name}))

    def remove_member(self, owner_id: UUID | str) -> None:
        self._client.call("DELETE", f"/v1/members/{parse_owner_id(owner_id)}")

    def members(self) -> list[Member]:
        return _as(list[Member], self._client.call("GET", "/v1/members"))


def client_of(memory: OwnerMemory) -> Client:
    """For ownmem's own surfaces, where they need more than the public methods."""
    assert isinstance(memory, RemoteMemory)
    return memory._client


def impatient(memory: OwnerMemory, seconds: float) -> OwnerMemory:
    """The same memory, but a server that is silent for `seconds` holds no thread longer."""
    if isinstance(memory, RemoteMemory):
        memory = copy.copy(memory)
        memory._client = client = copy.copy(memory._client)
        client.timeout = min(seconds, client.timeout or seconds)
    return memory


def _as(kind: type[T], value: Json) -> T:
    record: T = typed(kind, value)
    return record


def _twin(method: Callable[..., object]) -> Callable[..., object]:
    @wraps(method)
    def call(self: RemoteMemory, /, *args: object, **kwargs: object) -> object:
        _, *given = inspect.signature(method).bind(self, *args, **kwargs).arguments.items()
        for name, value in given:
            if hints_of(method)[name] in (int, int | None) and isinstance(value, str):
                checks.count(value, name)  # a query would pass it off as a number
        sent = {name: _sendable(name, value) for name, value in given if value is not KEEP}
        return typed(hints_of(method)["return"], _invoke(self._client, method.__name__, **sent))

    return call


def _invoke(client: Client, method: str, /, **arguments: object) -> Json:
    """Call a method of the handle by its route, with arguments that are fit for JSON."""
    route = ROUTES[method]
    path = route.path
    for name, slot in (("id", "{id}"), ("path", "{path:path}")):
        if slot in path:
            path = path.replace(slot, _in_path(name, arguments.pop(name)))
    if route.has_body:
        answer = client.call(route.verb, path, arguments)
    else:
        query = {name: _in_query(value) for name, value in arguments.items()}
        answer = client.call(route.verb, path, query=query)
    return answer[route.wrap] if route.wrap else answer


def _in_path(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise InvalidInputError(f"{name} must be a str.")
    is_unusable = not value or len(value) > limits.PATH_CHARS
    if name == "path" and is_unusable:
        raise InvalidInputError("path must be neither blank nor over-long.")
    if name == "id" and (is_unusable or "/" in value or value in (".", "..")):  # another route
        raise NotFoundError("No such memory.")
    return segment(value)


def _in_query(value: object) -> object:
    if isinstance(value, list):
        return value or ""  # left out, an empty list would mean no filter
    return value if isinstance(value, str | None) else encoded(value)


def _sendable(name: str, value: Any) -> object:  # noqa: ANN401
    if name in ("metadata", "where") and value is not None:
        return checks.metadata(value, name)  # JSON would quietly turn a key such as 1 into "1"
    if name in ("messages", "memories"):
        return [_item(name, n, each) for n, each in enumerate(checks.batch(value, name))]
    if name == "kinds" and isinstance(value, str):
        return [value]
    if isinstance(value, datetime):
        return value.isoformat()
    is_list = isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)
    return list(value) if is_list else value


def _item(name: str, position: int, item: object) -> object:
    try:
        if name == "messages":
            author = item.get("author") if isinstance(item, Mapping) else None
            signed = {"author": str(author)} if isinstance(author, str | UUID) else {}
            # One that is skipped keeps the positions.
            item = (plain_message(item) or {"role": "tool"}) | signed
        return (
            {key: _sendable(key, item[key]) for key in item} if isinstance(item, Mapping) else item
        )
    except InvalidInputError as error:
        raise InvalidInputError(f"{name}[{position}]: {error} Nothing was saved.") from None


for _name, _route in ROUTES.items():
    if not _route.is_special:
        setattr(RemoteMemory, _name, _twin(getattr(OwnerMemory, _name)))
