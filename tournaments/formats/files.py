"""The way in: any file as records, or as problems that say what is wrong and where."""

from collections.abc import Iterable, Mapping, Sequence

from tournaments.formats import limits
from tournaments.formats.bounds import BrokenFile
from tournaments.formats.decoding import detect_encoding, with_line_feeds
from tournaments.formats.events import read_opened
from tournaments.formats.folders.archives import Unpacker
from tournaments.formats.folders.folder import read_folder
from tournaments.formats.folders.paths import without_shared_folder
from tournaments.formats.opening import for_display, garbled_names, open_file, read_tables
from tournaments.formats.problems import Problem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.programs import tsh, tsh_archive, tsh_config
from tournaments.formats.reading import Options, Reading, Source
from tournaments.formats.registry import reader_for
from tournaments.formats.sheets import fide_list, workbooks
from tournaments.formats.sheets.player_headings import player_layout
from tournaments.formats.sheets.players import read_listed


def read_results(
    sources: Sequence[Source], options: Options, index: Source | None = None
) -> Reading:
    """The tournaments and matches in these files, whatever their formats. Archives are unpacked
    beforehand.
    """
    if not sources:
        return Reading(problems=[Problem(_("No file was given."))])
    if index or len(sources) > 1 or options.left_out:
        return read_folder(sources, options, index)
    [source] = without_shared_folder(sources)
    try:
        opened = open_file(source, options)
    except BrokenFile as broken:
        return Reading(problems=[broken.problem])
    del sources, source  # A history's bytes take much memory.
    return read_opened([opened], reader_for(opened), options)


def read_players(source: Source, details: Mapping[str, str], options: Options) -> Reading:
    """The players in a sheet, in its order. `details` has the headings of each detail."""
    try:
        reading, tables = read_tables(
            open_file(source, options), player_layout(details, options.usernames), options
        )
    except BrokenFile as broken:
        return Reading(problems=[broken.problem])
    reading.players = list(read_listed(tables, details, options, reading.problems))
    fide_list.note_whole(tables, reading)
    if not reading.players and not reading.errors:
        reading.problems.append(Problem(_("There are no players in this file."), {}, source.name))
    reading.problems += garbled_names(reading, options, source.name)
    reading.problems = for_display(reading.problems)
    return reading


def unpack_upload(sent: Iterable[Source]) -> list[Source]:
    """What is read and stored of the files that a person or a program sends. Raises `BrokenFile`.

    An archive is never stored whole, since it could hide secrets, and names from an erasure.
    """
    return list(map(without_secrets, Unpacker(limits.UPLOAD_BYTES).files_in(sent)))


def without_secrets(source: Source) -> Source:
    """What may be stored of a file. Any of tsh's can hold passwords."""
    if workbooks.recognises(source.content):
        return source
    # Even a file that will be refused as unreadable must lose its secrets.
    encoding = detect_encoding(source.content) or "latin-1"
    # Bytes that it lacks are kept, for when another encoding is chosen. UTF-16 cannot keep them.
    errors = "replace" if encoding.lower().startswith(("utf-16", "utf-32")) else "surrogateescape"
    text = with_line_feeds(source.content.decode(encoding, errors)).lstrip("\ufeff")
    if tsh_archive.recognises(text):
        public = tsh_archive.public_archive(text)
    elif tsh_config.is_config(text):
        public = tsh_config.public_config(text)
    elif tsh.is_division(text):
        public = "\n".join(map(tsh.public_line, text.split("\n")))
    else:
        return source
    return Source(source.name, public.encode(encoding, errors))


def all_text(source: Source) -> str:
    """Whatever words a file holds, in any format, to search them."""
    if not workbooks.recognises(source.content):
        return source.content.decode(detect_encoding(source.content) or "latin-1", "replace")
    try:
        return " ".join(" ".join(row) for sheet in workbooks.read(source)[1] for row in sheet.rows)
    except BrokenFile:
        return ""
