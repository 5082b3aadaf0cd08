"""A file's bytes as text."""

import io
import re
from collections.abc import Iterator, Sequence
from itertools import filterfalse
from typing import NamedTuple

import chardet

from tournaments.formats import limits
from tournaments.formats.bounds import BrokenFile, too_many_rows
from tournaments.formats.problems import Problem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.reading import Source

_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp874", "cp932", "cp949"),
    *("koi8-r", "cp866", "cp850", "cp852", "mac-roman"),
)
"""Not ISO 8859-2 or Windows-1257: they win over the far commoner 1250 and 1252 on a few names."""
_WORD = re.compile(rb"[A-Za-z\x80-\xff]+")
_SIGNS = "½–’\xa0".encode("cp1252")
"""These say nothing of the language, and would be taken for the letters of a rare code page."""
_NOT_OF_A_LATIN_NAME = re.compile("[¤¦§¨©¬®±µ¶¸ˇ˘˛\u0370-\u0e7f]")
"""The signs that stand where other code pages have letters, and the scripts from Greek to Thai."""


class Text(NamedTuple):
    name: str
    text: str
    """Without a byte order mark, and with every line end a line feed."""
    encoding: str
    """Empty where the text is plain ASCII, which shows none."""


def detect_encoding(
    content: bytes, among: Sequence[str] = _ENCODINGS, usual: str = "cp1252"
) -> str | None:
    """A file's encoding, or None when it is not text.

    Only the words with an accent are examined, wherever they stand: figures drown the detector.
    Bytes with a zero among them, as in UTF-16, cannot be cut into words.
    """
    words = content if b"\0" in content else b" ".join(_accented_words(content))
    found = chardet.detect(
        words,
        max_bytes=len(words) + 1,
        include_encodings=among,
        empty_input_encoding=usual,
        no_match_encoding=usual,
    )
    return found["encoding"]


def _accented_words(content: bytes) -> Iterator[bytes]:
    for line in filterfalse(bytes.isascii, io.BytesIO(content)):
        for word in _WORD.finditer(line):
            if not word[0].translate(None, _SIGNS).isascii():
                yield word[0]


def is_garbled(name: str) -> bool:
    """Whether a name shows a wrong code page: by a sign or a foreign letter in a Latin word."""
    for word in filterfalse(str.isascii, name.split()):
        latin = sum(each.isascii() and each.isalpha() for each in word)
        if latin > sum(not each.isascii() for each in word) and _NOT_OF_A_LATIN_NAME.search(word):
            return True
    return False


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def decode(source: Source, chosen: str = "") -> Text:
    encoding = chosen or detect_encoding(source.content)
    if not encoding:
        message = _("This is neither a text file nor an XLSX, XLS or ODS workbook.")
        raise BrokenFile(Problem(message, {}, source.name, option="encoding"))
    try:
        text = source.content.decode(encoding)
        text.encode()  # A few codecs let through half a character, which nothing can store.
    except (LookupError, ValueError) as error:
        line = 0
        if isinstance(error, UnicodeDecodeError):
            line = source.content.count(b"\n", 0, error.start) + 1
        message = _("The text cannot be read in the encoding %(encoding)s.")
        problem = Problem(message, {"encoding": encoding}, source.name, line, option="encoding")
        raise BrokenFile(problem) from None
    text = with_line_feeds(text.lstrip("\ufeff"))
    if text.count("\n") > limits.ROWS:
        raise BrokenFile(too_many_rows(source.name, limits.ROWS))
    return Text(source.name, text, chosen if text.isascii() else encoding)
