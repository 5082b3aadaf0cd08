"""What an officer does with a series, through its pages."""

from django.test import Client
from django.urls import reverse

from ratings.models import Series
from tests.office import send

RULES = {"tied_places": "rank", "tie_rule": "shared", "places": "overall"}


def post(user, page, series, *parts, **data):
    """Send a form as it would be sent from a page that was opened just now."""
    series.refresh_from_db()
    address = reverse(page, args=[series.pk, *parts])
    return user.client.post(address, {"seen": series.version} | data, follow=True)


def new_series(user, name="Tour", scale="10, 6, 3, 1", best="", **rules):
    days = {"first_day": "2020-01-01", "last_day": "2020-12-31"}
    user.client.post(reverse("new_series"), {"name": name, "seen": 0} | days | RULES | rules)
    series = Series.objects.get(name=name)
    new_class(user, series, "Qualifiers", scale, best=best)
    return series


def new_class(user, series, name, scale, **more):
    gives = "scale" if scale else "games"
    return post(user, "new_series_class", series, name=name, gives=gives, scale_text=scale, **more)


def offered(user, series, query=""):
    address = reverse("add_series_tournaments", args=[series.pk]) + query
    return user.client.get(address).context["offers"]


def add_tournaments(user, series, *names, **more):
    """Tick those with these names, or all, for the latest class."""
    ticks = [each.tournament for each in offered(user, series) if not names or each.name in names]
    data = {"tick": ticks, "of_class": series.classes.last().pk} | more
    return post(user, "add_series_tournaments", series, **data)


def placings(user, series, lines, event=None, name="Abroad", date="2020-06-01", **answers):
    page = ("edit_series_event", series, event.pk) if event else ("new_series_placings", series)
    data = {"name": name, "date": date, "of_class": series.classes.last().pk, "lines": lines}
    return post(user, *page, **data | answers)


def questions(response):
    """By field, the answers on offer."""
    fields = response.context["form"].fields.items()
    return {name: [id for id, _ in each.choices] for name, each in fields if name[:4] == "who-"}


def freeze(user, series):
    stamp = user.client.get(reverse("freeze_series", args=[series.pk])).context["table"].stamp
    return post(user, "freeze_series", series, shown=stamp)


def all_play_all(name, date, players, section=""):
    """Rows in which each of these players beats all who come after."""
    names, rows = players.split(), []
    for index, winner in enumerate(names):
        for loser in names[index + 1 :]:
            rows.append(f"{name},{section},{date},{len(rows) + 1},{winner},400,{loser},300")
    return "\n".join(rows)


def rate(pool, *rows, flags=()):
    header = "tournament,section,date,round,player1,score1,player2,score2"
    return send(pool, "\n".join(rows), *flags, header=header)


def rows_of(series):
    return Client().get(reverse("api:series_rows", args=[series.pk])).json()["items"]


def totals(series):
    return {row["player"]["name"]: row["total"] for row in rows_of(series)}


def states(series):
    events = Client().get(reverse("api:series", args=[series.pk])).json()["events"]
    return [each["state"] for each in events]
