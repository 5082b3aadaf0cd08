"""The exports of chess sites, with the tags that those sites write."""

from zoneinfo import ZoneInfo

import pytest

from tests.tournaments.formats.programs.pgn_games import game, online, read
from tests.tournaments.formats.programs.samples import asked, warnings
from tests.tournaments.formats.sheets.samples import games, moments, shapes
from tournaments.formats.reading import Options

LICHESS = "https://lichess.org/aB3dEf9h"
CHESS_COM = "https://www.chess.com/game/live/123"
UTC = {"UTCDate": "2024.03.24", "UTCTime": "22:30:00"}


@pytest.mark.parametrize(
    ("tags", "id"),
    [
        ({"Site": "online"}, ""),
        ({"Site": LICHESS, "GameId": "aB3dEf9h"}, LICHESS),
        ({"Event": "Hourly Blitz Arena", "Site": f"{LICHESS}Xy12/black"}, LICHESS),
        ({"Event": "Rated Bullet tournament https://lichess.org/tournament/yc1WW2Ox"}, ""),
        ({"Event": "Live Chess", "Site": "Chess.com", "Link": CHESS_COM}, CHESS_COM),
        ({"Event": "Club Cup", "Link": "https://www.chess.com/live/game/123?move=0"}, CHESS_COM),
        ({"Event": "Let's Play!", "Site": "Chess.com"}, ""),
        ({"Event": "FICS rated standard game", "FICSGamesDBGameNo": "4376"}, "4376"),
        ({"Event": "?", "Site": "https://chess.example/g/17", **UTC}, "https://chess.example/g/17"),
    ],
)
def test_site_s_game_is_separate_and_its_address_is_its_id(tags, id):
    reading = read(online(**tags))
    assert (shapes(reading), reading.separate_games, reading.problems) == ([("", id, 1)], True, [])
    assert games(reading) == [("1", ("Vera", "Otto"), (), "1-0", "played")]


@pytest.mark.parametrize(
    "tags",
    [
        {"Site": "https://lichess.org/broadcast/open/round-1/Cd33Pm6w", "Round": "?", **UTC},
        {"Site": "Chess.com", **UTC},
        {"Site": "https://club.example/open"},
        {"GameId": "2147"},
    ],
)
def test_relayed_tournament_stays_one(tags):
    reading = read(game(**tags))
    assert (shapes(reading), reading.separate_games) == ([("Open", "", 1)], False)


def test_address_of_several_games_is_no_id_but_a_repeated_game_keeps_its_own():
    site = "https://club.example/blitz"
    assert shapes(read(online(Site=site), online(Site=site, Black="Ida"))) == [("", "", 1)] * 2
    assert shapes(read(online(Site=site), online(Site=site))) == [("", site, 1)] * 2


@pytest.mark.parametrize(
    ("tags", "local"),
    [
        (UTC, "2024-03-25 01:30:00"),
        ({"UTCTime": "18:00:00"}, "2024-03-24 21:00:00"),
        (UTC | {"EndDate": "2024.03.24", "EndTime": "22:40:00"}, "2024-03-25 01:30:00"),
        (
            UTC | {"EndDate": "2024.04.07", "EndTime": "20:00:58", "Timezone": "UTC"},
            "2024-04-07 23:00:58",
        ),
        ({"EndTime": "14:46:20 GMT+0000"}, "2024-03-24 17:46:20"),
        ({"EndTime": "14:33:08 PDT"}, "2024-03-25 00:33:08"),
        ({"Time": "06:56:00"}, "2024-03-24 06:56:00"),
        ({"UTCTime": "??:??:??", "Time": "??:??:??"}, "2024-03-24"),
    ],
)
def test_time_is_the_federation_s(tags, local):
    reading = read(online(**tags), options=Options(zone=ZoneInfo("Europe/Moscow")))
    assert (moments(reading), reading.problems) == ([local], [])


def test_time_in_an_unknown_zone_is_left_out_with_a_warning():
    reading = read(online(EndTime="14:46:20 IST"))
    assert moments(reading) == ["2024-03-24"]
    assert warnings(reading) == [(7, "The time “14:46:20 IST” cannot be read, and is left out.")]


def test_game_without_a_date_asks_for_one():
    assert asked(read(online(Date="2024.??.??"))) == ["date"]


def test_newest_first_comes_out_in_order_with_the_first_game_s_rating():
    texts = online(UTCTime="19:00:00", WhiteElo="1510"), online(UTCTime="18:00:00", WhiteElo="1500")
    reading = read(*texts)
    assert moments(reading) == ["2024-03-24 18:00:00", "2024-03-24 19:00:00"]
    assert reading.events[1].sections[0].entrants[1].rating == 1500


@pytest.mark.parametrize(
    "tags",
    [
        {"Event": "Casual blitz game"},
        {"Event": "Casual Blitz tournament https://lichess.org/tournament/yc1WW2Ox"},
        {"Event": "FICS unrated blitz game"},
        {"Variant": "Atomic"},
    ],
)
def test_casual_game_or_variant_is_shown_and_not_rated(tags):
    assert [each[4] for each in games(read(online(), online(**tags)))] == ["played", "unrated"]


def test_anonymous_and_unfinished_games_are_left_out():
    reading = read(online(Black="nn"), online(Black="Anonymous"), online("1. e4 *", Result="*"))
    assert [each[1] for each in games(reading)] == [("Vera", "nn")]
    assert [line for line, _text in warnings(reading)] == [10, 19]


def test_choice_can_be_overruled_both_ways():
    texts = online(), online(Event="Casual blitz game", Date="2024.11.09")
    assert shapes(read(*texts, options=Options(name="Cup"))) == [("Cup", "", 2)]
    by_event = read(*texts, options=Options(separate_games=False))
    assert shapes(by_event) == [("rated blitz game", "", 1), ("Casual blitz game", "", 1)]
    separate = read(
        game(), game(Round="2"), game(Black="Bye"), options=Options(separate_games=True)
    )
    assert shapes(separate) == [("", "", 1)] * 2


def test_tournament_beside_a_site_s_games_stays_one():
    assert shapes(read(game(), game(Round="2"), online())) == [("Open", "", 2), ("", "", 1)]
