"""The way in: any file as records, or as problems that say what is wrong and where."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from tournaments.formats import bounds, documents
from tournaments.formats.bounds import BrokenFile
from tournaments.formats.decoding import Text, decode, detect_encoding, is_garbled, with_line_feeds
from tournaments.formats.problems import Problem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.programs import tsh_config
from tournaments.formats.reading import Options, Reading, Source
from tournaments.formats.registry import Reader, reader_for
from tournaments.formats.sheets import delimited, workbooks
from tournaments.formats.sheets.headings import RESULTS, Layout, player_layout
from tournaments.formats.sheets.players import read_listed
from tournaments.formats.sheets.results import read_events
from tournaments.formats.sheets.separate import choose_separate
from tournaments.formats.sheets.tables import SheetTable, find_tables

_Read = Callable[[Options], Reading]

_ASKED_ONCE = ("name", "date", "date_order", "encoding")
_LONGEST_QUOTE = 300


def read_results(sources: Sequence[Source], options: Options) -> Reading:
    """The tournaments and matches in these files, whatever their formats."""
    whole = Reading()
    readers = _readers(sources, options, whole.problems)
    for name, read in readers:
        reading = read(options) if len(readers) == 1 else _filling_gaps(read, options)
        _check_events(reading, name)
        reading.problems += _garbled_names(reading, options, name)
        _add(whole, reading)
    if not sources:
        whole.problems.append(Problem(_("No file was given.")))
    return whole


def read_players(source: Source, details: Mapping[str, str], options: Options) -> Reading:
    """The players in a sheet, in its order. `details` has the headings of each detail."""
    try:
        reading, tables = _read_tables(
            _open(source, options), player_layout(details, options.usernames), options
        )
    except BrokenFile as broken:
        return Reading(problems=[broken.problem])
    reading.players = list(read_listed(tables, details, options, reading.problems))
    if not reading.players and not reading.errors:
        reading.problems.append(Problem(_("There are no players in this file."), {}, source.name))
    reading.problems += _garbled_names(reading, options, source.name)
    reading.problems = _for_display(reading.problems)
    return reading


def without_secrets(source: Source) -> Source:
    """What may be stored of a file. A config.tsh can hold a server's password."""
    if workbooks.recognises(source.content):
        return source
    # Even a file that will be refused as unreadable must lose its secrets.
    encoding = detect_encoding(source.content) or "latin-1"
    text = with_line_feeds(source.content.decode(encoding, "replace"))
    if not tsh_config.is_config(text):
        return source
    return Source(source.name, tsh_config.public_config(text).encode(encoding, "replace"))


def all_text(source: Source) -> str:
    """Whatever words a file holds, in any format, to search them."""
    if not workbooks.recognises(source.content):
        return source.content.decode(detect_encoding(source.content) or "latin-1", "replace")
    try:
        return " ".join(" ".join(row) for sheet in workbooks.read(source)[1] for row in sheet.rows)
    except BrokenFile:
        return ""


def _readers(
    sources: Iterable[Source], options: Options, problems: list[Problem]
) -> list[tuple[str, _Read]]:
    """Each file's name, and what reads it. Files that make one tournament are read together."""
    readers: list[tuple[str, _Read]] = []
    together: dict[Reader, list[Text]] = {}
    for source in sources:
        try:
            opened = _open(source, options)
        except BrokenFile as broken:
            problems.append(broken.problem)
            continue
        if not isinstance(opened, Text) or not (reader := reader_for(opened.text)):
            readers.append((source.name, partial(_read_sheet, opened)))
        elif reader.takes_all and reader in together:
            together[reader].append(opened)
        else:
            together[reader] = [opened]
            readers.append((source.name, partial(_read_texts, reader, together[reader])))
    return readers


def _open(source: Source, options: Options) -> Source | Text:
    """A workbook as it is, and anything else as text."""
    bounds.check_size(source)
    documents.refuse_document(source)
    return source if workbooks.recognises(source.content) else decode(source, options.encoding)


def _read_texts(reader: Reader, files: Sequence[Text], options: Options) -> Reading:
    reading = replace(reader.read(files, options), encoding=files[0].encoding)
    if options.separate_games and reading.events and not reading.separate_games:
        message = _("A %(format)s file is a tournament, and cannot be read as separate games.")
        values = {"format": reading.format}
        reading.problems.append(Problem(message, values, files[0].name, option="no_separate_games"))
    return reading


def _read_sheet(opened: Source | Text, options: Options) -> Reading:
    try:
        reading, tables = _read_tables(opened, RESULTS, options)
    except BrokenFile as broken:
        return Reading(problems=[broken.problem])
    reading.events = read_events(tables, options, reading.problems)
    if any(choose_separate(tables, options)):
        reading.separate_games = any(event.is_single_game for event in reading.events)
    if not reading.errors and not any(event.game_id for event in reading.events):
        ids = [each for each in reading.columns if each.field == "game_id" and each.samples]
        reading.unread_headings += [each.header for each in ids if each.header]
    return reading


def _read_tables(
    opened: Source | Text, layout: Layout, options: Options
) -> tuple[Reading, list[SheetTable]]:
    if isinstance(opened, Text):
        format, worksheet = delimited.read(opened.name, opened.text, layout)
        reading, worksheets = Reading(format, opened.encoding), [worksheet]
    else:
        format, worksheets = workbooks.read(opened)
        reading = Reading(format)
    return reading, find_tables(worksheets, layout, options.columns, reading)


def _filling_gaps(read: _Read, options: Options) -> Reading:
    """Read one file of several. It keeps its own name and date, and gets only what it asks for."""
    given = replace(options, name="", date=None)
    if options.name and options.separate_games is None:
        given = replace(given, separate_games=False)  # Or it would never ask for the name.
    while True:
        reading = read(given)
        asked = {problem.option for problem in reading.errors}
        more = replace(
            given,
            name=options.name if "name" in asked else given.name,
            date=options.date if "date" in asked else given.date,
        )
        if more == given:
            return reading
        given = more


def _check_events(reading: Reading, source: str) -> None:
    checked: set[int] = set()
    for event in reading.events:
        reading.problems += bounds.check_limits(event, source, checked)
    sections = (section for event in reading.events for section in event.sections)
    if not reading.errors and not any(section.games for section in sections):
        reading.problems.append(Problem(_("There are no games in this file."), {}, source))


def _garbled_names(reading: Reading, options: Options, source: str) -> Iterator[Problem]:
    """Refuse the names that show a detected code page to be wrong. Each would be a new player."""
    if options.encoding or not reading.encoding or reading.encoding.lower().startswith("utf"):
        return
    people = [listed.person for listed in reading.players]
    for event in reading.events:
        people += [each for section in event.sections for each in section.entrants.values()]
    message = _("Read as %(encoding)s, a name comes out as “%(name)s”. Choose the file’s encoding.")
    for person in people:
        if is_garbled(person.name):
            values = {"encoding": reading.encoding, "name": person.name}
            yield Problem(message, values, source, person.line, option="encoding")


def _add(whole: Reading, part: Reading) -> None:
    formats = [*whole.format.split(", "), part.format]
    whole.format = ", ".join(dict.fromkeys(filter(None, formats)))
    whole.encoding = whole.encoding or part.encoding
    whole.columns = whole.columns or part.columns
    whole.unread_headings = list(dict.fromkeys(whole.unread_headings + part.unread_headings))
    whole.separate_games |= part.separate_games
    whole.events += part.events
    whole.problems += _for_display(part.problems)


def _for_display(problems: Iterable[Problem]) -> list[Problem]:
    """One file's problems in the order of its lines, with each question asked once."""
    shown, asked = [], set[str]()
    for problem in sorted(problems, key=lambda problem: (problem.source, problem.line)):
        if problem.option in _ASKED_ONCE and not problem.warning:
            if problem.option in asked:
                continue
            asked.add(problem.option)
        values = {key: _shortened(value) for key, value in problem.values.items()}
        shown.append(replace(problem, values=values))
    return shown


def _shortened(value: object) -> object:
    is_long = isinstance(value, str) and len(value) > _LONGEST_QUOTE
    return f"{value!s:.{_LONGEST_QUOTE}}…" if is_long else value
