"""Texts that are sensitive or ordinary. docs/sensitivity.md says where the line runs."""

import json
import random
import zlib
from pathlib import Path

from ownmem.language.sentences import every_sentence
from ownmem.profile.subjects import SUBJECTS
from training import data

HERE = Path(__file__).parent
_DELICATE = {"money", "allergy", "condition", "medication", "belief"}
_OF_A_TURN = 2  # sentences that are taken from a real turn


def digest(text):
    return f"{zlib.crc32(text.encode()):08x}"


def is_tenth(text):
    return zlib.crc32(text.encode()) % 10 == 0


def _rows(name):
    return [line.split("\t") for line in (HERE / name).read_text("utf-8").splitlines()]


def written(kind):
    files = sorted((HERE / kind).glob("*.txt"))
    return [line for file in files for line in file.read_text("utf-8").splitlines()]


def without(examples, texts):
    plain = {text.lower().rstrip(".") for text in texts}
    return {t: label for t, label in examples.items() if t.lower().rstrip(".") not in plain}


def _statements(folder, parts):
    turns = data.wild_chats(folder, parts)
    return [turn.text[mark.start : mark.stop] for turn in turns for mark in turn.marks]


def _chat(folder, parts):
    """A few sentences of each real turn, the assistant's too."""
    for chat in json.loads((folder / "wild-chats.json").read_bytes()):
        if data.part_of(chat["name"], "wild-chats") in parts:
            for turn in chat["turns"]:
                yield from sorted(every_sentence(turn["text"]), key=digest)[:_OF_A_TURN]


def _readers_examples(chance):
    """Each sentence, and whether it states something on a delicate subject."""
    sentences = [turn for turns in data.sentences(chance).values() for turn in turns]
    for turn in (*sentences, *data.examples()):
        delicate = [
            turn.text[mark.start : mark.stop]
            for mark in turn.marks
            if any(SUBJECTS[n].name in _DELICATE for n in mark.subjects)
        ]
        for sentence in every_sentence(turn.text):
            yield sentence, any(each in sentence or sentence in each for each in delicate)


def real(folder):
    return [*_chat(folder, {"train"}), *_statements(folder, {"train"})]


def borrowed(folder, chance):
    """The reader's data. labels.tsv corrects it by digest, and what is unsure there is left out."""
    labels, found = dict(_rows("labels.tsv")), dict.fromkeys(real(folder), False)
    found |= _readers_examples(chance)
    return {
        text: labels[digest(text)] == "sensitive" if digest(text) in labels else is_sensitive
        for text, is_sensitive in found.items()
        if labels.get(digest(text)) != "unsure"
    }


def labels(folder, seed):
    """Whether each text is sensitive. Those of which `is_tenth` holds are only for tuning."""
    found = borrowed(folder, random.Random(seed)) | dict.fromkeys(written("ordinary"), False)
    return without(found | dict.fromkeys(written("sensitive"), True), written_test())


def written_test():
    return {text: kind not in ("code", "life") for kind, text in _rows("test.tsv")}


def real_test(folder):
    labels = dict(_rows("wild-test.tsv"))
    found = {text: labels[digest(text)] for text in _statements(folder, {"dev", "test"})}
    return {text: label == "sensitive" for text, label in found.items() if label != "unsure"}
