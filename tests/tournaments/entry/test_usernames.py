"""Usernames and people's names in one register, typed or in a file."""

import pytest
from django.urls import reverse

from federation.models import Player
from tests.office import make_pool, ratings, send, send_players
from tournaments.entry.match_form import MatchForm
from tournaments.models import Revision

pytestmark = pytest.mark.django_db(transaction=True)

PLAIN = "date,player1,player2,result"


@pytest.fixture
def site():
    pool = make_pool("elo", "site", names="usernames")
    send(pool, "2024-03-05,Vasya_77,anna_berg,1-0", header=PLAIN)
    return pool


def match_form(pool, one, other, **more):
    return MatchForm({"date": "2024-03-06", "player1": one, "player2": other, **more}, pool=pool)


def test_match_form_takes_no_username_for_a_like_one(site):
    assert list(match_form(site, "Vasya-77", "ANNA_BERG").errors) == ["player1"]
    form = match_form(site, "Vasya-77", "Vasya.77", add_new="on")
    assert [each.name for each in form.entrants().values()] == ["Vasya-77", "Vasya.77"]


def test_entrant_is_entered_by_the_exact_username(site, director):
    send(site, "2024-03-06,Vasya-77,lena,1-0", header=PLAIN)
    director.client.post(
        reverse("new_tournament"), {"name": "Open", "date": "2024-04-05", "pool": site.pk}
    )
    revision = Revision.objects.open().get()
    for text in ("vasya-77", "Anna.Berg"):
        director.client.post(reverse("entrants", args=[revision.pk, 1]), {"q": text})
    assert [each.player.name for each in revision.sections.get().entries.all()] == ["Vasya-77"]


def test_person_is_not_taken_for_a_username(site):
    club = make_pool("elo", "club")
    printed = send(club, "2024-03-06,Anna Berg,Bo Ek,1-0", header=PLAIN)
    assert "resembles anna_berg" in printed.err
    send(club, '2024-03-07,"Berg, Anna",Bo Ek,1-0', header=PLAIN)
    assert ratings(club) == {"Anna Berg": 1575, "Bo Ek": 1525}
    assert match_form(club, "anna berg", "Bo Ek").entrants()[1].name == "Anna Berg"


def test_username_can_play_among_people(site):
    send(make_pool("elo", "club"), "2024-03-06,Anna_Berg,Bo Ek,1-0", header=PLAIN)
    assert Player.objects.count() == 3


def test_members_list_leaves_a_username_alone(site):
    send_players("id,name\n17,Anna Berg")
    assert ratings(site) == {"Vasya_77": 1563, "anna_berg": 1537}
    assert Player.objects.count() == 3
