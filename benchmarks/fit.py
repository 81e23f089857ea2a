"""Fit the ranking weights on the evaluation sets, cross-validate, and print them for weights.py.

python benchmarks/fit.py path/to/data [--store FOLDER] [--ablate]

Each fifth of the people is scored, through `recall`, with weights that were fitted on the others.
--ablate does so again without each signal. A signal earns its place if the mean of the sets then
falls by 0.003 (by 0.006 if it makes a pass of its own over vectors or postings), and falls in nine
of ten draws of the people.
"""

import argparse
import tempfile
from dataclasses import astuple, fields
from functools import partial
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import datasets
import numpy as np
from intervals import drawn_again, with_interval

import ownmem
from ownmem.corpus.filters import Filters
from ownmem.handle import scope_of
from ownmem.profile import backlog
from ownmem.recall import search
from ownmem.recall.candidates import allowed_rows, candidates
from ownmem.recall.query import Query
from ownmem.recall.signals import signals
from ownmem.recall.weights import WEIGHTS, Weights

NAMES = [field.name for field in fields(Weights)]
ALONE = [Weights(*row) for row in np.eye(len(NAMES)).tolist()]
NONE = Weights(*[0.0] * len(NAMES))
SETS = ("assistant-chats", "preferences", "conversations")
FOLDS = 5
RIVALS = 100  # of the chunks that are no evidence, the best by today's weights
RIDGE = 0.001
SHARE_OF_LANGUAGES = 0.25  # it has one person and no conversation, and is only fitted to


class Case(NamedTuple):
    """A turn that should be found."""

    fold: int
    worth: float
    hits: int  # among how many
    leads: np.ndarray  # what each rival has over it, under each weight


def cases_of(memory, questions, fold, worth, hits):
    scope = scope_of(memory)
    queries = [Query.embedded(scope, each["question"]) for each in questions]
    with backlog.search(scope) as (tx, index, gauge):
        turn_of = dict(tx.rows("SELECT seq, metadata FROM versions WHERE owner_id = :owner"))
        turns = np.array([datasets.turn_id(turn_of[seq]) for seq in index.version_seq.tolist()])
        allowed = allowed_rows(tx, index, Filters.checked(), scope.now())
        for question, query in zip(questions, queries, strict=True):
            among = candidates(tx, index, gauge, query, allowed)
            base, *alone = (sum(signals(index, query, among, w).values()) for w in (NONE, *ALONE))
            values, evidence = (np.array(alone) - base).T, set(question["evidence"])
            ranked = np.argsort(-values @ astuple(WEIGHTS))
            rivals = values[ranked[~np.isin(turns[ranked], list(evidence))][:RIVALS]]
            for turn in evidence.intersection(turns.tolist()):
                best = ranked[turns[ranked] == turn][0]
                yield Case(fold, worth / len(evidence), hits, rivals - values[best])


def fit(cases, without=None):
    """Newton's method on a convex loss: log(1 + a soft count of the rivals ahead, over `hits`)."""
    _, worth, hits, leads = map(np.array, zip(*cases, strict=True))
    worth, is_used = worth / worth.sum(), np.array(NAMES) != without
    weights = 0.3 * is_used
    for _ in range(12):
        shares = np.exp(leads @ weights)
        shares /= (hits + shares.sum(axis=1))[:, None]
        pulls = np.einsum("cr,crw->cw", shares, leads)
        scaled = (leads * np.sqrt(shares * worth[:, None])[..., None]).reshape(-1, len(NAMES))
        slope = worth @ pulls + RIDGE * weights
        curve = scaled.T @ scaled - (pulls.T * worth) @ pulls + RIDGE * np.eye(len(NAMES))
        free = is_used & ((weights > 0) | (slope < 0))
        step = np.linalg.solve(curve[np.ix_(free, free)], slope[free])
        weights[free] = (weights[free] - step / max(1, *abs(step))).clip(0)
    return Weights(*(weights * WEIGHTS.meaning / weights[0]).round(2).tolist())


def cross_validated(people, cases, without=None):
    """For each set, a row for each person: the evidence found, and their number of questions."""
    fitted = [fit([c for c in cases if c.fold != fold], without) for fold in range(FOLDS)]

    def found(n, memory, questions):
        with patch.object(search, "signals", partial(signals, weights=fitted[n % FOLDS])):
            shares = [datasets.share_found(q, memory.recall(q["question"])) for q in questions]
        return sum(shares), len(shares)

    return {k: np.array([found(n, *each) for n, each in enumerate(v)]) for k, v in people.items()}


def report_loss(name, whole, rest):
    lost = [whole[each] - rest[each] * (1, 0) for each in SETS]
    losses = [np.divide(*each.sum(axis=0)) for each in lost]
    falls = np.mean(sum(map(drawn_again, lost)) > 0)
    by_set = ", ".join(f"{loss:.3f}" for loss in losses)
    print(f"without {name}: loses {np.mean(losses):.3f} ({by_set}), in {falls:.0%} of draws")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--store", help="kept between runs; by default a temporary folder")
    parser.add_argument("--ablate", action="store_true", help="say what each signal earns")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ownmem.open(options.store or folder) as engine:
        people = {name: list(datasets.chats(engine, options.data, name)) for name in SETS}
        cases = []
        for everyone in people.values():
            # A set counts by the root of its size: a small one is noisy, a large one is one kind.
            worth = sum(len(questions) for _, questions in everyone) ** -0.5
            for n, each in enumerate(everyone):
                cases += cases_of(*each, n % FOLDS, worth, hits=10)
        memory, asked = datasets.language(engine, datasets.read(options.data, "languages")[0])
        cases += cases_of(memory, asked, -1, SHARE_OF_LANGUAGES * len(asked) ** -0.5, hits=1)

        print(fit(cases))
        whole = cross_validated(people, cases)
        for name, counts in whole.items():
            print(f"{name}, cross-validated: {with_interval(counts, 3)}")
        for name in NAMES[1:] * options.ablate:
            report_loss(name, whole, cross_validated(people, cases, name))


if __name__ == "__main__":
    main()
