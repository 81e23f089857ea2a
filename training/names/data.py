"""Sentences with a kind for their words, and turns of their writer's affairs or not."""

import re
import tomllib
from collections import Counter
from pathlib import Path

from ownmem.entities.tagger import LONGEST_TURN
from ownmem.entities.tokens import by_sentence, has_capital
from ownmem.profile.labels import Frame, Voice
from training import data
from training.names.runs import checksum, common_words, runs, training_chats

HERE = Path(__file__).parent
_SLOT = re.compile(r"\{(\w+)\}|\bX\b")
_LONGEST_SENTENCE = 40  # words
_REPEATS = 2  # real sentences for each name


def _listed(text):
    return [each.strip().replace("\\,", ",") for each in re.split(r"(?<!\\),", text)]


def _words(text):
    return [word for sentence in by_sentence(text) for word in sentence]


class Data:
    def __init__(self, folder, chance):
        self._chance, self._chats = chance, training_chats(folder)
        listed = tomllib.loads((HERE / "examples.toml").read_text("utf-8"))
        self._contexts = {kind: _listed(each["contexts"]) for kind, each in listed.items()}
        self._names = {k: _listed(each["names"]) for k, each in listed.items() if "names" in each}
        lines = (HERE / "labels.tsv").read_text("utf-8").splitlines()
        self._kinds = dict(line.split("\t") for line in lines)
        for kind in reversed(self._names):
            self._kinds |= {checksum(" ".join(_words(name))): kind for name in self._names[kind]}
        self._names["listener"] = [name for name in self._names["person"] if " " not in name]
        self._examples = [*data.examples(), *data.sentences(chance)["statement"]]
        said = [turn["text"] for chat in self._chats for turn in chat["turns"]]
        self._common = common_words([*said, *(turn.text for turn in self._examples)])

    def sentences(self):
        """Each is its words, and a kind for each, or None where that is not known."""
        for kind, names in self._names.items():
            contexts = self._contexts[kind]
            for n in range(max(len(names), 9 * len(contexts))):
                yield self._filled(contexts[n % len(contexts)], kind, names[n % len(names)])
        yield from self._real([turn.text for turn in self._examples], openers=700)
        said = [t["text"] for chat in self._chats for t in chat["turns"] if t["role"] == "user"]
        yield from self._real(said, openers=1800)
        for kind in ("person", "place", "organization", "product", "pet", "thing"):
            for context in 3 * self._contexts[kind]:
                yield self._filled(context, kind, self._invented(kind))

    def turns(self):
        """Each is its words, and whether it is of the writer's own affairs."""
        text = (HERE / "affairs.txt").read_text("utf-8")
        for part, is_own in zip(text.split("\n\n"), (True, False), strict=True):
            for line in part.splitlines():
                for _ in range(0 if line.startswith("#") else 7):
                    yield self._filled(line)[0], is_own
        for turn in self._examples:
            spans = [turn.text[m.start : m.stop] for m in turn.marks if m.voice == Voice.OWN]
            if spans and "person" in self._kinds_in(" ".join(spans)):
                yield _words(turn.text), True
            elif turn.next_frame == Frame.ACTING and "person" in self._kinds_in(turn.text):
                yield _words(turn.text), False
        for chat in self._chats:
            # With no statement, nearly all are of fiction or of the world.
            plain = [
                t["text"] for t in chat["turns"] if t["role"] == "user" and not t.get("statements")
            ]
            named = [
                t for t in plain if len(t) <= LONGEST_TURN and self._kinds_in(t) - {"ordinary"}
            ]
            for text in named[:: 1 + len(named) // 5]:
                yield _words(text), False

    def _filled(self, context, kind=None, name=None):
        words, kinds = [], []
        context = context[0].upper() + context[1:] if self._chance.random() < 0.8 else context
        ending = "." * (context[-1] not in ".?!," and self._chance.random() < 0.5)
        for n, part in enumerate(_SLOT.split(context + ending)):
            its_kind = (part or kind) if n % 2 else "ordinary"
            if n % 2:
                part = self._chance.choice(self._names[part]) if part else name
            added = _words(part)
            words += added
            kinds += [its_kind] * len(added)
        return words, kinds

    def _invented(self, kind):
        """A name that only the words around it explain. Many products have a number."""
        if kind == "product" and self._chance.random() < 0.5:
            return f"{self._chance.choice(self._names[kind])} {self._chance.randrange(2, 20)}"
        names = [self._chance.choice(self._names[each]) for each in ("person", "place", kind)]
        one, other = (name.split()[-1] for name in self._chance.sample(names, 2))
        return (one[:3] + other[-3:]).capitalize()

    def _kinds_in(self, text):
        return {kind for each in by_sentence(text) for _, _, kind in self._labelled(each)}

    def _labelled(self, sentence):
        for start, stop in runs(sentence, self._common):
            yield start, stop, self._kinds.get(checksum(" ".join(sentence[start:stop])))

    def _real(self, texts, openers):
        """Those with a labelled run, and some whose only capital is an opening common word."""
        sentences = [s for text in texts for s in by_sentence(text) if len(s) <= _LONGEST_SENTENCE]
        self._chance.shuffle(sentences)
        seen = Counter()
        for sentence in sentences:
            found, kinds = list(self._labelled(sentence)), ["ordinary"] * len(sentence)
            for start, stop, kind in found:
                kinds[start:stop] = [kind] * (stop - start)
            names = [" ".join(sentence[start:stop]) for start, stop, kind in found if kind]
            if any(seen[name] < _REPEATS for name in names):
                seen.update(names)
                yield sentence, kinds
            elif openers and not found and has_capital(sentence[0]) and not seen[sentence[0]]:
                seen[sentence[0]], openers = _REPEATS, openers - 1
                yield sentence[:12], kinds[:12]
