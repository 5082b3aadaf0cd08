"""What must hold once the recipes have been followed. This runs in the edited copy."""

import pytest
from django.core.management import CommandError
from django.test import Client
from django.test.utils import setup_test_environment

from federation.models import Player, Role, User
from ratings.models import ListRow
from tests.office import command, make_pool, send, send_players, text_of
from tournaments.models import Batch


def check():
    assert Player._meta.get_field("pager"), "This is not the copy, so write no migrations."
    setup_test_environment()
    command("makemigrations")
    command("migrate")
    officer, public = Client(), Client()
    officer.force_login(User.objects.create(username="officer", role=Role.OFFICER))
    _import()
    _show(officer, public)
    _erase(officer)
    print("checked")


def _exported():
    row = command("export_players").rows[0]
    return row["pager"], row["knighted"], row["honour"]


def _import():
    send_players("id,name,Beeper,knighted,honour\n1,Ann,555-0100,2019-05-04,GM\n2,Bo,,,")
    assert _exported() == ("555-0100", "2019-05-04", "GM")
    send_players("id,name,pager,knighted\n1,Ann,555-0199,2018-01-01")
    assert _exported() == ("555-0199", "2018-01-01", "GM")
    command("undo_import", Batch.objects.first().pk)
    assert _exported() == ("555-0100", "2019-05-04", "GM")
    with pytest.raises(CommandError, match=r"row 2: Honour: .* at most 4 characters"):
        send_players("id,name,honour\n1,Ann,Grandmaster")


def _show(officer, public):
    send(make_pool("elo"), "Open,2020-01-05,1,Ann,400,Bo,300")
    command("publish_list", "--pool", "elo", "--date", "2020-01-31")
    for address in ("/office/players/", "/office/players/1/"):
        assert "555-0100" in officer.get(address).text, address
    assert "GM · Id 1" in text_of(public.get("/players/1/"))
    for address in ("/players/1/", "/api/v1/players/1", "/api/v1/pools/elo/ratings"):
        assert "555-0100" not in public.get(address).text, address
    assert public.get("/api/v1/players/1").json()["honour"] == "GM"
    line = public.get("/api/v1/pools/elo/ratings").json()["items"][0]
    assert (line["player"]["honour"], line["earlier"]) == ("GM", 1550)
    assert "1563" in text_of(public.get("/ratings/elo/?earlier=1550.0"))
    for address in ("?", "?as_of=2021-01-01&", "lists/2020-01-31/?"):
        page = text_of(public.get(f"/ratings/elo/{address}honour=GM&sort=honour"))
        assert ("1 1 Ann GM" in page, "GM · 1 of 2" in page) == (True, True), address
        assert "Never" not in page
        assert ",Ann,GM," in public.get(f"/ratings/elo/{address}download=csv").text


def _erase(officer):
    Player.objects.update(undeclared="secret")
    officer.post("/office/players/1/erase/", {"words": "", "shown": "", "erase": ""})
    assert _exported() == ("", "", "")
    assert Player.objects.get(public_id="1").undeclared == ""
    assert ListRow.objects.get(rank=1).honour == ""
