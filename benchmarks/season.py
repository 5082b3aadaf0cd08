"""Time a season table, the calendar and an entry list on an installation that is being served."""

import json
import sys
from functools import partial

import django

django.setup()

from django.urls import reverse

from benchmarks.history import days_ago
from benchmarks.measuring import seconds
from benchmarks.pages import fixed, read, signed_in, time_visits
from federation.models import Player, Pool, User
from ratings.models import Series, SeriesClass, SeriesEvent
from ratings.seasons.editing import add_tournaments, offers_for, save_class, save_series
from ratings.seeding.entry_lists import start_entry_list
from ratings.seeding.pasting import Pasted
from tournaments.calendar.announcing import Details, announce
from tournaments.models import EntryList

ANNOUNCED = 200


def add_series(pool: Pool) -> Series:
    """All of the last year's tournaments, of which each player's best ten count."""
    series = Series(name="Grand Prix", first_day=days_ago(365), last_day=days_ago(0))
    save_series(series, None, by=None)
    scale = [str(points) for points in range(100, 1, -1)]
    opens = SeriesClass(series=series, name="Opens", scale=scale, beyond=1, best=10)
    save_class(opens, series.version, by=None)
    offers = offers_for(series, series.first_day, series.last_day, pool)
    add_tournaments(opens, offers, SeriesEvent.Divisions.RUN_ON, by=None)
    return series


def add_entry_list(pool: Pool, director: User, players: int) -> EntryList:
    entry_list = EntryList(name="Final", pool=pool, director=director, day=days_ago(-7), rounds=7)
    start_entry_list(entry_list, [Pasted(p.name, p) for p in Player.objects.all()[:players]])
    return entry_list


if __name__ == "__main__":
    site, players, rounds = sys.argv[1], int(sys.argv[2]), 7 * int(sys.argv[3])
    pool, officer = Pool.objects.get(), User.objects.get(username="officer")
    table = add_series(pool).get_absolute_url()
    for number in range(1, ANNOUNCED + 1):
        day = days_ago(-number)
        announce(Details(f"Cup {number}", pool, officer, day, day, "Town Hall", ""), by=officer)
    entry_list = add_entry_list(pool, officer, players).get_absolute_url()
    read(site + "/")  # The first request of all also loads the views and the templates.
    figures = {"season table, first visit after a start": seconds(partial(read, site + table))}
    public = {
        "season table": table,
        "player in it": pool.live_ratings.latest("games").player.get_absolute_url(),
        "most improved": reverse("most_improved", args=[pool.slug]) + f"?since={days_ago(180)}",
        "calendar": reverse("calendar"),
        "calendar feed": reverse("calendar_feed"),
    }
    figures |= time_visits(site, fixed(public), rounds)
    figures |= time_visits(site, fixed({"entry list": entry_list}), rounds, visitor=signed_in(site))
    print(json.dumps(figures))
