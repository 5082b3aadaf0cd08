"""Changing a starting rating that is approved, by a file or by hand."""

import pytest
from django.core.management import CommandError
from django.urls import reverse

from ratings.lists.overtaken import overtaken_lists
from tests.office import (
    command,
    decide,
    ratings,
    send,
    text_of,
)
from tests.ratings.starting_ratings.samples import (
    OPEN,
    PLAIN,
    STARTED,
    UNCHANGED,
    UNSTARTED,
    player_text,
    review,
)
from tests.starting_ratings import STARTS, type_start
from tournaments.entry.drafts import start_correction
from tournaments.models import Revision


def test_newer_sheet_is_refused_with_the_way_to_keep_the_old(pool, rated):
    newer = OPEN.replace("1800", "1850")
    with pytest.raises(CommandError, match=r"only its starting ratings differ\. To keep"):
        send(pool, newer, header=STARTS)
    with pytest.raises(CommandError, match="this version differs"):
        send(pool, newer.replace("400", "410"), header=STARTS)


def test_file_takes_none_away(pool, rated):
    assert UNCHANGED in send(pool, PLAIN).out
    assert UNCHANGED in send(pool, OPEN.replace("Northern", "Renamed"), header=STARTS).out
    only_bo = "Open,2020-01-05,1,Bo,300,Ann,410,1550,,Club list"
    printed = send(pool, only_bo, "--replace", header=STARTS)
    assert "no starting rating for Ann, so the one here stays" in printed.err
    assert ratings(pool) == STARTED


def test_single_game_that_comes_again_with_one_differs(pool):
    header = "date,time,player1,score1,player2,score2,starting_rating1"
    game = "2020-01-05,18:00,Ann,400,Bo,300,"
    send(pool, game, header=header)
    with pytest.raises(CommandError, match="only its starting ratings differ"):
        send(pool, f"{game}1800", header=header)
    send(pool, f"{game}1800", "--replace", header=header)
    assert UNCHANGED in send(pool, f"{game}1800", header=header).out
    assert ratings(pool) == STARTED


def test_changing_one_is_a_correction_that_reaches_lists_and_opponents(
    pool, rated, officer, client
):
    command("publish_list", "--pool", pool.slug, "--date", "2020-01-31")
    correction = start_correction(rated, by=officer)
    type_start(officer, correction, "Ann", 1550)
    page = review(officer, correction)
    difference = "Starting rating of Ann 1800, Northern list 1550, Northern list"
    assert difference in text_of(page.response)
    assert len(page.response.context["lists"]) == 1
    decide(officer, correction, "submit-and-approve", reason="Misread")
    assert (ratings(pool), len(overtaken_lists())) == (UNSTARTED, 1)
    assert difference in text_of(client.get(rated.get_absolute_url()))
    assert "Tournament corrected: Open" in (note := player_text(client, "Bo"))
    assert "1545 → 1537 · Misread" in note


def test_changing_only_its_source_reaches_no_list(pool, rated, officer):
    command("publish_list", "--pool", pool.slug, "--date", "2020-01-31")
    correction = start_correction(rated, by=officer)
    type_start(officer, correction, "Ann", 1800, source="Southern list")
    decide(officer, correction, "submit-and-approve", reason="Misread")
    assert (correction.state, len(overtaken_lists())) == ("approved", 0)


def test_it_is_not_called_idle_when_its_tournament_is_corrected_to_a_later_day(rated, officer):
    correction = start_correction(rated, by=officer)
    Revision.objects.filter(pk=correction.pk).update(date="2020-03-01")
    text = text_of(officer.client.get(reverse("draft", args=[correction.pk]), follow=True))
    assert ("Starting rating: 1800" in text, "Idle" in text) == (True, False)
