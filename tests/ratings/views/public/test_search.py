import re

import pytest
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from federation.names.search import best_matches
from tests.office import command, draft, make_pool, send, text_of


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("ABERG jan", "Jan Åberg"),
        ("odell", "Mary O'Dell"),
        ("o’dell mary", "Mary O'Dell"),
        ("aberq", "Jan Åberg"),
        ("bergis", "Jan Åberg"),
        ("zimorodova alyona", "Алёна Зимородова"),
        ("зимор", "Алёна Зимородова"),
        ("003", "Алёна Зимородова"),
        ("eastm", "Eastmere Club"),
        ("cup 2020 autum", "Autumn Cup"),
    ],
)
def test_search(pool, client, query, found):
    assert text_of(client.get("/search/", {"q": query, "brief": ""})).startswith(found)


def test_what_is_not_public_is_not_found(pool, director, client):
    draft(director, pool, "Secret Gala,2020-10-05,1,Newly Drafted,400,Jan Åberg,300")
    for query in ("unplayed", "hidden", "secret", "drafted", "5"):
        assert "Nothing fits" in text_of(client.get("/search/", {"q": query}))
        assert "<option" not in client.get(reverse("suggest_players"), {"q": query}).text
    assert "We have no player" in text_of(
        client.get("/players/1/versus/", {"other": "Jan Unplayed"})
    )
    assert "Hidden" not in client.get("/clubs/").text
    assert re.findall(r"/players/(\w+)/", client.get("/sitemap.xml").text) == ["1", "2", "3", "4"]


def test_search_names_the_pool_where_there_are_several_and_leads_to_all_results(pool, client):
    assert "Eastmere 1575 live" in text_of(client.get("/search/", {"q": "åberg"}))
    send(make_pool("screlo"), "Gala,2020-01-05,1,Jan Åberg,400,Mary O'Dell,300")
    command("recalculate")
    box = client.get("/search/", {"q": "jan &", "brief": ""})
    assert "Eastmere 1575 Elo · live" in text_of(box)
    assert 'href="/search/?q=jan%20%26">All results' in box.text


@given(data=st.data(), word=st.text("abkhy", min_size=5, max_size=9))
def test_search_forgives_any_one_slip(data, word):
    at, letter = data.draw(st.integers(0, len(word) - 2)), data.draw(st.sampled_from("abz"))
    head, this, following, tail = word[:at], word[at], word[at + 1], word[at + 2 :]
    for slip in (following, letter + following, this + letter + following, following + this):
        assert best_matches(head + slip + tail, [(1, f"Ed {word}"), (2, "Ed Ovo")]) == [1]


@pytest.mark.parametrize("query", ["aberq", "bergis", "odell", "zimorodova", "003"])
def test_officers_and_directors_find_whom_the_public_finds(pool, officer, client, query):
    revision = draft(officer, pool, "Gala,2020-10-05,1,Di,400,Ed,300")
    [player] = client.get("/search/", {"q": query}).context["found"].players
    for address in (reverse("players"), reverse("entrants", args=[revision.pk, 1])):
        assert player.name in text_of(officer.client.get(address, {"q": query}))
