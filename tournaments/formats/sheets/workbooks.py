"""XLSX, XLS and ODS workbooks as worksheets of text.

Calamine runs in a process of its own, with a limit on its time and memory. It sets memory aside
for whatever a file claims to hold, and when that fails it ends the process instead of raising.
"""

import json
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

from federation.names.folding import tidy
from tournaments.formats import limits
from tournaments.formats.bounds import BrokenFile
from tournaments.formats.documents import COMPOUND_FILE, ZIP, zip_members
from tournaments.formats.problems import Problem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.reading import Source
from tournaments.formats.sheets import workbook_cells
from tournaments.formats.sheets.tables import Worksheet

_LEAST_MEMORY = 256 * 2**20
_MEMORY_PER_BYTE = 40
_OUT_OF_ROOM = re.compile(rb"memory allocation|MemoryError|Cell limit exceeded")
_DAMAGED = _(
    "This file cannot be opened as a workbook. It may be damaged or have a password. "
    "Save it again as XLSX or CSV."
)
_TOO_WIDE = _(
    "This workbook is damaged, or spans too many cells: the limits are %(rows)s rows, "
    "%(columns)s columns and %(cells)s cells. Look for a stray cell far from the others."
)


def recognises(content: bytes) -> bool:
    return content.startswith((ZIP, COMPOUND_FILE))


def read(source: Source) -> tuple[str, list[Worksheet]]:
    """The name of the format, and the worksheets that have something in them, hidden or not."""
    is_zipped = source.content.startswith(ZIP)
    format, size = _look_inside(source) if is_zipped else ("XLS", len(source.content))
    memory = min(_LEAST_MEMORY + _MEMORY_PER_BYTE * size, limits.WORKBOOK_MEMORY)
    sheets = json.loads(_run_reader(source, format, memory))
    clean = cache(tidy)
    worksheets = []
    for title, texts, is_hidden, hidden_rows in sheets:
        name = f"{source.name} [{tidy(title)}]" if len(sheets) > 1 else source.name
        rows = [tuple(map(clean, row)) for row in texts]
        worksheets.append(Worksheet(name, tidy(title), rows, is_hidden, frozenset(hidden_rows)))
    return format, worksheets


def _look_inside(source: Source) -> tuple[str, int]:
    """A zipped workbook's format and unpacked size."""
    if not (members := zip_members(source.content)):
        raise BrokenFile(Problem(_DAMAGED, {}, source.name))
    if (size := sum(member.file_size for member in members)) > limits.UNPACKED_BYTES:
        message = _("Unpacked, this workbook is larger than %(limit)s MB.")
        raise BrokenFile(Problem(message, {"limit": limits.UNPACKED_BYTES // 2**20}, source.name))
    return "ODS" if any(member.filename == "content.xml" for member in members) else "XLSX", size


def _run_reader(source: Source, format: str, memory: int) -> bytes:
    try:
        child = subprocess.run(
            [sys.executable, "-m", workbook_cells.__name__, format, str(memory)],
            cwd=Path(__file__).parents[3],
            input=source.content,
            capture_output=True,
            timeout=limits.WORKBOOK_SECONDS,
        )
    except subprocess.TimeoutExpired:
        message = _("This workbook takes too long to open. Save it as CSV.")
        raise BrokenFile(Problem(message, {}, source.name)) from None
    if child.returncode == workbook_cells.TOO_LARGE or _OUT_OF_ROOM.search(child.stderr):
        values = {"rows": limits.ROWS, "columns": limits.COLUMNS, "cells": limits.CELLS}
        raise BrokenFile(Problem(_TOO_WIDE, values, source.name))
    if child.returncode:
        raise BrokenFile(Problem(_DAMAGED, {}, source.name))
    return child.stdout
