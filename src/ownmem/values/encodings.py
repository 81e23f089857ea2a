"""A file's bytes as text, however it was saved."""

from contextlib import suppress
from typing import Final

from ownmem.errors import InvalidInputError

_USUAL: Final = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_OTHERS: Final = (
    *("cp874", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "koi8-r"),
    *("big5", "cp932", "cp949", "euc-jp", "gb18030"),
)
# Fewer bytes outside ASCII say nothing of their code page: "£5" is "Ł5" in Windows-1250.
_TELLING_BYTES: Final = 6


def text_of(data: bytes) -> str:
    import chardet  # it is slow to import

    telling = len(data) - len(data.decode("ascii", "ignore"))
    candidates = _USUAL + _OTHERS if telling >= _TELLING_BYTES else _USUAL
    found = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=candidates)
    with suppress(UnicodeDecodeError):
        # It names no encoding for a terminal's log, or for a note that starts with "ID3".
        if "\0" not in (text := data.decode(found["encoding"] or "utf-8")):
            return text
    raise InvalidInputError("It is binary, or its text is damaged. Save it as UTF-8 text.")
