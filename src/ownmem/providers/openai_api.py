"""Models behind an OpenAI-compatible endpoint: OpenAI, OpenRouter, Ollama and the like."""

import asyncio
import os
import threading
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, Final, TypeVar
from urllib.parse import parse_qsl

from ownmem.errors import ProviderError
from ownmem.providers.llm import BadReplyError, RefusedError
from ownmem.runtime import extras
from ownmem.runtime.locks import Lock

if TYPE_CHECKING:
    from openai import AsyncOpenAI

R = TypeVar("R")

OPENAI_URL: Final = "https://api.openai.com/v1"
_TEXTS_PER_REQUEST: Final = 96  # Gemini takes 100, and Cohere 96
_REFUSALS: Final = (400, 403, 413, 422, 451)  # of one prompt, as too long or by a filter

_ADVICE: Final = {
    **dict.fromkeys((401, 403), "Check the key."),
    402: "Check the account's credit.",
    404: "Check the URL and the model's name.",
    429: "A rate limit was reached. Try again later.",
}


class _Loop:
    """Requests run here because only a coroutine can be cut off wherever it stands."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._running: tuple[threading.Thread, asyncio.AbstractEventLoop] | None = None
        self._inherited: list[object] = []

    def run(self, request: Awaitable[R], seconds: float) -> R:
        with self._lock:
            if self._running is None or not self._running[0].is_alive():  # as after a fork
                self._inherited.append(self._running)  # closing it would deafen the parent's
                loop = asyncio.new_event_loop()
                thread = threading.Thread(target=loop.run_forever, name="ownmem-api", daemon=True)
                thread.start()
                self._running = thread, loop
            loop = self._running[1]
        return asyncio.run_coroutine_threadsafe(asyncio.wait_for(request, seconds), loop).result()


_LOOP: Final = _Loop()


class _Endpoint:
    def __init__(
        self,
        model: str,
        *,
        base_url: str = OPENAI_URL,
        api_key: str | None = None,
        timeout: float = 60,
        max_retries: int = 2,
    ) -> None:
        with extras.needed("openai", by=type(self).__name__):
            import openai  # noqa: F401
        self.model = model
        self._base_url = base_url
        self._api_key = api_key
        self._timeout = timeout
        self._max_retries = max_retries
        self._clients: dict[int, AsyncOpenAI] = {}  # by process: none uses another's sockets

    def _request(self, send: "Callable[[AsyncOpenAI], Awaitable[R]]") -> R:
        """`timeout` bounds the whole of it, retries included."""
        if os.getpid() not in self._clients:
            self._clients[os.getpid()] = self._new_client()
        reply = _LOOP.run(send(self._clients[os.getpid()]), self._timeout)
        if isinstance(error := getattr(reply, "error", None), dict):  # OpenRouter's, inside a 200
            status = int(code) if (code := str(error.get("code"))).isdecimal() else 502
            if status in _REFUSALS:
                raise RefusedError(f"was a refusal, HTTP {status}")
            raise self._failure(status)
        return reply

    def _new_client(self) -> "AsyncOpenAI":
        from openai import AsyncOpenAI

        # Given no key, the SDK would send the environment's OpenAI key to whatever URL this is.
        url, _, query = self._base_url.partition("?")  # such as Azure's api-version
        client = AsyncOpenAI(
            base_url=url,
            default_query=dict(parse_qsl(query)),
            api_key=self._api_key or "no-key",
            timeout=self._timeout,
            max_retries=self._max_retries,
        )
        client.organization = client.project = None  # these too are taken from the environment
        client._custom_headers = {}
        return client

    def _failure(self, status: int) -> ProviderError:
        advice = _ADVICE.get(
            status, "Try again later." if status >= 500 else "It refused the request."
        )
        return ProviderError(f"The endpoint of {self.model} answered HTTP {status}. {advice}")

    @contextmanager
    def _provider_errors(self) -> Iterator[None]:
        """Name the cause without the response's body, which may quote memory text or the key."""
        import openai

        try:
            yield
        except openai.APIStatusError as error:
            raise self._failure(error.status_code) from None
        except (openai.APITimeoutError, TimeoutError):
            raise ProviderError(
                f"The endpoint of {self.model} timed out after {self._timeout:g} s."
            ) from None
        except openai.APIConnectionError:
            raise ProviderError(
                f"The endpoint of {self.model} could not be reached. Check its URL."
            ) from None
        except (openai.OpenAIError, ValueError, TypeError, AttributeError, LookupError):
            raise ProviderError(
                f"The endpoint of {self.model} did not answer in OpenAI's format. Check its URL."
            ) from None


class OpenAIEmbedder(_Endpoint):
    """An embedding model at `base_url`. Local servers need no `api_key`."""

    @property
    def fingerprint(self) -> str:
        return f"openai:{self.model}"

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        starts = range(0, len(texts), _TEXTS_PER_REQUEST)
        return [v for n in starts for v in self._embed(list(texts[n : n + _TEXTS_PER_REQUEST]))]

    def _embed(self, texts: list[str]) -> list[list[float]]:
        from openai.types import CreateEmbeddingResponse

        with self._provider_errors():
            reply = self._request(
                # With no encoding_format: the SDK would add one, and providers differ on each.
                lambda client: client.post(
                    "/embeddings",
                    body={"model": self.model, "input": texts},
                    cast_to=CreateEmbeddingResponse,
                )
            )
            # Some servers leave out an index of zero.
            return [row.embedding for row in sorted(reply.data, key=lambda row: row.index or 0)]


class OpenAILLM(_Endpoint):
    """A chat model at `base_url`. Local servers need no `api_key`.

    `timeout` bounds each request, retries included. If the provider refuses a prompt (HTTP 400,
    403, 413, 422 or 451, or an answer with no message), `index()` halves it down to the one text,
    sets that aside, and names its id in `.warnings`. `index(rebuild=True)` tries it again. Nothing
    is set aside if a harmless prompt is refused too.
    """

    def complete(self, system: str, user: str) -> str:
        from openai import APIStatusError

        with self._provider_errors():
            try:
                reply = self._request(
                    lambda client: client.chat.completions.create(
                        model=self.model,
                        messages=[
                            {"role": "system", "content": system},
                            {"role": "user", "content": user},
                        ],
                    )
                )
            except APIStatusError as error:
                if error.status_code in _REFUSALS:
                    raise RefusedError(f"was a refusal, HTTP {error.status_code}") from None
                raise
            choice = reply.choices[0] if reply.choices else None
            if choice and choice.finish_reason == "length":
                raise BadReplyError("was cut off")
            if not choice or not choice.message or choice.finish_reason == "content_filter":
                raise RefusedError("had no message")
            if choice.message.refusal:
                raise RefusedError("was a refusal")
            content: object = choice.message.content or ""
            if isinstance(content, list):  # a reasoning model's parts
                return "".join(part["text"] for part in content if part.get("type") == "text")
            return str(content)


class OpenAITranscriber(_Endpoint):
    """A speech model at `base_url`. Whisper gives times, and most others only the text."""

    def transcribe(self, data: bytes, name: str) -> list[tuple[float, str]]:
        """Each stretch of speech, after the second at which it starts."""
        ending = name.lower().rpartition(".")[2].replace("opus", "ogg")
        file = f"audio.{ending}", data

        async def send(client: "AsyncOpenAI") -> Any:  # noqa: ANN401
            from openai import BadRequestError

            create = client.audio.transcriptions.create
            if "transcribe" not in self.model:  # OpenAI's models of that name refuse to give times
                with suppress(BadRequestError):  # and so may one under a deployment's name
                    return await create(model=self.model, file=file, response_format="verbose_json")
            return await create(model=self.model, file=file, response_format="json")

        with self._provider_errors():
            reply = self._request(send)
            segments = getattr(reply, "segments", None) or ()
            return [(each.start, each.text) for each in segments] or [(0, reply.text)]
