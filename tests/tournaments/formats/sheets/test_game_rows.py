"""What one row of a results sheet means."""

import pytest

from tests.tournaments.formats.sheets.samples import assert_problems, games, read, read_one

HEADINGS = "player1;score1;player2;score2;result;status;abandoned;player3;score3;player4;score4"


def read_row(row):
    return read_one(f"{HEADINGS}\n{row}")


@pytest.mark.parametrize(
    ("row", "scores", "result", "status"),
    [
        ("Ada;410;Bo;380", (410, 380), None, "played"),
        ("Ada;1 010;Bo;−12,0", (1010, -12), None, "played"),
        ("Ada;50;Bo;0", (50, 0), None, "played"),
        ("Ada;410;Bo;380;0-1", (410, 380), "0-1", "played"),
        ("Ada;½;Bo;0,5", (), "1/2-1/2", "played"),
        ("Ada;-;Bo;-;1 : 0", (), "1-0", "played"),
        ("Ada;;Bo;;½–½", (), "1/2-1/2", "played"),
        ("Ada;;Bo;;L", (), "0-1", "played"),
        ("Ada;;Bo;;01:00:00", (), "1-0", "played"),
        ("Ada;;Bo;;00:01", (), "0-1", "played"),
        ("Ada;50;Bo;0;;Forfeit", (50, 0), None, "forfeit"),
        ("Ada;;Bo;;0-0;kontumácia", (), "0-0", "forfeit"),
        ("Ada;;Bo;;1/2-1/2;w.o.", (), "1/2-1/2", "forfeit"),
        ("Ada;;Bo;;+/-", (), "1-0", "forfeit"),
        ("Ada;;Bo;;-:+", (), "0-1", "forfeit"),
        ("Ada;;Bo;;- - +", (), "0-1", "forfeit"),
        ("Ada;;Bo;;-/-", (), "0-0", "forfeit"),
        ("Ada;;Bo;;1-0 ff", (), "1-0", "forfeit"),
        ("Ada;;Bo;;0F-1F", (), "0-1", "forfeit"),
        ("Ada;;Bo;;0-1 (w.o.)", (), "0-1", "forfeit"),
        ("Ada;+;Bo;-", (), "1-0", "forfeit"),
        ("Ada;-;Bo;+", (), "0-1", "forfeit"),
        ("Ada;;Bo;;377:412", (377, 412), None, "played"),
        ("Ada;;Bo;;-8 : 412", (-8, 412), None, "played"),
        ("Ada;412–377;Bo", (412, 377), None, "played"),
        ("Ada;;Bo;;50-0;forfeit", (50, 0), None, "forfeit"),
    ],
)
def test_outcome_of_a_game(row, scores, result, status):
    reading = read_row(row)
    assert (games(reading), reading.problems) == ([("", ("Ada", "Bo"), scores, result, status)], [])


@pytest.mark.parametrize(
    ("row", "scores", "result"),
    [
        ("Ada;;;;;bye", (), None),
        ("Ada;;;;bye", (), None),
        ("Ada;50;;;1-0;bye", (50,), None),
        ("Ada;;;;1/2-1/2;bye", (), "1/2-1/2"),
        ("Ada;;;;0-1;bye", (), "0-1"),
        ("Ada;;;;0-0;bye", (), "0-1"),
        ("Ada;50;Bye;0", (50,), None),
        ("Ada;;BYE", (), None),
        ("Ada;;voľno;;+/-", (), None),
        ("Ada;½;Frirond", (), "1/2-1/2"),
        ("Ada;0;Bye;50", (), "0-1"),
        ("Ada;0;Bye;0", (), "0-1"),
        ("Ada;0;Bye", (), "0-1"),
        ("Ada;0;;;;bye", (), "0-1"),
        ("Ada;-50;Bye", (-50,), "0-1"),
        ("Ada;1;Bye", (), None),
        ("Bye;0;Ada;1,0", (), None),
        ("Ada;½;Bye;½", (), "1/2-1/2"),
        ("Ada;;No player;;1-0", (), None),
        ("Ada;350;Bye;350", (350,), "1/2-1/2"),
        ("Bye;0;Ada;50", (50,), None),
        ("Пропуск;;Ada;;0-1", (), None),
        ("Ada;;not paired;;0", (), "0-1"),
        ("Ada;;not paired;;", (), "0-1"),
        ("Half point bye;;Ada;;", (), "1/2-1/2"),
        ("Zero point bye;;Ada;;", (), "0-1"),
        ("Ada;;Half-point bye;;½", (), "1/2-1/2"),
        ("Ada;;W.O.;;1-0", (), None),
        ("Ada;50;BYE (forfeit);0", (50,), None),
        ("Ada;;выходной;;1", (), None),
    ],
)
def test_bye_has_one_seat(row, scores, result):
    reading = read_row(row)
    assert (games(reading), reading.problems) == ([("", ("Ada",), scores, result, "bye")], [])
    assert len(reading.events[0].sections[0].entrants) == 1


def test_byers_and_a_bye_with_an_id_are_people():
    reading = read_one("player1,player2,id2,result\nByers,Bye,12,1-0")
    assert games(reading) == [("", ("Byers", "Bye"), (), "1-0", "played")]


def test_tables_of_two_three_and_four_share_a_sheet():
    reading = read_row("A;1;B;2\nA;1;B;2;;;3 1;C;-3\nA;1;B;2;;;2,4;C;3;D;4")
    assert [(g.seats, g.scores, g.abandoned) for g in reading.events[0].sections[0].games] == [
        ((1, 2), (1, 2), ()),
        ((1, 2, 3), (1, 2, -3), (1, 3)),
        ((1, 2, 3, 4), (1, 2, 3, 4), (2, 4)),
    ]


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("Ada;;Bo", "neither scores nor a result"),
        ("Ada;;Bo;;;forfeit", "neither scores nor a result"),
        ("Ada;410;Bo", "Player 2 has no score"),
        ("Ada;41O;Bo;380", "“41O” is not a whole number"),
        ("Ada;410,5;Bo;380", "not a whole number"),
        ("Ada;4²;Bo;380", "not a whole number"),
        ("Ada;9999999;Bo;380", "past the limit"),
        ("Ada;410;;380", "Player 2 is missing"),
        ("Ada;;-;;1-0;forfeit", "Player 2 is missing"),
        (";410;Bo;380", "Player 1 is missing"),
        ("Ada;1;Bo;2;;;;;3", "Player 3 is missing"),
        ("Ada;1;Bo;2;;;;;;Di;4", "Player 3 is missing"),
        ("Ada;;Bo;;2-0", "not a result"),
        ("Ada;;Bo;;12:03", "not a result"),
        ("Ada;300;Bo;400;412:377", "not a result"),
        ("Ada;;Bo;+", "Player 1 has no score"),
        ("Ada;;Bo;;Jan-00", "into the date"),
        ("Ada;;Bo;;0-0", "not played"),
        ("Ada;;Bo;;+/-;played", "is a forfeit"),
        ("Ada;;Bo;;1-0;postponed", "not a status"),
        ("Ada;1;Bo;2;1-0;;;Cy;3", "no result"),
        ("Ada;50;Bo;0;;bye", "exactly one player"),
        ("Bye;50;Bye;0", "exactly one player"),
        ("Ada;;Bye;50", "Player 1 has no score"),
        ("Ada;1;Bo;2;;;3", "seats from 1 to 2"),
        ("Ada;1;Bo;2;;;yes", "who abandoned"),
    ],
)
def test_bad_row_is_named(row, words):
    assert_problems(read_row(row), (2, words))


def test_every_bad_row_is_reported_beside_the_good_ones():
    reading = read_row("Ada;x;Bo;1\nCy;2;Di;1\n\nEd;1;Fi;y")
    assert_problems(reading, (2, "“x”"), (5, "“y”"))
    assert [game[1] for game in games(reading)] == [("Cy", "Di")]
    assert reading.problems[0].source == "sheet.csv"


WEB_FORM = """
    Submitted On,Round,Winner,Winners Score,Opponent,Opponents Score,Affirmation,,
    44653.30868,01,Ada Lind,50,Frost,0,Confirmed!,,
    4/3/2022 14:10,2,Ada Lind,377,Bo Ek,401,Confirmed!,,
    07/13/25 09:37 AM,Semifinal,Frost,390,Bo Ek,390,,,
"""


def test_web_form_sheet_is_decided_by_its_scores():
    assert games(read_one(WEB_FORM)) == [
        ("1", ("Ada Lind", "Frost"), (50, 0), None, "played"),
        ("2", ("Ada Lind", "Bo Ek"), (377, 401), None, "played"),
        ("Semifinal", ("Frost", "Bo Ek"), (390, 390), None, "played"),
    ]


def test_time_of_submission_is_not_the_day_of_play():
    assert [error.option for error in read(WEB_FORM).errors] == ["name", "date"]
