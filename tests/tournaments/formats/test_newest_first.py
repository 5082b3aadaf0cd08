"""A file that lists the newest game first is read from the bottom up."""

import pytest

from tournaments.formats.files import read_results
from tournaments.formats.reading import Options, Source

# Each score says which game of the history it is.
NEWEST_FIRST = "2024-03-12,Ann,403,Bo,300\n2024-03-05,Bo,402,Cy,300\n2024-03-05,Ann,401,Bo,300"


def read(rows, more="", **options):
    text = f"date,player1,score1,player2,score2{more}\n{rows}"
    return read_results([Source("log.csv", text.encode())], Options(**options))


def order(reading):
    events = sorted(reading.events, key=lambda each: each.date)
    return [g.scores[0] - 400 for e in events for s in e.sections for g in s.games]


@pytest.mark.parametrize("options", [{}, {"league": True, "name": "Liga"}])
@pytest.mark.parametrize("time", ["", " 18:00"])
def test_games_of_one_moment_go_from_the_bottom_up(time, options):
    reading = read(NEWEST_FIRST.replace("-05,", f"-05{time},"), **options)
    assert order(reading) == [1, 2, 3]
    assert "newest game first" in reading.problems[0].text()


def test_sheet_that_was_only_sorted_by_day_can_be_read_as_listed():
    [problem] = read(NEWEST_FIRST).problems
    assert order(read(NEWEST_FIRST, answers={problem.question.key: "listed"})) == [2, 1, 3]


def test_nothing_is_said_where_the_order_does_not_matter():
    assert not read(NEWEST_FIRST.replace("Bo,402,Cy", "Di,402,Cy")).problems


def test_unsorted_file_is_read_as_listed():
    assert order(read(f"{NEWEST_FIRST}\n2024-03-19,Ann,404,Bo,300")) == [2, 1, 3, 4]


def test_matches_keep_the_order_of_the_file():
    assert order(read(NEWEST_FIRST.replace(",300", ",300,match"), ",kind")) == [2, 1, 3]


def test_sites_export_without_times():
    game = '[Event "Live Chess"]\n[Date "{}"]\n[White "{}"]\n[Black "bo"]\n[Result "1-0"]\n\n'
    games = [("2024.03.12", "third"), ("2024.03.05", "second"), ("2024.03.05", "first")]
    text = "".join(game.format(*each) + "1. e4 1-0\n\n" for each in games)
    events = read_results([Source("a.pgn", text.encode())], Options()).events
    assert [each.sections[0].entrants[1].name for each in events] == ["first", "second", "third"]
