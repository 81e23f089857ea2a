"""Asking the judge about new beliefs, outside any transaction."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ownmem.beliefs import neighbours
from ownmem.beliefs.judge import Judge, Verdict
from ownmem.beliefs.llm_judge import LLMJudge
from ownmem.corpus import reading
from ownmem.corpus.reading import Version
from ownmem.corpus.writing import Draft
from ownmem.errors import ProviderError
from ownmem.providers.llm import LLM, BadReplyError
from ownmem.scope import Scope
from ownmem.store.base import Transaction

Belief = Version | Draft


@dataclass(slots=True)
class Assessment:
    """What the judge found for one belief, the nearest first."""

    same: list[Belief] = field(default_factory=list)
    conflicts: list[tuple[Belief, Verdict]] = field(default_factory=list)
    failure: str | None = None

    def reasons(self, tx: Transaction, now: int) -> dict[str, str]:
        """Why it contradicts each stored memory that is still as the judge saw it."""
        still = reading.by_seq(tx, [other.seq for other, _ in self.conflicts])
        return {
            other.id: verdict.reason
            for other, verdict in self.conflicts
            if other.seq in still and still[other.seq].is_live(now)
        }

    def sure_pairs(self, tx: Transaction, item_id: str) -> list[tuple[str, str]]:
        """The item with each memory that it surely contradicts, and that is not edited since."""
        sure = [other.seq for other, verdict in self.conflicts if verdict.is_sure]
        still = reading.by_seq(tx, sure).values()
        return [(other.id, item_id) for other in still if other.retired_at is None]


def judge_for(llm: LLM | None) -> Judge:
    from ownmem.beliefs.rules import RulesJudge  # its patterns are slow to compile

    return RulesJudge() if llm is None else LLMJudge(llm)


def is_belief(belief: Belief) -> bool:
    return belief.kind in neighbours.BELIEF_KINDS and belief.role is None


def assess(scope: Scope, drafts: Sequence[Draft]) -> list[Assessment]:
    """Compare embedded drafts with the stored beliefs, and with the drafts before them."""
    now = scope.now()
    positions = [at for at, draft in enumerate(drafts) if is_belief(draft) and draft.is_live(now)]
    beliefs = [drafts[at] for at in positions]
    assessments = [Assessment() for _ in drafts]
    if not beliefs:
        return assessments
    vectors = np.array([draft.chunks[0].vector for draft in beliefs])
    with scope.search() as (tx, index):
        near = list(neighbours.stored(tx, index, vectors, now))
        versions = reading.by_seq(tx, list({seq for each in near for _, seq in each}))
    judge, outage = judge_for(scope.parts.llm), None
    for at, draft, stored, earlier in zip(
        positions, beliefs, near, neighbours.within_batch(vectors), strict=True
    ):
        scored: list[tuple[float, Belief]] = [(cosine, versions[seq]) for cosine, seq in stored]
        scored += [(cosine, beliefs[row]) for cosine, row in earlier]
        candidates = nearest_first(scored, draft.id)
        alike = (other for other in candidates if other.content == draft.content)
        if draft.number == 1 and any(_repeats(draft, other) for other in alike):
            continue  # saving an exact repeat adds nothing, so it needs no judge
        if outage and candidates:
            assessments[at].failure = outage
            continue
        try:
            assessments[at] = judged(judge, draft, candidates)
        except ProviderError as error:
            assessments[at].failure = str(error)
            outage = None if isinstance(error, BadReplyError) else str(error)
    return assessments


def _repeats(draft: Draft, other: Belief) -> bool:
    """Whether it says the same of no later time."""
    is_covered = isinstance(other, Version) and (draft.at is None or draft.at <= other.at)
    return other.digest == draft.digest and (is_covered or draft.at == other.at)


def nearest_first(scored: Sequence[tuple[float, Belief]], own_id: str) -> list[Belief]:
    ranked = sorted(scored, key=lambda each: (-round(each[0], 4), -each[1].seq))
    others = {belief.id: belief for _, belief in ranked if belief.id != own_id}
    return list(others.values())[: neighbours.MOST]


def judged(judge: Judge, new: Belief, candidates: Sequence[Belief]) -> Assessment:
    assessment = Assessment()
    verdicts = judge.compare(new.content, [c.content for c in candidates]) if candidates else []
    for other, verdict in zip(candidates, verdicts, strict=True):
        if verdict.relation == "conflict":
            assessment.conflicts.append((other, verdict))
        # One replaces the other only if nothing but the wording would be lost.
        elif verdict.relation == "same" and other.setting == new.setting:
            assessment.same.append(other)
    return assessment
