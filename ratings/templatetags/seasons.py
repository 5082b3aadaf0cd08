"""What pages need of series: whether there are any, a player's lines, and a grid's cells."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from django import template
from django.utils.html import escape
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from federation.models import Player
from federation.templatetags.figures import figure
from ratings.models import Series
from ratings.seasons.arithmetic import SeasonResult, rounded
from ratings.seasons.grid import SHOWN_DECIMALS
from ratings.seasons.placings import places_text
from ratings.seasons.player_lines import seasons_of

register = template.Library()


@register.simple_tag
def has_series() -> bool:
    return Series.objects.public().exists()


@register.inclusion_tag("ratings/partials/player_seasons.html", takes_context=True)
def player_seasons(context: template.Context, player: Player) -> dict[str, Any]:
    request = context["request"]
    seasons, has_earlier = seasons_of(player, in_full=request.GET.get("series") == "all")
    return {"player": player, "seasons": seasons, "has_earlier": has_earlier, "request": request}


@register.filter
def scale_text(scale: Iterable[str]) -> str:
    """With semicolons, since a figure can have a comma."""
    figures = [figure(Decimal(each)) for each in scale]
    return ("; " if any("," in each for each in figures) else ", ").join(figures)


@register.simple_tag
def season_cells(cells: Iterable[SeasonResult | None]) -> str:
    """A row's cells. A page can have thousands, which is too many for a loop in a template."""
    place, dropped = (_unseen(text) for text in (pgettext("in an event", "place"), _("dropped")))
    html = []
    for cell in cells:
        if not cell:
            html.append("<td></td>")
            continue
        points = figure(rounded(cell.points, SHOWN_DECIMALS))
        shown = points if cell.counts else f"<s>{points}</s>{dropped}"
        html.append(f"<td>{shown}<small>{place}{places_text(cell.first, cell.last)}</small></td>")
    return mark_safe("".join(html))


def _unseen(text: str) -> str:
    return f'<span class="visually-hidden"> {escape(text)} </span>'
