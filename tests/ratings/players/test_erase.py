import re
from contextlib import contextmanager
from pathlib import Path

import pytest
from django.db import OperationalError, connection
from django.urls import reverse

from federation.database import is_sqlite, writing
from federation.models import Alias, Federation, Player
from ratings.players.erase import erase_player
from ratings.players.mentions import MentionFinder, blanked
from tests.folders import zipped
from tests.office import (
    command,
    confirm,
    decide,
    edit_player,
    make_pool,
    ratings,
    send,
    send_players,
    sheet,
    text_of,
    upload,
)
from tests.ratings.players.samples import TYPO, juniors_pool
from tournaments.formats.sheets.xlsx import write_xlsx
from tournaments.models import Batch, Revision, Upload

ERASE = "/office/players/P1/erase/"


def as_shown(user):
    """The page's form as a browser would send it, with the key of each doubt by its words."""
    response = user.client.get(ERASE)
    page = response.content.decode()
    data = {
        "words": "",
        "shown": "",
        "erase": "",
        "asked": re.findall(r'name="asked" value="(.+?)"', page),
        "goes": re.findall(r'name="goes" value="([^"]+)" checked', page),
    }
    return data, {each.words: key for key, each in response.context["erasure"].doubts.items()}


@pytest.mark.django_db(transaction=True)
def test_erased_name_is_nowhere_in_the_database_and_no_rating_moves(admin, director, client):
    pool = make_pool("fide", slug="elo")
    players = "id,name,club,country,birth_year,aliases,outside_id,rating\n"
    players += "1,Zoë Quillfeather,Eastmere,ZZQ,2007,Zozo Qf,fide:7654321,2000\n"
    players += "2,Bo,Eastmere,,,,,2000\n3,Zoe Quilfeather,,,,,,"
    send_players(players, "--pool", "elo", "--as-of", "2019-12-31", "--games", "99")
    send(
        pool,
        "Zoe Quillfeather Cup,2020-01-05,1,Zoë Quillfeather,400,Bo,300\n"
        "Quillfeather Gala,2020-01-09,1,Zoe Quilfeather,400,Bo,310",
    )
    command("publish_list", "--pool", "elo", "--date", "2020-01-31")
    send_players("id,name\n1,Zoë Quillfeather-Ek")
    confirm(admin, reverse("merge"), {"source": "3", "target": "1"})
    command(
        "publish_list",
        "--pool",
        "elo",
        "--date",
        "2020-01-31",
        "--reason",
        "QUILLFEATHER, Zoë's games",
    )
    client.post(
        reverse("new_report", args=[pool.tournaments.first().pk]), {"text": "zozo qf cheated"}
    )
    upload(director, pool, sheet("Next,2020-03-01,1,Zoë Quillfeather,1,Bo,0").encode("utf-16"))
    upload(director, pool, write_xlsx([["name"], ["Quillfeather, Zoe"]]))
    upload(director, pool, sheet("Other,2020-03-01,1,Cy,1,Bo,0"))
    before = [row["rating"] for row in command("export_ratings", "--pool", "elo").rows]

    words = {"words": "Quillfeather", "shown": "Quillfeather", "erase": ""}
    page = admin.client.post(reverse("erase", args=["1"]), words, follow=True)
    assert "Backups and downloads made before now still hold" in text_of(page)

    with connection.cursor() as cursor:
        tables = connection.introspection.table_names()
        dump = repr([cursor.execute(f"SELECT * FROM {t}").fetchall() for t in tables]).casefold()
    for secret in ("quillfeather", "quilfeather", "zoë", "zoe ", "zozo", "'zzq'", "fide:7654321"):
        assert secret not in dump
    if is_sqlite():
        files = Path(connection.settings_dict["NAME"]).parent.glob("test.sqlite3*")
        assert b"feather" not in b"".join(path.read_bytes() for path in files).lower()
    assert (
        list(Player.objects.filter(erased=True).values_list("birth_year", "club"))
        == [(None, None)] * 2
    )
    assert Upload.objects.count() == 1
    command("recalculate", "--full")
    assert [row["rating"] for row in command("export_ratings", "--pool", "elo").rows] == before
    assert command("verify_list", "--all").out.count("confirmed") == 2
    assert "1 Erased player 2020" in text_of(client.get("/ratings/elo/lists/2020-01-31/1/"))


@pytest.mark.parametrize(
    ("name", "text", "surely", "perhaps"),
    [
        ("Ján Novák", "Memoriál Jána Nováka", "Memoriál Jána Nováka", "Memoriál […]"),
        (
            "Zoltán Quirky",
            "Zoltán Quirkys minne, Z. Quirky, #ZoltanQuirky",
            "Zoltán Quirkys minne, Z. Quirky, #[…]",
            "[…] minne, […], #[…]",
        ),
        ("Вера Ольхова", "Кубок Веры Ольховой", "Кубок Веры Ольховой", "Кубок […]"),
        ("Ann Lee", "Ann Young, Bo Lee, a league", *["Ann Young, Bo Lee, a league"] * 2),
        ("Maria Elena Costa", "Maria Costa Farewell", "Maria Costa Farewell", "[…] Farewell"),
        ("Maria Elena Costa", "COSTA, María Elena: bye", "[…]: bye", "[…]: bye"),
        ("Jan Berg", "Bergen Jan Berg Cup", "Bergen […] Cup", "Bergen […] Cup"),
        ("Pim van der Aal", "Van der Hoek Cup", "Van der Hoek Cup", "Van der Hoek Cup"),
    ],
)
def test_exact_spellings_are_told_from_endings_initials_and_parts(name, text, surely, perhaps):
    finds = MentionFinder([name], []).finds(text)
    assert blanked(text, [each for each in finds if each.is_exact]) == surely
    assert blanked(text, finds) == perhaps


def test_part_of_another_players_longer_name_is_theirs():
    finds = MentionFinder(["Maria Elena Costa"], ["Maria Costa Silva"]).finds(
        "Maria Costa Silva beat Maria Costa"
    )
    assert [each.is_anothers for each in finds] == [True, False]


def test_officer_decides_on_doubtful_texts_and_another_players_name_stays_unasked(officer, pool):
    titles = ["Jan Berg Cup", "Jana Berger Memorial", "Bergen Jan 2025 Open", "Jan Bergs minne"]
    rows = (
        f"{each},2020-0{n}-05,1,Jan Berg,40{n},Jana Berger,300" for n, each in enumerate(titles, 1)
    )
    send(pool, "\n".join(rows))
    data, keys = as_shown(officer)
    data["goes"].remove(keys["Bergen Jan"])
    officer.client.post(ERASE, data)
    assert [each.name for each in Revision.objects.order_by("date")] == [
        "[…] Cup",
        "Jana Berger Memorial",
        "Bergen Jan 2025 Open",
        "[…] minne",
    ]


def test_upload_that_came_as_a_zip_is_searched(officer, director, pool):
    send_players("name\nChris Davies")
    for name in ("Chris Davies", "Bo Ek"):
        book = write_xlsx([["Name", "Rating"], [name, 1500]])
        upload(director, pool, zipped({"cup/seeds.xlsx": book}), f"{name[0]}.zip")
    officer.client.post(ERASE, as_shown(officer)[0])
    assert [str(each) for each in Upload.objects.all()] == ["B.zip"]


def test_upload_that_names_only_another_player_stays(officer, director, pool):
    send_players("name\nChris Davies\nChristo Davison")
    for number, name in enumerate(["Chris Davies", "Christo Davison", "C. Davies"]):
        upload(director, pool, sheet(f"Open,2020-01-05,1,{name},400,Bo,300"), f"{number}.csv")
    officer.client.post(ERASE, as_shown(officer)[0])
    assert [str(each) for each in Upload.objects.all()] == ["1.csv"]


def test_nothing_is_erased_that_the_officer_has_not_seen_and_the_page_says_so(officer, pool):
    send_players("name\nJan Berg")
    data = as_shown(officer)[0]
    page = text_of(officer.client.post(ERASE, data | {"words": "Janne"}))
    assert "Nothing is erased yet, because you changed the other words" in page
    send(pool, "Jan Bergs minne,2020-01-05,1,Ann,400,Bo,300")
    assert "Nothing is erased yet, because more was found" in text_of(
        officer.client.post(ERASE, data)
    )
    assert not Player.objects.filter(erased=True).exists()


def test_erased_player_is_called_so_in_the_federations_language(officer):
    Federation.objects.create(id=1, name="Eastmere", language="en")
    send_players("name\nJan Berg")
    officer.client.post(ERASE, as_shown(officer)[0], headers={"Accept-Language": "sv"})
    assert Player.objects.get().name == "Erased player"


@pytest.mark.django_db(transaction=True)
def test_officer_is_told_when_the_database_file_could_not_be_rewritten(officer, monkeypatch):
    def full():
        raise OperationalError("database or disk is full")

    monkeypatch.setattr("ratings.players.erase.compact", full)
    send_players("name\nJan Berg")
    page = text_of(officer.client.post(ERASE, as_shown(officer)[0], follow=True))
    assert ("The player is erased" in page, "traces may remain" in page) == (True, True)


def test_edit_that_waited_for_an_erasure_does_not_bring_the_name_back(officer, pool, monkeypatch):
    send(pool, TYPO)

    @contextmanager
    def after_an_erasure():
        erase_player(Player.objects.get(public_id="P1"), [], {}, by=None)
        with writing():
            yield

    monkeypatch.setattr("federation.pages.writing", after_an_erasure)
    officer.client.post("/office/players/P1/", {"name": "Margit Hazelwick", "country": "SWE"})
    player = Player.objects.get(public_id="P1")
    assert (player.erased, player.name, player.country) == (True, "Erased player", "")


def test_name_from_before_a_renaming_is_erased_too(officer, pool):
    send(pool, "Zoe Quill Cup,2020-01-05,1,Zoe Quill,400,Bo,300")
    edit_player(officer, "P1", name="Zoe Marsh")
    officer.client.post(ERASE, as_shown(officer)[0])
    assert Revision.objects.get().name == "[…] Cup"


def test_name_that_an_undone_list_replaced_is_erased_after_a_later_renaming(officer, pool):
    send(pool, "Zoe Quill Cup,2020-01-05,1,Zoe Quill,400,Bo,300")
    send_players("id,name\nP1,Zoe Marsh")
    edit_player(officer, "P1", name="Zoe Fenn")
    command("undo_import", Batch.objects.first().pk)
    officer.client.post(ERASE, as_shown(officer)[0])
    assert Revision.objects.get().name == "[…] Cup"


def test_name_as_another_players_spelling_goes_unless_it_is_like_their_own(officer):
    send_players("name\nZoe Quill")
    send_players("id,name,aliases\n1,Ann Lee,Zoe Quill\n2,Zoe Quil,Zoe Quill", "--keep-apart")
    assert "Another spelling of Ann Lee (1): Zoe Quill" in text_of(officer.client.get(ERASE))
    officer.client.post(ERASE, as_shown(officer)[0])
    assert [each.player.public_id for each in Alias.objects.all()] == ["2"]


@pytest.mark.parametrize("then", ["approved", "corrected by file"])
def test_erased_junior_stays_one_in_results_that_were_here(officer, then):
    pool = juniors_pool()
    header = "tournament,date,player1_id,score1,player2_id,score2"
    send(pool, "Open,2020-01-05,1,400,3,300", header=header, approve=then != "approved")
    erase_player(Player.objects.get(public_id="1"), [], {}, by=None)
    if then == "approved":
        decide(officer, Revision.objects.get(), "submit-and-approve")
    else:
        send(pool, "Open,2020-01-05,1,410,3,300", "--replace", header=header)
    # Half a point is 20 at a junior's K of 40.
    assert ratings(pool)["Erased player"] == 2020
