"""The site's own words are in each reader's language, whichever they were written in."""

import pytest
from django.db.models import TextField
from django.db.models.functions import Cast
from django.utils import translation

from federation.models import Player
from ratings.models import ListRow, SetRating
from ratings.players.erase import erase_player
from tests.office import command, edit_player, send, send_players, text_of, with_file

WORDS = {
    "en": ["Erased player", "Taken over from a rating list.", "A corrected file was sent."],
    "sv": ["Anonymiserad spelare", "Övertagen från en ratinglista.", "En rättad fil skickades."],
    "ru": ["Удалённый игрок", "Перенесён из рейтинг-листа.", "Прислан исправленный файл."],
}
OPEN = "Open,2020-01-05,1,Ann,400,Bo,300"


def stored(model, column):
    return list(model.objects.order_by("pk").values_list(Cast(column, TextField()), flat=True))


@pytest.mark.parametrize("language", WORDS)
def test_pages_lists_and_the_api_speak_to_the_reader(officer, pool, client, language):
    send_players("name,rating\nAnn,1800", "--pool", "elo", "--as-of", "2019-12-31", "--games", "9")
    send(pool, OPEN)
    send(pool, OPEN.replace("400", "401"), "--replace")
    command("publish_list", "--pool", "elo", "--date", "2020-01-31")
    with translation.override("sk"):
        erase_player(Player.objects.get(name="Ann"), [], {}, by=None)
    command("publish_list", "--pool", "elo", "--date", "2020-02-29")
    officer.client.cookies["django_language"] = "sk"
    edit_player(officer, "P1")

    def read(address):
        return text_of(client.get(address, headers={"Accept-Language": language}))

    erased, listed, resent = WORDS[language]
    tournament = pool.tournaments.get().get_absolute_url()
    lists = [each.get_absolute_url() for each in pool.lists.all()]
    for address in ["/players/P1/", "/ratings/elo/", tournament, *lists]:
        assert erased in read(address), address
    assert (listed in read("/players/P1/"), resent in read(tournament)) == (True, True)
    answer = client.get("/api/v1/players/P1", headers={"Accept-Language": language})
    assert answer.json()["name"] == erased
    assert {stored(Player, "name")[0], *stored(ListRow, "name")} == {"<erased>", "Bo"}


def test_reason_for_a_files_rating_keeps_the_tournaments_name(pool, client):
    tags = {"Event": "Open <b> 100%", "Date": "2020.01.05", "White": "Ann", "Black": "Bo"}
    tags |= {"Result": "1-0", "WhiteElo": "1900"}
    pgn = "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + "\n1. e4 1-0\n"
    with_file("import_results", pgn, "--pool", "elo", "--approve", "--accept-ratings")
    command("recalculate")
    page = client.get("/players/P1/", headers={"Accept-Language": "sv"})
    assert "Enligt resultaten från Open &lt;b&gt; 100%." in page.text


def test_exported_reason_is_the_sites_own_again_and_a_users_stays_as_typed(pool):
    rows = f"name,rating,reason\nAnn,1800,{WORDS['sv'][1]}\nBo,1700,<listed> by me"
    with_file("import_players", rows, "--pool", "elo", "--as-of", "2019-12-31", "--games", "9")
    assert [each.reason for each in SetRating.objects.all()] == [WORDS["en"][1], "<listed> by me"]
