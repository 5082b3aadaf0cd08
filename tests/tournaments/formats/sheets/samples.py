"""Short ways to read a sheet and to say what came of it."""

import datetime as dt
from textwrap import dedent

from tournaments.formats.files import read_results
from tournaments.formats.reading import Options, Source
from tournaments.imports.player_lists import read_player_list

DAY = dt.date(2024, 3, 24)


def source(text, name="sheet.csv"):
    return Source(name, dedent(text).removeprefix("\n").encode())


def read(text, **options):
    return read_results([source(text)], Options(**options))


def read_one(text, **options):
    """A sheet whose tournament needs no name or date of its own."""
    return read(text, **{"name": "Open", "date": DAY, **options})


def read_list(text, **options):
    return read_player_list(source(text), Options(**options))


def games(reading):
    """Every game as (round, names, scores, result, status)."""
    return [
        (
            game.round,
            tuple(section.entrants[seat].name for seat in game.seats),
            game.scores,
            game.result,
            game.status,
        )
        for event in reading.events
        for section in event.sections
        for game in section.games
    ]


def assert_problems(reading, *expected, warning=False):
    """The reading has just these errors, or just these warnings: each a line and a few words."""
    found = [(problem.line, problem.warning, problem.text()) for problem in reading.problems]
    assert [each[:2] for each in found] == [(line, warning) for line, _ in expected], found
    for (_, _, text), (_, words) in zip(found, expected, strict=True):
        assert words in text


def read_events(headings, *rows, **options):
    """The rows all hold the same game, and differ in the columns given."""
    lines = [f"{headings},white,black,result", *(f"{row},Ada,Bo,1-0" for row in rows)]
    return read("\n".join(lines), **options)


def moments(reading):
    return [f"{event.date} {event.time or ''}".strip() for event in reading.events]


def shapes(reading):
    """Each event's name, id and number of games."""
    return [(e.name, e.game_id, sum(len(s.games) for s in e.sections)) for e in reading.events]
