"""Rounds that look unfinished."""

import pytest
from django.urls import reverse

from tests.office import decide, draft, save_round, send, send_players, text_of, typed_draft
from tournaments.storage import load_event

NAMES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"]


def boards(round, count):
    pairs = zip(NAMES[: 2 * count : 2], NAMES[1::2], strict=False)
    return [f"Cup,2020-01-05,{round},{one},{400 + round},{other},300" for one, other in pairs]


def test_typed_round_that_lacks_one_board_needs_a_tick(director, pool):
    send_players("id,name\n" + "\n".join(f"{n},{name}" for n, name in enumerate(NAMES, 1)))
    revision = typed_draft(director, pool, range(1, 9))
    tables = [(str(n), "1-0", str(n + 1), "") for n in (1, 3, 5, 7)]
    for round, rows in [("1", tables), ("2", tables[:3]), ("3", tables[:3])]:
        save_round(director, revision, round, *rows)
    page = text_of(director.client.get(reverse("review", args=[revision.pk])))
    assert "Round 2 may be unfinished. These have no game and no bye: Gus; Hal." in page
    assert page.count("may be unfinished") == 1
    decide(director, revision, "submit")
    assert revision.acknowledged == ["unpaired:0:2:2"]


def test_file_is_doubted_when_a_third_of_a_round_is_missing(pool):
    assert send(pool, "\n".join(boards(1, 4) + boards(2, 3)), "--dry-run").err == ""
    said = send(pool, "\n".join(boards(1, 4) + boards(2, 2)), "--dry-run").err
    assert "row 7: Round 2 may be unfinished" in said


def test_round_that_is_typed_after_a_file_is_held_to_every_board(director, pool):
    revision = draft(director, pool, "\n".join(boards(1, 4) + boards(2, 3)))
    save_round(director, revision, "4", *[(str(n), "400", str(n + 1), "380") for n in (1, 3)])
    decide(director, revision, "submit")
    assert revision.acknowledged == ["unpaired:0:3", "unpaired:0:4:2"]


@pytest.mark.parametrize("last", [("7", "2", "8", "0"), ("7", "11", "bye", "")])
def test_odd_score_among_typed_points_is_a_warning(director, pool, last):
    revision = draft(director, pool, "\n".join(boards(1, 4)))
    save_round(director, revision, "1", *[(str(n), "1", str(n + 1), "0") for n in (1, 3, 5)], last)
    page = text_of(director.client.get(reverse("review", args=[revision.pk])))
    assert "A score looks like a typing mistake: Gus" in page


@pytest.mark.parametrize(("typed", "points"), [("0.0", 0), ("00", 0), ("-50", 0), ("1.0", 12)])
def test_bye_earns_the_points_that_are_typed_however_they_are_written(
    director, pool, typed, points
):
    revision = draft(director, pool, "\n".join(boards(1, 1)))
    save_round(director, revision, "2", ("1", typed, "bye", ""))
    assert load_event(revision).sections[0].games[-1].points == (points,)
