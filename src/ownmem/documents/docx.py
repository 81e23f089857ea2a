"""A Word document as HTML."""

import io
import zipfile
from typing import Any, Final

import mammoth

from ownmem import limits
from ownmem.documents.outline import at_most
from ownmem.errors import InvalidInputError

_COMPOUND_FILE: Final = b"\xd0\xcf\x11\xe0"  # Word's wrapper for encrypted and for old documents
_PARTS: Final = (".xml", ".rels")


def as_html(data: bytes) -> str:
    result = mammoth.convert_to_html(
        _text_parts(data),
        convert_image=lambda _: [],
        include_embedded_style_map=False,
        external_file_access=False,
        transform_document=_each_note_once,
    )
    return str(result.value)


def _text_parts(data: bytes) -> io.BytesIO:
    """A copy with the XML alone, so that the converter can open nothing that was not measured."""
    if data.startswith(_COMPOUND_FILE):
        raise InvalidInputError(
            "The file is encrypted, or in Word's old .doc format. "
            "Save it as .docx without a password."
        )
    copy, tags = io.BytesIO(), 0
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(copy, "w") as target:
        parts = {p.filename: p for p in source.infolist() if p.filename.lower().endswith(_PARTS)}
        unpacked = sum(part.file_size for part in parts.values())
        at_most(unpacked, limits.UNPACKED_BYTES, "bytes once unpacked")
        for name, part in parts.items():
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError("Word uses no other compression, and others unpack unbounded")
            with source.open(part) as stream:
                xml = stream.read(part.file_size)  # the stated size may be a lie
            if b"<!DOCTYPE" in xml.replace(b"\0", b""):
                raise ValueError("Word declares no entities, which could expand without bound")
            tags += xml.count(b"<")
            at_most(tags, limits.DOCUMENT_ELEMENTS, "tags")
            target.writestr(name, xml)
    return copy


def _each_note_once(document: object) -> object:
    """The converter would write a footnote out again for every reference to it."""
    seen = set()

    def first_only(reference: Any) -> object:  # noqa: ANN401
        note = (reference.note_type, reference.note_id)
        if note in seen:
            return mammoth.documents.text("")
        seen.add(note)
        return reference

    return mammoth.transforms.element_of_type(mammoth.documents.NoteReference, first_only)(document)
