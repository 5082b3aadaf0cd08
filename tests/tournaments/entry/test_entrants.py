"""Entering, removing and mending a draft's players."""

import re

import pytest
from django.urls import reverse

from federation.models import Player
from tests.office import confirm, decide, draft, send_players, text_of, typed_draft
from tournaments.storage import load_event


@pytest.fixture
def revision(director, pool):
    send_players("id,name\n1,Jan Novak\n2,Jan Novakova\n3,Bo Ek")
    return typed_draft(director, pool)


def send(user, revision, **fields):
    address = reverse("entrants", args=[revision.pk, 1])
    return text_of(user.client.post(address, fields, follow=True))


def entered(revision):
    return [each.name for each in load_event(revision).sections[0].entrants.values()]


@pytest.mark.parametrize("typed", ["Jan Novak", "novak jan", "NOVÁK, Ján", "1"])
def test_whole_name_wins_and_is_then_already_entered(director, revision, typed):
    send(director, revision, q=typed)
    assert "Jan Novak is already entered" in send(director, revision, q=typed)
    assert entered(revision) == ["Jan Novak"]
    found = director.client.get(reverse("entrants", args=[revision.pk, 1]), {"q": typed})
    assert "Jan Novak (1) is already entered" in text_of(found)


def test_enter_never_picks_the_namesake_who_is_left(director, revision):
    send_players("id,name\n4,Bo Ek")
    send(director, revision, player="3")
    assert "Several players fit" in send(director, revision, q="Bo Ek")
    assert entered(revision) == ["Bo Ek"]


@pytest.mark.parametrize("button", ["remove", "replace"])
def test_stale_page_does_not_touch_whoever_has_the_number_now(director, revision, button):
    send(director, revision, player="1")
    page = director.client.get(revision.get_absolute_url()).text
    [seen] = re.findall(r'name="remove" value="(.+?)"', page)
    send(director, revision, remove=seen)
    send(director, revision, player="2")
    assert "changed after you opened" in send(director, revision, player="3", **{button: seen})
    assert entered(revision) == ["Jan Novakova"]


def test_director_mends_a_player_whom_they_have_just_made(director, revision):
    director.client.post(reverse("new_entrant", args=[revision.pk, 1]), {"name": "Cy Yuong"})
    address = reverse("mend_entrant", args=[revision.pk, 1, "P1"])
    assert address in director.client.get(revision.get_absolute_url()).text
    taken = director.client.post(address, {"name": "Bo Ek"})
    assert "We already have Bo Ek (3)" in text_of(taken)
    director.client.post(address, {"name": "Cy Young"})
    assert entered(revision) == ["Cy Young"]


def test_director_cannot_mend_an_established_player_or_one_whom_others_use(
    director, stranger, officer, pool
):
    send_players("id,name\n1,Ann")
    revision = draft(director, pool, "Cup,2020-01-05,1,Ann,4,Bo,3\nCup,2020-01-05,1,Cy,4,Di,3")
    draft(stranger, pool, "Gala,2020-02-05,1,Ann,400,Bo,300")
    decide(officer, draft(director, pool, "Open,2020-03-05,1,Ann,4,Cy,3"), "submit-and-approve")
    for id in ("1", "P1", "P2", "P3"):
        director.client.post(reverse("mend_entrant", args=[revision.pk, 1, id]), {"name": f"X{id}"})
    assert [player.name for player in Player.objects.all()] == ["Ann", "Bo", "Cy", "XP3"]


def test_form_focuses_its_first_field_or_its_first_mistake(director, pool):
    def focused(page):
        [tag] = re.findall(r"<[^>]* autofocus[^>]*>", page.text)
        return re.search(r'name="(\w+)"', tag)[1]

    address = reverse("new_tournament")
    assert focused(director.client.get(address)) == "name"
    assert focused(director.client.post(address, {"name": "Open", "pool": pool.pk})) == "date"


def test_director_cannot_mend_a_player_whose_rating_has_been_set(director, officer, pool):
    revision = draft(director, pool, "Cup,2020-01-05,1,Ann,4,Bo,3")
    given = {"pool": pool.pk, "rating": 2100, "games": 50, "day": "2020-01-01", "reason": "Visitor"}
    confirm(officer, reverse("set_rating", args=["P1"]), given)
    director.client.post(reverse("mend_entrant", args=[revision.pk, 1, "P1"]), {"name": "X"})
    assert entered(revision) == ["Ann", "Bo"]
