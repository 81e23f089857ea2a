"""Labelled texts within whole turns, since the reader's states depend on what is around them."""

from ownmem.language.sentences import every_sentence
from training import data
from training.data import Mark, Turn
from training.sensitivity.data import is_tenth, written

_LONGEST = 1500  # characters; longer turns cost much and add little
_SHORT = 160
_ORDINARY = 0.2  # the share that is taken of the longer turns with nothing sensitive in them
_JOINED = 3
_JOINTS = (". ", ". ", "\n", ", ", " ")


def _joined(texts, chance):
    text, marks = "", []
    for each in texts:
        text += (" " if text[-1] in ".!?。" else chance.choice(_JOINTS)) if text else ""
        marks.append(Mark(len(text), len(text) + len(each)))
        text += each
    return Turn(text, tuple(marks))


def _retyped(text):
    """A tidy text as people dash it off, and the reverse."""
    bare = text.rstrip(".。")
    return bare.lower().replace("'", "") if bare != text else f"{text[0].upper()}{text[1:]}."


def turns_of(folder, labels, chance):
    """It adds the texts that it retypes to `labels`."""
    own = [text for kind in ("sensitive", "ordinary") for text in written(kind) if text in labels]
    turns = [_joined([text], chance) for text in own]
    again = []
    for text in chance.sample(own, len(own)):
        # A text that is kept for tuning may not come back in another spelling.
        if not is_tenth(text) and not is_tenth(retyped := _retyped(text)):
            labels.setdefault(retyped, labels[text])
            again.append(retyped)
    turns += [_joined(again[n : n + _JOINED], chance) for n in range(0, len(again), _JOINED)]

    lone = [turn for some in data.sentences(chance).values() for turn in some]
    real = list(data.wild_chats(folder, {"train"}))
    stated = [Turn(turn.text[m.start : m.stop]) for turn in real for m in turn.marks]
    for some, are_real in ((lone + stated, False), (data.examples(), False), (real, True)):
        for turn in some:
            texts = [*every_sentence(turn.text), *(turn.text[m.start : m.stop] for m in turn.marks)]
            is_needed = len(turn.text) <= _SHORT or any(map(labels.get, texts))
            is_needed |= are_real and bool(turn.marks)
            if texts and len(turn.text) <= _LONGEST and (is_needed or chance.random() < _ORDINARY):
                turns.append(turn)
    return turns
