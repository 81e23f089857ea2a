"""Every limit, in one place. Input past one is refused with `InvalidInputError`."""

import re
from typing import Final

_MB: Final = 1024 * 1024

# Input
UNSTORABLE: Final = re.compile("[\0\ud800-\udfff]")  # characters that a database refuses
CONTENT_CHARS: Final = 100_000
QUERY_CHARS: Final = 10_000
NAME_CHARS: Final = 512  # user ids, session ids, message ids, speakers
METADATA_BYTES: Final = 16 * 1024
SCRATCHPAD_BYTES: Final = 1 * _MB
JSON_DEPTH: Final = 32
BATCH_ITEMS: Final = 10_000
BATCH_CHARS: Final = 20_000_000
RESULTS: Final = 1_000
BRIEF_TOKENS: Final = 1_000_000
SENTENCES: Final = 64  # read of one turn or memory; the rest is still searched
PROFILE_STATEMENTS: Final = 1_000
BODY_BYTES: Final = 32 * _MB  # of a request to the daemon
REPLY_BYTES: Final = 1 * _MB  # from a language model
PROMPT_TOKENS: Final = 2_000  # of text in one prompt, by an estimate that runs high
IMPORT_BYTES: Final = 256 * _MB  # of a mem0 file or a chat log
KEEP_DAYS: Final = 100_000
RECONCILE_INTERVAL_HOURS: Final = 24 * 366

# Identity
SIGNALS: Final = 32  # in one visit
SHORTEST_IDENTITY_KEY: Final = 16  # bytes

# Archives
ARCHIVE_BYTES: Final = 2048 * _MB  # unpacked
ARCHIVE_RATIO: Final = 100  # of unpacked to packed size, for an archive over SPOOL_BYTES
ARCHIVE_FILE_BYTES: Final = 32 * _MB
SPOOL_BYTES: Final = 64 * _MB  # a larger archive waits in a nameless temporary file
DIMENSIONS: Final = 16_000  # pgvector's limit

# Resources of one engine, however many people it serves
IDLE_DATABASES: Final = 32  # three file descriptors each
CACHED_OWNERS: Final = 1_000
VISITED_OWNERS: Final = 50_000
CACHE_BYTES: Final = 256 * _MB
OWNER_VECTOR_BYTES: Final = 192 * _MB  # past this, a person's vectors are scanned in the store
SENTENCE_VECTOR_BYTES: Final = 48 * _MB
LOCK_WAIT_SECONDS: Final = 60
FORK_WAIT_SECONDS: Final = 5
AIO_WORKERS: Final = 64
POOL_SIZE: Final = 10  # the default
POOL_WAIT_SECONDS: Final = 8
CONNECT_SECONDS: Final = 5

# Documents
DOCUMENT_BYTES: Final = 25 * _MB
DOCUMENT_CHARS: Final = 10_000_000  # of text in one document
DOCUMENT_PASSAGES: Final = 50_000
DOCUMENT_LINES: Final = 250_000  # of Markdown or text
DOCUMENT_ELEMENTS: Final = 1_000_000  # of HTML, or of the XML in a DOCX
MARKUP_DEPTH: Final = 200
UNPACKED_BYTES: Final = 50 * _MB  # a DOCX's XML, or a PDF's page contents; images don't count
PDF_PAGES: Final = 5_000
PDF_SECONDS: Final = 120  # of processor time
PDF_PAGE_BYTES: Final = 5 * _MB  # one page's contents, unpacked
HEADING_CHARS: Final = 200  # a longer heading is shortened in citations, not refused
NOTE_BYTES: Final = 1 * _MB
FOLDER_FILES: Final = 10_000
PATH_CHARS: Final = 1_024
