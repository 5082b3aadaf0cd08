"""What the import commands share: reading files from disk, and printing what was found."""

import io
import os
import re
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from django.utils.translation import gettext as _

from federation.management.base import OfficeCommand
from federation.refusals import Refused
from tournaments.checks.findings import Finding, errors_in, from_problem, warnings_in
from tournaments.formats import limits
from tournaments.formats.bounds import BrokenFile
from tournaments.formats.folders.archives import Unpacker
from tournaments.formats.folders.listing import LEAVE_OUT
from tournaments.formats.folders.paths import clean_path
from tournaments.formats.list_files import FEDERATION_CODE, list_source
from tournaments.formats.reading import FileKind, Reading, Source
from tournaments.imports.doubts import DOUBT, LINK
from tournaments.imports.marks import DROP, KEEP, MARKS
from tournaments.imports.single_games import ADD, AGAIN, SKIP

_HINTS = {
    "columns": "rename the headings, or upload the file to pick its columns",
    "date_order": "--date-order dmy or --date-order mdy",
    DOUBT: "",
    LEAVE_OUT: "--leave-out FILE",
    LINK: "upload the list to say who is who, or --keep-apart to add new players",
    MARKS: f"--marks {KEEP} or --marks {DROP}",
    AGAIN: f"--again {SKIP} or --again {ADD}",
    "": "",
}


class ImportCommand(OfficeCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--date-order", choices=["dmy", "mdy", "ymd"])
        parser.add_argument("--encoding", default="", help="such as cp1250, if names look wrong")
        parser.add_argument("--dry-run", action="store_true", help="report, and change nothing")

    def report(self, reading: Reading, findings: list[Finding]) -> None:
        """Refuse with every error, or else print the warnings and the unread columns."""
        if errors := errors_in(findings):
            lines = list(map(_with_hint, errors))
            if sum(each.lacks_name_or_date for each in reading.files) > 1:
                lines.append(_("An index gives each file its own name and date (--index FILE)."))
            if not reading.has_index and any(each.kind is FileKind.OTHER for each in reading.files):
                lines.append(_("A file without results can be left out (--leave-out FILE)."))
            raise Refused(_("Nothing was imported."), *lines)
        for warning in warnings_in(findings):
            self.stderr.write(f"{_('Warning')}: {_with_hint(warning)}", self.style.WARNING)
        if unread := ", ".join(reading.unread_headings):
            self.stdout.write(_("Columns that were not read: %(headings)s.") % {"headings": unread})


def read_source(path: Path) -> Source:
    try:
        with path.open("rb") as file:
            # One byte more than the limit is enough for the reader to refuse it.
            return Source(path.name, file.read(limits.FILE_BYTES + 1))
    except OSError as error:
        raise Refused(f"{path}: {error.strerror}") from None


def add_federation_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--federation", default="", metavar="CODE", help="whose players to keep of FIDE's list"
    )


def read_list_source(path: Path, federation: str) -> Source:
    if federation and not re.match(FEDERATION_CODE, federation):
        raise Refused(_("A federation’s code has three letters, such as SVK."))
    try:
        with path.open("rb") as file:
            # A pipe cannot be read twice.
            whole = file if file.seekable() else io.BytesIO(file.read(limits.FILE_BYTES + 1))
            return list_source(path.name, whole, federation)
    except OSError as error:
        raise Refused(f"{path}: {error.strerror}") from None
    except BrokenFile as broken:
        raise Refused(_with_hint(from_problem(broken.problem))) from None


def read_sources(paths: Sequence[Path]) -> list[Source]:
    """These files, with those of each folder or ZIP in its place."""
    unpacker, sources = Unpacker(limits.FOLDER_BYTES), list[Source]()
    try:
        for path, name in zip(paths, _names(paths), strict=True):
            if path.is_dir():
                sources += unpacker.files_under(path, name)
            else:
                sources += unpacker.files_in([Source(name, read_source(path).content)])
    except OSError as error:
        raise Refused(f"{error.filename}: {error.strerror}") from None
    except BrokenFile as broken:
        raise Refused(str(from_problem(broken.problem))) from None
    return sources


def name_among(written: str, paths: Sequence[Path]) -> str:
    """What `read_sources` calls a file, which can be written with the way to its folder."""
    for path, name in zip(paths, _names(paths), strict=True):
        if path != Path() and Path(written).is_relative_to(path):
            return clean_path(f"{name}/{Path(written).relative_to(path)}")
    return clean_path(written)


def _names(paths: Sequence[Path]) -> list[str]:
    """Their last parts or, if two have the same, the folders that tell them apart as well.

    No part keeps a first dot, which would make litter of what was asked for.
    """
    whole = [Path(os.path.abspath(each)) for each in paths]  # noqa: PTH100, a link keeps its name
    steps: list[Sequence[str]] = [[each.name] for each in whole]
    if len({each.name for each in whole}) < len(set(whole)):
        shared = os.path.commonpath([each.parent for each in whole])
        steps = [each.relative_to(shared).parts for each in whole]
    return [clean_path("/".join(part.lstrip(".") for part in parts)) for parts in steps]


def _with_hint(finding: Finding) -> str:
    hint = _HINTS.get(finding.option, "--" + finding.option.replace("_", "-"))
    is_answered = finding.key and finding.question
    return f"{finding} ({hint})" if hint and not is_answered else str(finding)
