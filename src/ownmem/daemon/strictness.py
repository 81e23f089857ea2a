"""Nothing in a request is ignored: a stray `user_id` must not write to the default owner."""

from collections.abc import Callable, Coroutine, Iterable
from typing import Any
from urllib.parse import unquote_to_bytes

from fastapi import Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel, ConfigDict, model_validator

from ownmem.client import caller
from ownmem.daemon import principals
from ownmem.errors import InvalidInputError, InvalidOwnerError

_REPEATABLE = {"kinds"}


def refuse_owner_fields(names: Iterable[str]) -> None:
    if any(map(caller.names_a_person, names)):
        raise InvalidOwnerError(
            "The person is named by a header, never in the body or the query. "
            f"Send {caller.USER_HEADER} or {caller.OWNER_HEADER}."
        )


def _require_utf8(request: Request) -> None:
    """The server replaces what it cannot decode, which would make two names one."""
    try:
        unquote_to_bytes(request.scope["raw_path"] + b"?" + request.scope["query_string"]).decode()
    except UnicodeDecodeError:
        raise InvalidInputError("The URL must be percent-encoded UTF-8.") from None


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    @model_validator(mode="before")
    @classmethod
    def _names_nobody(cls, given: object) -> object:
        if isinstance(given, dict):
            refuse_owner_fields(given)
        return given


class StrictRoute(APIRoute):
    """Admits the caller. Refuses unknown and repeated query parameters and stray bodies."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        known = {parameter.alias for parameter in self.dependant.query_params}
        takes_body = bool(self.dependant.body_params) or "requestBody" in (self.openapi_extra or {})

        async def checked(request: Request) -> Response:
            await principals.admit(request, self.name)
            caller.from_headers(request.headers.items())  # on the operator's routes too
            _require_utf8(request)
            if unknown := request.query_params.keys() - known:
                refuse_owner_fields(unknown)
                names = ", ".join(sorted(known)) or "none"
                raise InvalidInputError(f"Unknown query parameter. This route takes: {names}.")
            for name in known - _REPEATABLE:
                if len(request.query_params.getlist(name)) > 1:
                    raise InvalidInputError(f"{name} was sent twice. Send it once.")
            if not takes_body and (await request.body()).strip() not in (b"", b"{}"):
                raise InvalidInputError(
                    "This route takes no body. The person is named by a header."
                )
            return await handle(request)

        return checked
