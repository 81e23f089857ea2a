"""Train a reader's layer for `is_sensitive`, or the skimmer."""

import argparse
import random
from pathlib import Path

import torch

from ownmem.profile import reader, skimmer
from training.sensitivity import data, reading, skimming


def arguments():
    parser = argparse.ArgumentParser(prog="python -m training.sensitivity", description=__doc__)
    parser.add_argument("data", type=Path, help="holds wild-chats.json")
    parser.add_argument("--reader", type=Path, default=reader.SHIPPED, help="gets the layer")
    parser.add_argument("--skimmer", action="store_true", help="train that instead")
    parser.add_argument("--seed", type=int, default=0)
    return parser.parse_args()


def main():
    options = arguments()
    torch.set_num_threads(1)
    torch.manual_seed(options.seed)
    labels, chance = data.labels(options.data, options.seed), random.Random(options.seed)
    if options.skimmer:
        skimming.train(labels, skimmer.WEIGHTS, chance)
    else:
        reading.train(options.data, labels, options.reader, chance)


if __name__ == "__main__":
    main()
