"""The text and headings that a reader of an HTML page sees."""

import re
from collections import Counter
from html.parser import HTMLParser
from typing import Final

from ownmem import limits
from ownmem.documents.outline import Heading, at_most, storable, too_deep

_LEVELS: Final = {f"h{level}": level for level in range(1, 7)}
_UNSEEN: Final = {"script", "style", "template", "svg", "iframe", "nav"}
_FURNITURE: Final = {"navigation", "banner", "contentinfo", "search", "menu", "menubar"}  # roles
# Only tags that must be closed count towards depth: real pages leave <p> and <li> open.
_CONTAINERS: Final = {"div", "section", "article", "blockquote", "table", "ul", "ol", "dl"}
_BLOCKS: Final = {"p", "pre", "hr", "title", "header", "footer", "nav", "main", "aside", "form"}
_LINES: Final = {"br", "li", "tr", "dt", "dd", "caption", "figcaption", "summary", "option"}
_GAPS: Final = {
    **dict.fromkeys((*_LEVELS, *_CONTAINERS, *_BLOCKS, "address", "figure", "details"), "\n\n"),
    **dict.fromkeys(_LINES, "\n"),
    **dict.fromkeys(("td", "th"), " | "),
    **dict.fromkeys(("button", "label", "img"), " "),
}
_GAP_ORDER: Final = ("", " ", " | ", "\n", "\n\n")
_SPACE: Final = re.compile(r"\s+")


def outline(markup: str) -> tuple[str, list[Heading]]:
    at_most(markup.count("<"), limits.DOCUMENT_ELEMENTS, "tags")
    reader = _Reader()
    # Not `close`, which takes quadratic time over unfinished tags. A last tag flushes the text.
    reader.feed(markup + "<p>")
    reader.end_heading()
    return "".join(reader.parts), reader.headings


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.headings: list[Heading] = []
        self._length = 0
        self._gap = ""
        self._open: Counter[str] = Counter()
        self._heading: tuple[int, int, int] | None = None  # level, first part, start
        self._empty_cell = False
        self._furniture: tuple[str, int] | None = None  # its tag, and how many of those are open

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._open[tag] += 1
        if tag in _CONTAINERS and sum(self._open[t] for t in _CONTAINERS) > limits.MARKUP_DEPTH:
            raise too_deep()
        is_site_footer = tag == "footer" and not (self._open["article"] or self._open["blockquote"])
        may_hold = tag in ("div", "header", "footer", "aside", "ul", "form", "section")
        if (
            not self._furniture
            and may_hold
            and (is_site_footer or dict(attrs).get("role") in _FURNITURE)
        ):
            self._furniture = tag, self._open[tag]
        if self._unseen():
            return
        if tag in _LEVELS:
            self.end_heading()
            self._heading = (_LEVELS[tag], len(self.parts), self._length)
        if tag in ("td", "th"):
            if self._empty_cell:  # it keeps its place, or later values would change column
                self._write("-")
            self._empty_cell = True
        elif tag in ("tr", "table"):
            self._empty_cell = False
        if not (tag == "p" and self._empty_cell):
            self._widen(_GAPS.get(tag, ""))

    def handle_endtag(self, tag: str) -> None:
        if self._furniture == (tag, self._open[tag]):
            self._furniture = None
        self._open[tag] = max(self._open[tag] - 1, 0)
        if self._unseen():
            return
        if tag in _LEVELS:
            self.end_heading()
        if tag in ("td", "th"):
            self._gap = self._gap if self._empty_cell else ""
        else:
            self._widen(_GAPS.get(tag, ""))

    def handle_data(self, data: str) -> None:
        if self._unseen():
            return
        if self._open["pre"]:
            self._write(storable(data))
            return
        spaced = _SPACE.sub(" ", storable(data))
        if spaced.startswith(" "):
            self._widen(" ")
        if words := spaced.strip():
            self._write(words)
            self._widen(" " if spaced.endswith(" ") else "")

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """Skip `<![...]>` as browsers do. Older Pythons raise on one that they don't know."""
        end = self.rawdata.find(">", i)
        return end + 1 if end >= 0 else -1

    def end_heading(self) -> None:
        if self._heading:
            level, first, start = self._heading
            if title := "".join(self.parts[first:]).strip():
                self.headings.append(Heading(level, title, start, self._length))
            self._heading = None

    def _unseen(self) -> bool:
        return bool(self._furniture) or any(map(self._open.get, _UNSEEN))

    def _widen(self, gap: str) -> None:
        self._gap = max(self._gap, gap, key=_GAP_ORDER.index)

    def _write(self, words: str) -> None:
        self.parts.append(self._gap + words if self.parts else words)
        self._length += len(self.parts[-1])
        self._gap, self._empty_cell = "", False
        at_most(self._length, limits.DOCUMENT_CHARS, "characters of text")
