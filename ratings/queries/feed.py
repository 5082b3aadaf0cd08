"""A player's latest rating changes in all pools, each in a line, for their feed."""

import datetime as dt
from collections.abc import Iterator
from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _

from federation.models import Player, Pool
from federation.templatetags.figures import figure, shown_change, signed
from ratings.models import HistoryRow, Restatement, pool_decimals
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
    pools = Pool.objects.all()
    decimals = {pool.pk: pool_decimals(pool) for pool in pools}

    def title(what: object, pool: Pool, moved: HistoryRow | Restatement) -> str:
        return _("%(what)s: live rating %(rating)s (%(change)s), %(pool)s") % {
            "what": what,
            "rating": figure(moved.after, decimals[pool.pk]),
            "change": signed(shown_change(moved, decimals[pool.pk]), decimals[pool.pk]),
            "pool": pool,
        }

    page = player.get_absolute_url()
    history = player.history.select_related("pool", "section__revision")
    rows = list(history.order_by("-day", "-order")[:MOST_OF_A_KIND])
    prefetch_match_names(row.section.revision for row in rows if row.section)
    for row in rows:
        pool, midnight = row.pool, dt.datetime.combine(row.when, dt.time(), dt.UTC)
        if section := row.section:
            revision = section.revision
            yield FeedItem(
                f"{pool.slug}-{revision.tournament_id}-{section.position}",
                title(row.title, pool, row),
                reverse(
                    "working", args=[revision.tournament_id, section.position, player.public_id]
                ),
                revision.approved_at or midnight,
            )
        else:
            text = title(row.title, pool, row)
            yield FeedItem(f"{pool.slug}-{row.day}", text, f"{page}?pool={pool.slug}", midnight)
    for pool in pools:
        for each in restatements_of(player, pool)[:MOST_OF_A_KIND]:
            yield FeedItem(
                f"{pool.slug}-run-{each.run_id}",
                title(each.cause.get_what_display(), pool, each),
                f"{page}?pool={pool.slug}#recalculations",
                each.run.started_at,
            )
