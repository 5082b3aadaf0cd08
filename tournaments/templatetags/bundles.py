"""How the events of an upload or a club night are named in a list, and lead back to it."""

from django import template
from django.utils.formats import date_format

from tournaments.approval.bundles import Bundle
from tournaments.formats.records import Event
from tournaments.models import Batch, Revision
from tournaments.wording import event_title, game_label, games_label

register = template.Library()


@register.filter
def bundle_around(revision: Revision) -> Bundle | None:
    return Bundle.around(revision)


@register.filter
def event_summary(event: Event) -> str:
    """A single game with its result, or another event with its size."""
    if event.is_single_game:
        return game_label(event.sections[0], event.sections[0].games[0])
    games = sum(len(section.games) for section in event.sections)
    return f"{event_title(event)}, {games_label(games)}"


@register.filter
def event_moment(event: Event, batch: Batch | None = None) -> str:
    """Its day and time, without the day if that is the club night's own."""
    parts = [] if batch and batch.evening == event.date else [date_format(event.date)]
    if event.time:
        parts.append(f"{event.time:%H:%M}")
    return ", ".join(parts)
