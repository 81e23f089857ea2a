import io

from reportlab.pdfbase import cidfonts, pdfmetrics
from reportlab.pdfgen.canvas import Canvas

from ownmem.documents import formats


def text_of(name, data):
    return "\n".join(each.text for each in formats.passages(name, data))


def test_a_japanese_pdf_and_its_filled_fields():
    pdfmetrics.registerFont(cidfonts.UnicodeCIDFont("HeiseiMin-W3"))
    page = Canvas(stream := io.BytesIO())
    page.acroForm.textfield(name="Surname", value="Okafor")
    page.setFont("HeiseiMin-W3", 12)
    page.drawString(50, 700, "東京で会議があります")
    page.save()
    assert text_of("a.pdf", stream.getvalue()).split() == [
        "東京で会議があります",
        "Surname:",
        "Okafor",
    ]


def test_inline_pictures_and_navigation_are_left_out():
    assert text_of("a.mdx", b"Bees ![hive](data:image/png;base64," + b"QUJD" * 9999 + b")") == (
        "Bees ![hive](data:)"
    )
    page = (
        b'<nav>Home</nav><div role="banner"><div>Shop</div>Sale</div><p>Bees<footer>Legal</footer>'
    )
    assert text_of("a.html", page) == "Bees"


def test_a_link_keeps_to_gitignore_and_says_what_it_skips(mem, tmp_path):
    for path in ("a.md", "private/b.md", "drafts/c.md", "venv/pyvenv.cfg", "venv/d.md", "e.png"):
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(f"Text of {path}")
    (tmp_path / ".gitignore").write_text("private/\r\n", encoding="utf-16")
    (tmp_path / "loop").symlink_to(tmp_path)
    link = mem.add_document(tmp_path, exclude=["drafts"])
    mem.index(rebuild=True)
    assert [hit.content for hit in mem.recall("text")] == ["Text of a.md"]
    skipped = {each.path.rpartition("/")[2] for each in link.skipped}
    assert skipped == {".gitignore", "private", "drafts", "venv", "e.png", "loop"}


def test_front_matter_gives_aliases_tags_and_a_date(mem):
    note = "---\naliases: [Bea]\ntags: [family, '#trip']\ndate: 2021-05-04\n---\nShe keeps bees.\n"
    mem.upload_document(note.encode(), name="Beatrix Vogel.md")
    mem.index()
    assert {str(hit.at.date()) for hit in mem.recall("bees", where={"tags": "trip"})} == {
        "2021-05-04"
    }
    assert mem.related_entities("Bea").entity.id == mem.related_entities("Beatrix Vogel").entity.id
