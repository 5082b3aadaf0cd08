import datetime as dt
from collections.abc import Iterable
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.utils.crypto import get_random_string
from django.utils.text import slugify
from django.utils.translation import gettext as _

from federation.accounts.tokens import add_token
from federation.database import writing
from federation.management.base import OfficeCommand
from federation.models import Federation, Player, Pool, Role, User
from federation.refusals import Refused
from ratings.demo import DemoData
from ratings.lists.listing import listed
from ratings.lists.publishing import ask_for_preview, publish_list
from ratings.management.demo_titles import add_categories, add_titles
from ratings.management.rating import rate_now, work_now
from ratings.models import Series, SeriesClass, SeriesEvent
from ratings.players.list_import import import_players
from ratings.players.list_plan import plan_list
from ratings.players.memberships import add_members
from ratings.pools.rules import add_pool
from ratings.seasons.editing import add_tournaments, offers_for, save_class, save_series
from ratings.seeding.entry_lists import start_entry_list
from ratings.seeding.pasting import Pasted
from tournaments.approval.bundle_checks import check_bundle
from tournaments.approval.bundle_decisions import submit_events
from tournaments.approval.bundles import Bundle
from tournaments.approval.decisions import submit_revision
from tournaments.calendar.announcing import Details, announce, set_cancelled
from tournaments.checks.events import check_event
from tournaments.entry.evening_times import NightTime
from tournaments.entry.evenings import Edits, Evening, TypedGame, save_evening
from tournaments.formats.reading import Reading
from tournaments.formats.records import Event
from tournaments.imports.plan import plan_results
from tournaments.imports.sent_games import plan_games, store_games
from tournaments.imports.store import import_results
from tournaments.models import EntryList

ACCOUNTS = {"director": "Dana Director", "officer": "Otto Officer", "admin": "Ada Admin"}


class Command(OfficeCommand):
    help = "Fill an empty data folder with an invented federation, and print new sign-ins for it."

    sets_up = True

    def handle(self, **options: Any) -> None:
        marker = settings.DATA_DIR / "this-is-the-demo"
        if not marker.exists():
            if User.objects.exists() or Pool.objects.exists() or Player.objects.exists():
                raise Refused(_("This data folder is in use. The demo needs an empty one."))
            _store_demo()
            marker.touch()
        for pool in Pool.objects.all():
            rate_now(pool)
        self.stdout.write(_("Sign in to the demo with any of these:"))
        for user in User.objects.filter(username__in=ACCOUNTS).order_by("role"):
            password = get_random_string(10, "abcdefghjkmnpqrstuvwxyz23456789")
            user.set_password(password)
            user.save()
            self.stdout.write(f"  {user.username:<10}{password}")


@writing()
def _store_demo() -> None:
    federation = Federation.objects.create(id=1, name="Lakeland Games Federation")
    director, officer, admin = (
        User.objects.create(username=username, name=name, role=Role[username.upper()])
        for username, name in ACCOUNTS.items()
    )
    invented = DemoData(federation.now().date())
    classic = Pool(name="Classic", slug="classic", system="screlo", list_interval=3)
    classic.thresholds, classic.age_groups = [["Expert", 1800]], [["U25", 0, 24], ["60+", 60, 120]]
    words = add_pool(classic)
    chess = add_pool(Pool(name="Rapid", slug="rapid", system="elo"), {"tournaments": "games"})
    club = add_pool(Pool(name="Club nights", slug="club", system="betapet"))
    standard = add_pool(Pool(name="Standard", slug="standard", system="fide"))
    online = add_pool(Pool(name="Online", slug="online", system="glicko2"))
    spread = add_pool(Pool(name="Spread", slug="spread", system="norwegian"))

    def send(pool: Pool, events: Iterable[Event]) -> None:
        plan = plan_results(pool, Reading(events=list(events)))
        import_results(plan, files=f"{pool.slug}.csv", by=officer, approve=True)
        rate_now(pool)

    founding = Reading(players=invented.founding_list())
    import_players(plan_list(founding, "", pool=standard), files="founding-list.csv", by=officer)
    *on_time, late, last, league = invented.word_tournaments()
    send(words, [*on_time, last, league])
    send(chess, invented.chess_tournaments("Rapid"))
    send(club, [*invented.club_nights(), invented.club_league()])
    _send_by_token(
        club,
        "Club scoreboard",
        invented.sent_games("board", range(6, 1, -1)),
        trusted=True,
        by=admin,
    )
    send(standard, invented.chess_tournaments("Standard"))
    send(online, invented.chess_tournaments("Online"))
    send(spread, invented.spread_tournaments())
    add_titles(words, by=officer)
    add_categories(by=officer)
    for pool in (words, standard, online, spread):
        for days_ago in (400, 220, 35):
            month = (invented.today - dt.timedelta(days=days_ago)).replace(day=1)
            preview = ask_for_preview(pool, month - dt.timedelta(days=1), by=None)
            work_now(preview.run)
            publish_list(preview, by=admin)
    send(words, [late])
    words.tournaments.update(director=director)
    _add_season([words, spread], invented.today, by=officer)

    plan = plan_results(words, Reading(events=[invented.latest_tournament()]))
    [waiting] = import_results(plan, files="saltholm.csv", by=director, approve=False)
    seen = [each.key for each in check_event(plan.events[0].event, words, invented.today)]
    submit_revision(waiting, version=waiting.version, by=director, acknowledged=seen)
    _send_by_token(
        club, "Lakeland Online", invented.sent_games("web", [1]), trusted=False, by=admin
    )
    _submit_evening(club, invented.last_night(), by=director)
    _announce(words, chess, invented.today, by=director)
    _add_members(invented.today.year, by=officer)


def _add_members(year: int, *, by: User) -> None:
    """Last year's members and this year's. A few have never joined, and a few have not renewed."""
    players = list(Player.objects.filter(tentative=False))
    for paid in (year - 1, year):
        del players[::15]
        add_members(players, dt.date(paid, 1, 1), dt.date(paid, 12, 31), by=by)


def _announce(words: Pool, chess: Pool, today: dt.date, *, by: User) -> None:
    """Tournaments on the coming weekends, a cancelled one, and one whose results are overdue."""
    saturday = today + dt.timedelta(days=(5 - today.weekday()) % 7)
    for name, pool, weeks, days, place in [
        ("Harbour Cup", words, -4, 1, "The Old Customs House, Saltholm"),
        ("Lakeland Masters", words, 1, 2, "Town Hall, Eastmere"),
        ("Library Rapid", chess, 3, 1, "Central Library, Eastmere"),
        ("Island Open", words, 5, 2, "Ferry Inn, Saltholm"),
        ("Lakeland Championship", words, 10, 2, "Grand Hotel, Eastmere"),
    ]:
        first = saturday + dt.timedelta(weeks=weeks)
        last, link = first + dt.timedelta(days=days - 1), f"https://example.org/{slugify(name)}"
        announcement = announce(Details(name, pool, by, first, last, place, link), by=by)
        set_cancelled(announcement.pk, name == "Island Open", by=by)
        if name == "Lakeland Masters":
            entry_list = EntryList(
                name=name, pool=pool, director=by, day=first, rounds=7, sizes=[8]
            )
            entry_list.tournament = announcement.tournament
            entered = [Pasted(each.player.name, each.player) for each in listed(pool)[:19]]
            start_entry_list(entry_list, [*entered, Pasted("Nora Newcombe", None)])


def _add_season(pools: list[Pool], today: dt.date, *, by: User) -> None:
    """A year's tournaments as qualifiers. The league is left out."""
    series = Series(name="Championship Race", qualifying=8, tie_rule=Series.TieRule.COUNTBACK)
    series.first_day, series.last_day = (
        today - dt.timedelta(days=420),
        today + dt.timedelta(days=30),
    )
    save_series(series, None, by=by)
    scale = ["30", "24", "20", "17", "15", "13", "11", "9", "8", "7", "6", "5", "4", "3", "2"]
    qualifiers = SeriesClass(series=series, name="Qualifiers", scale=scale, beyond=1, best=5)
    save_class(qualifiers, series.version, by=by)
    for pool in pools:
        offers = offers_for(series, series.first_day, today, pool)
        own = [each for each in offers if "League" not in each.name]
        add_tournaments(qualifiers, own, SeriesEvent.Divisions.RUN_ON, by=by)


def _send_by_token(pool: Pool, name: str, games: list[Event], *, trusted: bool, by: User) -> None:
    add_token(pool, name, trusted=trusted, by=by)
    account = pool.tokens.get(account__name=name).account
    store_games(plan_games(pool, games, by=account), by=account, approve=trusted)
    rate_now(pool)


def _submit_evening(pool: Pool, games: list[Event], *, by: User) -> None:
    players, typed = Player.objects.in_bulk(field_name="public_id"), []
    for index, event in enumerate(games):
        [section] = event.sections
        seated = [players[id] for id in section.ids_in(section.games[0])]
        when = NightTime(event.time, event.date > games[0].date)
        typed.append(TypedGame(index, 0, "", section.games[0], seated, when))
    batch = save_evening(Evening(str(uuid4()), by), pool, games[0].date, Edits(typed))
    assert batch
    bundle = Bundle.of(batch)
    submit_events(bundle, check_bundle(bundle, list(bundle.drafts())), by=by)
