import re

import pytest
from django.utils import timezone, translation
from django.utils.formats import date_format

from federation.names.sorting import sort_key
from tests.office import command, make_pool, send, send_players, text_of, with_file
from tournaments.formats.files import all_text
from tournaments.formats.reading import Source


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", "Åke Arne Chris Čo Cyril Hugo Ida Zora Вера"),
        ("sv", "Arne Chris Čo Cyril Hugo Ida Zora Åke Вера"),
        ("sk", "Åke Arne Cyril Čo Hugo Chris Ida Zora Вера"),
        ("ru", "Вера Åke Arne Chris Čo Cyril Hugo Ida Zora"),
    ],
)
def test_names_sort_where_the_reader_expects_them(language, expected):
    with translation.override(language):
        assert sorted(sorted(expected.split()), key=sort_key) == expected.split()


def test_filtered_list_keeps_the_overall_rank_and_downloads_what_is_shown(pool, client):
    # Jan has 1575, Alyona 1550, Mary 1538 and Bo 1537.
    assert "1 3 Mary O'Dell U18 Saltholm IRL 1538" in text_of(
        client.get("/ratings/elo/", {"club": "Saltholm"})
    )
    assert "1 of 4" in text_of(client.get("/ratings/elo/", {"group": "U18"}))
    assert "fits that filter" in text_of(client.get("/ratings/elo/", {"active": 12}))
    asked = {"country": "SWE", "sort": "rating"}
    assert client.get("/ratings/elo/", asked | {"download": "csv"}).text.splitlines()[1:] == [
        "4,2,4,'=Bo Ek,,Saltholm,SWE,1537,-13,1,2020-01-05",
        "1,1,1,Jan Åberg,,Eastmere,SWE,1575,12,3,2020-09-05",
    ]
    workbook = client.get("/ratings/elo/", asked | {"download": "xlsx"}).content
    assert "4 2 4 =Bo Ek  Saltholm SWE 1537" in all_text(Source("list", workbook))


def test_age_group_does_not_go_back_in_time_with_the_list(pool, client):
    assert "Mary O'Dell U18" in text_of(client.get("/ratings/elo/", {"as_of": "2020-02-01"}))
    pool.age_groups = [["U12", 0, 11]]
    pool.save(update_fields=["age_groups"])
    assert "fits that filter" in text_of(
        client.get("/ratings/elo/", {"as_of": "2020-02-01", "group": "U12"})
    )


def test_proof_is_sent_in_pieces_that_make_the_whole(pool, client, monkeypatch):
    monkeypatch.setattr("ratings.lists.proofs.LONGEST_PIECE", 50)
    command("publish_list", "--pool", "elo", "--date", "2020-12-31")
    pieces = list(client.get("/ratings/elo/lists/2020-12-31/1/proof.json").streaming_content)
    whole = b"".join(pieces)
    assert max(map(len, pieces)) < len(whole) / 2
    assert "confirmed. Players: 4" in with_file("verify_list", whole.decode()).out


def test_revised_list_shows_its_reason_and_folds_its_errata(pool, client):
    command("publish_list", "--pool", "elo", "--date", "2020-12-31")
    send(pool, "Late,2020-10-05,1,Jan Åberg,400,Mary O'Dell,300")
    command("publish_list", "--pool", "elo", "--date", "2020-12-31", "--reason", "It came late")
    page = client.get("/ratings/elo/lists/2020-12-31/")
    assert "It came late Errata (3)" in text_of(page)
    assert not re.search("<details[^>]* open", page.text)


@pytest.mark.parametrize(
    "address",
    ["/ratings/elo/?", "/ratings/elo/?as_of=2020-12-31&", "/ratings/elo/lists/2020-12-31/?"],
)
def test_list_names_each_filter_even_if_everyone_fits(pool, client, address):
    send_players("id,name,club\n2,Mary O'Dell,Eastmere\n4,=Bo Ek,Eastmere")
    command("publish_list", "--pool", "elo", "--date", "2020-12-31")
    assert "Club: Eastmere · 4 of 4" in text_of(client.get(f"{address}club=Eastmere"))
    page = text_of(client.get(f"{address}country=SWE&active=24"))
    assert "Country: SWE · Played within: Two years · " in page


@pytest.mark.parametrize("address", ["/ratings/elo/", "/ratings/elo/?as_of=2020-12-31", "club"])
def test_what_can_change_is_printed_with_todays_date(pool, client, address):
    club = client.get("/players/1/").context["player"].club.get_absolute_url()
    assert date_format(timezone.localdate()) in client.get(address.replace("club", club)).text


def test_ranks_of_ratings_that_look_equal_are_explained(db, client):
    make_pool("screlo")
    for day, second, is_explained in [
        ("2020-01-31", "1600.40", False),
        ("2020-02-29", "1599.40", False),
        ("2020-03-31", "1600.10", True),
    ]:
        listed = f"id,name,rating\n1,Ann,1600.40\n2,Bo,{second}"
        with_file("import_list", listed, "--pool", "screlo", "--date", day)
        page = text_of(client.get(f"/ratings/screlo/lists/{day}/"))
        assert ("Ranks go by the unrounded rating" in page) == is_explained
    send_players(listed, "--pool", "screlo", "--as-of", "2020-01-01", "--games", "9")
    command("recalculate")
    for address in ("/", "/ratings/screlo/"):
        assert "Ranks go by the unrounded rating" in text_of(client.get(address))
