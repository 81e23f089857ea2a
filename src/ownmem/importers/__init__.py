"""Bringing in memory that was kept elsewhere. A record with no clear owner is never guessed at."""

import os
from dataclasses import replace

from ownmem.errors import InvalidInputError, InvalidOwnerError
from ownmem.handle import OwnerMemory, scope_of
from ownmem.importers import chats, mem0, sources, workspaces
from ownmem.importers.run import Run
from ownmem.records import Progress
from ownmem.records.importers import Imported
from ownmem.scope import EngineParts
from ownmem.values import checks
from ownmem.values.owner import Owner


class Connectors:
    """Get it from `Engine.connectors`. Each import may be run again, and only reads its source.

    Paths are of this machine. Never pass one that a remote user chose.

    Keys match in any letter case, with or without separators, so `userId` is `user_id`. Files may
    be UTF-8 or UTF-16, and mem0's and chat logs also Windows-1252. Times may be ISO 8601, Unix
    seconds or milliseconds, or written out. One such as 01/02/2025 has two readings, so its record
    is skipped. A record past a limit is skipped if it is a line, and otherwise ends its file. A
    source inside the store is refused, and so is a ZIP that unpacks to over 64 MiB and 100 times
    its size.
    """

    def __init__(self, parts: EngineParts) -> None:
        self._parts = parts

    def workspace(
        self, path: str | os.PathLike[str], *, into: OwnerMemory, progress: Progress | None = None
    ) -> Imported:
        """One person's `MEMORY.md`, `memory/` and `context.json`.

        Hidden files and old index databases are never opened. Other files under `memory/` are
        reported, and so is every symbolic link. A second run updates what changed in the source
        alone, and reports what changed on both sides, by the hashes in the person's
        `imported.json`.
        """
        owner, run = self._owner(into), Run(self._parts, progress)
        workspaces.import_one(run, sources.located(path, run.store_root), owner)
        return run.report()

    def workspace_tree(
        self,
        path: str | os.PathLike[str],
        *,
        owner_ids: bool = False,
        progress: Progress | None = None,
    ) -> Imported:
        """Workspaces under `users/<id>/`. The names are user ids or, with `owner_ids`, UUIDs.

        Give `users` or the folder that holds it. The name `default` goes to `default_owner()`.
        """
        if not isinstance(owner_ids, bool):
            raise InvalidInputError("owner_ids must be True or False.")
        run = Run(self._parts, progress)
        workspaces.import_tree(run, sources.located(path, run.store_root), owner_ids=owner_ids)
        return run.report()

    def mem0(self, path: str | os.PathLike[str], *, progress: Progress | None = None) -> Imported:
        """The JSON of mem0's `get_all()`. Each memory goes to its `user_id`.

        The file holds a list, `{"results": [...]}`, or a list of such answers. Each memory becomes
        a fact or a procedure with its dates, and has `mem0_id`, its categories and its agent, app
        and run ids as metadata. Two memories stay two, however alike. A later wording in mem0
        becomes a new version, unless the person has changed the memory here. Graph relations are
        not read.
        """
        run = Run(self._parts, progress)
        mem0.import_dump(run, sources.located(path, run.store_root))
        return run.report()

    def chat_log(
        self,
        path: str | os.PathLike[str],
        *,
        into: OwnerMemory | None = None,
        progress: Progress | None = None,
    ) -> Imported:
        """JSON Lines of messages or conversations, by `user_id` or all `into` one person.

        Each line is one message, or one conversation with a `messages` list. These keys are read:

        - `role`, which is required.
        - The text or its parts, which are required: `content`, `text` or `message`.
        - The session: `session_id`, `conversation_id`, `thread_id`, `chat_id`, `session` or a
          conversation's `id`. A conversation with none is named after its first two messages.
        - The time: `at`, `timestamp`, `created_at`, `time`, `ts` or `date`.
        - `id` or `message_id`, `name` and `metadata`.
        - The person: `user_id` or `user`, or a UUID in `owner_id` or `owner`. `user_id` and
          `owner_id` count in the `metadata` too.

        A record is skipped if it names nobody, if its id looks missing or is a float or a boolean,
        or if its ids disagree. With `into`, a record that names nobody is that person's, unless it
        has a `username`, and one that names anyone else is skipped.
        """
        owner, run = None if into is None else self._owner(into), Run(self._parts, progress)
        chats.import_log(run, sources.located(path, run.store_root), owner)
        return run.report()

    def history(
        self,
        path: str | os.PathLike[str],
        *,
        into: OwnerMemory,
        me: str | None = None,
        day_first: bool | None = None,
        dry_run: bool = False,
        progress: Progress | None = None,
    ) -> Imported:
        """One person's export from an assistant, an agent or a messenger, with secrets masked.

        In a chat between people, `me` names the person. `day_first` settles ambiguous dates.

        It holds one conversation in memory at a time, except that a chat log is read whole, and
        never from a ZIP. `dry_run` only counts. WhatsApp's notices, attachments and labels are left
        out. Android's notice of a deletion is known in 13 languages, and stays as words in the
        rest.
        """
        from ownmem.importers.history import import_history
        from ownmem.importers.history.readers import Options

        me = checks.optional_name(me, "me")
        # Nobody chose what an export holds, so its facts and files are masked as its turns are.
        parts = replace(self._parts, redact_secrets=self._parts.masks(is_said=True))
        run = Run(parts, progress, is_dry=dry_run)
        source = sources.located(path, run.store_root)
        import_history(run, source, self._owner(into), Options(me, day_first, source.stem))
        return run.report()

    def _owner(self, into: object) -> Owner:
        if not isinstance(into, OwnerMemory) or scope_of(into).parts.store is not self._parts.store:
            raise InvalidOwnerError(
                "into must be a handle of this engine, such as engine.for_user(user_id)."
            )
        return scope_of(into).owner
