"""Games on their players' own days as one tournament."""

import datetime as dt

import pytest

from tests.tournaments.formats.programs import pgn_games
from tests.tournaments.formats.sheets.samples import assert_problems, games, read, read_events
from tournaments.formats.reading import Options

FIRST = dt.date(2024, 1, 1)


def days(count, apart):
    return [FIRST + dt.timedelta(apart * n) for n in range(count)]


def stages(event):
    return [(each.name, str(each.date), [g.line for g in each.games]) for each in event.sections]


def test_each_day_is_a_stage_with_its_games_in_order_of_time():
    reading = read(
        """
        tournament,date,time,round,white,black,result
        Winter League,2024-02-01,20:00,,Ada,Bo,1-0
        winter league,2024-01-09,,,Cy,Ada,0-1
        Winter League,2024-02-01,18:00,,Di,Bo,1-0
        """,
        league=True,
    )
    [event] = reading.events
    assert (event.name, str(event.start_date), str(event.date), reading.problems) == (
        *("Winter League", "2024-01-09", "2024-02-01"),
        [],
    )
    assert stages(event) == [
        ("2024-01-09", "2024-01-09", [3]),
        ("2024-02-01", "2024-02-01", [4, 2]),
    ]
    assert [game[1] for game in games(reading)] == [("Cy", "Ada"), ("Di", "Bo"), ("Ada", "Bo")]


def test_league_needs_a_name_and_has_room_for_every_day_of_a_year():
    rows = [f"{day},g{n}" for n, day in enumerate(days(366, 1))]
    assert [each.option for each in read_events("date,game_id", *rows, league=True).errors] == [
        "name"
    ]
    reading = read_events("date,game_id", *rows, league=True, name="Ladder")
    assert ([len(event.sections) for event in reading.events], reading.problems) == ([366], [])


def test_each_division_has_its_own_table():
    rows = ["Liga,2024-01-01,A", "Liga,2024-01-01,B", "Liga,2024-01-02,a"]
    events = read_events("tournament,date,section", *rows, league=True).events
    assert [(each.name, len(each.sections)) for each in events] == [("Liga, A", 2), ("Liga, B", 1)]


def test_sheet_that_looks_like_a_league_says_so_once():
    rows = [f"Liga,{day},{round}" for round, day in enumerate(days(23, 3), 1)]
    reading = read_events("tournament,date,round", *rows)
    assert (len(reading.events), reading.problems[0].option) == (23, "league")
    assert_problems(reading, (2, "each of 23 days"), warning=True)


@pytest.mark.parametrize(("apart", "a_day"), [(365, 1), (7, 5)], ids=["yearly", "weekly"])
def test_recurring_tournament_does_not(apart, a_day):
    rows = [f"Cup,{day}" for day in days(6, apart) for _game in range(a_day)]
    assert read_events("tournament,date", *rows).problems == []


def pgn(apart):
    return [pgn_games.game(Date=f"{day:%Y.%m.%d}", Round="?") for day in days(9, apart)]


def test_pgn_can_be_a_league_too():
    assert [each.option for each in pgn_games.read(*pgn(7)).problems] == ["league"]
    assert pgn_games.read(*pgn(1)).problems == []
    reading = pgn_games.read(*pgn(100), options=Options(league=True))
    [event] = reading.events
    assert ([each.date for each in event.sections], reading.problems) == (days(9, 100), [])
