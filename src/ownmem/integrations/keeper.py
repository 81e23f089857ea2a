"""What every adapter does around a model's call: it briefs and it stores, and neither may fail."""

import asyncio
import inspect
import logging
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Final, NamedTuple, TypedDict, TypeVar

from ownmem import limits
from ownmem.client.remote import impatient
from ownmem.errors import InvalidInputError, OwnmemError
from ownmem.handle import OwnerMemory
from ownmem.integrations.binding import bound
from ownmem.integrations.exchanges import Exchange, Turn
from ownmem.runtime.offloading import Workers
from ownmem.values import checks
from ownmem.values.owner import owner_of_space

R = TypeVar("R")

_ASIDE: Final = "(From your memory of the user, who did not type this.)\n"
_RETRIED_TURNS: Final = 20  # a session with more is past its first exchange
_WORKERS: Final = Workers()  # not those of `aio`, which a memory that hangs would use up

log = logging.getLogger("ownmem")


class Options(TypedDict, total=False):
    """What every adapter takes, beside `session_id`.

    The stable part of the brief follows your system prompt, where a provider's cache keeps it. The
    rest follows the user's last message, in that request alone. With the Agents SDK, and with
    Responses whose history OpenAI may hold, the rest ends the instructions instead. A thread that
    Anthropic holds, such as a tool runner's, keeps each brief, and a later turn gets all of its
    brief after the user's message.

    A first message that is sent again is known only by a provider's client or in TypeScript, with a
    `session_id`. A message that a guardrail stopped, and that stays in the history with no answer,
    counts as part of the next. A turn past the limit on content is stored in up to ten parts, and
    in TypeScript in one, with a mark where the rest was cut. Storing that has begun goes on past
    the `timeout`.

    Attributes:
        project: Brief from this project, and file the turns in it.
        max_tokens: The most that the brief may take. 500 by default.
        sensitive: False leaves what is sensitive out of the brief.
        spaces: Also brief from these spaces. Turns are stored for the person alone.
        timeout: Seconds to wait for the brief, and again for storing. 5 by default.
        on_error: Called with each fault of memory. What it raises reaches the caller.
        store: False briefs, and stores nothing.
    """

    project: str | None
    max_tokens: int
    sensitive: bool
    spaces: Iterable[str] | None
    timeout: float
    on_error: Callable[[Exception], object] | None
    store: bool


class Briefing(NamedTuple):
    stable: str = ""  # for the system prompt, where a provider's cache keeps it
    rest: str = ""

    @property
    def aside(self) -> str:
        """The rest, to follow the user's words: in the system prompt it would spoil the cache."""
        return self.rest and _ASIDE + self.rest


def joined(*texts: str | None) -> str:
    return "\n\n".join(filter(None, texts))


@dataclass
class Keeper:
    """Each step has a coroutine for a twin. After a fault, a step gives an empty result."""

    mem: OwnerMemory
    session_id: str | None = None
    project: str | None = None
    max_tokens: int = 500
    sensitive: bool = True
    spaces: Iterable[str] | None = None
    timeout: float = 5
    on_error: Callable[[Exception], object] | None = None
    store: bool = True
    # With a provider's own client, a first message that comes again is a retry.
    is_resent: bool = field(default=False, init=False)

    def __post_init__(self) -> None:
        """A wrong option is the program's fault, and failing open would hide it."""
        checks.optional_name(self.session_id, "session_id")
        checks.optional_name(self.project, "project")
        checks.count(self.max_tokens, "max_tokens", limits.BRIEF_TOKENS)
        if self.spaces is not None:
            self.spaces = checks.batch(self.spaces, "spaces")
            for each in self.spaces:
                owner_of_space(each)
        if type(self.timeout) not in (int, float) or not 0 < self.timeout < math.inf:
            raise InvalidInputError("timeout must be a number of seconds above 0.")
        if type(self.sensitive) is not bool or type(self.store) is not bool:
            raise InvalidInputError("sensitive and store must each be True or False.")
        if not (self.on_error is None or callable(self.on_error)):
            raise InvalidInputError("on_error must be a function that takes the error.")
        self.mem = impatient(bound(self.mem), self.timeout + 1)  # so that ours runs out first

    def hear(self, messages: Iterable[object], after: str | None = None) -> Exchange:
        try:
            return Exchange.ending(messages, after)
        except InvalidInputError as error:
            self._report("The user's message was not read", error)
            return Exchange()

    def brief(self, query: str) -> Briefing:
        return self._wait("The model got no brief", lambda: self._brief(query)) or Briefing()

    async def abrief(self, query: str) -> Briefing:
        return await self._await("The model got no brief", lambda: self._brief(query)) or Briefing()

    def keep(self, exchange: Exchange, reply: str, *, with_user: bool = True) -> None:
        if self.store:
            self._wait("A turn may be lost", lambda: self._keep(exchange, reply, with_user))

    async def akeep(self, exchange: Exchange, reply: str, *, with_user: bool = True) -> None:
        if self.store:
            await self._await("A turn may be lost", lambda: self._keep(exchange, reply, with_user))

    def _brief(self, query: str) -> Briefing:
        brief = self.mem.brief_parts(
            query,
            profile=True,
            max_tokens=self.max_tokens,
            project=self.project,
            sensitive=self.sensitive,
            spaces=self.spaces,
        )
        return Briefing(brief.stable, brief.text.removeprefix(brief.stable).strip())

    def _keep(self, exchange: Exchange, reply: str, with_user: bool) -> None:
        asked = exchange.user_turns()
        turns = (asked if with_user else []) + exchange.reply_turns(reply)
        if turns and self.is_resent and exchange.place is None:
            held = self._first_tries(asked)
            turns = [each for each in turns if (each["role"], each["content"]) not in held]
        if turns:
            self.mem.add_messages(turns, session_id=self.session_id, project=self.project)

    def _first_tries(self, asked: list[Turn]) -> list[tuple[str | None, str]]:
        """The session's turns, if it has heard these words and no others."""
        turns = self.mem.messages(self.session_id, limit=_RETRIED_TURNS) if self.session_id else []
        is_retry = [t.content for t in turns if t.role == "user"] == [t["content"] for t in asked]
        return [(turn.role, turn.content) for turn in turns] if is_retry else []

    def _wait(self, loss: str, work: Callable[[], R]) -> R | None:
        """Work that has begun goes on past the time limit, so a slow store still gets its turn."""
        try:
            future = _WORKERS.start(work)
            try:
                return future.result(self.timeout)
            finally:
                future.cancel()
        except Exception as error:
            self._report(loss, error)
            return None

    async def _await(self, loss: str, work: Callable[[], R]) -> R | None:
        try:
            return await asyncio.wait_for(asyncio.wrap_future(_WORKERS.start(work)), self.timeout)
        except Exception as error:
            if inspect.isawaitable(reported := self._report(loss, error)):
                await reported
            return None

    def _report(self, loss: str, error: Exception) -> object:
        # Only ownmem's own messages are sure to hold no memory text.
        cause = str(error) if isinstance(error, OwnmemError) else type(error).__name__
        if isinstance(error, TimeoutError):
            error = TimeoutError(cause := f"Memory did not answer within {self.timeout:g} s.")
        log.warning("%s: %s", loss, cause)
        return self.on_error(error) if self.on_error else None
