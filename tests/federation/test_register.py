"""A pasted name finds whom the same name finds in a file."""

import pytest

from federation.models import Alias, Player, Pool
from federation.players.register import Register
from ratings.players.erase import erase_player
from ratings.players.merge import merge_players
from tests.office import make_pool, send, send_players
from tournaments.formats.records import Entrant
from tournaments.imports.known_players import KnownPlayers

AMONG_PEOPLE = {
    "berg, asa": ["Åsa Berg"],
    "Berg Åsa": ["Åsa Berg"],
    "Ek Bosse": ["Bo Ek"],
    "Bob Ek": [],  # Only a draft has this spelling.
    "Jan Lind": ["Jan Lind", "Jan Lind"],
    "Li Wei": ["Li Wei"],
    "Cia Dal": ["Cecilia Dal"],
    "Gone Away": [],
    "ANNA_BERG": ["anna_berg"],
    "Anna Berg": [],
}
AMONG_USERNAMES = {
    "ANNA_BERG": ["anna_berg"],
    "anna-berg": [],
    "vasya-77": ["Vasya_77"],
    "Berg Åsa": [],
    "bosse ek": ["Bo Ek"],
}


@pytest.fixture(autouse=True)
def players(db):
    send_players(
        """
        id,name,aliases
        1,Åsa Berg,
        2,Bo Ek,Bosse Ek
        3,Jan Lind,
        4,Jan Lind,
        5,Li Wei,
        6,Wei Li,
        7,Cia Dal,
        8,Cecilia Dal,
        9,Gone Away,
        """
    )
    online = make_pool("elo", "online")
    Pool.objects.update(names="usernames")
    send(online, "Cup,2020-01-05,1,anna_berg,1,Vasya_77,0")
    Player.objects.create(public_id="10", name="Vasya-77")
    named = Player.objects.get
    merge_players(named(name="Vasya-77"), named(name="Vasya_77"), by=None)
    merge_players(named(name="Cia Dal"), named(name="Cecilia Dal"), by=None)
    erase_player(named(name="Gone Away"), [], {}, by=None)
    Alias.objects.create(player=named(name="Bo Ek"), name="Bob Ek", tentative=True)


@pytest.mark.parametrize(("usernames", "meant"), [(False, AMONG_PEOPLE), (True, AMONG_USERNAMES)])
def test_name_finds_whom_it_finds_in_a_file(usernames, meant):
    register = Register(meant, usernames=usernames)
    in_file = KnownPlayers(None, usernames=usernames, tentative=False)
    for name, expected in meant.items():
        called = register.called(name)
        assert [each.name for each in called] == expected, name
        assert called == (in_file.fitting(Entrant(name)) or in_file.turned(Entrant(name))), name


def test_id_leads_to_the_survivor_and_a_like_spelling_bears_it_out():
    register = Register([], ["002", "7", "9"])
    assert register.with_id("7").name == "Cecilia Dal"
    assert register.with_id("9") is None
    assert register.could_be(register.with_id("2"), "Bose Ek")
    assert not register.could_be(register.with_id("2"), "Åsa Berg")
