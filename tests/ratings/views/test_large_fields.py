"""The pages of a section that is too large to show at once."""

import re

import pytest
from django.urls import reverse

from tests.office import (
    command,
    decide,
    round_address,
    save_round,
    send,
    send_players,
    sheet,
    text_of,
    upload,
)
from tournaments.models import Revision
from tournaments.standings import tables
from tournaments.storage import load_event

HEADER = "tournament,date,round,player1,id1,score1,player2,id2,score2"


def name(place):
    return "Åsa Öberg" if place == 250 else f"Player{place:03}"


def one_round(players=402, ranked=False):
    """One round, in which the spreads put each player in the place that their name says."""
    rows = []
    for won in range(1, players // 2 + 1):
        lost = players + 1 - won
        row = f"Open,2020-01-05,1,{name(won)},{won},{600 - won},{name(lost)},{lost},300"
        rows.append(row + f",{won},{lost}" * ranked)
    return "\n".join(rows)


def enter(pool, players=402, approve=True, ranked=False):
    header = HEADER + ",final_rank1,final_rank2" * ranked
    send(pool, one_round(players, ranked), header=header, approve=approve)
    return Revision.objects.get()


def names_in(page, table):
    body = re.search(rf"<table [^>]*{table}.*?</table>", page.text, re.DOTALL)[0]
    return re.findall(r"(?:>|</span> )(Player\d+|Åsa Öberg)", body)


def places(first, last):
    return [name(place) for place in range(first, last + 1)]


def test_public_page_has_a_hundred_at_a_time_and_everyone_to_print(pool, client):
    address = enter(pool).tournament.get_absolute_url()
    command("recalculate")
    for query, expected in [
        ("", places(1, 100)),
        ("?page=2", places(101, 200)),
        ("?page=99", places(401, 402)),
        ("?all=1", places(1, 402)),
        ("?name=oberg,+ASA", ["Åsa Öberg"]),
        ("?name=nobody", []),
    ]:
        page = client.get(address + query)
        assert names_in(page, "standings") == names_in(page, "crosstable") == expected
        assert page.text.count('class="why"') == len(expected)
    text = text_of(client.get(f"{address}?name=öberg"))
    assert "1 of 402" in text
    assert "250 Åsa Öberg 0 −147" in text
    assert "250 Åsa Öberg 0 153 300:447" in text
    assert "only rows 1–100 of 402" in text_of(client.get(address))
    assert 'href="?all=1"' in client.get(f"{address}?page=2").text


def test_four_hundred_players_are_on_one_page(pool, client):
    page = client.get(enter(pool, 400).tournament.get_absolute_url() + "?page=2&name=x")
    assert names_in(page, "standings") == places(1, 400)
    assert "Find a player in this table" not in page.text


def test_review_begins_with_a_hundred_and_approves_everyone(pool, officer):
    revision = enter(pool, approve=False)
    address = reverse("review", args=[revision.pk])
    page, whole = officer.client.get(address), officer.client.get(f"{address}?everyone=1")
    assert len(names_in(page, "data-preview")) == 100
    assert "And 302 more." in page.text
    assert 'href="?everyone=1#table-1"' in page.text
    assert 'id="table-1" open' in whole.text
    assert sorted(names_in(whole, "data-preview")) == sorted(places(1, 402))
    assert names_in(whole, "standings") == places(1, 402)
    decide(officer, revision, "submit-and-approve", previewed=page.context["stamp"])
    assert revision.state == Revision.State.APPROVED


def test_review_works_out_a_ranked_table_once(pool, officer, monkeypatch):
    revision, calls, standings = enter(pool, 6, approve=False, ranked=True), [], tables.standings
    monkeypatch.setattr(tables, "standings", lambda *args: calls.append(1) or standings(*args))
    page = officer.client.get(reverse("review", args=[revision.pk]))
    assert "The ranks are the arbiter's" in text_of(page)
    assert len(calls) == 1


@pytest.mark.parametrize(("round", "rows"), [("1", 202), ("2", 200)])
def test_round_shows_every_game_and_takes_more_rows_than_it_offered(pool, officer, round, rows):
    revision = enter(pool, approve=False)
    assert len(officer.client.get(round_address(revision, round)).context["rows"]) == rows
    games = [(str(number), "400", str(number + 1), "300") for number in range(1, 402, 2)]
    save_round(officer, revision, "2", *games)
    assert len(load_event(revision).sections[0].games) == 402


def entrants_in(page):
    return re.findall(r"<span>(Player\d+|Åsa Öberg)<small>", page.text)


def test_draft_has_a_hundred_entrants_and_places_at_a_time(pool, officer):
    revision = enter(pool, approve=False)
    numbered = [each.name for each in load_event(revision).sections[0].entrants.values()]
    for query, entrants, standings in [
        ("", numbered[:100], places(1, 100)),
        ("?entrants=2&page=3", numbered[100:200], places(201, 300)),
        ("?adding", numbered[400:], places(1, 100)),
        ("?name=oberg", ["Åsa Öberg"], ["Åsa Öberg"]),
        ("?name=nobody", [], []),
    ]:
        page = officer.client.get(reverse("draft", args=[revision.pk]) + query)
        assert (entrants_in(page), names_in(page, "standings")) == (entrants, standings)
        assert "Entrants 402" in text_of(page)
        assert "Enter round 2" in page.text
        assert ("autofocus" in page.text) == (query == "?adding")


def test_removing_or_replacing_leads_back_to_that_entrants_page(pool, officer):
    send_players("id,name\n901,Player901")
    revision = enter(pool, approve=False)
    entrants = load_event(revision).sections[0].entrants
    numbered = [each.name for each in entrants.values()]

    def shown_after(**fields):
        fields["section"] = revision.sections.get().pk
        address = reverse("entrants", args=[revision.pk, 1])
        return entrants_in(officer.client.post(address, fields, follow=True))

    assert shown_after(remove=f"200:{entrants[200].id}") == numbered[100:200]  # They have a game.
    replaced = shown_after(replace=f"201:{entrants[201].id}", player="901")
    assert replaced == ["Player901", *numbered[201:300]]
    assert shown_after(player=entrants[201].id) == [*numbered[400:], numbered[200]]
    assert shown_after(remove=f"403:{entrants[201].id}") == numbered[400:]


@pytest.mark.parametrize(("number", "first"), [(100, 0), (101, 100)])
def test_starting_rating_leads_back_to_that_entrants_page(pool, officer, number, first):
    revision = enter(pool, approve=False)
    entrants = load_event(revision).sections[0].entrants
    address = reverse("starting_rating", args=[revision.pk, 1, entrants[number].id])
    page = officer.client.post(address, {"rating": 1700, "source": "Abroad"}, follow=True)
    assert entrants_in(page) == [each.name for each in entrants.values()][first : first + 100]


def test_upload_begins_with_a_hundred_and_imports_everyone(pool, officer):
    send_players("id,name\n" + "\n".join(f"{place},{name(place)}" for place in range(1, 403)))
    address = upload(officer, pool, sheet(one_round(), HEADER))
    page, whole = officer.client.get(address), officer.client.post(address, {"everyone": ""})
    assert names_in(page, "crosstable") == places(1, 100)
    assert text_of(page).count("These are the first 100 of 402. Show everyone") == 2
    assert names_in(whole, "crosstable") == places(1, 402)
    assert [each.text.count("Leave it as it was") for each in (page, whole)] == [100, 402]
    assert '<input type="hidden" name="everyone">' in whole.text
    officer.client.post(address, {"do": "import", "shown": page.context["shown"]})
    assert len(load_event(Revision.objects.get()).sections[0].entrants) == 402
