"""Text as sentences of tokens, without the parts where capitals mean nothing."""

import re
from collections.abc import Iterator
from typing import Final

from ownmem.language.sentences import whole
from ownmem.language.words import UNSPACED, normalized

_LONGEST_SENTENCE: Final = 200
_MARKUP: Final = re.compile(r"\bhttps?://\S+|\*+|`|(?<!\w)_+(?=\w)|(?<=[^\W_])_+(?!\w)")
_HEADING: Final = re.compile(r"\s*(?:#{1,6}\s|\*\*[^*]+\*\*:?\s*$)")
_UNDERLINE: Final = re.compile(r"\s*(?:={3,}|-{3,}|\|[-:| ]+)\s*$")
_BULLET: Final = re.compile(r"[\s>]*(?:(?:[-+*•]|\d+[.)])\s+(?:\[[ xX]\]\s)?)?")
_UNSPACED: Final = re.compile(f"[{UNSPACED}]+")
_TITLE: Final = re.compile(r"(?:Dr|Mrs?|Ms|Mx|Prof|St|Mt|Rev|Capt|vs)\.")
_TOKEN: Final = re.compile(
    rf"{_TITLE.pattern}|(?:[A-Za-z]\.){{2,}}|[A-HJ-Z]\.(?= [A-Z])"
    r"|(?:(?<![\w.!?])\.(?=[A-Z]{3}))?\w+(?:(?:[-&@]|\.(?![A-Z][a-z]|I\b)"
    r"|'(?!(?:s|m|d|re|ve|ll)\b))\w+)*(?:\+\+|#(?!\w))?"
    r"|'(?:s|m|d|re|ve|ll)\b|[.!?]+|\S"
)


def by_sentence(content: str) -> Iterator[list[str]]:
    for paragraph in _paragraphs(normalized("NFC", content).replace("’", "'")):
        if "*" in paragraph or "_" in paragraph or "`" in paragraph or "://" in paragraph:
            paragraph = _MARKUP.sub("", paragraph)
        paragraph = _UNSPACED.sub(r" \g<0> ", paragraph)
        tokens: list[str] = []
        for start, stop in whole(paragraph, 0, len(paragraph)):
            tokens += _TOKEN.findall(paragraph, start, stop)
            if not _TITLE.fullmatch(tokens[-1]):
                yield from _shortened(tokens)
                tokens = []
        yield from _shortened(tokens)


def has_capital(token: str) -> bool:
    return token != "I" and not token.islower() and token.lower() != token


def _shortened(tokens: list[str]) -> Iterator[list[str]]:
    """A part of a sentence states nothing for certain, so it is marked as a question."""
    for start in range(0, len(tokens), _LONGEST_SENTENCE):
        stop = start + _LONGEST_SENTENCE
        yield ["?"] * (start > 0) + tokens[start:stop] + ["?"] * (stop < len(tokens))


def _paragraphs(content: str) -> Iterator[str]:
    """Lines of prose, with wrapped ones rejoined. Headings and code are left out."""
    lines = content.lstrip("\ufeff").splitlines()
    wrapped: list[str] = []
    is_code = False
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        is_fence = line.lstrip().startswith(("```", "~~~"))
        is_code ^= is_fence
        if not (is_code or is_fence or _HEADING.match(line) or _UNDERLINE.match(following)):
            wrapped.append(_BULLET.sub("", line, count=1))
        if not following[:1].islower():
            yield " ".join(wrapped)
            wrapped = []
