from django.urls import reverse

from ratings.models import OfficialList, Run
from ratings.queued_runs import do_queued
from ratings.views.staff.effects import MOST_SHOWN
from tests.office import confirm, send, send_players, text_of

OPEN = "Open,2020-01-05,1,Ann,400,Bo,300"


def test_set_rating_is_summed_up_with_its_player_first_and_reported(officer, pool):
    send(pool, OPEN)
    address = reverse("set_rating", args=["P2"])
    form = {"pool": pool.pk, "rating": 1550, "day": "2020-01-04", "games": 80, "reason": "<Abroad>"}
    send_players("id,name,rating,games,as_of\nP1,Ann,1550,5,2020-01-01", "--pool", "elo")
    page = text_of(confirm(officer, address, form))
    assert "Rating 1550 At the end of 4 Jan 2020 Games played by then 80 Reason <Abroad>" in page
    assert "Set the rating Cancel" in page
    # With 80 games, K is 15 and the loss costs 8.
    assert "Directly concerned Player Before Change After Bo 1537 +5 1542" in page
    assert "The rating is set." in text_of(officer.client.get(address))


def test_rules_and_a_withdrawal_are_summed_up(admin, pool):
    send(pool, OPEN)
    rules = {"do": "rules", "start": 1000, "tournaments": "games", "since": "2020-01-01"}
    page = text_of(admin.client.post(reverse("edit_pool", args=["elo"]), rules))
    assert "Applies from 1 Jan 2020 Start rating 1000" in page
    address = reverse("withdraw", args=[pool.tournaments.get().pk])
    page = text_of(admin.client.post(address, {"reason": "Void"}))
    assert "Date 5 Jan 2020 Reason Void Withdraw Cancel" in page


def crowd(pool):
    """Fifty more players than a preview shows."""
    games = range(MOST_SHOWN // 2 + 25)
    send(pool, "\n".join(f"Open,2020-01-05,1,Won {n},400,Lost {n},300" for n in games))


def test_long_effect_is_cut_and_loads_only_the_players_shown(officer, pool):
    crowd(pool)
    address = reverse("withdraw", args=[pool.tournaments.get().pk])
    response = officer.client.post(address, {"reason": "Void"})
    page = text_of(response)
    assert f"No longer on the list {MOST_SHOWN + 50}" in page
    assert (page.count(" 1563 ") + page.count(" 1537 "), "And 50 more." in page) == (
        MOST_SHOWN,
        True,
    )
    assert len(response.context["effects"][0][2].players) == MOST_SHOWN


def test_preview_of_an_official_list_can_show_everyone(admin, pool):
    crowd(pool)
    admin.client.post(reverse("new_list"), {"pool": pool.pk, "cut_off": "2020-01-31"})
    do_queued(Run.objects.first().pk)
    address = OfficialList.objects.get().get_absolute_url()
    assert "And 50 more. Show everyone" in text_of(admin.client.get(address))
    assert text_of(admin.client.get(f"{address}?everyone")).count(" — 15") == MOST_SHOWN + 50
