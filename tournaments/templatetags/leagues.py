"""The days of a league, which are too many for tabs."""

from collections.abc import Mapping

from django import template

from federation.models import Pool
from tournaments.formats.records import Event, SectionRecord
from tournaments.models import Section
from tournaments.standings import league_table
from tournaments.wording import game_label

register = template.Library()

_MOST_GAMES_NAMED = 8


@register.inclusion_tag("tournaments/league_days.html")
def league_days(sections: Mapping[Section, SectionRecord]) -> dict[str, object]:
    """Each day of play with its first games and the number of the others, the latest day first."""
    days = []
    for row, section in reversed(list(sections.items())):
        if section.is_day:
            named = [game_label(section, game) for game in section.games[:_MOST_GAMES_NAMED]]
            days.append((row, named, len(section.games) - len(named)))
    return {"days": days}


@register.inclusion_tag("tournaments/league_results.html")
def league_results(league: Event, pool: Pool) -> dict[str, object]:
    """A league's table and each day's games, to check before they are approved."""
    days = []
    for section in reversed(league.sections):
        if section.is_day:
            days.append((section.date, [game_label(section, game) for game in section.games]))
    return {"table": league_table(league, pool), "days": days, "pool": pool}
