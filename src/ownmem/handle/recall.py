"""Searching, and briefing a model."""

from collections.abc import Iterable

from ownmem.handle.base import Bound
from ownmem.handle.routes import Route
from ownmem.records import Hit
from ownmem.records.briefs import Brief
from ownmem.values.arguments import Kinds, Moment, Where


class RecallMethods(Bound):
    @Route("POST", "/v1/recall", is_search=True)
    def recall(
        self,
        query: str,
        *,
        limit: int = 10,
        kinds: Kinds = None,
        where: Where = None,
        session_id: str | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
        as_of: Moment | None = None,
        project: str | None = None,
        sensitive: bool = True,
        spaces: Iterable[str] | None = None,
    ) -> list[Hit]:
        """At most `limit` matches for `query`, by meaning and keywords, the best first.

        Args:
            kinds: Only this kind, or these kinds. Documents and notes are "context".
            where: Only what has metadata that meets these conditions.
            session_id: Only this conversation.
            since: Only what happened from this time on.
            until: Only what happened up to this time.
            as_of: Show what was believed at this time.
            project: Only this project, and whatever has none.
            sensitive: False leaves out health, sex, money, faith, politics and the law.
            spaces: Also read these spaces, which the person must be a member of.
        """
        from ownmem.corpus.filters import Filters
        from ownmem.spaces import reading

        filters = Filters.checked(
            kinds, where, session_id, since, until, as_of, project, sensitive=sensitive
        )
        return reading.recall(self._scope, query, filters, limit, spaces)

    @Route("POST", "/v1/brief", wrap="text", is_search=True)
    def brief(
        self,
        query: str = "",
        *,
        max_tokens: int = 500,
        profile: bool = False,
        kinds: Kinds = None,
        where: Where = None,
        session_id: str | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
        as_of: Moment | None = None,
        project: str | None = None,
        sensitive: bool = True,
        spaces: Iterable[str] | None = None,
    ) -> str:
        """What is relevant to `query` as a block for a prompt, or "" if nothing is.

        Args:
            max_tokens: The most that the block may take.
            profile: Put first what should colour every answer. The query may then be blank.
            kinds: Only this kind, or these kinds. Documents and notes are "context".
            where: Only what has metadata that meets these conditions.
            session_id: Only this conversation.
            since: Only what happened from this time on.
            until: Only what happened up to this time.
            as_of: Show what was believed at this time.
            project: Only this project, and whatever has none.
            sensitive: False leaves out health, sex, money, faith, politics and the law.
            spaces: Also read these spaces, which the person must be a member of.
        """
        return self.brief_parts(
            query,
            max_tokens=max_tokens,
            profile=profile,
            kinds=kinds,
            where=where,
            session_id=session_id,
            since=since,
            until=until,
            as_of=as_of,
            project=project,
            spaces=spaces,
            sensitive=sensitive,
        ).text

    @Route("POST", "/v1/brief/parts", is_search=True)
    def brief_parts(
        self,
        query: str = "",
        *,
        max_tokens: int = 500,
        profile: bool = False,
        kinds: Kinds = None,
        where: Where = None,
        session_id: str | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
        as_of: Moment | None = None,
        project: str | None = None,
        sensitive: bool = True,
        spaces: Iterable[str] | None = None,
    ) -> Brief:
        """The brief for `query`, with its stable start and the reason for each of its lines.

        `stable` has the pins, and then all of a profile that takes up to two fifths of the budget.
        Of a larger one it has the most vital statements, in a fifth of the budget. Without the
        profile it is empty.

        Args:
            max_tokens: The most that the block may take.
            profile: Put first what should colour every answer. The query may then be blank.
            kinds: Only this kind, or these kinds. Documents and notes are "context".
            where: Only what has metadata that meets these conditions.
            session_id: Only this conversation.
            since: Only what happened from this time on.
            until: Only what happened up to this time.
            as_of: Show what was believed at this time.
            project: Only this project, and whatever has none.
            sensitive: False leaves out health, sex, money, faith, politics and the law.
            spaces: Also read these spaces, which the person must be a member of.
        """
        from ownmem.corpus.filters import Filters
        from ownmem.spaces import reading

        filters = Filters.checked(
            kinds, where, session_id, since, until, as_of, project, sensitive=sensitive
        )
        return reading.brief(self._scope, query, filters, max_tokens, spaces, with_profile=profile)

    @Route("POST", "/v1/brief/work", is_search=True)
    def work_brief(
        self,
        prompt: str = "",
        *,
        project: str | None = None,
        session_id: str | None = None,
        given: Iterable[str] = (),
        max_tokens: int = 500,
        spaces: Iterable[str] | None = None,
    ) -> Brief:
        """For a coding agent: how the person works, and what bears on `prompt`. Nothing sensitive.

        Args:
            project: This project, and whatever has none. With none, no project is seen.
            session_id: The agent's own conversation, which is left out.
            given: The ids of the entries that the agent has already, which are left out.
            max_tokens: The most that the block may take.
            spaces: Also read these spaces, which the person must be a member of.
        """
        from ownmem.spaces import reading

        return reading.work_brief(
            self._scope, prompt, project, session_id, given, max_tokens, spaces
        )
