import logging
import random

import pytest

from ownmem import InvalidInputError, limits
from ownmem.documents.formats import decode, is_supported, passages
from tests.support.samples import WORD, docx, pdf, word_file


def texts(name, data):
    return [passage.text for passage in passages(name, data)]


def test_endings_count_in_any_letter_case():
    assert all(map(is_supported, ["a.MD", "a.b.Txt", "a.HTM", "a.Pdf", "a.DOCX"]))
    assert not any(map(is_supported, ["md", "a.doc", "a.md.exe", ""]))
    assert texts("A.TXT", b"hello") == ["hello"]


@pytest.mark.parametrize("name", ["a.md", "a.txt", "a.html", "a.pdf", "a.docx"])
def test_an_empty_file_has_no_passages(name):
    assert passages(name, b"") == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize(
    "text",
    ["", "café", "£5", "naïve", "£5 at 20°C", "perché è così", "It’s “fine” – €5…", "Ação\nZoë"],
)
def test_short_text_is_read_as_it_was_saved(text, encoding):
    assert decode(text.replace("\n", "\r\n").encode(encoding)) == text


@pytest.mark.parametrize("declared", ["iso-8859-1", "shift_jis", "utf-16"])
def test_unicode_is_read_whatever_charset_it_declares(declared):
    assert texts("a.html", f'<meta charset="{declared}"><p>it’s a café'.encode()) == ["it’s a café"]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "W środę jadę do Łodzi, a później odwiedzę babcię."),
        ("cp1251", "Привет, это заметки"),
        ("cp1253", "Καλημέρα, τι κάνεις;"),
        ("cp1254", "Yarın İstanbul'a gideceğim, görüşürüz."),
        ("shift_jis", "東京のメモ"),
        ("gbk", "我明天去北京开会"),
    ],
)
def test_other_code_pages_are_read_too(encoding, text):
    assert decode(text.encode(encoding)) == text


def test_whatever_was_stored_as_utf8_is_read_back():
    chance = random.Random(1)
    parts = [
        "ID3",
        "%PDF-",
        "\x1b[31m",
        "\x1b$B",
        "\x0c",
        "+AGE-",
        "~{bc~}",
        "é",
        "Ã©",
        "©",
        "東",
        "💎",
    ]
    parts += [" ", "a", "\n", '<meta charset="koi8-r">', "# coding: cp1252\n", "\x81", "\x01"]
    for _ in range(500):
        text = "".join(chance.choices(parts, k=chance.randrange(1, 9)))
        assert decode(text.encode()) == text


def test_html_gives_what_a_reader_sees():
    page = b"""<style>p {}</style><script>go("<h1>")</script><!-- note --><![odd]>
    <h1>Trip <i>plan</i></h1><p>Fish &amp;\n <b>chip</b>s<img src="a.png" alt="photo">
    <h2>Costs</h2><table><tr><th>a<th>b<th>c<tr><td>1<td><td><p>3</p></table>AT&T"""
    assert [(p.headings, p.text, p.lines) for p in passages("a.html", page)] == [
        (("Trip plan",), "Trip plan\n\nFish & chips", None),
        (("Trip plan", "Costs"), "Costs\n\na | b | c\n1 | - | 3\n\nAT&T", None),
    ]


def test_tags_left_open_are_not_nesting():
    assert "".join(texts("a.html", b"<p><font>x" * 1000)).count("x") == 1000


def test_a_pdf_cites_pages():
    found = passages("a.pdf", pdf(["Café (one)", "", "Three"]))
    assert [(p.page, p.text) for p in found] == [(1, "Café (one)"), (3, "Three")]


def test_a_pdf_that_opens_without_a_password_is_read():
    assert texts("a.pdf", pdf(["Open"], password="")) == ["Open"]


def test_a_docx_cites_headings():
    found = passages("a.docx", docx(["# Lease", "a < b", "## Pets", "None."]))
    assert [(p.headings, p.text) for p in found] == [
        (("Lease",), "Lease\n\na < b"),
        (("Lease", "Pets"), "Pets\n\nNone."),
    ]


def test_a_footnote_is_read_once():
    note = '<w:footnote w:id="1"><w:p><w:r><w:t>Small print</w:t></w:r></w:p></w:footnote>'
    parts = {"word/footnotes.xml": f'<w:footnotes xmlns:w="{WORD}">{note}</w:footnotes>'}
    data = word_file('<w:p><w:r><w:footnoteReference w:id="1"/></w:r></w:p>' * 3, parts)
    assert "".join(texts("a.docx", data)).count("Small print") == 1


@pytest.mark.parametrize(
    ("name", "make", "reason"),
    [
        ("secret.xls", lambda: b"secret", "not supported"),
        ("a.txt", lambda: b"x" * (limits.DOCUMENT_BYTES + 1), "too large"),
        ("a.md", lambda: b"\n" * (limits.DOCUMENT_LINES + 1), "lines"),
        ("a.txt", lambda: bytes(range(256)), "binary"),
        ("a.md", lambda: docx(["secret"]), "binary"),
        ("a.txt", lambda: "Привет".encode()[:-1], "UTF-8"),
        ("a.md", lambda: b"> " * 1000 + b"secret", "nests"),
        ("a.md", lambda: b"".join(b"  " * n + b"- a\n" for n in range(210)), "nests"),
        ("a.html", lambda: b"<div>" * 1000, "nests"),
        ("a.pdf", lambda: b"secret", "damaged"),
        ("a.pdf", lambda: pdf(["secret"])[:200], "damaged"),
        ("a.pdf", lambda: pdf(["secret"], password="key"), "encrypted"),
        ("a.pdf", lambda: pdf([b"0 0 9 9 re f"]), "scanned"),
        ("a.pdf", lambda: pdf([b" " * (limits.PDF_PAGE_BYTES + 1)]), "unpacked"),
        ("a.pdf", lambda: pdf([b" " * (limits.UNPACKED_BYTES + 9)]), "unpacked"),
        ("a.docx", lambda: b"secret", "damaged"),
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0secret", "encrypted"),
        ("a.docx", lambda: word_file(" " * limits.UNPACKED_BYTES), "unpacked"),
        ("a.docx", lambda: word_file("<w:p/>" * limits.DOCUMENT_ELEMENTS), "tags"),
        ("a.docx", lambda: word_file("<w:p>" * 2000 + "</w:p>" * 2000), "nests"),
        ("a.docx", lambda: word_file("&a;", prolog='<!DOCTYPE d [<!ENTITY a "b">]>'), "damaged"),
    ],
)
def test_a_bad_file_is_refused_with_the_reason_and_none_of_its_text(name, make, reason, caplog):
    data = make()
    with caplog.at_level(logging.DEBUG), pytest.raises(InvalidInputError, match=reason) as refusal:
        passages(name, data)
    assert "secre" not in str(refusal.value) + caplog.text


@pytest.mark.parametrize(
    ("limit", "value", "reason"),
    [
        ("PDF_PAGES", 1, "pages"),
        ("PDF_SECONDS", -1, "seconds"),
        ("DOCUMENT_CHARS", 5, "characters"),
        ("DOCUMENT_PASSAGES", 1, "passages"),
    ],
)
def test_a_pdf_past_a_limit_is_refused(limit, value, reason, monkeypatch):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InvalidInputError, match=reason):
        passages("a.pdf", pdf(["one", "two"]))
