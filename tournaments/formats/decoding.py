"""A file's bytes as text."""

from typing import NamedTuple

import chardet

from tournaments.formats import limits
from tournaments.formats.bounds import BrokenFile
from tournaments.formats.problems import Problem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.reading import Source


class Text(NamedTuple):
    name: str
    text: str
    """Without a byte order mark, and with every line end a line feed."""
    encoding: str


def detect_encoding(content: bytes) -> str | None:
    """A file's encoding, or None when it is not text.

    All of it is examined, for the first accent may come late.
    """
    return chardet.detect(content, max_bytes=len(content) + 1, prefer_superset=True)["encoding"]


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
        message = _("There are more than %(limit)s rows.")
        raise BrokenFile(Problem(message, {"limit": limits.ROWS}, source.name))
    return Text(source.name, text, encoding)
