import datetime as dt

import pytest
from django.urls import reverse

from tests.office import decide, make_pool, ratings, send_players, text_of
from tests.tournaments.entry.round_pages import stored
from tournaments.models import Revision
from tournaments.storage import load_event


@pytest.fixture(autouse=True)
def players(db):
    send_players("id,name\n11,Ann\n12,Bo\n13,Cy\n14,Di")


def fields_of(page):
    rows, fields = page.context["rows"], {}
    for form in [page.context["form"], rows.management_form, *rows]:
        fields |= {box.html_name: box.value() for box in form if box.value() not in (None, False)}
    return fields | {"games-INITIAL_FORMS": rows.initial_form_count()}


def send_match(user, pool, scores, row=(), **details):
    address = reverse("new_match", args=[pool.slug])
    data = fields_of(user.client.get(address)) | details
    for seat, score in enumerate(scores, 1):
        data |= {f"player{seat}": str(10 + seat), f"games-0-score{seat}": score}
    data |= {f"games-0-{name}": value for name, value in dict(row).items()}
    return user.client.post(address, data)


def test_match_of_today_has_the_present_time(director, pool):
    send_match(director, pool, (400, 300))
    assert Revision.objects.get().time is not None


def test_back_dated_match_drops_the_time_that_nobody_typed(director, pool):
    send_match(director, pool, (400, 300), date="2020-01-05")
    assert Revision.objects.get().time is None


def test_back_dated_match_keeps_a_typed_time(director, pool):
    send_match(director, pool, (400, 300), date="2020-01-05", time="19:00:30")
    assert Revision.objects.get().time == dt.time(19, 0, 30)


def test_match_can_be_unrated(director, pool):
    send_match(director, pool, (1, 0), {"outcome": "unrated"})
    assert stored(Revision.objects.get()) == ["Ann – Bo, 1–0, unrated"]


def test_changing_the_pool_stores_nothing_and_drops_no_third_player(director, pool):
    page = send_match(director, pool, (250, 200, 150), name="Evening", change_pool="")
    assert not Revision.objects.exists()
    assert "Mend the rows" not in text_of(page)
    assert 'value="Evening"' in page.text
    page = director.client.post(reverse("new_match", args=[pool.slug]), fields_of(page))
    assert "Row 1: Ann 250 – Bo 200 – Cy 150. This game has 3 players" in text_of(page)


@pytest.mark.parametrize(
    ("scores", "twelfths"),
    [((400, 300), (0, 12)), ((250, 150, 200), (0, 0, 12)), ((210, 180, -4, 150), (0, 12, 0, 0))],
)
def test_leader_who_gives_up_neither_wins_nor_gains(officer, scores, twelfths):
    pool = make_pool("betapet")
    send_match(officer, pool, scores, {"abandoned1": "on"})
    revision = Revision.objects.get()
    assert load_event(revision).sections[0].games[0].points == twelfths
    decide(officer, revision, "submit-and-approve")
    assert ratings(pool)["Ann"] == min(ratings(pool).values()) == 1000
