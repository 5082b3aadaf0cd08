"""The rules that exist both in SQL and in Python give the same lists."""

import datetime as dt
import random
from itertools import product
from operator import attrgetter

import pytest

from federation.models import Category, Club, Federation, Player, Title
from ratings.engine.listing import make_list
from ratings.lists.columns import COLUMNS, KEPT, ListContext, sources_for
from ratings.lists.lines import Filter
from ratings.lists.listing import listed, listing_of
from ratings.lists.official import store_rows
from ratings.lists.replayed import MemoryLines, make_lines
from ratings.lists.stored import live_lines, official_lines
from ratings.models import OfficialList
from ratings.runs.store import live_rows
from tests.office import make_pool

pytestmark = pytest.mark.django_db


def invent_pool(seed):
    """Live ratings with many ties and blanks, and with values on either side of each limit."""
    dice, today = random.Random(seed), Federation.today()
    pool = make_pool("glicko2", age_groups="Юниоры 0-17;U30 0-29")
    pool.least_games, pool.idle_months = dice.choice([0, 5]), dice.choice([None, 0, 6])
    pool.members_only, pool.provisional_games = dice.random() < 0.5, 6
    limit = max(listing_of(pool).active_since, dt.date(2020, 1, 1))
    days = [limit + dt.timedelta(days=offset) for offset in (-1, 0, 0, 1, 1)]
    day = dt.timedelta(days=1)
    periods = [(None, today - day), (None, today), (today, None), (today + day, None), (None, None)]
    clubs = [None, *(Club.objects.create(name=name) for name in ("Östmere", "Saltholm"))]
    categories = [Category.objects.create(name=name) for name in ("Women", "Студенты")]
    titles = [Title.objects.create(short=short, precedence=n) for n, short in enumerate("MG")]
    for number in range(dice.choice([3, 25, 25])):
        player = Player.objects.create(
            public_id=number,
            name=dice.choice(["Ann", "ann", "Åke", "Bo", "Вера", "<erased>"]),
            club=dice.choice(clubs),
            country=dice.choice(["", "SWE", "SVK"]),
            birth_year=dice.choice([None, today.year - 17, today.year - 18, 1950]),
            unlisted=dice.random() < 0.1,
        )
        for category in dice.sample(categories, dice.choice([0, 1, 2])):
            player.categories.create(category=category)
        for title in dice.sample(titles, dice.choice([0, 1, 2])):
            player.awards.create(title=title, day=limit)
        for _period in range(dice.choice([0, 1, 1, 2, 2])):
            first, last = dice.choice(periods)
            player.memberships.create(first_day=first, last_day=last)
        rating, games = dice.choice([1500, 1500.25, 1600, 1700]), dice.choice([4, 5, 5, 6, 6])
        pool.live_ratings.create(
            player=player,
            day=dice.choice(days),
            played=dice.choice([None, *days]),
            before=dice.choice([None, 1500, 1600]),
            rating=rating,
            games=games,
            state=[rating, dice.choice([50, 80]), 0.06, games, 2020 * 12],
        )
    return pool, limit


def in_python(pool):
    latest, sources = live_rows(pool), sources_for(ListContext(pool))
    return make_lines(make_list(latest.values(), listing_of(pool), {}), latest, sources), sources


def cells(lines, names):
    """An empty text is as blank as None."""
    rows = map(attrgetter("player", "rank", "place", *names), lines)
    return [[None if cell == "" else cell for cell in row] for row in rows]


@pytest.mark.parametrize("seed", range(20))
def test_same_players_are_listed(seed):
    pool, _limit = invent_pool(seed)
    expected = make_list(live_rows(pool).values(), listing_of(pool), {})
    assert {each.player_id for each in listed(pool)} == {each.player for each in expected}


@pytest.mark.parametrize("kind", ["live", "official"])
@pytest.mark.parametrize("seed", range(6))
def test_lines_are_the_same_under_every_filter_and_order(seed, kind):
    pool, limit = invent_pool(seed)
    lines, sources = in_python(pool)
    official = OfficialList(pool=pool, cut_off=limit)
    store_rows(official, lines)
    names = [column.name for column in (COLUMNS if kind == "live" else KEPT) if column.source]

    def both():
        stored = live_lines(pool) if kind == "live" else official_lines(official)
        return stored, MemoryLines(lines, sources)

    stored, held = both()
    assert stored.choices == held.choices
    assert list(map(stored.has, names)) == list(map(held.has, names))
    filters = [
        Filter(),
        Filter({"club": "Östmere"}),
        Filter({"club": "Nowhere"}),
        Filter({"age_groups": "Юниоры"}),
        Filter({"age_groups": "U30", "country": "SWE"}),
        Filter({"age_groups": "Seniors"}),
        Filter({"categories": "Студенты"}),
        Filter({"categories": "Women", "age_groups": "U30"}),
        Filter(played_since=limit),
    ]
    dice = random.Random(seed)
    for name, falling in product(["place", *names], [False, True]):
        for wanted in (Filter(), dice.choice(filters)):
            stored, held = (each.filtered(wanted) for each in both())
            stored.sort(name, falling=falling)
            held.sort(name, falling=falling)
            page = dice.choice([slice(None), slice(2, 7)])
            assert len(stored) == len(held), wanted
            assert cells(stored[page], names) == cells(held[page], names), (wanted, name, falling)
