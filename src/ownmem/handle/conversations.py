"""Keeping and reading conversations."""

from collections.abc import Iterable

from ownmem.handle.base import Bound
from ownmem.handle.routes import Route
from ownmem.records import Memory
from ownmem.records.forgetting import SessionPage
from ownmem.records.messages import Receipt
from ownmem.values.arguments import Message


class ConversationMethods(Bound):
    @Route("POST", "/v1/messages", adds=True)
    def add_messages(
        self,
        messages: Iterable[Message],
        *,
        session_id: str | None = None,
        project: str | None = None,
    ) -> list[str]:
        """Keep chat messages verbatim, and return an id for each that is not skipped.

        System, tool and empty messages are skipped. One sent before gives its earlier id, even if
        it was deleted since: `receive_messages` says which.

        Args:
            messages: An SDK's own, or dicts with `role`, `content`, and optionally `id`, `name`,
                `at`, `expires_at` and `metadata`.
            session_id: The conversation that they belong to.
            project: The project to file them in. With none, every project sees them.
        """
        from ownmem.memories import conversations

        return conversations.add(self._scope, messages, session_id, project)

    @Route("POST", "/v1/messages/receive", adds=True)
    def receive_messages(
        self,
        messages: Iterable[Message],
        *,
        session_id: str | None = None,
        project: str | None = None,
    ) -> list[Receipt]:
        """As `add_messages`, with a receipt for each of the `messages` that says if it was stored.

        They belong to the conversation `session_id`, and are filed in `project`.
        """
        from ownmem.memories import conversations

        return conversations.receive(self._scope, messages, session_id, project)

    @Route("GET", "/v1/messages")
    def messages(self, session_id: str, *, limit: int | None = None) -> list[Memory]:
        """The conversation `session_id` in order: all of it, or its last `limit` turns."""
        from ownmem.memories import conversations

        return conversations.messages(self._scope, session_id, limit)

    @Route("GET", "/v1/sessions")
    def sessions(self, *, limit: int = 50, after: str | None = None) -> SessionPage:
        """At most `limit` conversations, the last begun first. Pass `.next` as `after` for more."""
        from ownmem.memories import sessions

        return sessions.page(self._scope, "min", limit, after)

    @Route("POST", "/v1/sessions/find", is_search=True)
    def find_sessions(
        self,
        query: str = "",
        *,
        session_id: str | None = None,
        limit: int = 50,
        after: str | None = None,
    ) -> SessionPage:
        """The conversations that hold every word of `query`, the last spoken in first.

        Args:
            session_id: Only this one.
            limit: The most to return.
            after: The `.next` of the page before.
        """
        from ownmem.memories import sessions

        return sessions.page(self._scope, "max", limit, after, query, session_id)

    @Route("GET", "/v1/recap", wrap="text")
    def recap(
        self, *, project: str | None = None, max_tokens: int = 300, sensitive: bool = True
    ) -> str:
        """Where the last three conversations stopped, as a block for a prompt, or "" with none.

        Each has its date, what was asked, the files in its turns' `metadata["files"]`, and the
        assistant's closing words.

        Args:
            project: Only the conversations of this project.
            max_tokens: The most that the block may take.
            sensitive: False leaves out sentences on health, sex, money, faith, politics or the law.
        """
        from ownmem.recall import recap

        return recap.recap(self._scope, project, max_tokens, sensitive=sensitive)

    @Route("GET", "/v1/messages/{id}/around")
    def turns_around(self, id: str, *, before: int = 3, after: int = 3) -> list[Memory]:
        """The turn `id`, in order with so many turns `before` and `after` it."""
        from ownmem.memories import conversations

        return conversations.around(self._scope, id, before, after)

    @Route("DELETE", "/v1/messages", wrap="deleted")
    def delete_session(self, session_id: str) -> int:
        """Remove the conversation `session_id`, and return how many turns it had."""
        from ownmem.identity import deletions
        from ownmem.memories import conversations

        with deletions.carried(self._scope) as scope:
            return conversations.delete_session(scope, session_id)
