"""Input past each limit, with memory and processor time capped: python -m ... STORE FOLDER."""

import io
import json
import resource
import sys
import time
import zipfile
from functools import partial
from importlib import import_module
from itertools import repeat
from pathlib import Path
from types import SimpleNamespace

import ownmem
from ownmem import limits
from ownmem.providers import llm
from tests.daemon.calls import connect
from tests.faults.forking import forked
from tests.faults.people import QuickEmbedder
from tests.support.archives import exported
from tests.support.daemons import serving
from tests.support.samples import pdf, word_file
from tests.transfer.people import packed, unpacked

MEMORY_BYTES = 256 * 2**20  # beyond what the process holds once the input is made
PROCESSOR_SECONDS = 10
KEY = "k" * limits.SHORTEST_IDENTITY_KEY
DEEP = "[" * 200_000 + "]" * 200_000


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


def doubling(depth):
    """Small in memory, and without end as JSON."""
    value = []
    for _ in range(depth):
        value = [value, value]
    return value


def conversation(value):
    return f'[{{"id": "c1", "mapping": {{"a": {value}}}}}]'


def empty_objects(count):
    return "[" + "{}," * (count - 1) + "{}]"


def bomb(name):
    """A member of twice the memory cap."""
    stream = io.BytesIO()
    with (
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open(name, "w") as member,
    ):
        member.writelines(repeat(b" " * 2**20, 2 * MEMORY_BYTES // 2**20))
    return stream.getvalue()


class Inputs:
    """Each method makes an input, and returns the call that must refuse it."""

    def __init__(self, engine, folder):
        self.engine, self.folder = engine, folder
        self.mem = engine.for_user("kim")

    def call(self, method, *arguments, **options):
        return partial(getattr(self.mem, method), *arguments, **options)

    def upload(self, name, data):
        return self.call("upload_document", data, name=name)

    def file(self, size=0, text=""):
        with (path := self.folder / "input.txt").open("w") as stream:
            stream.write(text)
            stream.truncate(size or len(text))  # sparse
        return path

    def history(self, text, name="conversations.json"):
        with zipfile.ZipFile(path := self.folder / "export.zip", "w", zipfile.ZIP_DEFLATED) as file:
            file.writestr(name, text)
        return partial(self.engine.connectors.history, path, into=self.mem, dry_run=True)

    def crowded_zip(self):
        with zipfile.ZipFile(path := self.folder / "export.zip", "w") as file:
            file.writestr("inner.zip", b"PK\1\2".ljust(64) * (2 * limits.IMPORT_INNER_FILES))
        return partial(self.engine.connectors.history, path, into=self.mem, dry_run=True)

    def archive(self, members=None, **manifest):
        given = unpacked(exported(self.mem)) | (members or {})
        given["manifest.json"] = json.dumps(json.loads(given["manifest.json"]) | manifest)
        return self.call("restore", io.BytesIO(packed(given)))

    def crowded_folder(self):
        (folder := self.folder / "crowded").mkdir()
        for number in range(limits.FOLDER_FILES + 1):
            (folder / f"{number}.md").touch()
        return self.call("add_document", folder)

    def slow_pdf(self):
        limits.PDF_SECONDS = 0.2  # the real limit would take two minutes to reach
        return self.upload("a.pdf", pdf([b"q Q " * 5_000] * 500))

    def reply(self, text):
        return partial(llm.ask, SimpleNamespace(complete=lambda *_: text), "Judge.", {})

    def request(self, body):
        def post():
            with serving(self.engine, self.folder) as daemon, connect(daemon) as http:
                headers = {"content-type": "application/json"}
                response = http.post("/v1/memories", content=body, headers=headers)
            if response.is_client_error:
                raise ownmem.InvalidInputError(response.text)

        return post


def past(limit):
    return getattr(limits, limit) + 1


def text(limit):
    return "x" * past(limit)


def stated(limit):
    return f"{getattr(limits, limit):,}"


# By "LIMIT" or "LIMIT, variant": the input, and what the refusal says if not the limit's value.
CASES = {
    "CONTENT_CHARS": lambda i: i.call("save", text("CONTENT_CHARS")),
    "KEEP_DAYS": lambda i: i.call("set_settings", keep_turns_days=past("KEEP_DAYS")),
    "QUERY_CHARS": lambda i: i.call("recall", text("QUERY_CHARS")),
    "NAME_CHARS": lambda i: i.call("messages", text("NAME_CHARS")),
    "NAME_CHARS, user id": lambda i: partial(i.engine.for_user, text("NAME_CHARS")),
    "METADATA_BYTES": lambda i: i.call(
        "save", "a", metadata={"a": "x" * (past("METADATA_BYTES") - 9)}
    ),
    "METADATA_BYTES, doubling": lambda i: i.call("save", "a", metadata={"a": doubling(30)}),
    "SCRATCHPAD_BYTES": lambda i: i.call("update_scratchpad", a=text("SCRATCHPAD_BYTES")),
    "JSON_DEPTH": lambda i: i.call("save", "a", metadata={"a": nested(limits.JSON_DEPTH)}),
    "JSON_DEPTH, scratchpad": lambda i: i.call("update_scratchpad", a=nested(5_000)),
    "JSON_DEPTH, filter": lambda i: i.call("recall", "a", where={"a": nested(5_000)}),
    "JSON_DEPTH, archive": (lambda i: i.archive({"memories.jsonl": DEEP}), "recursion"),
    "JSON_DEPTH, reply": (lambda i: i.reply(f'{{"a": {DEEP}}}'), "not the JSON"),
    "JSON_DEPTH, request": (lambda i: i.request(f'{{"metadata": {DEEP}}}'), "invalid_input"),
    "BATCH_ITEMS": lambda i: i.call("save_many", repeat("without end")),
    "BATCH_CHARS": lambda i: i.call("save_many", ["x" * limits.CONTENT_CHARS] * limits.BATCH_ITEMS),
    "RESULTS": lambda i: i.call("recall", "a", limit=past("RESULTS")),
    "SPACES": lambda i: i.call("recall", "a", spaces=[f"s{n}" for n in range(past("SPACES"))]),
    "BRIEF_TOKENS": lambda i: i.call("brief", "a", max_tokens=past("BRIEF_TOKENS")),
    "BODY_BYTES": lambda i: i.request(text("BODY_BYTES")),
    "REPLY_BYTES": (lambda i: i.reply("{}" + " " * limits.REPLY_BYTES), "not the JSON"),
    "IMPORT_BYTES": lambda i: partial(i.engine.connectors.mem0, i.file(past("IMPORT_BYTES"))),
    "IMPORT_DEPTH": lambda i: i.history(conversation(DEEP)),
    "IMPORT_DEPTH, between records": lambda i: i.history(f'{{"from_id": 1, "a": {DEEP}}}'),
    "IMPORT_DEPTH, mem0": lambda i: partial(i.engine.connectors.mem0, i.file(text=DEEP)),
    "IMPORT_DEPTH, chat log": lambda i: partial(i.engine.connectors.chat_log, i.file(text=DEEP)),
    "IMPORT_RECORD_BYTES": lambda i: i.history(conversation(f'"{"x" * 60 * 2**20}"')),
    "IMPORT_RECORD_BYTES, mem0": lambda i: partial(
        i.engine.connectors.mem0, i.file(text=f'[{{"memory": "{text("IMPORT_RECORD_BYTES")}"}}]')
    ),
    "IMPORT_RECORD_VALUES": lambda i: i.history(conversation(empty_objects(20_000_000))),
    "IMPORT_RECORD_VALUES, mem0": lambda i: partial(
        i.engine.connectors.mem0, i.file(text=f'{{"results": [{{"a": {empty_objects(10**7)}}}]}}')
    ),
    "IMPORT_BAD_RECORDS": lambda i: i.history('[{"mapping": {}},' + empty_objects(10**7)[1:]),
    "IMPORT_INNER_FILES": Inputs.crowded_zip,
    "ARCHIVE_RATIO, inner ZIP": (
        lambda i: i.history(bomb("conversations.json"), "inner.zip"),
        "unpacks",
    ),
    "ARCHIVE_RATIO, import": (
        lambda i: i.history(conversation(empty_objects(66_000_000))),
        "unpacks",
    ),
    "ARCHIVE_BYTES": lambda i: i.call("restore", i.file(past("ARCHIVE_BYTES"))),
    "ARCHIVE_RATIO": (lambda i: i.call("restore", io.BytesIO(bomb("memories.jsonl"))), "unpacks"),
    "ARCHIVE_FILE_BYTES": lambda i: i.archive({"files/MEMORY.md": text("ARCHIVE_FILE_BYTES")}),
    "DIMENSIONS": (lambda i: i.archive(dimensions=past("DIMENSIONS")), "damaged"),
    "DOCUMENT_BYTES": lambda i: i.upload("a.txt", bytes(past("DOCUMENT_BYTES"))),
    "DOCUMENT_BYTES, linked": lambda i: i.call("add_document", i.file(8 * MEMORY_BYTES)),
    "DOCUMENT_CHARS": lambda i: i.upload("a.txt", text("DOCUMENT_CHARS").encode()),
    "DOCUMENT_PASSAGES": lambda i: i.upload("a.html", b"<h1>a</h1>b" * past("DOCUMENT_PASSAGES")),
    "DOCUMENT_LINES": lambda i: i.upload("a.md", b"a\n" * past("DOCUMENT_LINES")),
    "DOCUMENT_ELEMENTS": lambda i: i.upload("a.html", b"<p>" * past("DOCUMENT_ELEMENTS")),
    "DOCUMENT_ELEMENTS, DOCX": lambda i: i.upload("a.docx", word_file("<w:p/>" * 5_000_000)),
    "MARKUP_DEPTH": lambda i: i.upload("a.html", b"<div>" * past("MARKUP_DEPTH")),
    "MARKUP_DEPTH, Markdown": lambda i: i.upload("a.md", b"> " * 1_000_000 + b"a"),
    "UNPACKED_BYTES, zip bomb": lambda i: i.upload("a.docx", bomb("word/document.xml")),
    "UNPACKED_BYTES, PDF": (lambda i: i.upload("a.pdf", pdf([b" " * 60 * 2**20])), "unpacked"),
    "PDF_PAGES": lambda i: i.upload("a.pdf", pdf([b""] * past("PDF_PAGES"))),
    "PDF_SECONDS": (Inputs.slow_pdf, "seconds"),
    "PDF_PAGE_BYTES": lambda i: i.upload("a.pdf", pdf([b" " * past("PDF_PAGE_BYTES")])),
    "NOTE_BYTES": lambda i: i.call("write_note", "MEMORY.md", text("NOTE_BYTES")),
    "MERGE_LINES": lambda i: i.call(
        "write_note", "MEMORY.md", "a\n" * past("MERGE_LINES"), base="b"
    ),
    "FOLDER_FILES": Inputs.crowded_folder,
    "RECONCILE_INTERVAL_HOURS": (
        lambda i: partial(
            i.engine.set_reconcile_settings, interval_hours=past("RECONCILE_INTERVAL_HOURS")
        ),
        "at most",
    ),
    "SIGNALS": lambda i: partial(
        i.engine.identities.resolve,
        [ownmem.Signal.device(f"cookie-{n:030}") for n in range(past("SIGNALS"))],
    ),
    "SHORTEST_IDENTITY_KEY": lambda i: partial(
        ownmem.open, i.folder, identity_key="k" * (limits.SHORTEST_IDENTITY_KEY - 1)
    ),
    "PATH_CHARS": lambda i: i.call("write_note", f"memory/{text('PATH_CHARS')}.md", "a"),
}


def limit_of(case):
    return case.partition(",")[0]


def _cap():
    held = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_DATA, (held + MEMORY_BYTES,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + 1 + PROCESSOR_SECONDS,) * 2)


def _attempt(location, folder, make, say):
    with ownmem.open(location, embedder=QuickEmbedder(), identity_key=KEY) as engine:
        call = make(Inputs(engine, folder))
        _cap()
        try:
            call()
        except (ownmem.InvalidInputError, ownmem.InvalidOwnerError, llm.BadReplyError) as error:
            say(str(error))


def not_refused(location, folder):
    """What happened instead, in each case that was not refused for its own reason."""
    for parser in ("docx", "markdown", "pdf"):
        import_module(f"ownmem.documents.{parser}")  # once, and not in every fork
    wrong = {}
    for name, case in CASES.items():
        make, reason = case if isinstance(case, tuple) else (case, stated(limit_of(name)))
        with forked(partial(_attempt, location, folder, make)) as child:
            refusal = "".join(child.said)
        if reason not in refusal:
            wrong[name] = refusal or f"no refusal, and exit code {child.exit_code}"
    return wrong


if __name__ == "__main__":
    print(json.dumps(not_refused(sys.argv[1], Path(sys.argv[2]))))
