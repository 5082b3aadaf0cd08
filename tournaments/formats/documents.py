"""Files that people send in place of results: each is told by its content, and named."""

import io
import zipfile

from tournaments.formats.bounds import BrokenFile
from tournaments.formats.problems import Problem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.reading import Source

ZIP = b"PK\x03\x04"
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"

_ARCHIVE = _("This is a %(kind)s archive. Unpack it, and send the files that are in it.")
_DOCUMENT = _(
    "This is a document (%(kind)s), which cannot be read. Send the file that it was made from, or "
    "copy its table into a spreadsheet."
)
_SPREADSHEET = _("A spreadsheet in the %(kind)s format cannot be read. Save it as XLSX or CSV.")

_BY_START = {
    b"%PDF-": (_DOCUMENT, "PDF"),
    b"{\\rtf": (_DOCUMENT, "RTF"),
    b"Rar!\x1a": (_ARCHIVE, "RAR"),
    b"7z\xbc\xaf": (_ARCHIVE, "7z"),
    b"\x1f\x8b": (_ARCHIVE, "gzip"),
}
_BY_MEMBER = {
    "word/document.xml": (_DOCUMENT, "DOCX"),
    "ppt/presentation.xml": (_DOCUMENT, "PPTX"),
    "xl/workbook.bin": (_SPREADSHEET, "XLSB"),
    "Index/Document.iwa": (_SPREADSHEET, "Apple iWork"),
}
_OPEN_TEXT = b"application/vnd.oasis.opendocument.text"


def refuse_document(source: Source) -> None:
    """Raise `BrokenFile` for a document or an archive, with what to do about it."""
    if found := _identify(source.content):
        message, kind = found
        raise BrokenFile(Problem(message, {"kind": kind}, source.name))


def is_zip_archive(content: bytes) -> bool:
    """Whether this is a ZIP of files. Workbooks and many documents are ZIPs too."""
    return _identify(content) == (_ARCHIVE, "ZIP")


def zip_members(content: bytes) -> list[zipfile.ZipInfo]:
    """There are none, unless it is a ZIP that can be opened."""
    try:
        return zipfile.ZipFile(io.BytesIO(content)).infolist() if content.startswith(ZIP) else []
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return []


def _identify(content: bytes) -> tuple[str, str] | None:
    if content.startswith(ZIP):
        return _identify_zipped(content)
    if content.startswith(COMPOUND_FILE):
        # A directory of streams has their names, each ended by a zero.
        is_word = "WordDocument\0".encode("utf-16-le") in content
        is_excel = "Workbook\0".encode("utf-16-le") in content
        return (_DOCUMENT, "DOC") if is_word and not is_excel else None
    return next((found for start, found in _BY_START.items() if content.startswith(start)), None)


def _identify_zipped(content: bytes) -> tuple[str, str] | None:
    if not (members := {each.filename for each in zip_members(content)}):
        return None
    for member, found in _BY_MEMBER.items():
        if member in members:
            return found
    # The standard puts the type first, and unpacked.
    if "mimetype" in members and _OPEN_TEXT in content[:200]:
        return _DOCUMENT, "ODT"
    is_workbook = members & {"[Content_Types].xml", "xl/workbook.xml", "content.xml"}
    return None if is_workbook else (_ARCHIVE, "ZIP")
