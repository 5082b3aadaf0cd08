"""The files in folders and ZIP archives, without litter and within the limits."""

import io
import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from tournaments.formats import limits
from tournaments.formats.bounds import BrokenFile
from tournaments.formats.decoding import detect_encoding
from tournaments.formats.documents import is_zip_archive, zip_members
from tournaments.formats.folders.paths import clean_path, in_name_order, is_litter
from tournaments.formats.problems import Problem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.reading import Source

_DEEPEST = 2
"""An archive can hold archives, but those cannot."""
_HAS_PASSWORD, _NAME_IS_UTF8 = 0x1, 0x800
_NAME_ENCODINGS = ("utf-8", "cp850", "cp852", "cp866")
"""macOS writes UTF-8 without saying so, and Windows the DOS code page of its language."""
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
"""Of the others, zipfile unpacks more than it is asked for."""
_TOO_LARGE = _("Its files are larger than %(limit)s MB together. Send them in parts.")
UNPACKING_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)
UNREADABLE = _(
    "This ZIP cannot be unpacked. It may be damaged, have a password or be packed in an unusual "
    "way. Pack it again, or send the folder."
)


class Unpacker:
    """Unpacks all that is sent for one import. Raises `BrokenFile`."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._bytes = self._files = self._in_workbooks = 0

    def files_in(self, sources: Iterable[Source], depth: int = 0) -> Iterator[Source]:
        """These files, with each archive's own in its place."""
        for source in sources:
            if is_litter(source.name):
                continue
            if source.name.lower().endswith(".zip") and not zip_members(source.content):
                raise BrokenFile(Problem(UNREADABLE, {}, source.name))
            if not is_zip_archive(source.content):
                self._count_workbook(source)
                yield source
            elif depth < _DEEPEST:
                yield from self.files_in(self._members(source), depth + 1)
            else:
                message = _("This ZIP is inside two others. Unpack it first.")
                raise BrokenFile(Problem(message, {}, source.name))

    def files_under(self, folder: Path, name: str) -> Iterator[Source]:
        """The files in a folder on disk, and in its folders. Raises `OSError` too."""
        paths = {}
        for parent, folders, files in os.walk(folder, onerror=_fail, followlinks=True):
            folders[:] = [each for each in folders if not is_litter(each)]
            for path in (Path(parent, each) for each in files if not is_litter(clean_path(each))):
                self._count(name, path.stat().st_size)
                if path.is_file():
                    paths[path] = clean_path(f"{name}/{path.relative_to(folder)}")
        ordered = sorted(paths, key=lambda path: in_name_order(paths[path]))
        return self.files_in(Source(paths[path], path.read_bytes()) for path in ordered)

    def _members(self, source: Source) -> Iterator[Source]:
        archive = zipfile.ZipFile(io.BytesIO(source.content))
        members = []
        for name, member in _named(archive.infolist()):
            if not name.endswith(("/", "\\")) and not is_litter(name := clean_path(name)):
                self._count(source.name, member.file_size)
                members.append((name, member))
        for name, member in sorted(members, key=lambda each: in_name_order(each[0])):
            if not can_unpack(member):
                raise BrokenFile(Problem(UNREADABLE, {}, source.name))
            try:
                with archive.open(member) as file:
                    content = file.read(member.file_size + 1)
            except UNPACKING_ERRORS:
                raise BrokenFile(Problem(UNREADABLE, {}, source.name)) from None
            yield Source(f"{source.name}/{name}", content)

    def _count(self, container: str, size: int) -> None:
        self._files, self._bytes = self._files + 1, self._bytes + size
        if self._files > limits.FOLDER_FILES:
            message = _("There are more than %(limit)s files in it. Send them in parts.")
            raise BrokenFile(Problem(message, {"limit": limits.FOLDER_FILES}, container))
        if self._bytes > self._most_bytes:
            raise BrokenFile(Problem(_TOO_LARGE, {"limit": self._most_bytes // 2**20}, container))

    def _count_workbook(self, source: Source) -> None:
        """A folder's workbooks are packed too, and are all open at once."""
        container, within, _name = source.name.partition("/")
        if within:
            self._in_workbooks += sum(each.file_size for each in zip_members(source.content))
        if self._in_workbooks > limits.FOLDER_BYTES:
            raise BrokenFile(
                Problem(_TOO_LARGE, {"limit": limits.FOLDER_BYTES // 2**20}, container)
            )


def can_unpack(member: zipfile.ZipInfo) -> bool:
    return not member.flag_bits & _HAS_PASSWORD and member.compress_type in _METHODS


def _named(members: list[zipfile.ZipInfo]) -> Iterator[tuple[str, zipfile.ZipInfo]]:
    unmarked = [each for each in members if not each.flag_bits & _NAME_IS_UTF8]
    written = {each: each.orig_filename.encode("cp437") for each in unmarked}
    encoding = detect_encoding(b"\n".join(written.values()), _NAME_ENCODINGS, "cp850") or "cp850"
    for each in members:
        yield written[each].decode(encoding, "replace") if each in written else each.filename, each


def _fail(error: OSError) -> None:
    raise error
