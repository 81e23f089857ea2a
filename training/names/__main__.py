"""Train the tagger that finds names, and write its weights."""

import argparse
import random
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from ownmem.entities.tagger import KINDS, WEIGHTS, Encoder
from ownmem.entities.tokens import has_capital
from training.names.data import Data

_NETWORKS = 5


def _with_bias(weights, bias):
    return np.vstack([weights, bias]).astype(np.float16)


def fit_kinds(encoder, sentences, seed):
    """From the words that may begin a name, or go on with one."""
    states, wanted = [], []
    for words, kinds in sentences:
        follows = [False, *(kind not in (None, "ordinary") for kind in kinds)]
        kept = [n for n, word in enumerate(words) if kinds[n] and (has_capital(word) or follows[n])]
        if kept:
            states.append(encoder.encode(words)[0][kept])
            wanted += [KINDS.index(kinds[n]) for n in kept]
    # One alone varies much with its seed. Side by side they are one wider network.
    networks = [
        MLPClassifier((64,), alpha=0.1, max_iter=12, random_state=seed + n).fit(
            np.vstack(states), wanted
        )
        for n in range(_NETWORKS)
    ]
    hidden = np.hstack([_with_bias(each.coefs_[0], each.intercepts_[0]) for each in networks])
    weights = np.vstack([each.coefs_[1] for each in networks]) / _NETWORKS
    bias = np.mean([each.intercepts_[1] for each in networks], axis=0)
    return {"hidden": hidden, "kinds": _with_bias(weights, bias)}


def fit_affairs(encoder, turns):
    words, wanted = zip(*turns, strict=True)
    states = np.array([encoder.encode(each)[0].mean(axis=0) for each in words])
    line = LogisticRegression(C=0.3, max_iter=300).fit(states, wanted)
    return {"affairs": _with_bias(line.coef_.T, line.intercept_)}


def main():
    parser = argparse.ArgumentParser(prog="python -m training.names", description=__doc__)
    parser.add_argument("data", type=Path, help="holds wild-chats.json")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    data, encoder = Data(options.data, random.Random(options.seed)), Encoder()
    weights = fit_kinds(encoder, data.sentences(), options.seed)
    np.savez_compressed(WEIGHTS, **weights, **fit_affairs(encoder, data.turns()))


if __name__ == "__main__":
    main()
