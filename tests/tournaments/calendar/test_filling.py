"""An announcement keeps its address as results come to it, and leave it."""

import datetime as dt
import html
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.urls import reverse

from federation.accounts.tokens import add_token
from federation.models import Federation, Player
from tests.announcing import act, announced, edit
from tests.office import (
    command,
    confirm,
    decide,
    draft,
    make_pool,
    press,
    ratings,
    save_round,
    send,
    send_players,
    sheet,
    text_of,
    upload,
)
from tests.ratings.seasons.steps import new_series
from tournaments.models import Announcement, Batch, Revision, Tournament

GAME = "Secret,2020-01-05,1,Ann,400,Bo,300"


@pytest.fixture
def cup(director, pool):
    return announced(
        director, pool, "Spring Open", "2020-01-04", last_day="2020-01-05", place="Inn"
    )


def state(client):
    return [
        each["state"] for each in client.get("/api/v1/calendar?since=2020-01-01").json()["items"]
    ]


def offers(page):
    """By question, the answers that a review page offers."""
    found = {}
    for name, value in re.findall(r'name="(answer-announcement-\w+)" value="(\w+)"', page.text):
        found.setdefault(name, []).append(value)
    return found


def fill(user, pool, announcement, rows=GAME, action="import"):
    address = upload(user, pool, sheet(rows))
    [question] = offers(user.client.get(address))
    return press(user, address, action, **{question: announcement.pk})


def test_typed_results_keep_the_address(client, director, officer, pool, cup):
    send_players("id,name\n1,Ann\n2,Bo")
    assert "Spring Open" in director.client.get(reverse("new_tournament")).text
    for _twice in range(2):
        act(director, "enter_results", cup)
    revision = Revision.objects.get(tournament=cup.pk, name="Spring Open")
    assert (str(revision.start_date), str(revision.date)) == ("2020-01-04", "2020-01-05")
    for player in (1, 2):
        director.client.post(reverse("entrants", args=[revision.pk, 1]), {"player": player})
    save_round(director, revision, "1", ("Ann", 400, "Bo", 300))
    assert state(client) == ["announced"]
    decide(director, revision, "submit")
    assert state(client) == ["received"]
    assert "The results have come in." in text_of(client.get(cup.get_absolute_url()))
    decide(officer, revision, "approve")
    assert state(client) == ["rated"]
    assert re.search("Inn.*Standings.*Ann", text_of(client.get(cup.get_absolute_url())))
    confirm(officer, reverse("withdraw", args=[cup.pk]), {"reason": "Void"})
    assert state(client) == ["withdrawn"]
    assert Tournament.objects.get().pk == cup.pk


@pytest.mark.parametrize("fills", [True, False])
def test_new_tournament_form_asks(fills, director, pool, cup):
    data = {"name": "Open", "date": "2020-01-05", "pool": pool.pk}
    assert "that was announced?" in director.client.post(reverse("new_tournament"), data).text
    assert not Revision.objects.exists()
    director.client.post(
        reverse("new_tournament"), data | {"announced": cup.pk if fills else "none"}
    )
    assert (Revision.objects.get().tournament_id == cup.pk) == fills


def test_draft_shows_nowhere_and_its_discard_leaves_the_announcement(client, director, pool, cup):
    addresses = [
        cup.get_absolute_url(),
        "/calendar/?year=2020",
        "/tournaments/",
        "/sitemap-tournaments-1.xml",
    ]
    addresses += ["/api/v1/calendar?since=2020-01-01", f"/api/v1/tournaments/{cup.pk}", "/"]
    before = [client.get(each).text for each in addresses]
    fill(director, pool, cup)
    revision = Revision.objects.get(tournament=cup.pk)
    assert [client.get(each).text for each in addresses] == before
    director.client.post(reverse("discard_draft", args=[revision.pk]))
    assert [client.get(each).text for each in addresses] == before
    assert Announcement.objects.empty().get() == cup
    assert not Player.objects.exists()


def test_undone_import_leaves_it_announced_and_fillable(client, officer, pool, cup):
    fill(officer, pool, cup, action="approve")
    assert state(client) == ["rated"]
    client.post(reverse("new_report", args=[cup.pk]), {"text": "Wrong"})
    command("undo_import", Batch.objects.get().pk)
    tournament = Tournament.objects.get()
    assert (state(client), tournament.place, tournament.reports.count()) == (["announced"], None, 0)
    assert ratings(pool) == {}
    fill(officer, pool, cup, action="approve")
    assert Tournament.objects.get(current__name="Secret").director.username == "director"


def test_replaced_drafts_come_back_and_go(director, pool, cup):
    act(director, "enter_results", cup)
    typed = Revision.objects.get()
    send(pool, "Spring Open,2020-01-05,1,Ann,400,Bo,300", "--replace")
    assert Tournament.objects.get().current
    command("undo_import", Batch.objects.get().pk)
    assert Revision.objects.get(tournament=cup.pk) == typed
    director.client.post(reverse("discard_draft", args=[typed.pk]))

    fill(director, pool, cup)
    press(director, upload(director, pool, sheet(GAME + "1")), "import")
    address = director.uploads.get().get_absolute_url()
    press(director, address, "import", replace="on")
    assert cup.tournament.replaced_drafts.exists()
    director.client.post(reverse("discard_draft", args=[Revision.objects.get().pk]))
    assert Announcement.objects.empty().get() == cup
    assert not cup.tournament.replaced_drafts.exists()


def test_pool_follows_the_draft(director, pool, cup):
    other = make_pool("elo", "other")
    act(director, "enter_results", cup)
    assert "its pool follows" in text_of(edit(director, cup, pool=other.pk))
    data = {"name": "Open", "date": "2020-01-05", "pool": other.pk}
    director.client.post(reverse("draft_details", args=[Revision.objects.get().pk]), data)
    assert Announcement.objects.values_list("tournament__pool", "sequence").get() == (other.pk, 1)


def test_upload_offers_what_fits_and_waits_for_an_answer(director, stranger, pool, cup):
    second = announced(director, pool, "Second")
    announced(director, pool, "Next day", "2020-01-06")
    announced(director, make_pool("elo", "other"), "Other pool")
    act(director, "cancel_tournament", announced(director, pool, "Off"))
    announced(stranger, pool, "Theirs")
    address = upload(director, pool, sheet(GAME))
    page = press(director, address, "import")
    [(question, answers)] = offers(page).items()
    assert answers == [str(cup.pk), str(second.pk), "none"]
    assert "“Theirs” is announced for the days" in text_of(page)
    assert not Revision.objects.exists()
    press(director, address, "import", **{question: "none"})
    assert not Announcement.objects.filter(pk=Revision.objects.get().tournament_id)


@pytest.mark.parametrize("meanwhile", ["cancel_tournament", "enter_results", "remove_announcement"])
def test_choice_that_has_gone_is_asked_again(meanwhile, director, officer, pool, cup):
    address = upload(director, pool, sheet(GAME))
    [question] = offers(director.client.get(address))
    act(officer, meanwhile, cup)
    page = press(director, address, "import", **{question: cup.pk})
    assert "Choose again." in page.text
    assert offers(page) == {question: ["none"]}
    assert not Revision.objects.filter(name="Secret")


def test_two_events_cannot_fill_one_and_keep_their_order(officer, pool, cup):
    address = upload(officer, pool, sheet(f"{GAME}\nAfter,2020-01-05,1,Cy,400,Di,300"))
    first, second = offers(officer.client.get(address))
    assert (
        "chosen twice" in press(officer, address, "approve", **{first: cup.pk, second: cup.pk}).text
    )
    for _unseen_warnings_first in range(2):
        data = {first: cup.pk, second: "none"}
        shown = re.findall(r'name="shown" value="(.*?)"', officer.client.post(address, data).text)
        officer.client.post(address, {"do": "approve", "shown": shown, **data})
    order = Tournament.objects.order_by("place").values_list("current__name", "announcement")
    assert list(order) == [("Secret", cup.pk), ("After", None)]


def test_command_fills_only_when_told(client, pool, cup):
    assert f"(--announcement {cup.pk})" in send(pool, GAME, "--dry-run").err
    with pytest.raises(CommandError, match="waits for results of these days"):
        send(pool, GAME.replace("01-05", "01-06"), "--announcement", cup.pk)
    with pytest.raises(CommandError, match="not clear which"):
        send(pool, f"{GAME}\nB,2020-01-05,1,Cy,4,Di,3", "--announcement", cup.pk)
    for _twice in range(2):
        assert "announced" not in send(pool, GAME, "--announcement", cup.pk).err
    assert (state(client), Tournament.objects.count()) == (["rated"], 1)


def test_program_is_warned_and_an_officer_joins(client, officer, pool, cup):
    secret = add_token(pool, "Pairer", trusted=False, by=None)

    def sent():
        files = {"files": SimpleUploadedFile("a.csv", sheet(GAME).encode())}
        address = f"/api/v1/pools/{pool.slug}/tournaments"
        return client.post(address, files, headers={"Authorization": f"Bearer {secret}"}).json()

    assert any("goes on waiting for results" in each for each in sent()["warnings"])
    revision = Revision.objects.get()
    assert "These are its results" in officer.client.get(revision.get_absolute_url()).text
    act(officer, "join_results", cup, results=revision.tournament_id)
    assert state(client) == ["received"]
    assert Announcement.objects.get().uid == cup.uid
    assert sent()["tournaments"][0]["outcome"] == "unchanged"


def test_joined_address_leads_on_also_after_an_undo_and_another_join(client, officer, pool, cup):
    address = cup.get_absolute_url()
    for _twice in range(2):
        send(pool, GAME)
        rated, before = Revision.objects.get().tournament, ratings(pool)
        act(officer, "join_results", Announcement.objects.get(), results=rated.pk)
        assert client.get(address).url == rated.get_absolute_url()
        assert (state(client), ratings(pool)) == (["rated"], before)
        command("undo_import", Batch.objects.first().pk)
        assert "Spring Open" in client.get(address, follow=True).text
        assert Tournament.objects.get().director.username == "director"


def test_director_cannot_join_or_see_anothers_results(director, stranger, pool, cup):
    theirs = draft(stranger, pool, GAME)
    assert "Secret" not in act(director, "join_results", cup, results=theirs.tournament_id).text
    assert Announcement.objects.empty().get() == cup


@pytest.mark.parametrize("has_both", [False, True])
def test_series_follows_a_join(has_both, officer, pool, cup):
    send(pool, GAME)
    rated, series = Revision.objects.get().tournament, new_series(officer)
    for each in [cup.tournament, *[rated] * has_both]:
        series.events.create(tournament=each, of_class=series.classes.get(), date="2020-01-05")
    act(officer, "join_results", cup, results=rated.pk)
    assert series.events.get().tournament == rated


def upload_at(user, announcement, rows):
    """Upload by the announcement's button, and return where the review page sends its form."""
    page = user.client.get(announcement.get_absolute_url()).text
    button = html.unescape(re.search(r'href="([^"]*)">Upload results', page)[1])
    files = SimpleUploadedFile("a.csv", sheet(rows).encode())
    data = {"pool": announcement.tournament.pool_id, "files": files}
    review = user.client.post(button, data, follow=True).text
    return re.search(r'action="([^"]*)" enctype', review)[1]


@pytest.mark.parametrize("is_declined", [False, True])
def test_upload_from_the_announcement_is_not_asked_about(is_declined, director, pool, cup):
    announced(director, pool, "Rival")
    address = upload_at(director, cup, GAME)
    page = director.client.get(address)
    assert page.context["errors"] == []
    assert f'value="{cup.pk}" checked' in page.text
    press(director, address, "import", **dict.fromkeys(offers(page), "none") if is_declined else {})
    assert (Revision.objects.get().tournament_id != cup.pk) == is_declined


def test_upload_from_the_announcement_that_does_not_plainly_fit(director, cup):
    address = upload_at(director, cup, GAME.replace("01-05", "02-05"))
    assert "so they will not fill it" in director.client.get(address).text
    assert director.client.post(address, {"do": "another"}).url.endswith(f"announced={cup.pk}")
    address = upload_at(director, cup, f"{GAME}\nOther,2020-01-04,1,Cy,400,Di,300")
    assert len(director.client.get(address).context["errors"]) == 2


def test_calendar_keeps_a_finished_tournament_until_it_is_rated(client, director, officer, pool):
    def ended(name, ago):
        return announced(director, pool, name, str(Federation.today() - dt.timedelta(ago)))

    def shown():
        return [each.name for each in client.get("/calendar/").context["page"]]

    ended("Forgotten", 61)
    ended("Late", 60)
    act(director, "cancel_tournament", ended("Cancelled", 5))
    last = ended("Last", 1)
    assert shown() == ["Late", "Last"]
    fill(officer, pool, last, GAME.replace("2020-01-05", str(last.last_day)), "approve")
    assert shown() == ["Late"]
