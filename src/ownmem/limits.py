"""Every limit, in one place. Input past one is refused with `InvalidInputError`."""

import re
from typing import Final

_MB: Final = 1024 * 1024

# Input
UNSTORABLE: Final = re.compile("[\0\ud800-\udfff]")  # characters that a database refuses
CONTENT_CHARS: Final = 100_000  # of a memory or a message
QUERY_CHARS: Final = 10_000  # of a query
NAME_CHARS: Final = 512  # of a user id, session id, message id or speaker
METADATA_BYTES: Final = 16 * 1024  # of a memory, as JSON
SCRATCHPAD_BYTES: Final = 1 * _MB  # as JSON
JSON_DEPTH: Final = 32  # levels of nesting in either
BATCH_ITEMS: Final = 10_000  # in one call; also the `limit` of messages, graph and list_entities
BATCH_CHARS: Final = 20_000_000  # of content in one call
RESULTS: Final = 1_000  # the `limit` of recall and memories, and `pool_size`
SPACES: Final = 16  # that one recall or brief reads
BRIEF_TOKENS: Final = 1_000_000  # the `max_tokens` of a brief
SENTENCES: Final = 64  # of one text that rank by themselves: its first and last. All is searched
READ_CHARS: Final = 4_000  # of one text that can hold statements: its start and its end
PROFILE_STATEMENTS: Final = 1_000  # that `profile()` lists, the most important first
BODY_BYTES: Final = 32 * _MB  # of a request to the daemon, other than a restore
REPLY_BYTES: Final = 1 * _MB  # from a language model; a longer one counts as a bad reply
PROMPT_TOKENS: Final = 2_000  # of text in one prompt, estimated high; more is sent in parts
IMPORT_BYTES: Final = 256 * _MB  # of a mem0 file or a chat log
IMPORT_DEPTH: Final = 200  # levels of nesting in an imported file's JSON
IMPORT_RECORD_BYTES: Final = 32 * _MB  # of one conversation, message, memory or line
IMPORT_RECORD_VALUES: Final = 2_000_000  # in its JSON, keys included
IMPORT_BAD_RECORDS: Final = 100_000  # malformed ones that an import skips before it gives up
IMPORT_INNER_FILES: Final = 100_000  # in a ZIP that is inside an imported ZIP or folder
KEEP_DAYS: Final = 100_000  # `keep_turns_days`
RECONCILE_INTERVAL_HOURS: Final = 24 * 366  # `interval_hours`

# Identity
SIGNALS: Final = 32  # in one visit
SHORTEST_IDENTITY_KEY: Final = 16  # bytes

# Archives
ARCHIVE_BYTES: Final = 2048 * _MB  # packed or unpacked
ARCHIVE_RATIO: Final = 100  # of unpacked to packed size past SPOOL_BYTES, where export packs none
ARCHIVE_FILE_BYTES: Final = 32 * _MB  # a larger file, put among the notes by hand, stops an export
# A larger archive, and any that passes through the daemon, waits in a nameless temporary file.
SPOOL_BYTES: Final = 64 * _MB  # held in memory
DIMENSIONS: Final = 16_000  # of a vector in an archive

# Resources of one engine, however many people it serves
IDLE_DATABASES: Final = 32  # three file descriptors each; the least recently used is closed
CACHE_IDLE_SECONDS: Final = 900  # the longest that an unused index or database is held
CACHED_OWNERS: Final = 1_000  # the least recently served is dropped
CACHE_BYTES: Final = 256 * _MB  # the same
VISITED_OWNERS: Final = 50_000  # known to have had their notes read; others' are checked again
OWNER_VECTOR_BYTES: Final = 192 * _MB  # with keywords; more are read for each recall
SENTENCE_VECTOR_BYTES: Final = 48 * _MB  # past this, a later sentence ranks by its whole turn
BACKLOG_TEXTS: Final = 48  # unread ones that a call reads itself; a thread reads the rest
BACKLOG_CHARS: Final = 12_000  # the same
LOCK_WAIT_SECONDS: Final = 60  # for another writer of the same person; then StoreError
FORK_WAIT_SECONDS: Final = 5  # for transactions on folders; then the child raises StoreError
AIO_WORKERS: Final = 64  # calls of `aio` at once in a process; others wait
POOL_SIZE: Final = 10  # the default; other calls wait
POOL_WAIT_SECONDS: Final = 8  # for a free connection; then StoreError
CONNECT_SECONDS: Final = 5  # for one attempt, unless the URL has `connect_timeout`

# Documents
DOCUMENT_BYTES: Final = 25 * _MB  # of a linked or uploaded file
DOCUMENT_CHARS: Final = 10_000_000  # of text in one document
DOCUMENT_PASSAGES: Final = 50_000  # in one document
DOCUMENT_LINES: Final = 250_000  # of Markdown or text
DOCUMENT_ELEMENTS: Final = 1_000_000  # of HTML, or of the XML in a DOCX
MARKUP_DEPTH: Final = 200  # nesting of lists, quotes, tables and sections
UNPACKED_BYTES: Final = 50 * _MB  # a DOCX's XML, or a PDF's page contents; images don't count
PDF_PAGES: Final = 5_000  # in one file
PDF_SECONDS: Final = 120  # of processor time
PDF_PAGE_BYTES: Final = 5 * _MB  # one page's contents, unpacked
HEADING_CHARS: Final = 200  # a longer heading is shortened in citations, not refused
NOTE_BYTES: Final = 1 * _MB  # of one note
MERGE_LINES: Final = 5_000  # of a note that is merged with another edit of it
FOLDER_FILES: Final = 10_000  # documents in a linked folder, or notes in an imported workspace
PATH_CHARS: Final = 1_024  # of a note's or a link's path; for a new note, bytes
