"""Train a reader, and write it to a folder that `ownmem.open(reader=)` takes."""

import argparse
import json
import random
from pathlib import Path

import torch

from ownmem.profile import reader
from ownmem.profile.labels import LABELS
from ownmem.profile.pieces import Vocabulary
from training import data, export, fitting, network
from training.mixing import Mixer
from training.scoring import Scorer
from training.sensitivity import reading
from training.sensitivity.data import labels


def arguments():
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("data", type=Path, help="holds wild-chats.json and real-chats.json")
    parser.add_argument("out", type=Path)
    parser.add_argument("--name", default="custom", help="turns read under another are read again")
    parser.add_argument("--version", type=int, default=1, help="and so are those of a lower one")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--epochs", type=int, default=4)
    parser.add_argument("--rate", type=float, default=1.5e-4)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument(
        "--bias",
        type=float,
        help="higher finds more, and more junk. If it is given, the part that would have chosen "
        "it is trained on too",
    )
    return parser.parse_args()


def main():
    options = arguments()
    torch.set_num_threads(options.threads)
    torch.manual_seed(options.seed)
    chance, out, bias = random.Random(options.seed), options.out, options.bias
    mixer = Mixer(options.data, {"train"} if bias is None else {"train", "dev"}, chance)
    out.mkdir(parents=True, exist_ok=True)
    model = network.Network(network.write_vocabulary(out / reader.VOCABULARY, mixer.texts()))
    vocabulary = Vocabulary(out / reader.VOCABULARY)
    fitting.fit(model, vocabulary, mixer, chance, options.epochs, options.rate)
    export.write_weights(model, out / reader.WEIGHTS)
    reading.train(options.data, labels(options.data, options.seed), out, chance)

    scorer = Scorer(vocabulary, reader.network_of(out / reader.WEIGHTS))
    if bias is None:
        bias = scorer.best_bias(list(data.wild_chats(options.data, {"dev"})))
    unseen = list(data.wild_chats(options.data, {"test"}))
    card = {
        "name": options.name,
        "version": options.version,
        "base": network.BASE,
        "training": {name: getattr(options, name) for name in ("seed", "epochs", "rate")},
        "bias": bias,
        "scores": {
            "english": scorer.figures([t for t in unseen if t.language == "en"], bias),
            "other": scorer.figures([t for t in unseen if t.language != "en"], bias),
        },
        "labels": LABELS,
    }
    (out / reader.CARD).write_text(json.dumps(card, indent=2) + "\n", "utf-8")
    print(f"Wrote {out}")


if __name__ == "__main__":
    main()
