"""Tournaments in which Ann has a starting rating.

In the pool, Ann from 1800 expects 0.81 against Bo's 1550. Both have a K of 25, so her win gives
1805 and 1545. Without her starting rating it gives 1563 and 1537.
"""

from django.urls import reverse

from federation.models import Player
from tests.club_nights import Page
from tests.office import (
    command,
    text_of,
)

PLAIN = "Open,2020-01-05,1,Ann,400,Bo,300"
OPEN = f"{PLAIN},1800,,Northern list"
CUP = "Cup,2020-02-05,1,Ann,400,Cy,300,1900,,Later list"
STARTED, UNSTARTED = {"Ann": 1805, "Bo": 1545}, {"Ann": 1563, "Bo": 1537}
UNCHANGED = "already here, unchanged"


def review(user, revision):
    return Page.at(user, reverse("review", args=[revision.pk]))


def player_text(client, name):
    command("recalculate")
    return text_of(client.get(Player.objects.get(name=name).get_absolute_url()))
