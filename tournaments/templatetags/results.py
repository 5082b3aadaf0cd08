"""How points, rounds and games are written on pages."""

from decimal import Decimal
from fractions import Fraction

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from federation.templatetags.figures import figure
from tournaments.formats.records import Status
from tournaments.standings import Seat
from tournaments.wording import event_title, round_label

register = template.Library()
register.filter(event_title)
register.filter(round_label)

_GLYPHS = {
    Fraction(1, 2): "½",
    Fraction(1, 3): "⅓",
    Fraction(2, 3): "⅔",
    Fraction(1, 4): "¼",
    Fraction(3, 4): "¾",
    Fraction(0): "",
}


@register.filter
def points(value: Fraction | Decimal) -> str:
    """5½ where there is a sign for the fraction, and two decimals where there is not."""
    whole, part = divmod(Fraction(value), 1)
    if part not in _GLYPHS:
        return figure(float(value), 2)
    return f"{whole or ''}{_GLYPHS[part]}" or "0"


@register.simple_tag
def crosstable_cells(cells: list[list[Seat]]) -> str:
    """One row's cells. A large tournament has thousands, which is too many for a template loop."""
    games = (format_html_join("", "{}", ([_crossed(seat)] for seat in cell)) for cell in cells)
    return format_html_join("", "<td>{}</td>", ([each] for each in games))


def _crossed(seat: Seat) -> str:
    game = seat.game
    against = ", ".join(str(other.line) for other in seat.opponents) or _("bye")
    if game.status is Status.FORFEIT:
        against += " " + pgettext("short for forfeit", "f")
    scores = [] if seat.score is None else [seat.score, *seat.other_scores]
    return format_html(
        '<div class="{}" title="{}"><b>{}</b> {}{}<small>{}</small></div>',
        "won" if seat.points == 1 else "drawn" if seat.points else "lost",
        ", ".join(other.entrant.name for other in seat.opponents),
        points(seat.points),
        against,
        " †" * seat.abandoned,
        ":".join(map(str, scores)).replace("-", "−"),
    )
