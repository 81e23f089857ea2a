import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path

from tests.isolation.operations import removes
from tests.isolation.picker import TEXTS


@cache
def _shared():
    """The same originals for everyone, so that one person's link could pass for another's."""
    top = Path(tempfile.mkdtemp(prefix="ownmem-linked-"))
    atexit.register(shutil.rmtree, top)
    (top / "team").mkdir()
    (top / "team/health.md").write_text(f"# Health\n\n{TEXTS[0]}\n", encoding="utf-8")
    (top / "team/broken.pdf").write_bytes(b"not a PDF")
    (top / "work.txt").write_text(TEXTS[5], encoding="utf-8")
    return top


def add_document(mem, pick):
    context = mem.add_document(_shared() / pick.one("team", "team/health.md", "work.txt"))
    pick.keep("context", context.id)
    return context


def upload_document(mem, pick):
    context = mem.upload_document(pick.text().encode(), name=pick.one("a.txt", "A.txt", "../b.md"))
    pick.keep("context", context.id)
    return context


def list_documents(mem, pick):
    return mem.list_documents()


@removes
def remove_document(mem, pick):
    if not pick.is_trespassing and (own := mem.list_documents()):
        return mem.remove_document(pick.one(*own).id)
    return mem.remove_document(pick.id("context"))


def document_files(mem, pick):
    return len(mem.document_files(pick.one(*(each.id for each in mem.list_documents()), "unknown")))


def read_document(mem, pick):
    return mem.read_document(pick.one(*(each.id for each in mem.list_documents()), "unknown"))
