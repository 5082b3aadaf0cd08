"""The two messages: the one that asks for a confirmation, and the one with new results."""

from decimal import Decimal
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import override

from federation.models import Federation, Player
from federation.templatetags.figures import shown_change
from ratings.following.news import News, PoolNews
from ratings.models import Follow, pool_decimals
from ratings.queries.histories import Step, rows_for
from ratings.queries.history_lines import lines_for

MOST_LINES = 5
"""Of one pool's changes, a message lists the latest, and counts the others."""


def confirmation_letter(follow: Follow) -> EmailMessage:
    """It holds nothing that the requester typed, since anyone can have it sent to anyone."""
    with override(follow.language):
        subject = _("Confirm that you want to follow %(player)s")
        return _letter(follow, subject, "confirmation.txt")


def news_letter(follow: Follow, news: News) -> EmailMessage:
    with override(follow.language):
        pools = [_about_pool(follow.player.survivor, each) for each in news.pools]
        subject = _("%(player)s has new rated results")
        return _letter(follow, subject, "news.txt", pools=pools, today=timezone.localdate())


def _about_pool(player: Player, news: PoolNews) -> dict[str, Any]:
    pool, rows = news
    decimals = pool_decimals(pool)
    steps = [Step(row.pk, row.day, row.after, row.section_id) for row in rows[-MOST_LINES:]]
    changes = [shown_change(row, decimals) for row in rows]
    return {
        "pool": pool,
        "decimals": decimals,
        "live": player.live_ratings.filter(pool=pool).first(),
        "lines": lines_for(player, pool, rows_for(pool, steps, with_sections=True)),
        "count": len(rows),
        "unlisted": len(rows) - len(steps),
        "total": sum((each for each in changes if each), Decimal(0)),
    }


def _letter(follow: Follow, subject: str, template: str, **told: Any) -> EmailMessage:
    player, federation = follow.player.survivor, Federation.current()
    stop = settings.SITE_URL + reverse("unfollow", args=[follow.token])
    told |= {"player": player, "federation": federation, "token": follow.token}
    told |= {"site": settings.SITE_URL, "stop": stop}
    body = render_to_string(f"ratings/following/{template}", told)
    subject = f"{federation.name}: {subject % {'player': player}}"
    headers = {
        "List-Unsubscribe": f"<{stop}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",  # RFC 8058
        "Auto-Submitted": "auto-generated",  # RFC 3834: no holiday replies
    }
    return EmailMessage(" ".join(subject.split()), body, to=[follow.address], headers=headers)
