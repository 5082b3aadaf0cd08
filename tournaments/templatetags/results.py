"""How points, rounds and games are written on pages."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from html import escape

from django import template
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from federation.models import TieBreak
from federation.templatetags.figures import figure, signed
from tournaments.formats.records import POINT, Status
from tournaments.standings import GameSide, Ranking, Standings, StandingsRow
from tournaments.wording import (
    bonus_label,
    event_title,
    points_label,
    round_label,
    scoring_label,
    tie_breaks_label,
)

register = template.Library()
register.filter(event_title)
register.filter(round_label)
register.filter(scoring_label)
register.filter("points", points_label)
register.filter(tie_breaks_label)


@register.filter
def tie_break_cells(table: Standings, row: StandingsRow) -> list[tuple[TieBreak, str]]:
    """The tie-breaks that a table shows, each with a row's value."""
    values = table.tie_breaks_of(row)
    return [(each, tie_break_value(values[each], each)) for each in table.tie_breaks]


def tie_break_value(value: Fraction, tie_break: TieBreak) -> str:
    if tie_break is TieBreak.SPREAD:
        return signed(value.numerator)
    return figure(value.numerator) if tie_break is TieBreak.TOTAL_SCORE else points_label(value)


@register.filter
def ranking_note(table: Standings) -> str:
    """What a table makes of the arbiter's ranks, if it has any."""
    notes = {
        Ranking.GIVEN: _("The ranks are the arbiter's, and go before the tie-breaks."),
        Ranking.PARTLY_GIVEN: _("Ranks marked ° are the arbiter's, and go before the tie-breaks."),
        Ranking.ORDER_GIVEN: _(
            "The order is the arbiter's, whose own ranks leave some players out."
        ),
        Ranking.OUTDATED: _(
            "The arbiter's ranks were given before a result was changed, so they are not used."
        ),
        Ranking.AGAINST_POINTS: _(
            "The arbiter's ranks do not follow the points in this table, so they are not used."
        ),
    }
    return notes.get(table.ranking, "")


@register.filter
def bonuses(table: Standings) -> str:
    """Those who have bonus points, such as "Ann Lee +1; Bo Ek −½"."""
    return "; ".join(f"{r.entrant.name} {bonus_label(r.bonus)}" for r in table.rows if r.bonus)


@register.filter
def total(lines: Iterable[object], field: str) -> Decimal:
    """The sum of one column of a working."""
    return sum((getattr(line, field) for line in lines), Decimal())


@register.simple_tag
def crosstable_cells(cells: list[list[GameSide]]) -> str:
    """One row's cells. A large tournament has thousands, which is too many for a template loop."""
    return mark_safe("".join(f"<td>{''.join(map(_crossed, cell))}</td>" for cell in cells))


@register.simple_tag
def grid_cells(cells: list[list[GameSide]], own: int) -> str:
    """One row's cells where the columns are opponents. Its `own` column is crossed out."""
    texts = ["".join(_crossed(seat, in_grid=True) for seat in cell) for cell in cells]
    texts[own - 1] = '<span class="start-number" aria-hidden="true">×</span>'
    return mark_safe("".join(f"<td>{text}</td>" for text in texts))


def _crossed(seat: GameSide, *, in_grid: bool = False) -> str:
    """One game in a cell of the crosstable.

    Only the opponents' names and the translations need escaping.
    """
    game, won = seat.game, seat.game.points[seat.index]
    against = ", ".join([str(other.line) for other in seat.opponents]) or escape(_("bye"))
    if in_grid:
        against = ""
    if game.status is Status.FORFEIT:
        against += " " + escape(pgettext("short for forfeit", "f"))
    elif game.status is Status.UNRATED:
        against += " *"
    style = "won" if won == POINT else "drawn" if won else "lost"
    names = escape(", ".join([other.entrant.name for other in seat.opponents]))
    scores = [] if seat.score is None else [seat.score, *seat.other_scores]
    scored = ":".join(map(str, scores)).replace("-", "−")
    return (
        f'<div class="{style}" title="{names}"><b>{points_label(seat.points)}</b> {against}'
        f"{' †' * seat.abandoned}<small>{scored}</small></div>"
    )
