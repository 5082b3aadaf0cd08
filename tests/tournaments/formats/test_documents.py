"""Files that are no results at all."""

from zipfile import ZIP_STORED

import pytest

from tests.folders import zipped
from tests.tournaments.formats.sheets.samples import assert_problems
from tournaments.formats.files import read_results
from tournaments.formats.reading import Options, Source


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (zipped({"a.t": "x", "config.tsh": "y"}), "ZIP archive. Unpack"),
        (zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "document (DOCX)"),
        (
            zipped(
                {"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": ""},
                method=ZIP_STORED,
            ),
            "document (ODT)",
        ),
        (zipped({"[Content_Types].xml": "", "xl/workbook.bin": ""}), "Save it as XLSX"),
        (b"\xd0\xcf\x11\xe0" + "WordDocument\0".encode("utf-16-le"), "document (DOC)"),
        (b"%PDF-1.7\n1 0 obj\n", "document (PDF)"),
    ],
    ids=["zip", "docx", "odt", "xlsb", "doc", "pdf"],
)
def test_document_or_archive_is_called_what_it_is(content, words):
    assert_problems(read_results([Source("file", content)], Options()), (0, words))
