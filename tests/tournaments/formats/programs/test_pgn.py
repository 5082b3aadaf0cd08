import datetime as dt

import pytest

from tests.tournaments.formats.programs.pgn_games import game, read
from tests.tournaments.formats.programs.samples import (
    BYE,
    DRAW,
    FORFEIT,
    LOSS,
    NAMED,
    NEITHER,
    PGN,
    PLAYED,
    WIN,
    asked,
    error_lines,
    games,
    names,
    section,
    warnings,
)
from tournaments.formats import limits
from tournaments.formats.reading import Options
from tournaments.formats.records import Entrant


def test_games_come_in_round_order_and_give_the_dates():
    reading = read(PGN)
    assert games(reading) == [("1", (3, 1), (), LOSS, PLAYED), ("2", (1, 2), (), DRAW, PLAYED)]
    assert [one.line for one in section(reading).games] == [13, 1]
    assert section(reading).entrants[1] == Entrant(
        "Alund, Vera", outside_id="fide:9900011", rating=2105, line=4
    )
    (event,) = reading.events
    assert (event.start_date, event.date) == (dt.date(2024, 3, 23), dt.date(2024, 3, 24))
    assert (reading.format, event.name, reading.problems) == ("PGN", "Harbour Open", [])


@pytest.mark.parametrize(("tag", "round"), [("03", "3"), ("3.1", "3"), ("?", ""), (None, "")])
def test_round(tag, round):
    assert games(read(game(Round=tag)))[0][0] == round


@pytest.mark.parametrize(
    ("tag", "name"), [(r"Vera \"V\" A\\B", 'Vera "V" A\\B'), ('Vera "V" A', 'Vera "V" A')]
)
def test_quotes_in_a_tag(tag, name):
    assert names(read(game(White=tag)))[1] == name


def test_tags_in_comments_are_not_games():
    moves = '1. e4 {see\n[White "Ida"]\n} e5 ; [White "Emil"] {\n%[White "Una"]\n2. d4 1-0'
    assert names(read(game(moves))) == {1: "Vera", 2: "Otto"}


@pytest.mark.parametrize("between", ["\n", ""])
def test_game_needs_no_event_and_no_moves(between):
    reading = read(game() + between + game(Event=None, Round="2", Result="0-1"))
    assert games(reading) == [("1", (1, 2), (), WIN, PLAYED), ("2", (1, 2), (), LOSS, PLAYED)]


def test_blank_lines_between_all_tags_do_not_split_a_game():
    assert len(games(read(PGN.replace("\n", "\n\n")))) == 2


def test_result_without_moves_is_a_forfeit_where_other_games_have_them():
    reading = read(game("1. e4 1-0"), game("{e4 was not played} 1-0"), game(Result="1/2-1/2"))
    assert [one[3:] for one in games(reading)] == [(WIN, PLAYED), (WIN, FORFEIT), (DRAW, FORFEIT)]
    assert warnings(reading) == [
        (line, "Vera against Otto has no moves, so it is a forfeit.") for line in (10, 19)
    ]


@pytest.mark.parametrize(("tag", "result"), [("+/-", WIN), ("-:+", LOSS), ("0-0", NEITHER)])
def test_result_can_say_forfeit(tag, result):
    assert games(read(game(Result=tag))) == [("1", (1, 2), (), result, FORFEIT)]


@pytest.mark.parametrize("result", [WIN, DRAW])
def test_game_terminated_as_unplayed_is_a_forfeit(result):
    reading = read(game(Result=result, Termination="Unplayed"), game(Termination="Time forfeit"))
    assert [one[3:] for one in games(reading)] == [(result, FORFEIT), (WIN, PLAYED)]


def test_game_against_a_dummy_is_a_bye():
    reading = read(game(Black="BYE"), game(White="bye", Result="1/2-1/2"))
    assert games(reading) == [("1", (1,), (), None, BYE), ("1", (2,), (), DRAW, BYE)]
    assert names(reading) == {1: "Vera", 2: "Otto"}


def test_bye_is_worth_the_players_own_side_of_an_award():
    halves = [game("", Black="BYE", Result="1/2-0"), game("", White="bye", Result="1/2-0")]
    assert [each.points for each in read(*halves).events[0].sections[0].games] == [(6,), (0,)]


def test_unfinished_game_is_left_out_with_a_warning():
    reading = read(game(), game(Black="Ida", Result="*"))
    assert (len(games(reading)), len(names(reading))) == (1, 3)
    assert warnings(reading) == [(8, "Vera against Ida has no result, and is left out.")]


def test_namesakes_are_told_apart_by_fide_id():
    twins = [game(WhiteFideId="9900011"), game(WhiteFideId="9900022")]
    assert [one[1] for one in games(read(*twins))] == [(1, 2), (3, 2)]
    assert error_lines(read(*twins, game())) == [17]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (game("1. e4 1-0", White="?"), 8),
        (game("1. e4 1-0", Black="NN"), 8),
        (game(Black="Vera"), 8),
        (game(Result="2-0"), 8),
        (game(Result=None), 8),
        (game("1. e4 0-1"), 8),
        (game().replace('"Otto"]', '"Otto'), 12),
        (game("1. e4 {never closed 1-0") + game(), 15),
        (game("1. e4 {not closed 1-0") + game("1. d4 {closed} 1-0"), 15),
        (game("1. e4 1-0\n1. d4 0-1"), 16),
    ],
)
def test_damaged_game_is_an_error(text, line):
    assert error_lines(read(game(), text)) == [line]


def test_options_only_fill_gaps_among_several_events():
    texts = [game(), game(Event="Blitz", Date="2024.??.??"), game(Event="?", Date="2024.01.05")]
    assert asked(read(*texts)) == ["date", "name"]
    assert [(event.name, str(event.date)) for event in read(*texts, options=NAMED).events] == [
        ("Open", "2024-03-24"),
        ("Blitz", "2024-03-25"),
        ("Given Cup", "2024-01-05"),
    ]


def test_impossible_date_is_not_passed_over():
    (error,) = read(game(), game(Date="2024.02.31")).errors
    assert (error.line, error.option) == (9, "date")


def test_titles_of_a_broadcast_are_not_tournaments():
    texts = [game(Event="Round 1: Vera - Otto"), game(Event="Round 2: Otto - Vera", Round="2")]
    assert asked(read(*texts)) == ["name"]
    assert len(games(read(*texts, options=NAMED))) == 2


def test_reading_stops_at_the_first_game_past_a_limit():
    endless = (game(Round=str(round)) for round in range(1, limits.ROUNDS + 50))
    assert error_lines(read(*endless)) == [7 * limits.ROUNDS + 1]
    crowd = (game(White=f"Player {number}") for number in range(limits.ENTRANTS + 50))
    assert error_lines(read(*crowd)) == [7 * (limits.ENTRANTS - 1) + 1]


@pytest.mark.parametrize("nobody", ["No player", "NN", "N.N.", "?"])
def test_nobody_without_moves_is_a_bye(nobody):
    reading = read(game("1. e4 1-0"), game("0-1", White=nobody, Black="Ida", Result="0-1"))
    assert games(reading)[1] == ("1", (3,), (), None, BYE)
    assert list(names(reading).values()) == ["Vera", "Otto", "Ida"]


def test_meeting_oneself_may_be_namesakes():
    [error] = read(game(Black="Vera")).errors
    assert "namesakes" in error.text()


def test_commonest_spelling_is_the_name():
    reading = read(game(White="Asa"), game(White="Åsa", Round="2"), game(White="Åsa", Round="3"))
    assert names(reading) == {1: "Åsa", 2: "Otto"}


@pytest.mark.parametrize(
    ("played", "sizes"),
    [
        ("2023.03.04 - Vera, 2024.03.02 - Vera, 2023.03.05 - Ida", [2, 1]),
        ("2023.03.04 1 Vera, 2024.03.02 5 Vera", [1, 1]),
        ("2024.03.04 1 Vera, 2024.03.04 2 Vera, 2024.03.11 1 Vera", [2, 1]),
        ("2023.10.01 1 Vera, 2024.02.01 2 Vera, 2024.09.01 3 Vera", [3]),
        ("2024.03.04 - Vera, 2024.04.04 - Vera, 2024.05.04 - Vera", [3]),
        ("2024.03.04 1.1 Vera, 2024.03.05 1.2 Vera", [2]),
        ("2024.03.04 1 Vera, 2024.03.11 2 Vera, 2024.03.25 1 Ida", [3]),
    ],
    ids=["years", "odd rounds", "weekly", "league", "no rounds", "knockout", "postponed"],
)
def test_one_name_is_a_new_tournament_after_a_pause_or_when_rounds_start_over(played, sizes):
    tags = [each.split() for each in played.split(",")]
    reading = read(*(game(Date=d, Round=r, White=who, Black=f"{who} Jr") for d, r, who in tags))
    assert [len(event.sections[0].games) for event in reading.events] == sizes
    assert len(warnings(reading)) == len(sizes) - 1


def test_person_can_say_that_it_is_one_tournament():
    texts = game(Date="2023.03.04"), game()
    [warning] = read(*texts).problems
    assert len(games(read(*texts, options=Options(answers={warning.question.key: "one"})))) == 2


@pytest.mark.parametrize(
    ("tags", "words"),
    [
        ({"Event": "Casual blitz game"}, "Casual games are not rated"),
        ({"Variant": "Atomic"}, "Atomic are not rated"),
    ],
)
def test_casual_game_or_variant_among_others_is_unrated(tags, words):
    reading = read(game(Variant="Standard"), game(Variant="From Position"), game(**tags))
    statuses = [one.status for event in reading.events for one in event.sections[0].games]
    assert statuses == ["played", "played", "unrated"]
    assert [words in text for _line, text in warnings(reading)] == [True]


def test_file_of_one_variant_is_rated_with_a_warning():
    reading = read(game(Variant="Chess960"), game(Variant="Chess960", Round="2"))
    assert [one[4] for one in games(reading)] == [PLAYED, PLAYED]
    assert ["Chess960" in text for _line, text in warnings(reading)] == [True]
