"""Runs of capitals in real sentences, which labels.tsv labels by their checksum."""

import hashlib
import json
from collections import Counter
from itertools import pairwise

from ownmem.entities.tokens import by_sentence, has_capital
from training.data import part_of

_JOINING = frozenset(("of", "the", "&", "de", "van", "von", "da", "del", "la"))


def checksum(text):
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def training_chats(folder):
    chats = json.loads((folder / "wild-chats.json").read_bytes())
    return [chat for chat in chats if part_of(chat["name"], "wild-chats") == "train"]


def common_words(texts):
    """The words that are far more often in lower case than not, away from a sentence's start."""
    seen = Counter(
        word
        for text in texts
        for sentence in by_sentence(text)
        for before, word in pairwise(sentence)
        if before.islower() or before == ","
    )
    return {word for word, n in seen.items() if word.islower() and n > 3 * seen[word.title()]}


def runs(sentence, common):
    """Where each starts and stops. A common word that opens a sentence or a clause is in none."""
    at = 0
    while at < len(sentence):
        opens = at == 0 or not (sentence[at - 1][0].isalnum() or sentence[at - 1] in ",&")
        if not has_capital(sentence[at]) or (opens and sentence[at].lower() in common):
            at += 1
            continue
        start = stop = at
        while at < len(sentence) and (has_capital(sentence[at]) or sentence[at] in _JOINING):
            at += 1
            stop = at if has_capital(sentence[at - 1]) else stop
        yield start, stop
