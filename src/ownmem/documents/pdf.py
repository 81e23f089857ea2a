"""The text of a PDF's pages."""

import io
import logging
import time

import pypdf
from pypdf.errors import DependencyError, FileNotDecryptedError, LimitReachedError

from ownmem import limits
from ownmem.documents.outline import at_most, storable
from ownmem.errors import InvalidInputError

# Its warnings quote the document.
logging.getLogger("pypdf").setLevel(logging.CRITICAL + 1)


def pages(data: bytes) -> list[str]:
    codecs = ("zlib", "lzw", "run_length", "brotli", "array_based_stream")
    caps = {f"{codec}_maximum_output_length": limits.UNPACKED_BYTES for codec in codecs}
    try:
        with pypdf.apply_configuration(None, jbig2dec_binary=None, **caps):
            texts = _read(pypdf.PdfReader(io.BytesIO(data)))
    except FileNotDecryptedError:
        raise InvalidInputError("The PDF is encrypted. Save a copy without a password.") from None
    except DependencyError:
        raise InvalidInputError(
            "The PDF is encrypted or compressed in a way that cannot be read here. "
            "Print it to a new PDF without a password."
        ) from None
    except LimitReachedError:
        raise InvalidInputError(
            "The PDF is too large once unpacked. Split it, or print it to a new PDF."
        ) from None
    if not any(text.strip() for text in texts):
        raise InvalidInputError(
            "The PDF has no text layer, so it is probably scanned. Run it through OCR first."
        )
    return texts


def _read(reader: pypdf.PdfReader) -> list[str]:
    at_most(len(reader.pages), limits.PDF_PAGES, "pages")
    deadline = time.thread_time() + limits.PDF_SECONDS
    unpacked = shown = 0
    texts = []

    # A small file can draw one form over and over, so the work is checked while it is done.
    def check(*_: object) -> None:
        at_most(shown, limits.DOCUMENT_CHARS, "characters of text")
        if time.thread_time() > deadline:
            raise InvalidInputError(
                f"The PDF takes over {limits.PDF_SECONDS} seconds to read. "
                "Split it into smaller files."
            )

    def count(text: str, *_: object) -> None:
        nonlocal shown
        shown += len(text)

    kept = 0
    for page in reader.pages:
        contents = page.get_contents()
        size = 0 if contents is None else len(contents.get_data())
        unpacked += size
        at_most(size, limits.PDF_PAGE_BYTES, "bytes on one page once unpacked")
        at_most(unpacked, limits.UNPACKED_BYTES, "bytes once unpacked")
        texts.append(storable(page.extract_text(visitor_operand_after=check, visitor_text=count)))
        shown = kept = kept + len(texts[-1])  # a form's text is reported twice
        check()
    return texts
