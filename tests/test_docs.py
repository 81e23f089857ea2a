"""The manual's Python examples run, and its links lead somewhere.

An example that needs an outside service is only compiled, if NEEDS_SERVICE stands just above it.
"""

import re
import socket
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from tests.support.engines import EMBEDDER

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
NEEDS_SERVICE = "<!-- needs an outside service -->"
POSTGRES_URL = re.compile(r"""(?<=["'])postgres(ql)?://[^"']*""")


def parsed(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def examples(page):
    """Each one's code, padded so that a traceback has the page's line, and whether it may run."""
    tokens = parsed(page)
    return [
        ("\n" * (token.map[0] + 1) + token.content, above.content.strip() != NEEDS_SERVICE)
        for above, token in zip([tokens[0], *tokens], tokens, strict=False)
        if token.type == "fence" and token.info.lower().split()[:1] in (["python"], ["py"])
    ]


def links(page):
    for block in parsed(page):
        for token in (block, *(block.children or ())):
            if token.type in ("link_open", "image"):
                yield token.attrs.get("href", token.attrs.get("src"))
            elif token.type in ("html_block", "html_inline"):
                yield from re.findall(r'(?:href|src)="([^"]*)"', token.content)


def anchors(page):
    tokens = parsed(page)
    titles = [tokens[at + 1] for at, token in enumerate(tokens) if token.type == "heading_open"]
    texts = ["".join(part.content for part in title.children) for title in titles]
    return {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in texts}


def resolves(page, link):
    target = (page.parent / unquote(link.path)).resolve() if link.path else page
    if not (target.is_relative_to(ROOT.resolve()) and target.exists()):
        return False
    return not link.fragment or target.suffix != ".md" or unquote(link.fragment) in anchors(target)


@pytest.fixture
def offline(monkeypatch):
    """Stops Python's connections before they are made. The Postgres driver has its own sockets."""
    assert EMBEDDER.fingerprint  # fetches the model first, if it is not cached
    attempts = []

    def refuse(*arguments, **_):
        attempts.append(arguments)
        raise OSError(f"An example may not use the network. Mark it with {NEEDS_SERVICE}")

    def go_offline():
        monkeypatch.setattr(socket.socket, "connect", refuse)
        monkeypatch.setattr(socket.socket, "connect_ex", refuse)
        monkeypatch.setattr(socket, "create_connection", refuse)

    yield go_offline
    assert not attempts  # even if the example caught the error


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, offline, tmp_path, monkeypatch, request):
    to_run = []
    for code, may_run in examples(page):
        if may_run and POSTGRES_URL.search(code):
            code = POSTGRES_URL.sub(lambda _: request.getfixturevalue("database"), code)
        compiled = compile(code, str(page), "exec")
        if may_run:
            to_run.append(compiled)

    monkeypatch.chdir(tmp_path)
    offline()
    namespace = {"__name__": "__main__"}
    for compiled in to_run:
        exec(compiled, namespace)


def test_the_readme_shows_what_its_example_prints(tmp_path, monkeypatch, capsys):
    code, shown, *_ = (token for token in parsed(ROOT / "README.md") if token.type == "fence")
    monkeypatch.chdir(tmp_path)
    exec(code.content, {})
    assert capsys.readouterr().out == shown.content


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_and_images_resolve(page):
    relative = [link for link in map(urlsplit, links(page)) if not (link.scheme or link.netloc)]
    assert [link.geturl() for link in relative if not resolves(page, link)] == []
