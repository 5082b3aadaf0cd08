"""A grid and a pairing list of one tournament, and a table that is pasted."""

import pytest
from django.urls import reverse

from tests.office import make_pool, press, text_of, with_file
from tests.tournaments.formats.crosstables.samples import GRID, PAIRINGS
from tournaments.models import Tournament
from tournaments.storage import load_event

DAY = "--date", "2024-03-25"
PLAYED_GRID, PLAYED_LIST = (
    GRID.replace("+", "1").replace(";-;", ";0;"),
    PAIRINGS.replace("+ - -", "1 - 0"),
)


@pytest.fixture
def chess(db):
    return make_pool("elo")


def send(pool, text, *flags):
    return with_file("import_results", text, "--pool", pool.slug, "--approve", *flags)


def stored():
    return load_event(Tournament.objects.get().current)


def test_grid_without_ranks_is_the_tournament_of_its_pairing_list(chess):
    send(chess, PAIRINGS)
    before = stored()
    send(chess, GRID.replace("Rk.", "TB1"), *DAY)
    assert stored() == before


def test_grid_as_a_correction_keeps_the_rounds_and_colours(chess):
    send(chess, PAIRINGS)
    before = stored()
    assert "only its final ranks differ" in send(chess, GRID, *DAY).err
    assert stored() == before
    send(chess, GRID, *DAY, "--replace")
    after = stored()
    assert (after.start_date, after.sections[0].games) == (
        before.start_date,
        before.sections[0].games,
    )
    assert [each.rank for each in after.sections[0].entrants.values()] == [2, 1, 4, 3]


def test_result_that_a_grid_corrects_stays_in_its_round(chess):
    send(chess, PAIRINGS)
    mended = GRID.replace("*;0;0;4", "*;½;0,5;4").replace("1;*;1;3", "½;*;0,5;3")
    send(chess, mended, *DAY, "--replace")
    games = stored().sections[0].games
    assert [(game.round, game.points) for game in games if game.seats == (4, 3)] == [("2", (6, 6))]
    assert len(games) == 6


def test_grid_under_another_day_or_name_is_pointed_out(chess):
    send(chess, PLAYED_LIST)
    said = send(chess, PLAYED_GRID, "--date", "2024-03-26", "--dry-run")
    assert "later version of Club Cup 2024" in said.out + said.err
    said = send(chess, PLAYED_GRID, *DAY, "--name", "Cup", "--dry-run")
    assert "6 of its 6 games are already entered" in said.out + said.err


def test_pasted_grid_is_shown_with_a_column_per_opponent(chess, officer, client):
    sent = {"pool": chess.pk, "pasted": GRID.replace(";", "\t").replace("\n", "\r\n")}
    review = officer.client.post(reverse("upload_results"), sent).url
    assert "Give its last day" in text_of(officer.client.get(review))
    press(officer, review, "approve", date="2024-03-25")
    page = text_of(client.get(Tournament.objects.get().get_absolute_url()))
    assert "Player 1 2 3 4 1 Brisk, Otto × ½ 1 f 1 2 Alund, Vera ½ × 1 1" in page


def test_blank_text_is_no_file(chess, officer):
    page = officer.client.post(reverse("upload_results"), {"pool": chess.pk, "pasted": " \n"})
    assert "No file was given." in text_of(page)


def test_pairing_list_as_a_correction_brings_rounds_and_keeps_the_ranks(chess):
    send(chess, GRID, *DAY)
    send(chess, PAIRINGS, "--replace")
    [section] = stored().sections
    assert [game.round for game in section.games] == list("112233")
    assert [each.rank for each in section.entrants.values()] == [2, 1, 4, 3]
    assert not section.has_outdated_ranks
