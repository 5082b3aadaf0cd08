import csv
import datetime as dt
import os
import time
from fractions import Fraction
from pathlib import Path

import pytest

from federation.models import Pool, TieBreak
from tournaments.formats.files import read_results
from tournaments.formats.reading import Options, Source
from tournaments.formats.records import (
    Entrant,
    Event,
    GameRecord,
    Result,
    Scoring,
    SectionRecord,
    Status,
)
from tournaments.standings import league_table, section_table, standings

OLD, NEW = dt.date(2026, 2, 28), dt.date(2026, 3, 1)
THREE = ["buchholz", "buchholz_cut_1", "sonneborn_berger"]
RESULTS = {">": Result.WIN, "=": Result.DRAW, "<": Result.LOSS}
STATUSES = {"": Status.PLAYED, "f": Status.FORFEIT, "u": Status.UNRATED}


def section_of(*rounds, names="123456789"):
    """Rounds such as "A>B C>Df E=": a win, a win by forfeit and a half-point bye."""
    games = []
    for name, round in zip(names, rounds, strict=False):
        for game in round.split():
            seats = tuple(ord(letter) - 64 for letter in game[0] + game[2:3])
            status = STATUSES[game[3:]] if len(seats) == 2 else Status.BYE
            games.append(GameRecord(name, seats, (), RESULTS[game[1]], status))
    entrants = {number: Entrant(name, name) for number, name in enumerate("ABCDEF", 1)}
    return SectionRecord(entrants=entrants, games=games)


def figures(table):
    return {row.entrant.name: list(table.tie_breaks_of(row).values()) for row in table.rows}


# A has 2½ points, B and F 2, C 1½, E ½ and D none. As opponents, E is worth 1 and D ½.
SWISS = ("A>B C>Df E= F>", "A=C B>E F>D", "A>F C<B D<")


@pytest.mark.parametrize(
    ("day", "name", "expected"),
    [
        (OLD, "B", [2.5 + 1 + 1.5, 4, 1 + 1.5]),
        (OLD, "C", [1.5 + 2.5 + 2, 4.5, 1.5 + 1.25]),
        (NEW, "C", [0.5 + 2.5 + 2, 4.5, 0.5 + 1.25]),
        (OLD, "E", [0.5 + 2 + 0.5, 2.5, 0.25]),
        (OLD, "F", [2 + 0.5 + 2.5, 4.5, 2 + 0.5]),
        (NEW, "F", [1.5 + 0.5 + 2.5, 4, 1.5 + 0.5]),
    ],
)
def test_unplayed_rounds_of_a_swiss(day, name, expected):
    assert figures(standings(section_of(*SWISS), THREE, day))[name] == expected


def test_first_day_picks_the_rule():
    event, pool = Event("Open", NEW, start_date=OLD), Pool(tie_breaks=["buchholz"])
    assert figures(section_table(section_of(*SWISS), event, pool))["F"] == [5]
    event.start_date = None
    assert figures(section_table(section_of(*SWISS), event, pool))["F"] == [4.5]


def test_draw_is_worth_what_the_section_says():
    section = section_of(*SWISS)
    section.scoring = Scoring(win=3, draw=1, bye=3)
    assert figures(standings(section, ["buchholz"], NEW))["F"] == [3 + 1 + 7]


def test_given_up_round_is_cut_although_an_opponent_is_lower():
    section = section_of("A>B C>D", "C>B D>", "A>D B<C")
    assert figures(standings(section, THREE, OLD))["A"] == [0 + 2 + 1, 0 + 1, 0 + 1]


def test_forfeit_after_leaving_is_no_draw():
    section = section_of("A>B C>D", "C>Bf A>D", "A>C")
    assert figures(standings(section, ["buchholz"], OLD))["A"] == [0.5 + 0.5 + 2]


def test_round_robin_counts_a_forfeit_as_a_game_and_a_bye_as_nothing():
    section = section_of("A>Bf C>", "A=C B>", "B>C A>")
    assert figures(standings(section, THREE, OLD))["A"] == [2 + 1.5, 2, 2 + 0.75]


@pytest.mark.parametrize("names", [[""] * 3, ["Heat", "Semi", "Final"], "111"])
def test_nobody_is_absent_without_numbered_rounds_of_one_game_each(names):
    assert figures(standings(section_of(*SWISS, names=names), THREE, OLD))["F"] == [2.5, 2.5, 0]


def test_nobody_is_absent_where_rounds_only_count_the_games():
    section = section_of("A>B", "C>D", "A>C")
    assert figures(standings(section, ["buchholz"], OLD))["B"] == [2]


@pytest.mark.parametrize(("game", "name"), [("B=F", "Play-off"), ("B=Fu", "4")])
def test_others_are_not_absent_from_a_play_off(game, name):
    section = section_of(*SWISS, game, names=[*"123", name])
    assert figures(standings(section, ["buchholz"], OLD))["C"] == [1.5 + 2.5 + 2.5]


def test_league_has_no_absences_and_leaves_out_its_stages_ranks():
    stages = [section_of("A>B C>D"), section_of("A>C", names="2")]
    stages[0].date = OLD
    stages[0].entrants[3] = Entrant("C", "C", rank=1)
    table = league_table(Event("League", NEW, sections=stages), Pool(tie_breaks=["buchholz"]))
    assert figures(table) == {"A": [1], "C": [2], "B": [2], "D": [1]}
    assert table.ranking == "computed"


def test_each_opponent_at_a_larger_table_counts():
    section = section_of("", "A>D B>E")
    section.games.append(GameRecord("1", (1, 2, 3), (90, 80, 70)))
    assert figures(standings(section, THREE, OLD))["C"] == [2 + 1, 2, 0]


def test_wins_include_forfeits_and_full_byes():
    found = figures(standings(section_of(*SWISS), ["wins", "total_score"], OLD))
    assert found == {"A": [2], "B": [2], "F": [2], "C": [1], "E": [0], "D": [0]}


def test_total_score():
    section = section_of()
    section.games = [GameRecord("1", (1, 2), (300, 100)), GameRecord("1", (3, 4), (400, 390))]
    found = figures(standings(section, ["total_score"], OLD))
    assert list(found.items()) == [("C", [400]), ("A", [300]), ("D", [390]), ("B", [100])]


def test_time_grows_with_the_games_where_everyone_is_level():
    def seconds(players):
        section = SectionRecord(entrants={n: Entrant("", str(n), rank=1) for n in range(players)})
        for round in range(9):
            for seat in range(0, players, 2):
                seats = seat, (seat + 2 * round + 1) % players
                section.games.append(GameRecord(str(round + 1), seats, (), Result.DRAW))
        start = time.process_time()
        standings(section, TieBreak.values, NEW)
        return time.process_time() - start

    assert seconds(2000) < 30 * seconds(200)


@pytest.mark.parametrize(("day", "suffix"), [(OLD, ""), (NEW, "_2026")])
def test_real_swiss_equals_fides_checker(day, suffix):
    if not (folder := os.environ.get("RATINGDESK_REAL_RESULTS")):
        pytest.skip("RATINGDESK_REAL_RESULTS is not set")
    source = Source("open.trf", Path(folder, "trf", "san_viator_2018.trf").read_bytes())
    [section] = read_results([source], Options(date_order="dmy")).events[0].sections
    section.entrants = {number: Entrant("", str(number)) for number in section.entrants}
    table = standings(section, THREE, day)
    expected = {}
    for row in csv.DictReader(Path(folder, "tie_breaks_san_viator.csv").read_text().splitlines()):
        columns = ["points", *(name + suffix for name in THREE)]
        expected[row["number"]] = tuple(Fraction(row[column]) for column in columns)
    got = {row.entrant.id: (row.points, *table.tie_breaks_of(row).values()) for row in table.rows}
    assert got == expected
