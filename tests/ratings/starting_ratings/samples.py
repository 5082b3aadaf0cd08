"""Tournaments in which Ann has a starting rating.

In the pool, Ann from 1800 expects 0.81 against Bo's 1550. Both have a K of 25, so her win gives
1805 and 1545. Without her starting rating it gives 1563 and 1537.
"""

from django.urls import reverse

from federation.models import Player
from tests.club_nights import Page
from tests.office import (
    command,
    draft,
    make_pool,
    send_players,
    text_of,
)
from tests.previewing import table_rows
from tests.starting_ratings import STARTS, listed_starts

PLAIN = "Open,2020-01-05,1,Ann,400,Bo,300"
OPEN = f"{PLAIN},1800,,Northern list"
CUP = "Cup,2020-02-05,1,Ann,400,Cy,300,1900,,Later list"
STARTED, UNSTARTED = {"Ann": 1805, "Bo": 1545}, {"Ann": 1563, "Bo": 1537}
UNCHANGED = "already here, unchanged"


def review(user, revision):
    return Page.at(user, reverse("review", args=[revision.pk]))


def test_review_shows_each_with_its_source_and_why_it_is_idle(db, officer):
    pool = make_pool("fide")
    send_players(
        "name,rating\nBo,1700\nCy,1700", "--pool", "fide", "--as-of", "2019-01-01", "--games", "40"
    )
    rows = """
        Open,2020-01-05,1,Ann,400,Bo,300,1800,12,Northern list
        Open,2020-01-05,1,Cy,400,Di,300,2000,,Old list
        Open,2020-01-05,2,Di,400,Bo,300,1399,,Club list
    """
    page = review(officer, draft(officer, pool, rows, STARTS)).response
    assert listed_starts(page) == ["Ann: 1800 , 12 games Northern list Counts"]
    assert listed_starts(page, "data-idle-starts") == [
        "Cy: 2000 Old list Idle: already has a rating",
        "Di: 1399 Club list Idle: too low for this system",
    ]
    assert table_rows(page, "data-preview")[0][:4] == ["Ann", "New here", "Starting rating", "1800"]


def player_text(client, name):
    command("recalculate")
    return text_of(client.get(Player.objects.get(name=name).get_absolute_url()))
