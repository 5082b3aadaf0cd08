"""Rows share their fields, and must still differ in what is their own."""

import re

from django.conf import settings
from django.utils import translation

from tournaments.entry.game_rows import round_rows
from tournaments.entry.name_lookup import Entrants
from tournaments.formats import limits
from tournaments.formats.records import Entrant, GameRecord, Result, SectionRecord, Status

ENTRANTS = {number: Entrant(f"Player {number}", str(number)) for number in range(1, 9)}


def rows_for(pool, *games, data=None):
    opened = SectionRecord(entrants=ENTRANTS, games=list(games))
    row = {"pool": pool, "entrants": Entrants(ENTRANTS), "round": "1", "unrated": False}
    return round_rows(data, opened, **row)


def test_a_rare_outcome_or_a_tick_is_only_in_the_row_that_has_it(pool):
    plain, awarded, abandoned, blank = rows_for(
        pool,
        GameRecord("1", (1, 2), (400, 300)),
        GameRecord("1", (3, 4), (), Result.HALF_ZERO, Status.FORFEIT),
        GameRecord("1", (5, 6), (400, 300), abandoned=(2,)),
    )
    rows = [plain, awarded, abandoned, blank]
    lists = [row.parts()["others"][0] for row in rows]
    assert ['"forfeit half-0"' in each for each in lists] == [False, True, False, False]
    assert [re.findall('value="([^"]*)" selected', each) for each in lists] == [
        [""],
        ["forfeit half-0"],
        [""],
        [""],
    ]
    assert ["abandoned1" in row.fields for row in rows] == [False, False, True, False]
    assert [" checked" in tick for *_boxes, tick in abandoned.parts()["seats"]] == [False, True]


def test_each_reader_gets_the_boxes_in_their_language(pool):
    for language, label in [("en", "Player 1"), ("sv", "Spelare 1"), ("en", "Player 1")]:
        with translation.override(language):
            assert f'aria-label="{label}"' in rows_for(pool)[0].parts()["seats"][0][0]


def test_only_the_wrong_box_is_marked(pool):
    data = {"games-TOTAL_FORMS": 2, "games-INITIAL_FORMS": 0, "games-0-player1": "x" * 201}
    wrong, blank = (str(row.parts()) for row in rows_for(pool, data=data))
    assert (wrong.count("aria-invalid"), blank.count("aria-invalid")) == (1, 0)


def test_the_largest_round_with_the_widest_rows_can_be_sent(pool):
    pool.most_seats, pool.rates_abandoned = 4, True
    fields = len(rows_for(pool)[0].fields)
    assert fields == 4 * 3 + 2
    assert fields * limits.ENTRANTS // 2 + 100 < settings.DATA_UPLOAD_MAX_NUMBER_FIELDS
