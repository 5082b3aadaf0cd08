import re

import pytest

from federation.models import Player
from tests.office import command, make_pool, send, send_players, text_of

NAMES = ["Vasya-77", "Vasya_77", "Vasya.77", "Vasyaa_77", "^_^"]


@pytest.fixture
def pool(db):
    pool = make_pool("elo", names="usernames")
    rows = [f"Arena,2020-01-05,{id},{name},9,lena,1-0" for id, name in enumerate(NAMES, 1)]
    send(pool, "\n".join(rows), header="tournament,date,id1,player1,id2,player2,result")
    command("recalculate")
    return pool


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("typed", [str, str.upper])
def test_search_puts_the_username_as_written_first(pool, client, name, typed):
    found = client.get("/search/", {"q": typed(name)}).context["found"].players
    assert found[0].name == name
    assert len(found) == (1 if name == "^_^" else 4)


def test_a_username_as_written_picks_its_player(pool, client):
    lena = Player.objects.get(name="lena").get_absolute_url()
    page = client.get(f"{lena}versus/", {"other": "vasya_77"}, follow=True)
    assert page.context["other"].name == "Vasya_77"
    assert "could be" in text_of(client.get(f"{lena}versus/", {"other": "vasya 77"}))


def test_usernames_that_look_alike_are_no_likely_duplicates(pool, officer):
    send_players("id,name\n901,Ann Berglund\n902,Anne Berglund\n903,Léna")
    page = officer.client.get("/office/duplicates/").text
    offered = re.findall(r'<a href="/players/\w+/">(.*?)</a>', page)
    assert offered == ["lena", "Léna", "Ann Berglund", "Anne Berglund"]
