"""The settings of the daemon and its clients: the environment first, then `config.env`."""

import io
import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from ownmem import limits
from ownmem.client import caller
from ownmem.client.errors import SettingsError

if TYPE_CHECKING:
    from dotenv.parser import Binding

HOST = "127.0.0.1"
CONFIG_FILE = "config.env"


@dataclass(frozen=True, slots=True)
class Settings:
    """Each field is set by its name in capitals after `OWNMEM_`. The manual shows its comment."""

    # Holds `config.env`, `daemon.log`, the daemon's key and the folder store. It is read from the
    # environment alone, and is by default `ownmem` in your account's data folder.
    home: Path
    # The daemon's port.
    port: int = 7466
    # A `postgresql://` URL. Without one, the store is folders in the home.
    database_url: str | None = field(default=None, repr=False)
    # The most connections to Postgres.
    pool_size: int = limits.POOL_SIZE
    # Alone, a local ONNX model's Hugging Face name or folder. With a URL or a key, a model of an
    # OpenAI-compatible API.
    embedding_model: str | None = None
    # That API's address. With only a key, it is OpenAI's.
    embedding_url: str | None = None
    # That API's key. `OPENAI_API_KEY` is never used in place of any key here.
    embedding_key: str | None = field(default=None, repr=False)
    # The folder of a reader that you have trained.
    reader: str | None = None
    # A language model of an OpenAI-compatible API.
    llm_model: str | None = None
    # That API's address, by default OpenAI's.
    llm_url: str | None = None
    # That API's key.
    llm_key: str | None = field(default=None, repr=False)
    # A model of an OpenAI-compatible API that transcribes recordings.
    transcription_model: str | None = None
    # That API's address, by default OpenAI's.
    transcription_url: str | None = None
    # That API's key.
    transcription_key: str | None = field(default=None, repr=False)
    # What else the language model should keep or leave out of distilled facts.
    distil_instructions: str | None = None
    # `latest` settles sure conflicts without review.
    on_conflict: Literal["hold", "latest"] = "hold"
    # The erasure log's absolute path, by default `<home>-erasures/log`. `none` keeps no log.
    erasure_log: str | None = None
    # Secrets are masked in turns. `true` masks them everywhere, and `false` nowhere.
    redact_secrets: bool | None = None
    # How long turns are kept, for whoever has no setting of their own. By default, for ever.
    keep_turns_days: int | None = None
    # Whether a turn's statements are saved as facts when its time is up.
    keep_statements: bool = False
    # The secret that identity signals are hashed with.
    identity_key: str | None = field(default=None, repr=False)
    # Every caller shows a key. `none` lets in any program on the machine.
    auth: Literal["none", "required"] = "required"
    # The address to listen on. Another is refused with `OWNMEM_AUTH=none`.
    host: str = HOST
    # Where browsers and MCP clients reach the daemon, if not at its own address.
    public_url: str | None = None
    # The `iss` of your sign-in provider's tokens.
    jwt_issuer: str | None = None
    # What a token's `aud` must name, if it has one.
    jwt_audience: str | None = None
    # The `azp` or `client_id` that a token may have, with commas between. Only with this list may a
    # token lack an `aud`.
    jwt_clients: tuple[str, ...] = ()
    # The scopes that clients are told to ask for in place of ownmem's own, with commas between.
    jwt_scopes: tuple[str, ...] = ()
    # Where the provider's public keys are.
    jwks_url: str | None = None
    # Requests a minute for each key, over all workers and machines.
    rate_limit: int | None = None
    # How many versions of memories, turns and passages one person may store. It is checked before
    # the work, so one document or archive can overshoot it.
    quota_items: int | None = None

    @property
    def url(self) -> str:
        """Where this machine reaches the daemon."""
        host = {"0.0.0.0": HOST, "::": "::1"}.get(self.host, self.host)
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}"

    @property
    def is_local(self) -> bool:
        """Whether the daemon is for this machine alone."""
        return self.host == HOST and self.public_url is None

    @property
    def needs_keys(self) -> bool:
        return self.auth == "required"


_FIELDS = {f"OWNMEM_{each.name.upper()}": each.name for each in fields(Settings)[1:]}
_LARGEST = {
    "port": 65535,
    "pool_size": limits.RESULTS,
    "keep_turns_days": limits.KEEP_DAYS,
    "rate_limit": 10**8,
    "quota_items": 10**8,
}
_SWITCHES = ("redact_secrets", "keep_statements")
_LISTS = ("jwt_clients", "jwt_scopes")
_YES, _NO = ("true", "1", "yes", "on"), ("false", "0", "no", "off")
_CHOICES = {"on_conflict": ("hold", "latest"), "auth": ("none", "required")}


def load(environment: Mapping[str, str]) -> Settings:
    home = home_of(environment)
    given = _configured(home / CONFIG_FILE)
    given |= {name: environment[name] for name in _FIELDS if environment.get(name, "").strip()}
    values = {_FIELDS[name]: _parsed(name, text.strip()) for name, text in given.items()}
    settings = Settings(home, **values)  # type: ignore[arg-type]
    for provider in ("embedding", "llm", "transcription"):
        if f"{provider}_model" not in values and {f"{provider}_url", f"{provider}_key"} & {*values}:
            raise SettingsError(f"Set OWNMEM_{provider.upper()}_MODEL too, to name the model.")
    _check_service(settings)
    return settings


def _check_service(settings: Settings) -> None:
    jwt = (settings.jwt_issuer, settings.jwt_audience or settings.jwt_clients, settings.jwks_url)
    if any(jwt) and not all(jwt):
        raise SettingsError(
            "Set OWNMEM_JWT_ISSUER and OWNMEM_JWKS_URL together, with OWNMEM_JWT_AUDIENCE or "
            "OWNMEM_JWT_CLIENTS."
        )
    if not settings.needs_keys and (settings.host != HOST or any(jwt)):
        raise SettingsError(
            "OWNMEM_HOST and a JWT issuer need OWNMEM_AUTH=required. Without it, any caller could "
            "read anyone's memory."
        )
    for name, url in (("PUBLIC", settings.public_url), ("JWKS", settings.jwks_url)):
        if url and not url.startswith(("https://", "http://")):
            raise SettingsError(f"OWNMEM_{name}_URL must start with https:// or http://.")


def home_of(environment: Mapping[str, str]) -> Path:
    if given := environment.get("OWNMEM_HOME", "").strip():
        return Path(os.path.realpath(os.path.expanduser(given)))
    from platformdirs import user_data_path

    return user_data_path("ownmem", appauthor=False).resolve()


def _parsed(name: str, text: str) -> str | int | tuple[str, ...]:
    if _FIELDS[name] in _LISTS:
        if not re.fullmatch(r"[\s!#-\[\]-~]+", text, re.ASCII):  # what a scope may hold (RFC 6749)
            raise SettingsError(f"{name} must be a list with commas, in ASCII and with no quotes.")
        return tuple(text.replace(",", " ").split())
    if _FIELDS[name] in _SWITCHES:
        if text.lower() not in _YES + _NO:
            raise SettingsError(f"{name} must be true or false.")
        return text.lower() in _YES
    if choices := _CHOICES.get(_FIELDS[name]):
        if text.lower() not in choices:
            raise SettingsError(f"{name} must be {' or '.join(choices)}.")
        return text.lower()
    if (largest := _LARGEST.get(_FIELDS[name])) is None:
        return text
    if not (text.isdecimal() and len(text) < 10 and 1 <= int(text) <= largest):
        raise SettingsError(f"{name} must be a whole number from 1 to {largest}.")
    return int(text)


def unsaved(path: Path, environment: Mapping[str, str]) -> dict[str, str]:
    """The settings of an environment that a `config.env` does not have."""
    saved = _configured(path)
    given = {name: environment.get(name, "").strip() for name in _FIELDS}
    return {name: text for name, text in given.items() if text and text != saved.get(name)}


def text_with(path: Path, values: Mapping[str, str]) -> str:
    """A `config.env` with these values, and its other lines as they are."""
    kept = (line.original.string for line in _lines(path) if (line.key or "").upper() not in values)
    escaped = {name: re.sub(r"['\\]", r"\\\g<0>", value) for name, value in values.items()}
    added = (f"{name}='{value}'" for name, value in escaped.items())
    return "\n".join(["".join(kept).rstrip(), *added]).lstrip() + "\n"


def _lines(path: Path) -> list["Binding"]:
    try:
        data = path.read_bytes()
    except FileNotFoundError:
        return []
    except OSError as error:
        raise SettingsError(f"{path} could not be read: {error.strerror}.") from None
    from dotenv.parser import parse_stream

    # The encoding is never guessed from the letters: a wrong guess would change a password.
    text = data.decode(json.detect_encoding(data), errors="replace")
    return list(parse_stream(io.StringIO(text, newline=None)))


def _configured(path: Path) -> dict[str, str]:
    values = {}
    for line in _lines(path):
        source = line.original.string  # starts with the blank lines above it
        number = line.original.line + source.removesuffix(source.lstrip()).count("\n")
        name = (line.key or "").upper()
        if caller.names_a_person(name):
            raise SettingsError(
                f"{path} sets {name}, but the owner is not a setting. Every client of this home "
                "reads that file, so they would all become one person. Remove the line, and set "
                "the variable in the environment of each client."
            )
        if line.error or (name and (name not in _FIELDS or line.value is None)):
            raise SettingsError(
                f"{path}, line {number}: expected NAME=value, with a name from "
                f"{', '.join(_FIELDS)}."
            )
        if "\N{REPLACEMENT CHARACTER}" in (line.value or ""):
            raise SettingsError(f"{path}, line {number}: not UTF-8. Save the file as UTF-8.")
        values[name] = line.value or ""
    return {name: value for name, value in values.items() if value.strip()}
