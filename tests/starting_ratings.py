"""Giving and striking starting ratings, as their users do."""

import html
import re

from django.urls import reverse

from tests.office import HEADER, id_of
from tests.previewing import cells_of
from tournaments.approval.rated_entries import IS_STANDING
from tournaments.models import Entry

STARTS = f"{HEADER},starting_rating1,starting_games1,starting_source1"
"""A results sheet in which the first player can have a starting rating."""


def start_address(revision, name, position=1):
    return reverse("starting_rating", args=[revision.pk, position, id_of(name)])


def type_start(user, revision, name, rating, games="", source="Northern list", position=1):
    typed = {"rating": rating, "games": games, "source": source}
    return user.client.post(start_address(revision, name, position), typed, follow=True)


def standing_starts():
    entries = Entry.objects.filter(IS_STANDING).exclude(start_rating=None).order_by("pk")
    return list(entries.values_list("player__name", "start_rating", "start_games", "start_source"))


def listed_starts(response, marker="data-starts"):
    """The texts of each starting rating that a page lists, without its button."""
    lists = "".join(re.findall(rf"<ul[^>]* {marker}>(.*?)</ul>", response.text, re.S))
    lists = re.sub(r"<(button|label).*?</\1>", "", lists, flags=re.S)
    return [" ".join(cells_of(item)) for item in re.findall(r"<li>(.*?)</li>", lists, re.S)]


def control(response, action, name):
    """What the button or the checkbox beside a player's starting rating sends."""
    pattern = rf'name="{action}" value="([^"]*)"[^>]*>[^<]*<span[^>]*>: {name}<'
    return {action: html.unescape(re.search(pattern, response.text)[1])}
