"""Memory for Anthropic's own client, and back ends for its memory tool."""

import logging
from collections.abc import Callable, Mapping
from typing import Final, TypeVar, Unpack

from ownmem.errors import InvalidInputError, NotFoundError, OwnmemError
from ownmem.handle import OwnerMemory
from ownmem.integrations import memory_files
from ownmem.integrations.binding import bound_scope
from ownmem.integrations.clients import Api, Body, Sdk, remembering
from ownmem.integrations.exchanges import Exchange
from ownmem.integrations.keeper import Briefing, Keeper, Options, joined
from ownmem.runtime import extras
from ownmem.runtime.offloading import on_worker
from ownmem.scope import Scope
from ownmem.values.messages import field_of

with extras.needed("anthropic", by="Memory for Anthropic's client"):
    from anthropic.tools import ToolError
    from anthropic.tools.memory import BetaAbstractMemoryTool, BetaAsyncAbstractMemoryTool
    from anthropic.types import beta

__all__ = ["AsyncOwnmemMemoryTool", "OwnmemMemoryTool", "with_memory"]

C = TypeVar("C")  # its clients for Bedrock and Vertex share no public base

_COMMANDS: Final = ("view", "create", "str_replace", "insert", "delete", "rename")

log = logging.getLogger("ownmem")


def with_memory(
    client: C, mem: OwnerMemory, session_id: str | None = None, **options: Unpack[Options]
) -> C:
    """A copy of the client for one person, whose Messages brief and store."""
    return remembering(client, Keeper(mem, session_id, **options), {"/v1/messages": _Messages()})


class _Messages(Api):
    def hear(self, keeper: Keeper, body: Body) -> Exchange:
        chat = body["messages"]
        is_prefilled = chat and field_of(chat[-1], "role") == "assistant"
        return keeper.hear(chat[:-1] if is_prefilled else chat, _continued(body))

    def briefed(self, body: Body, briefing: Briefing) -> Body:
        if _continued(body):  # a thread keeps its first system prompt, and refuses another
            briefing = Briefing(rest=joined(*briefing))
        if briefing.stable:
            body = body | {"system": self.extended(body.get("system"), briefing.stable)}
        chat = list(body["messages"])
        # Text after a tool's result reads as a new turn, so the aside stays with the question.
        asked = [n for n, each in enumerate(chat) if self._is_question(each)]
        if not (briefing.rest and asked):
            return body
        blocks = self.blocks(chat[n := asked[-1]]["content"])
        if body.get("cache_control") and n == len(chat) - 1 and isinstance(blocks[-1], Mapping):
            # Automatic caching would mark the aside, which the next request no longer has.
            body = dict(body)
            blocks[-1] = {"cache_control": body.pop("cache_control"), **blocks[-1]}
        chat[n] = {**chat[n], "content": self.extended(blocks, briefing.aside)}
        return body | {"messages": chat}

    def _is_question(self, message: Sdk) -> bool:
        if not (isinstance(message, Mapping) and message.get("role") == "user"):
            return False
        kinds = {field_of(each, "type") for each in self.blocks(message.get("content") or [])}
        return bool(kinds - {"tool_result"})

    def reply(self, result: Sdk) -> Sdk:
        return result.content

    def piece(self, event: Sdk) -> tuple[str, bool]:
        is_text = event.type == "content_block_delta" and event.delta.type == "text_delta"
        return event.delta.text if is_text else "", event.type == "message_stop"


def _continued(body: Body) -> str | None:
    """The message that this request follows, in a thread that Anthropic holds."""
    return field_of(body.get("thread"), "previous_message_id") or None


class OwnmemMemoryTool(BetaAbstractMemoryTool):
    """Pass it in the `tools` of `client.beta.messages.tool_runner`.

    `view`, `create`, `str_replace`, `insert`, `delete` and `rename` work on the person's notes:

    - `/memories/MEMORY.md` is `MEMORY.md`. It is listed while it has text, and deleting empties it.
      A note named `memory/MEMORY.md` is out of reach.
    - `/memories/trips/rome.md` is `memory/trips/rome.md`. A directory exists while it holds a file.
    - Any other name, such as `/memories/tasks.xml`, becomes `memory/tasks.xml~.md`.

    A path outside `/memories`, a name that starts with a dot, and a `create` or `rename` onto an
    existing path raise a `ToolError` that tells the model what to do. Of a fault of the store it
    hears only that memory is unavailable. Concurrent edits of a file are applied in turn. A rename
    copies before it deletes, so an interrupted one can leave both names. `clear_all_memory()`
    deletes the notes and nothing else.
    """

    def __init__(
        self,
        memory: OwnerMemory,
        *,
        cache_control: beta.BetaCacheControlEphemeralParam | None = None,
    ) -> None:
        super().__init__(cache_control=cache_control)
        self._scope = bound_scope(memory)

    def call(self, input: object) -> str:
        return str(super().call(_known(input)))

    def view(self, command: beta.BetaMemoryTool20250818ViewCommand) -> str:
        return _run(memory_files.view, self._scope, command.path, command.view_range)

    def create(self, command: beta.BetaMemoryTool20250818CreateCommand) -> str:
        return _run(memory_files.create, self._scope, command.path, command.file_text)

    def str_replace(self, command: beta.BetaMemoryTool20250818StrReplaceCommand) -> str:
        texts = command.old_str, command.new_str
        return _run(memory_files.str_replace, self._scope, command.path, *texts)

    def insert(self, command: beta.BetaMemoryTool20250818InsertCommand) -> str:
        addition = command.insert_line, command.insert_text
        return _run(memory_files.insert, self._scope, command.path, *addition)

    def delete(self, command: beta.BetaMemoryTool20250818DeleteCommand) -> str:
        return _run(memory_files.delete, self._scope, command.path)

    def rename(self, command: beta.BetaMemoryTool20250818RenameCommand) -> str:
        return _run(memory_files.rename, self._scope, command.old_path, command.new_path)

    def clear_all_memory(self) -> str:
        """Delete the person's notes. Their other memories stay."""
        return _run(memory_files.clear, self._scope)


class AsyncOwnmemMemoryTool(BetaAsyncAbstractMemoryTool):
    """The same for `AsyncAnthropic`. Each command runs on a thread."""

    def __init__(
        self,
        memory: OwnerMemory,
        *,
        cache_control: beta.BetaCacheControlEphemeralParam | None = None,
    ) -> None:
        super().__init__(cache_control=cache_control)
        self._tool = OwnmemMemoryTool(memory)

    async def call(self, input: object) -> str:
        return str(await super().call(_known(input)))

    async def view(self, command: beta.BetaMemoryTool20250818ViewCommand) -> str:
        return await on_worker(lambda: self._tool.view(command))

    async def create(self, command: beta.BetaMemoryTool20250818CreateCommand) -> str:
        return await on_worker(lambda: self._tool.create(command))

    async def str_replace(self, command: beta.BetaMemoryTool20250818StrReplaceCommand) -> str:
        return await on_worker(lambda: self._tool.str_replace(command))

    async def insert(self, command: beta.BetaMemoryTool20250818InsertCommand) -> str:
        return await on_worker(lambda: self._tool.insert(command))

    async def delete(self, command: beta.BetaMemoryTool20250818DeleteCommand) -> str:
        return await on_worker(lambda: self._tool.delete(command))

    async def rename(self, command: beta.BetaMemoryTool20250818RenameCommand) -> str:
        return await on_worker(lambda: self._tool.rename(command))

    async def clear_all_memory(self) -> str:
        return await on_worker(self._tool.clear_all_memory)


def _known(input: object) -> object:
    if not isinstance(input, Mapping) or input.get("command") not in _COMMANDS:
        raise ToolError(f"command must be one of: {', '.join(_COMMANDS)}.")
    return input


def _run(command: Callable[..., str], scope: Scope, *arguments: object) -> str:
    try:
        return command(scope, *arguments)
    except (InvalidInputError, NotFoundError) as error:
        raise ToolError(str(error)) from None
    except OwnmemError as error:
        # The cause can name the host's paths and servers, which are not for the model.
        log.warning("The memory tool failed. %s", error)
        raise ToolError("Memory is unavailable at the moment. Try again later.") from error
