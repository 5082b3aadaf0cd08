import pytest
from django.urls import reverse

from ratings.models import Restatement
from tests.office import HEADER, command, confirm, make_pool, ratings, send, text_of

# Ann meets Bo, Bo meets Cy and then Di, and Eve and Fay keep to themselves.
HISTORY = """
    Open,2020-02-05,1,Ann,400,Bo,300
    Cup,2020-03-05,1,Bo,410,Cy,300
    Cup,2020-03-05,1,Eve,420,Fay,300
    Gala,2020-04-05,1,Cy,430,Di,300
"""
LATE = "\n".join(f"Late,2020-01-05,{n},Ann,40{n},Gus,300" for n in range(1, 9))


@pytest.fixture
def pool(db):
    pool = make_pool("betapet")
    send(pool, HISTORY)
    command("recalculate")
    return pool


def told():
    command("recalculate")
    return {each.player.name: each for each in Restatement.objects.all()}


def test_bystander_is_told_when_by_how_much_why_and_through_whom(pool, client):
    before = ratings(pool)
    send(pool, LATE)
    restated, after = told(), ratings(pool)
    assert (
        set(restated) == {"Ann", "Bo", "Cy", "Di"} == {n for n in before if before[n] != after[n]}
    )
    page = text_of(client.get(restated["Cy"].player.get_absolute_url()))
    assert "A result came in late. Tournament approved: Late (5 Jan 2020)" in page
    assert "It first reached this player in Cup (5 Mar 2020), through Bo" in page
    assert f"Live rating {before['Cy']:.0f} → {after['Cy']:.0f}" in page
    assert "Why did my rating change" not in text_of(client.get("/players/P4/"))
    assert "Tournament approved: Late" in text_of(client.get("/ratings/betapet/recalculations/"))


def test_new_tournament_at_the_end_and_a_correction_that_moves_nothing_tell_nobody(pool):
    send(pool, "Next,2020-05-05,1,Ann,400,Di,300")
    command("recalculate")
    send(pool, "Open,2020-02-05,2,Ann,400,Bo,300", "--replace")
    assert told() == {}


def test_each_player_gets_the_cause_that_reached_them_when_a_run_has_several(pool):
    send(pool, LATE)
    send(pool, "Other,2020-01-20,1,Eve,500,Hal,100")
    names = {each.pk: each.current.name for each in pool.tournaments.all()}
    causes = {name: names[each.cause.tournament_id] for name, each in told().items()}
    assert causes == dict.fromkeys(["Ann", "Bo", "Cy", "Di"], "Late") | {
        "Eve": "Other",
        "Fay": "Other",
    }


def test_withdrawal_is_previewed_and_then_explained(pool, officer, client):
    before = ratings(pool)
    address = reverse("withdraw", args=[pool.tournaments.get(current__name="Open").pk])
    assert "Nothing is changed yet" in text_of(officer.client.post(address, {"reason": "Void"}))
    assert ratings(pool) == before
    effect = confirm(officer, address, {"reason": "Void"}).context["effects"][0][2].whole
    restated, after = told(), ratings(pool)
    assert sorted(shift.after for shift in effect.moved) == sorted(
        after[n] for n in ("Bo", "Cy", "Di")
    )
    assert [shift.before for shift in effect.left] == [before["Ann"]]
    assert (restated["Ann"].after, restated["Bo"].through) == (None, [])
    assert "Tournament withdrawn: Open" in text_of(client.get("/players/P3/"))


def test_set_rating_and_rule_change_are_named_as_causes(pool, admin, client):
    given = {
        "pool": pool.pk,
        "rating": 2000,
        "day": "2020-01-01",
        "games": 99,
        "reason": "From abroad",
    }
    confirm(admin, reverse("set_rating", args=["P1"]), given)
    command("recalculate")
    assert "Rating set: Ann It first reached this player in Open" in text_of(
        client.get("/players/P2/")
    )
    rules = {
        "do": "rules",
        "start": 1000,
        "base": 0.3,
        "boost": 0.2,
        "decay": 0.1,
        "since": "2020-03-01",
    }
    confirm(admin, reverse("edit_pool", args=["betapet"]), rules)
    command("recalculate")
    assert "Rules changed It first reached this player in Cup" in text_of(
        client.get("/players/P4/")
    )
    assert "From 1 Mar 2020 Start rating: 1000 · Base weight: 0.3" in text_of(
        client.get("/ratings/betapet/rules/")
    )


def test_player_who_only_gains_later_games_by_a_merge_is_told(db, officer, client):
    send(make_pool("elo"), "Old,2019-01-05,1,Ivy,400,Jo,300\nNew,2019-02-05,1,Ivie,400,Kit,300")
    command("recalculate")
    confirm(officer, reverse("merge"), {"source": "Ivie", "target": "Ivy"})
    # 6.5 above the mean expects 0.51, and 25 × 0.49 rounds to 12.
    page = text_of(client.get(told()["Ivy"].player.get_absolute_url()))
    assert "Players merged: Ivy It first reached this player in New" in page
    assert "Live rating 1563 → 1575" in page


def test_confirming_an_outdated_preview_shows_the_new_one(pool, officer):
    address = reverse("withdraw", args=[pool.tournaments.first().pk])
    stamp = officer.client.post(address, {"reason": "Void"}).context["stamp"]
    send(pool, LATE)
    page = officer.client.post(address, {"reason": "Void", "previewed": stamp})
    assert "Something else changed meanwhile" in text_of(page)
    assert not pool.tournaments.filter(withdrawn=True).exists()


def test_tournament_that_a_pool_rates_by_its_first_day_is_not_called_late(db, client):
    pool = make_pool("elo", order="first_day")
    send(pool, "Open,2020-02-05,1,Ann,400,Bo,300")
    command("recalculate")
    send(pool, "Long,2020-03-01,1,Ann,200,Cy,300,2020-01-01", header=f"{HEADER},start_date")
    page = text_of(client.get(told()["Ann"].player.get_absolute_url()))
    assert "rated by its first day, before results that were already in" in page
    assert "came in late" not in page
