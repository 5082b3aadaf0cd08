"""Round-robin grids."""

import pytest

from tests.tournaments.formats.crosstables.samples import GRID, SCORES, ranks, read, told
from tests.tournaments.formats.programs.samples import errors, warnings

SCORED = [("", "OI", (390, 390), "played"), ("", "VI", (350, 401), "played")]
SCORED += [("", "VO", (412, 377), "played")]


def test_grid_gives_games_without_rounds_and_its_ranks():
    reading = read(GRID)
    assert told(reading) == [
        ("", "AB", (0.5, 0.5), "played"),
        ("", "AC", (1, 0), "played"),
        ("", "AD", (1, 0), "played"),
        ("", "BC", (1, 0), "played"),
        ("", "BD", (1, 0), "forfeit"),
        ("", "CD", (0, 1), "played"),
    ]
    assert (ranks(reading), reading.problems) == ({"A": 2, "B": 1, "C": 4, "D": 3}, [])


@pytest.mark.parametrize(
    "text",
    [
        SCORES,
        SCORES.replace(";x", ";"),
        SCORES.replace(":", " – "),
        SCORES.replace(";x", ";♞"),
        "\n".join(SCORES.splitlines()[n] for n in (0, 1, 4, 2, 3)),
        SCORES.replace(";Vera Alund;Otto Brisk;Ida Corvin", ";A;B;C"),
        SCORES.replace(";Vera Alund;Otto Brisk;", ';"Vera\nAlund";"Otto\nBrisk";'),
        SCORES.replace(";Vera Alund;Otto Brisk;Ida Corvin", "Hráč;Vera;Brisk O.;IC"),
        SCORES.replace(";Vera Alund;Otto Brisk;Ida Corvin", "Jméno;1.;2.;3."),
        ";Vera;Otto;Ida\nVera;x;412:377;350:401\nOtto;;x;390:390\nIda;;;x",
        ";Vera;Otto;Ida\nVera;x;412;350\nOtto;377;x;390\nIda;401;390;x",
        "No Name  1        2        3\n1  Vera  x        412:377  350:401\n"
        "2  Otto  377:412  x        390:390\n3  Ida   401:350  390:390  x",
    ],
)
def test_grid_of_scores(text):
    reading = read(text)
    assert (told(reading), reading.problems) == (SCORED, [])


@pytest.mark.parametrize(
    "text",
    [
        "Name;1;2;3\nAnn;* *;1 ½;0 1\nBo;0 ½;* *;1 1\nCy;1 0;0 0;* *",
        "Name;1;2;3\nAnn;**;1½;01\nBo;0½;**;11\nCy;10;00;**",
        "Name;1;2;3\nAnn;**;1½;1\nBo;0½;**;11\nCy;10;0;**",  # As a spreadsheet saves that.
        "Name;1;;2;;3;\nAnn;x;x;1;0,5;0;1\nBo;0;0,5;x;x;1;1\nCy;1;0;0;0;x;x",
    ],
)
def test_double_round_robin(text):
    assert [game[1:3] for game in told(read(text))] == [
        *[("AB", (0.5, 0.5)), ("AB", (1, 0)), ("AC", (0, 1)), ("AC", (1, 0))],
        *[("BC", (1, 0))] * 2,
    ]


def test_games_still_to_play_get_one_warning_and_leave_no_ranks():
    reading = read("Rk.;Name;1;2;3\n1;Ann;-;1;-\n2;Bo;0;-;\n3;Cy;-;;-")
    assert told(reading) == [("", "AB", (1, 0), "played")]
    assert [text[:42] for _line, text in warnings(reading)] == [
        "Games that have no result are left out: 2."
    ]
    assert set(ranks(reading).values()) == {None}


def test_names_head_a_grid_of_any_size():
    names = [f"Player {chr(97 + n // 26)}{chr(97 + n % 26)}son" for n in range(30)]
    rows = [["", *names, "Wins"]]
    rows += [[name, *"0" * n, "x", *"1" * (29 - n), str(29 - n)] for n, name in enumerate(names)]
    assert len(told(read("\n".join(map(";".join, rows))))) == 30 * 29 / 2


def test_points_that_are_counted_otherwise_get_one_warning():
    text = "Name;1;2;3;4;Pts\nAnn;x;1;1;1;9\nBo;0;x;1;½;4\nCy;0;0;x;1;3\nDi;0;½;0;x;1"
    assert warnings(read(text)) == [
        (1, "The column “Pts” does not count 1 for a win and ½ for a draw.")
    ]


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (GRID.replace("*;½;1;1", "*;1;1;1"), 3, "Alund, Vera and Brisk, Otto (line 4) disagree"),
        (GRID.replace("*;½;1;1", "*;;1;1"), 3, "disagree"),
        (GRID.replace("*;½;1;1", "*;½;11;1"), 3, "disagree"),
        (GRID.replace("*;½;1;1", "*;2;1;1"), 3, "“2” is not a result"),
        (GRID.replace("*;½;1;1", "*;3:1;1;1"), 3, "“3:1” is not a result"),
        (GRID.replace("*;½;1;1", "1;½;1;1"), 3, "own column"),
        (GRID.rsplit("\n", 2)[0], 2, "columns for 4 players, and rows for 3"),
        (SCORES.replace("377:412", "377:421"), 3, "disagree"),
        (
            SCORES.replace(";Ida Corvin", ";Eva").replace(";x", ";"),
            2,
            "for 2 players, and rows for 3",
        ),
    ],
)
def test_damage_is_named_with_its_line(text, line, words):
    [(found, said)] = errors(read(text))
    assert (found, words in said) == (line, True)


def test_grid_whose_wins_are_all_forfeits_is_a_warning():
    text = "No;Name;1;2;3\n1;Alund;x;+;=\n2;Brisk;-;x;+\n3;Corvin;=;-;x\n"
    [problem] = read(text).problems
    assert problem.warning
    assert problem.text().startswith("Every win here is a forfeit, and is not rated.")
