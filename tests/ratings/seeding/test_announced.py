"""The entry list of an announced tournament."""

import pytest
from django.urls import reverse

from federation.models import Award, Player, Title
from tests.announcing import act, announced, edit
from tests.entry_lists import list_form, seed, who
from tests.office import command, draft, make_pool, send_players, text_of
from tournaments.entry.drafts import change_details
from tournaments.models import Entry, EntryList, Revision
from tournaments.storage import load_event


@pytest.fixture
def cup(director, pool):
    register = (
        "id,name,rating,games,as_of\n1,Ann Lee,1600,30,2020-01-01\n2,Bo Ek,1700,30,2020-01-01"
    )
    send_players(register, "--pool", pool.slug)
    command("recalculate")
    return announced(director, pool)


def test_announcement_leads_to_its_one_list(cup, director, stranger, officer, pool):
    address = f"{reverse('new_entry_list')}?tournament={cup.pk}"
    assert address in director.client.get(cup.get_absolute_url()).text
    assert director.client.get(address).context["form"]["name"].value() == cup.name
    assert stranger.client.post(address, list_form(pool, "1")).status_code == 404
    entry_list = seed(officer, pool, "1", f"?tournament={cup.pk}")
    assert "Ann Lee" in text_of(director.client.get(address, follow=True))
    assert "already has an entry list" in text_of(
        director.client.post(address, list_form(pool, "2"))
    )
    act(director, "remove_announcement", cup)
    assert who(EntryList.objects.get(pk=entry_list.pk, tournament=None)) == ["1"]


def test_list_follows_the_announcements_day_and_pool(cup, director, pool):
    seed(director, pool, "1", f"?tournament={cup.pk}", day="2020-01-05")
    other = make_pool("glicko2")
    edit(director, cup, first_day="2020-02-02", pool=other.pk)
    moved = EntryList.objects.get()
    assert (str(moved.day), moved.pool) == ("2020-02-02", other)


def test_list_follows_a_draft_that_takes_its_announcement_to_another_pool(cup, director, pool):
    seed(director, pool, "1", f"?tournament={cup.pk}")
    act(director, "enter_results", cup)
    other, revision = make_pool("glicko2"), Revision.objects.get()
    change_details(revision, load_event(revision), other, by=director)
    assert EntryList.objects.get().pool == other


def test_typed_results_start_with_the_entrants(cup, director, pool):
    names = "Ann Lee\nBo Ek\nJan Newby\nAnn Leee"
    entry_list = seed(director, pool, names, f"?tournament={cup.pk}", sizes="1")
    address = reverse("enter_results", args=[cup.pk])
    assert "were not entered: Ann Leee" in text_of(director.client.post(address, follow=True))
    director.client.post(address)
    entries = Entry.objects.order_by("section__position", "number")
    assert list(entries.values_list("section__name", "number", "player__name")) == [
        ("A", 1, "Bo Ek"),
        ("B", 1, "Ann Lee"),
        ("B", 2, "Jan Newby"),
    ]
    director.client.post(reverse("discard_draft", args=[Revision.objects.get().pk]))
    assert Player.objects.count() == 2
    assert who(entry_list) == ["2", "1", "?Ann Leee", "+Jan Newby"]


def test_list_follows_its_announcement_to_results_that_are_joined(cup, director, pool):
    seed(director, pool, "1\n2", f"?tournament={cup.pk}")
    results = draft(director, pool, "Postponed,2020-01-12,1,Ann Lee,400,Bo Ek,300")
    act(director, "join_results", cup, results=results.tournament_id)
    assert EntryList.objects.get().tournament == results.tournament


def test_new_tournament_form_starts_with_the_entrants_too(cup, director, pool):
    seed(director, pool, "Ann Lee\nBo Ek\nAnn Leee", f"?tournament={cup.pk}")
    data = {"name": "Typed", "date": "2020-01-05", "pool": pool.pk, "announced": cup.pk}
    page = director.client.post(reverse("new_tournament"), data, follow=True)
    assert "were not entered: Ann Leee" in text_of(page)
    director.client.post(reverse("new_tournament"), data)
    assert Revision.objects.get().name == "Typed"
    assert [each.player.name for each in Entry.objects.order_by("number")] == ["Bo Ek", "Ann Lee"]


def test_list_shows_titles(cup, director, pool):
    master = Title.objects.create(short="GM", name="Grandmaster", precedence=1)
    Award.objects.create(title=master, player=Player.objects.get(public_id="2"), day="2019-01-01")
    page = text_of(director.client.get(seed(director, pool, "1\n2").get_absolute_url()))
    assert "Bo Ek GM" in page
    assert "Ann Lee GM" not in page
