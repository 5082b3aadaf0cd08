import datetime as dt

import pytest

from tests.tournaments.formats.programs.samples import (
    BYE,
    LOSS,
    NAMED,
    NO_OPTIONS,
    PLAYED,
    TSH,
    TSH_CONFIG,
    asked,
    error_lines,
    games,
    section,
    warnings,
)
from tournaments.formats.programs import tsh, tsh_config
from tournaments.formats.records import Entrant


def read(*lines):
    return tsh.read({"a.t": "\n".join(lines)}, NAMED)


def read_with(config, division=TSH):
    return tsh.read({"a.t": division, "config.tsh": config}, NO_OPTIONS)


def test_scores_decide_and_byes_keep_their_spread():
    reading = read(TSH)
    assert games(reading) == [
        ("1", (2, 1), (350, 410), None, PLAYED),
        ("1", (3,), (-50,), LOSS, BYE),
        ("2", (1, 3), (380, 380), None, PLAYED),
        ("2", (2,), (50,), None, BYE),
    ]
    assert section(reading).entrants[1] == Entrant("Alund, Vera", rating=1739, line=2)
    assert section(reading).entrants[2] == Entrant("Brisk, Otto", line=4)
    assert (reading.format, reading.problems) == ("tsh", [])


def test_no_opponent_and_no_score_is_an_absence():
    reading = read("Vera 0 0 2 0; 0 410", "Otto 0 0 1; 0 350")
    assert games(reading) == [("2", (1, 2), (410, 350), None, PLAYED)]


def test_dummy_player_is_a_bye_with_its_spread():
    assert games(read("Vera 0 2; 375", "Bye 0 1; 300")) == [("1", (1,), (75,), None, BYE)]


def test_unfinished_game_is_left_out_with_a_warning():
    reading = read("Vera 0 2 2; 410", "Otto 0 1 1; 350")
    assert len(games(reading)) == 1
    assert warnings(reading) == [
        (1, "Vera against Otto in round 2 has no result, and is left out.")
    ]


@pytest.mark.parametrize(
    "line", ["Vera 0 2;", "Vera 0 2; 410 3", "Vera 0 2; 4x0", "Vera 0 2", "Vera 1500 x 2; 410"]
)
def test_damaged_line_is_an_error(line):
    assert error_lines(read(line, "Otto 0 1; 350")) == [1]


def test_division_alone_needs_a_name_and_a_date():
    assert asked(tsh.read({"a.t": TSH}, NO_OPTIONS)) == ["name", "date"]


def test_config_names_the_tournament_and_orders_its_divisions():
    config = "division Top z.t\ndivision Gone gone.t\n" + TSH_CONFIG
    reading = tsh.read({"A.T": TSH, "extra.t": TSH, "z.t": TSH, "config.tsh": config}, NO_OPTIONS)
    (event,) = reading.events
    assert (event.name, event.date) == ("Harbour Open", dt.date(2024, 3, 24))
    assert [(one.name, one.source) for one in event.sections] == [
        ("TOP", "z.t"),
        ("A", "A.T"),
        ("EXTRA", "extra.t"),
    ]
    assert warnings(reading) == [(2, "Division GONE is left out, as its file gone.t was not sent.")]


@pytest.mark.parametrize("days", ["March 23-24, 2024", "23rd & 24th March 2024"])
def test_date_can_be_a_range(days):
    (event,) = read_with(TSH_CONFIG.replace("March 24, 2024", days)).events
    assert (event.start_date, event.date) == (dt.date(2024, 3, 23), dt.date(2024, 3, 24))


def test_date_in_free_text_is_asked_for():
    (error,) = read_with(TSH_CONFIG.replace("March 24, 2024", "Easter")).errors
    assert (error.source, error.line, error.option) == ("config.tsh", 3, "date")


def test_date_far_from_when_results_were_typed_is_warned_about():
    division = TSH.replace("board 1 1", "rtime 1711270000 1711274000")  # 24 March 2024
    assert warnings(read_with(TSH_CONFIG, division)) == []
    assert warnings(read_with(TSH_CONFIG.replace("2024", "2023"), division)) == [
        (3, "The date is given as 2023-03-24, but the last result was typed in on 2024-03-24.")
    ]


@pytest.mark.parametrize(
    "files",
    [
        {"config.tsh": TSH_CONFIG},
        {"a.t": TSH, "config.tsh": TSH_CONFIG, "other.tsh": TSH_CONFIG},
        {"may/a.t": TSH, "june/a.t": TSH},
    ],
)
def test_files_that_are_not_one_tournament_are_refused(files):
    assert len(tsh.read(files, NAMED).errors) == 1


def test_only_divisions_name_and_date_are_kept_of_a_config():
    config = (
        "# config event_name = 'hunter2'\n"
        "division A a.t # hunter2\n"
        " Config event_name = 'Otto\\'s Open'; $password = 'hunter2'\n"
        "config event_date = `cat hunter2`\n"
        "config ftp_password = 'hunter2'\n"
    )
    public = tsh_config.public_config(config)
    assert public == "division A a.t\nConfig event_name = 'Otto\\'s Open'\n"
    assert tsh_config.is_config(public)
    dated = public + "config event_date = '2024-03-24'"
    assert read_with(dated).events[0].name == "Otto's Open"
