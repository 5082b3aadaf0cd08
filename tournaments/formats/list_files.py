"""A player list as it is sent. FIDE's is far too long to hold, so it is sifted as it is read."""

import codecs
import io
import zipfile
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import IO

from tournaments.formats import limits
from tournaments.formats.bounds import BrokenFile
from tournaments.formats.folders.archives import UNPACKING_ERRORS, UNREADABLE, can_unpack
from tournaments.formats.folders.paths import clean_path, is_litter
from tournaments.formats.problems import Problem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.reading import Source
from tournaments.formats.sheets.fide_list import LONGEST_LINE, NEXT_LINE, Columns, columns_in
from tournaments.formats.sheets.tables import HEADING_ROWS

FEDERATION_CODE = r"^[A-Za-z]{3}\Z"

_UTF8_MARK = codecs.BOM_UTF8.decode("latin-1")


def list_source(name: str, file: IO[bytes], federation: str = "") -> Source:
    """What is read, and may be stored, of a list. Raises `BrokenFile`.

    Of FIDE's list, also in its ZIP, that is the headings and this federation's lines.
    """
    try:
        sifted = _sifted(name, _unzipped(name, file), federation.upper())
    except UNPACKING_ERRORS:
        raise BrokenFile(Problem(UNREADABLE, {}, name)) from None
    if sifted:
        return Source(name, sifted)
    if federation:
        message = _(
            "A federation can be chosen only from FIDE’s list in its TXT format, or from the "
            "ZIP of that one file."
        )
        raise BrokenFile(Problem(message, {}, name))
    file.seek(0)
    # One byte more than the limit is enough for the reader to refuse it.
    return Source(name, file.read(limits.FILE_BYTES + 1))


def _unzipped(name: str, file: IO[bytes]) -> IO[bytes]:
    """A ZIP's only file, or else the file itself."""
    if zipfile.is_zipfile(file):
        archive = zipfile.ZipFile(file)
        members = [each for each in archive.infolist() if not each.is_dir()]
        members = [each for each in members if not is_litter(clean_path(each.filename))]
        if len(members) == 1:
            if not can_unpack(members[0]):
                raise BrokenFile(Problem(UNREADABLE, {}, name))
            return archive.open(members[0])
    file.seek(0)
    return file


def _sifted(name: str, file: IO[bytes], federation: str) -> bytes | None:
    """None unless it is FIDE's list."""
    # Latin-1 hands on every byte as it is, so that the encoding can still be detected or chosen.
    is_wide = file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    encoding = "utf-16" if is_wide else "latin-1"
    file.seek(0)
    text = io.TextIOWrapper(file, encoding, "replace")
    try:
        lines = enumerate(iter(partial(text.readline, LONGEST_LINE), ""), 1)
        for number, line in islice(lines, HEADING_ROWS):
            headings = line.removeprefix(_UTF8_MARK)
            if columns := columns_in(headings):
                kept = _lines_of(federation, columns, lines, name, number)
                return "".join(["\n" * (number - 1), headings, *kept]).encode(encoding)
        return None
    finally:
        text.detach()


def _lines_of(
    federation: str, columns: Columns, lines: Iterator[tuple[int, str]], name: str, last: int
) -> Iterator[str]:
    """Also the damaged lines that may be the federation's, so that they are reported."""
    most = limits.FIDE_FEDERATION if federation else limits.FIDE_UNSIFTED
    count = size = 0
    word = f" {federation}"
    for number, line in lines:
        size += len(line)
        if number > limits.FIDE_LINES or size > limits.FIDE_BYTES:
            message = _("The list has more than %(lines)s lines or %(size)s MB.")
            values = {"lines": limits.FIDE_LINES, "size": limits.FIDE_BYTES // 2**20}
            raise BrokenFile(Problem(message, values, name))
        if federation and not (word in line.upper() and _is_of(federation, columns, line)):
            continue
        if (count := count + 1) > most:
            raise BrokenFile(_too_many(name, federation, most))
        if number != last + 1:
            yield f"{NEXT_LINE}{number}\n"
        last = number
        yield line
    if federation and not count:
        message = _("Nobody in this list is of the federation %(code)s. Use FIDE’s code for it.")
        raise BrokenFile(Problem(message, {"code": federation}, name))


def _is_of(federation: str, columns: Columns, line: str) -> bool:
    code = columns.federation(line.rstrip())[0]
    return code == federation if code else federation in line.split()


def _too_many(name: str, federation: str, most: int) -> Problem:
    if federation:
        message = _("The federation %(code)s has more than %(limit)s players, which is the limit.")
        return Problem(message, {"code": federation, "limit": most}, name)
    message = _("This list has more than %(limit)s players. Choose the federation to keep.")
    return Problem(message, {"limit": most}, name, option="federation")
