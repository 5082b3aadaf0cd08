import re

import pytest
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from federation.models import Player
from federation.names.search import best_matches
from ratings.players.erase import erase_player
from ratings.players.merge import merge_players
from tests.office import command, draft, make_pool, send, send_players, text_of, with_file
from tests.sitemaps import whole_sitemap
from tournaments.entry.entrants import meant_by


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
        ("cup ２０２０", "Autumn Cup"),
        ("cup 2o20", "Autumn Cup"),
        ("cup 1999", "Nothing fits"),
        ("autum", "Autumn Cup"),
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
    assert re.findall(r"/players/(\w+)/", whole_sitemap(client)) == ["1", "2", "3", "4"]


def test_search_names_the_pool_where_there_are_several_and_leads_to_all_results(pool, client):
    assert "Eastmere 1575 live" in text_of(client.get("/search/", {"q": "åberg"}))
    send(make_pool("screlo"), "Gala,2020-01-05,1,Jan Åberg,400,Mary O'Dell,300")
    command("recalculate")
    box = client.get("/search/", {"q": "jan &", "brief": ""})
    assert "Eastmere · Elo 1575 live" in text_of(box)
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


@pytest.fixture
def family(pool):
    """Players who share a surname, and one who shares a first name."""
    names = ["Zoe Thorne", "Jennifer Thorne", "Ben Thorne", "Thorne, Dave", "David Moss"]
    listed = "\n".join(f'{id},"{name}",1600' for id, name in enumerate(names, 11))
    send_players(f"id,name,rating\n{listed}", "--pool", "elo", "--as-of", "2020-01-01", "--games=9")
    command("recalculate")


def nearest(client, query, **more):
    return [
        each.name for each in client.get("/search/", {"q": query, **more}).context["found"].nearest
    ]


@pytest.mark.parametrize(
    ("query", "meant"),
    [
        ("Jeniffer Thorne", "Jennifer Thorne"),
        ("Bem Thorne", "Ben Thorne"),
        ("thorne, bem", "Ben Thorne"),
        ("David Thorne", "Thorne, Dave"),
        ("Molly O'Dell", "Mary O'Dell"),
        ("Helena Zimorodova", "Алёна Зимородова"),
        ("Johan Bergis", "Jan Åberg"),
        ("Jennifer Torn", "Jennifer Thorne"),
    ],
)
def test_nearest_name_is_offered_first_in_every_search_box(
    pool, family, officer, client, query, meant
):
    assert nearest(client, query)[0] == nearest(client, query, brief="")[0] == meant
    assert f"Names near “{query}”: {meant}" in text_of(client.get("/search/", {"q": query}))
    assert client.get(reverse("suggest_players"), {"q": query}).context["found"][0].name == meant
    revision = draft(officer, pool, "Gala,2020-10-05,1,Di,400,Ed,300")
    for address in (reverse("players"), reverse("entrants", args=[revision.pk, 1])):
        assert meant in text_of(officer.client.get(address, {"q": query}))


def test_nearest_are_not_offered_beside_the_name_itself_or_without_a_whole_word(family, client):
    assert nearest(client, "Ben Thorne") == nearest(client, "Davy Quill") == []


@pytest.mark.parametrize(
    ("query", "meant"),
    [
        ("Иванов Саша", "Иванов Александр"),
        ("Kováč Dodo", "Kováč Jozef"),
        ("Bob Quill", "Robert Quill Jr"),
        ("Bob García", "Robert García López"),
    ],
)
def test_surname_is_found_anywhere_in_a_name_and_before_a_first_name(pool, client, query, meant):
    names = [meant, *(f"Bob {each}" for each in ("Ash", "Birch", "Elm", "Fir", "Oak"))]
    listed = "\n".join(f"{id},{name},1600" for id, name in enumerate(names, 11))
    send_players(f"id,name,rating\n{listed}", "--pool", "elo", "--as-of", "2020-01-01", "--games=9")
    command("recalculate")
    assert nearest(client, query)[0] == meant


def test_nearest_are_offered_beside_a_name_that_only_begins_as_typed(pool, family, client):
    send(pool, "Gala,2020-10-05,1,David Thornecroft,400,Jan Åberg,300")
    page = text_of(client.get("/search/", {"q": "David Thorne"}))
    assert re.search("David Thornecroft .* Names near “David Thorne”: Thorne, Dave", page)


def test_enter_never_takes_a_near_name(pool, family, officer):
    revision = draft(officer, pool, "Gala,2020-10-05,1,Di,400,Ed,300")
    section = revision.sections.get()
    assert meant_by(section, "Bem Thorne") == []
    assert [each.name for each in meant_by(section, "Ben Thorne")] == ["Ben Thorne"]


def test_erased_and_private_names_are_near_nothing(pool, client):
    assert nearest(client, "Jon Unplayed") == []
    erase_player(Player.objects.get(public_id="1"), [], {}, by=None)
    for query in ("Johan Åberg", "Johan Bergis", "Removed player"):
        assert "Nothing fits" in text_of(client.get("/search/", {"q": query}))


def test_latest_official_rating_stands_beside_the_live_one(pool, client):
    def found(query):
        return text_of(client.get("/search/", {"q": query, "brief": ""}))

    old = "id,name,rating\n1,Jan Åberg,1400\n8,Old Timer,1900\n9,Olde Tymer,1800"
    with_file("import_list", old, "--pool", "elo", "--date", "1999-12-31")
    command("publish_list", "--pool", "elo", "--date", "2020-01-31")
    # Jan had 1563 after the Spring Open.
    assert found("åberg").startswith("Jan Åberg Eastmere 1563 official 1575 live")
    assert found("old timer").startswith("Old Timer 8 1900 official 31 Dec 1999")
    for source, target in ("89", "93"):
        merge_players(*(Player.objects.get(public_id=id) for id in (source, target)), by=None)
        assert found("old timer").count("1800 official" if target == "9" else "1563 official") == 1
    with_file("import_list", "id,name,rating\n6,Late Comer,1700", "--pool=elo", "--date=2020-06-30")
    merge_players(*(Player.objects.get(public_id=id) for id in "64"), by=None)
    assert "1700 official" in found("bo ek")
