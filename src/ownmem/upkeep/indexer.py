"""`index()`: take in changed files, then work through what is waiting, a batch at a time."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from typing import Final

from ownmem import limits
from ownmem.conflicts.findings import judge_waiting
from ownmem.corpus import reading, todo
from ownmem.corpus.chunking import estimate_tokens
from ownmem.corpus.reading import Version
from ownmem.corpus.todo import Task
from ownmem.documents import sync
from ownmem.entities import mentions
from ownmem.errors import ProviderError
from ownmem.memories import distillation, forgetting
from ownmem.profile import backlog
from ownmem.providers.llm import BadReplyError, RefusedError, refuses_all
from ownmem.records import Indexed, Progress
from ownmem.scope import Scope
from ownmem.upkeep import lease

Step = Callable[[Scope, list[Version]], int]

_READ_AT_ONCE: Final = 200
_PROMPT_TEXTS: Final = 20


def index(scope: Scope, *, rebuild: bool, progress: Progress | None) -> Indexed:
    scope = scope.pinned()
    synced = sync.sync_all(scope, rebuild=rebuild)
    if rebuild:
        mentions.requeue(scope)
        with scope.write() as tx:
            backlog.requeue(tx)
            refused = reading.by_seq(tx, list(todo.take(tx, "refused", list(todo.refused(tx)))))
            todo.requeue(tx, "distil", (seq for seq, each in refused.items() if each.role))
    forgetting.embed_what_is_left(scope)
    backlog.read_all(scope)
    run = _Run(scope, progress)
    llm = scope.parts.llm
    if run.left():
        # Calls at once take turns, so that the model is asked each question once.
        with nullcontext() if llm is None else lease.held(scope):
            if llm is not None:
                run.work("distil", _distil)
            run.work("judge", judge_waiting)
            run.work("extract", mentions.extract)
    return Indexed(
        files=synced.changed,
        items=run.results["extract"],
        facts=run.results["distil"],
        pending=run.left(),
        warnings=(*synced.problems, *run.warnings),
    )


class _Run:
    def __init__(self, scope: Scope, progress: Progress | None) -> None:
        self.results: Counter[Task] = Counter()
        self.warnings: dict[str, None] = {}
        self._scope = scope
        self._progress = progress
        self._done = 0
        self._is_model_down = False

    def work(self, task: Task, step: Step) -> None:
        """Each batch commits alone. One that fails stays waiting for the next run."""
        total = self._done + self.left()
        for batch in self._batches(task):
            if self._is_model_down:
                return
            try:
                self._attempt(task, step, batch)
            except ProviderError as error:
                self.warnings[f"{error} The next index() tries again."] = None
                self._is_model_down = not isinstance(error, BadReplyError)
                continue
            self._done += len(batch)
            if self._progress:
                self._progress(self._done, max(total, self._done))

    def _attempt(self, task: Task, step: Step, batch: list[Version]) -> None:
        """Halve a batch that is refused, down to the one text. The rules read that instead."""
        scope, llm = self._scope, self._scope.parts.llm
        try:
            self.results[task] += step(scope, batch)
        except RefusedError as error:
            if llm is None or refuses_all(llm):
                raise ProviderError(f"{error} Check the key and the model's name.") from None
            if middle := len(batch) // 2:
                for half in (batch[:middle], batch[middle:]):
                    self._attempt(task, step, self._afresh(half))
                return
            with scope.write() as tx:
                todo.requeue(tx, "refused", reading.by_seq(tx, [batch[0].seq]))
            self.results[task] += step(replace(scope, parts=replace(scope.parts, llm=None)), batch)
            warning = f"{error} {batch[0].id} was set aside; index(rebuild=True) tries it again."
            self.warnings[warning] = None

    def left(self) -> int:
        tasks: list[Task] = ["judge", "extract"]
        if self._scope.parts.llm is not None:
            tasks.append("distil")
        with self._scope.read() as tx:
            return sum(len(todo.waiting(tx, task)) for task in tasks)

    def _batches(self, task: Task) -> Iterator[list[Version]]:
        with self._scope.read() as tx:
            waiting = todo.waiting(tx, task)
        for start in range(0, len(waiting), _READ_AT_ONCE):
            with self._scope.read() as tx:
                found = reading.by_seq(tx, waiting[start : start + _READ_AT_ONCE])
            versions = [found[seq] for seq in sorted(found)]
            if self._scope.parts.llm is not None:
                yield from filter(None, map(self._afresh, _prompts(versions, task)))
            elif versions:
                yield versions

    def _afresh(self, batch: list[Version]) -> list[Version]:
        """Texts may have been edited or deleted while the model answered earlier prompts."""
        with self._scope.read() as tx:
            return sorted(reading.by_seq(tx, [version.seq for version in batch]).values())


def _prompts(versions: list[Version], task: Task) -> Iterator[list[Version]]:
    """Batches that each fit one request. Turns are distilled a conversation at a time."""
    most = 1 if task == "judge" else _PROMPT_TEXTS
    groups: dict[str | None, list[Version]] = {}
    for version in versions:
        groups.setdefault(version.session_id if task == "distil" else None, []).append(version)
    for group in groups.values():
        batch: list[Version] = []
        for version in group:
            size = sum(estimate_tokens(each.content) for each in (*batch, version))
            if batch and (len(batch) == most or size > limits.PROMPT_TOKENS):
                yield batch
                batch = []
            batch.append(version)
        yield batch


def _distil(scope: Scope, versions: list[Version]) -> int:
    if scope.parts.llm is not None:
        return distillation.distil(scope, scope.parts.llm, versions)
    with scope.write() as tx:
        todo.take(tx, "distil", [version.seq for version in versions])
    return 0
