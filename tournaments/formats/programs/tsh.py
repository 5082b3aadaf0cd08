"""tsh's files: a `.t` file of player lines per division, and perhaps a `config.tsh`."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, zip_longest
from pathlib import PureWindowsPath

from federation.names.folding import tidy
from tournaments.formats import entrants
from tournaments.formats.crosstables.games import pair_by_round
from tournaments.formats.crosstables.players import (
    NOBODY,
    Crosstable,
    CrosstableRow,
    PlayerLine,
    Side,
    check_name,
    check_rounds,
    split_numbers,
)
from tournaments.formats.decoding import Text
from tournaments.formats.outcomes import read_score
from tournaments.formats.problems import Problem, Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.programs import tsh_config
from tournaments.formats.programs.tsh_config import is_config
from tournaments.formats.reading import Options, Reading
from tournaments.formats.records import Entrant, Result, SectionRecord
from tournaments.formats.titles import Heading, add_event

_NUMBER = re.compile(r"[0-9]{1,6}")
_ANY_NUMBER = re.compile(r"-?[0-9]{1,20}(?:\.[0-9]{1,20})?")
_ENDS_IN_RATING = re.compile(r" (?:0|[0-9]{3,})(?: [0-9]+)*$")
_ID = re.compile(r" ?: ?([A-Z]{2})([0-9]{3,12})$")
_PLAYER_LINE = re.compile(r"[^;0-9][^;]*?(?: [0-9]+){2} ?;[ 0-9-]*+(?:; ?(?:[a-z][^;]*+)?)*+")
_ENTRY_TIME = re.compile(r"; *rtime [0-9 ]*?([0-9]{9,10}) *(?:;|$)", re.MULTILINE)
_START_OF_PLAYER = re.compile(r"[^;=]*[0-9]\s*+;")
_FIELD_THAT_IS_READ = re.compile(r"\s*+(?:p12|rtime)[\s0-9]*+")
_WITH_PASSWORD = re.compile(r"^[^;\n]*[ \t]-?[0-9.]++ *+;(?:.*;)? password \S", re.MULTILINE)
_CLOCK_SLACK = dt.timedelta(days=7)


def recognises(text: str) -> bool:
    sample = [tidy(line.text) for line in islice(_player_lines(text[:100_000]), 10)]
    matching = sum(bool(_PLAYER_LINE.fullmatch(line)) for line in sample)
    return 2 * matching > len(sample) or is_config(text)


def is_division(text: str) -> bool:
    """Also one that cannot be read, such as that of a tournament which has not begun."""
    return recognises(text) or ("; password " in text and bool(_WITH_PASSWORD.search(text)))


def public_line(line: str) -> str:
    """Without the fields that are not read, since tsh keeps players' passwords in one.

    What is no player's line becomes "?", which is as unreadable.
    """
    if not line.strip() or line.lstrip().startswith("#"):
        return ""
    if not _START_OF_PLAYER.match(line):
        return "?"
    first, scores, *others = line.split(";")
    scores = "?" if "password" in scores else scores  # Where a semicolon is lost.
    return ";".join([first, scores, *filter(_FIELD_THAT_IS_READ.fullmatch, others)])


def read_files(files: Sequence[Text], options: Options) -> Reading:
    """As `read`, for uploaded files, of which two may have the same name."""
    reading = read({file.name: file.text for file in files}, options)
    for name, count in Counter(file.name for file in files).items():
        if count > 1:
            message = _("More than one file has this name. Send one tournament at a time.")
            reading.problems.append(Problem(message, {}, name))
    return reading


def read(files: Mapping[str, str], options: Options) -> Reading:
    """One tournament, with a section for each `.t` file."""
    reading = Reading("tsh")
    configs = [source for source, text in files.items() if is_config(text)]
    divisions = {source: files[source] for source in sorted(files) if source not in configs}
    for source in configs[1:]:
        message = _("This is a second config.tsh. Send one tournament at a time.")
        reading.problems.append(Problem(message, {}, source))
    if not divisions:
        message = _("The results are in the .t files. Send them together with config.tsh.")
        reading.problems.append(Problem(message, {}, next(iter(files), "")))
        return reading

    config = tsh_config.read(configs[0], files[configs[0]]) if configs else None
    names = division_names(list(divisions), config, reading.problems)
    sections = [
        read_division(
            Crosstable(source, reading.problems, options.usernames), divisions[source], name
        )
        for source, name in names.items()
    ]
    heading = config.heading if config else Heading(next(iter(divisions)))
    add_event(reading, heading, [section for section in sections if section.entrants], options)
    if reading.events and not options.date:
        reading.problems += check_date(reading.events[0].date, heading, divisions.values())
    return reading


def division_names(
    sources: list[str], config: tsh_config.Config | None, problems: list[Problem]
) -> dict[str, str]:
    """Each file's section name, in the order of the config."""
    names = {}
    if config:
        by_file = {PureWindowsPath(source).name.casefold(): source for source in sources}
        for name, file, line in config.divisions:
            if source := by_file.get(PureWindowsPath(file).name.casefold()):
                names[source] = name
            else:
                message = _("Division %(name)s is left out, as its file %(file)s was not sent.")
                values = {"name": name, "file": file}
                problems.append(Problem(message, values, config.heading.source, line, warning=True))
    for source in sources:
        stem = tidy(PureWindowsPath(source).stem.upper())
        names.setdefault(source, stem if len(sources) > 1 else "")
    return names


def read_division(table: Crosstable, text: str, name: str, first_line: int = 1) -> SectionRecord:
    table.read(_player_lines(text, first_line), _read_row)
    return table.section(pair_by_round(table), name)


def _player_lines(text: str, first_line: int = 1) -> Iterator[PlayerLine]:
    number = 0
    for at, line in enumerate(text.split("\n"), first_line):
        if line.strip() and not line.lstrip().startswith("#"):
            number += 1
            yield PlayerLine(at, number, line)


def _read_row(text: str, number: int) -> CrosstableRow:
    first, *others = text.split(";")
    name, numbers = _name_and_numbers(first)
    fields = [tidy(field).split() for field in others]
    if not numbers or not fields or not all(map(_NUMBER.fullmatch, numbers[1:])):
        raise Unreadable(_("This line should be like “Last, First 1500 2 3; 410 385”."))
    rating, *opponents = numbers
    check_rounds(len(opponents))
    if len(fields[0]) > len(opponents):
        raise Unreadable(_("%(name)s has more scores than opponents."), name=name[:60])
    order = next((field[1:] for field in fields[1:] if field[:1] == ["p12"]), [])

    sides = []
    for round, (against, points) in enumerate(zip_longest(opponents, fields[0]), 1):
        score = None if points is None else read_score(points)
        if (opponent := int(against)) != NOBODY:
            sides.append(
                Side(round, opponent, score=score, first=order[round - 1 : round] == ["1"])
            )
        elif score:
            sides.append(Side(round, NOBODY, Result.WIN if score > 0 else Result.LOSS, score))
    return CrosstableRow(_entrant(name, rating), sides)


def _name_and_numbers(text: str) -> tuple[str, list[str]]:
    """Before a tab, a name can end in a small number, as "Team 2" does."""
    name, _tab, rest = map(tidy, text.partition("\t"))
    numbers = rest.split()
    is_whole_name = name and not _ENDS_IN_RATING.search(name[-200:])
    if is_whole_name and numbers and all(map(_ANY_NUMBER.fullmatch, numbers)):
        return check_name(name), numbers
    return split_numbers(tidy(text), _ANY_NUMBER)


def _entrant(name: str, rating: str) -> Entrant:
    """A name can end in an id, whose letters say whose it is: ":XT012345" is "xt:12345"."""
    outside_id = ""
    if found := _ID.search(name):
        name, outside_id = name[: found.start()], entrants.outside_id(found[2], found[1].lower())
    return Entrant(name, outside_id=outside_id, rating=entrants.rating(rating.partition(".")[0]))


def check_date(date: dt.date, heading: Heading, texts: Iterable[str]) -> list[Problem]:
    """Warn of a date that is far from when the results were typed in.

    Directors reuse an old config, but tsh notes the time of each result.
    """
    times = [int(time) for text in texts for time in _ENTRY_TIME.findall(text)]
    typed = dt.datetime.fromtimestamp(max(times), dt.UTC).date() if times else date
    if abs(typed - date) <= _CLOCK_SLACK:
        return []
    message = _("The date is given as %(date)s, but the last result was typed in on %(typed)s.")
    values = {"date": date.isoformat(), "typed": typed.isoformat()}
    line = heading.last_day.line
    return [Problem(message, values, heading.source, line, warning=True, option="date")]
