"""A title beside a name.

{% titles_of players day as held_titles %}
{{ player }}{{ held_titles|at:player.public_id|title_mark }}
"""

import datetime as dt
from collections.abc import Iterable

from django import template
from django.utils.html import format_html

from federation.models import Player, Title
from federation.players.titles import titles_held

register = template.Library()


@register.simple_tag
def titles_of(players: Iterable[Player], day: dt.date | None = None) -> dict[str, Title]:
    return titles_held((each.public_id for each in players), day)


@register.filter
def title_mark(title: Title | str | None) -> str:
    """What follows a name, with its space. A list's line has only the short form."""
    if isinstance(title, Title):
        return format_html('&nbsp;<abbr class="title-mark" title="{}">{}</abbr>', title.name, title)
    return format_html('&nbsp;<span class="title-mark">{}</span>', title) if title else ""
