"""Names the files that people mistake for plain text, by their first bytes."""

import re
from typing import NamedTuple

_SAVE_AS = "Open it, choose Save As or Export, and pick Plain Text (UTF-8)."
_TEXT_EDIT = f"{_SAVE_AS} In TextEdit, choose Format, then Make Plain Text."
_COPY_OUT = "Copy its text into a text editor, such as Notepad, and save that."
_TYPE_OUT = "Type what it shows into a text editor, such as Notepad, and save that."
_UNPACK = "Unpack it, and name the file that is inside."


class Format(NamedTuple):
    name: str
    advice: str


_SIGNATURES = [
    (rb"(?:\xef\xbb\xbf)?\{\\rtf", Format("a Rich Text (.rtf) document", _TEXT_EDIT)),
    (rb"%PDF-\d", Format("a PDF", _COPY_OUT)),
    (rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", Format("an older Word or Office document (.doc)", _SAVE_AS)),
    (rb"(?i:(?:\xef\xbb\xbf)?\s{0,99}<(?:!doctype html|html[\s>]))", Format("a web page", _COPY_OUT)),
    (rb"\x89PNG\r\n", Format("a PNG image", _TYPE_OUT)),
    (rb"\xff\xd8\xff", Format("a JPEG image", _TYPE_OUT)),
    (rb"GIF8[79]a", Format("a GIF image", _TYPE_OUT)),
    (rb"RIFF.{4}WEBP|II\*\0|MM\0\*|BM.{4}\0{4}|\0.{3}ftyp(?:hei|avif|mif)", Format("an image", _TYPE_OUT)),
    (rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ", Format("a compressed archive", _UNPACK)),
]
# Office documents are zip archives, told apart by the names inside them.
_ZIPPED = [
    (b"word/document", Format("a Word document (.docx)", _SAVE_AS)),
    (b"opendocument.text", Format("an OpenDocument text (.odt)", _SAVE_AS)),
    (b"opendocument.spreadsheet", Format("a spreadsheet (.ods)", _COPY_OUT)),
    (b"xl/workbook", Format("an Excel workbook (.xlsx)", _COPY_OUT)),
    (b"Index/Document.iwa", Format("a Pages document", _SAVE_AS)),
]


def foreign_format(data: bytes) -> Format | None:
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return next((found for inside, found in _ZIPPED if inside in data), Format("a zip archive", _UNPACK))
    return next((found for signature, found in _SIGNATURES if re.match(signature, data, re.DOTALL)), None)
