"""The events in one file, or in the files that a program writes for one tournament."""

from collections.abc import Sequence

from tournaments.formats import bounds
from tournaments.formats.bounds import BrokenFile
from tournaments.formats.decoding import Text
from tournaments.formats.opening import Opened, for_display, garbled_names, read_tables
from tournaments.formats.problems import Problem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.reading import Options, Reading
from tournaments.formats.registry import Reader, TableReader
from tournaments.formats.sheets.headings import RESULTS, has_numbered_winner
from tournaments.formats.sheets.results import read_events
from tournaments.formats.sheets.separate import choose_separate
from tournaments.formats.sheets.tables import read_id


def read_opened(
    files: Sequence[Opened], reader: Reader | TableReader | None, options: Options
) -> Reading:
    """Without a reader, the one file is a sheet."""
    name = files[0].name
    reading = _read_with(reader, files, options) if reader else _read_sheet(files[0], options)
    _check_events(reading, name)
    reading.problems = for_display([*reading.problems, *garbled_names(reading, options, name)])
    return reading


def _read_with(reader: Reader | TableReader, files: Sequence[Opened], options: Options) -> Reading:
    texts = [each for each in files if isinstance(each, Text)]
    if isinstance(reader, TableReader):
        reading = reader.read(files[0], options)
    else:
        reading = reader.read(texts, options)
    reading.encoding = next((each.encoding for each in texts if each.encoding), "")
    if options.separate_games and reading.events and not reading.separate_games:
        message = _("A %(format)s file is a tournament, and cannot be read as separate games.")
        values = {"format": reading.format}
        reading.problems.append(Problem(message, values, files[0].name, option="no_separate_games"))
    return reading


def _read_sheet(opened: Opened, options: Options) -> Reading:
    try:
        reading, tables = read_tables(opened, RESULTS, options)
    except BrokenFile as broken:
        return Reading(problems=[broken.problem])
    reading.events = read_events(tables, options, reading.problems)
    for table in tables:
        if has_numbered_winner(table.headings):
            reading.member_numbers.update(
                map(read_id, {*table.column("id1"), *table.column("id2")})
            )
    if any(choose_separate(tables, options)):
        reading.separate_games = any(event.is_single_game for event in reading.events)
    if not reading.errors and not any(event.game_id for event in reading.events):
        ids = [each for each in reading.columns if each.field == "game_id" and each.samples]
        reading.unread_headings += [each.header for each in ids if each.header]
    return reading


def _check_events(reading: Reading, source: str) -> None:
    checked: set[object] = set()
    for event in reading.events:
        reading.problems += bounds.check_limits(event, source, checked)
    sections = (section for event in reading.events for section in event.sections)
    if not reading.errors and not any(section.games for section in sections):
        reading.problems.append(Problem(_("There are no games in this file."), {}, source))
