"""A player's latest rating changes in all pools, each in a line, for their feed."""

import datetime as dt
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from django.urls import reverse
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from federation.models import Player, Pool
from federation.templatetags.figures import figure, shown_change, signed
from ratings.engine.listing import Shift
from ratings.models import HistoryRow, Restatement, pool_decimals
from ratings.queries.positions import pools_of
from ratings.queries.restatements import restatements_of
from tournaments.models import prefetch_match_names

MOST_OF_A_KIND = 30


class FeedItem(NamedTuple):
    key: str
    """Stays the same when the change is recalculated."""
    title: str
    path: str
    at: dt.datetime


def feed_items(player: Player) -> Iterator[FeedItem]:
    page = player.get_absolute_url()
    for pool in pools_of(player):
        decimals = pool_decimals(pool)
        yield from _changes(player, pool, decimals)
        for each in restatements_of(player, pool)[:MOST_OF_A_KIND]:
            yield FeedItem(
                f"{pool.slug}-run-{each.run_id}",
                _title(each.cause.get_what_display(), pool, each, decimals),
                f"{page}?pool={pool.slug}#recalculations",
                each.run.started_at,
            )


def _changes(player: Player, pool: Pool, decimals: int) -> Iterator[FeedItem]:
    groups = _latest_groups(player, pool)
    ends = [pk for group in groups for pk in (group[0], group[-1])]
    rows = HistoryRow.objects.select_related("pool", "section__revision").in_bulk(ends)
    prefetch_match_names(row.section.revision for row in rows.values() if row.section)
    page = f"{player.get_absolute_url()}?pool={pool.slug}"
    for group in groups:
        last, first = rows[group[0]], rows[group[-1]]
        midnight = dt.datetime.combine(last.when, dt.time(), dt.UTC)
        moved = Shift(player.pk, first.before, last.after)
        if not (first.section and last.section):
            title = _title(last.title, pool, moved, decimals)
            yield FeedItem(f"{pool.slug}-{last.day}", title, page, midnight)
            continue
        place = first.section.revision.tournament_id, first.section.position
        what, path = last.title, reverse("working", args=[*place, player.public_id])
        if len(group) > 1:
            what = ngettext(
                "%(count)s result on %(day)s", "%(count)s results on %(day)s", len(group)
            )
            what %= {"count": len(group), "day": date_format(last.day)}
            path = f"{reverse('games', args=[player.public_id])}?pool={pool.slug}&until={last.day}"
        yield FeedItem(
            f"{pool.slug}-{place[0]}-{place[1]}",
            _title(what, pool, moved, decimals),
            path,
            last.section.revision.approved_at or midnight,
        )


def _latest_groups(player: Player, pool: Pool) -> list[list[int]]:
    """The ids of the latest rows, the latest first. A day's run of unnamed matches is one group."""
    history = player.history.standing().filter(pool=pool).order_by("-day")
    days = list(history.values_list("day", flat=True).distinct()[:MOST_OF_A_KIND])
    rows = history.filter(day__in=days).order_by("-day", "-order")
    named = rows.values_list("pk", "day", "section__revision__name")
    groups = []
    for _key, group in groupby(named, lambda row: row[1] if row[2] == "" else row[0]):
        groups.append([pk for pk, _day, _name in group])
    return groups[:MOST_OF_A_KIND]


def _title(what: object, pool: Pool, moved: Shift | Restatement, decimals: int) -> str:
    return _("%(what)s: live rating %(rating)s (%(change)s), %(pool)s") % {
        "what": what,
        "rating": figure(moved.after, decimals),
        "change": signed(shown_change(moved, decimals), decimals),
        "pool": pool,
    }
