"""What a tournament becomes when a file corrects it, or adds a stage to it."""

import datetime as dt
from dataclasses import replace
from typing import NamedTuple

from django.db.models import Q

from tournaments.approval.differences import Difference, differences
from tournaments.approval.ranks import with_ranks
from tournaments.approval.starting_ratings import with_starts
from tournaments.formats.records import Event
from tournaments.imports.exported import with_own_points
from tournaments.imports.grid_rounds import with_rounds
from tournaments.imports.marks import KEEP, with_marks
from tournaments.models import Revision
from tournaments.storage import load_event

LEAGUE_PAUSE = dt.timedelta(days=183)
"""After a longer pause than this, stages under the same name are another season."""


class Correction(NamedTuple):
    old: Event
    event: Event
    differences: list[Difference]
    marks: list[Difference]


def as_correction(sent: Event, stored: Revision, marks: str) -> Correction:
    """What a tournament would become if an event were sent to correct it."""
    old = load_event(stored)
    # A program's file takes the place of its waiting correction, whose stages must not be lost.
    waiting = stored.tournament.revisions.open().exclude(pk=stored.pk)
    if not sent.is_single_game and (earlier := waiting.first()):
        proposed = load_event(earlier)
        sent = with_starts(_as_whole(sent, proposed), proposed)
    sent = with_rounds(sent, old)
    sent = with_juniors(with_starts(_as_whole(sent, old), old), old)
    sent = with_own_points(sent, old)
    marked = with_marks(sent, old) if _was_open_here(stored) else sent
    event = with_ranks(marked if marks == KEEP else sent, old, stored.tournament)
    kept = [] if marked is sent else differences(marked, sent)
    return Correction(old, event, differences(old, event), kept)


def _as_whole(sent: Event, old: Event) -> Event:
    """The event with the old one's other stages, if it is only a part of that."""
    if has_only_next_stages(old, sent):
        return replace(old, date=max(old.date, sent.date), sections=old.sections + sent.sections)
    if has_only_some_days(old, sent):
        return _with_other_days(sent, old)
    return sent


def with_juniors(sent: Event, old: Event) -> Event:
    """The event with the old one's juniors marked. That is all an erased birth year leaves."""
    marked = [each for section in old.sections for each in section.entrants.values() if each.junior]
    juniors = {each.id for each in marked}
    sections = []
    for section in sent.sections:
        entrants = {n: replace(e, junior=e.id in juniors) for n, e in section.entrants.items()}
        sections.append(replace(section, entrants=entrants))
    return replace(sent, sections=sections)


def _was_open_here(revision: Revision) -> bool:
    """Whether a tournament has been more than files that a command approved as they came."""
    on_a_page = Q(author__isnull=False) | Q(batch=None) | Q(version__gt=0)
    return revision.tournament.revisions.filter(on_a_page).exists()


def has_only_some_days(old: Event, new: Event) -> bool:
    """Whether a file is a week's part of a league, and not the whole of it with days left out.

    It is if it has fewer than half as many days up to the league's last one.
    """
    days, sent = league_days(old), league_days(new)
    if not days or len(sent) < len(new.sections) or not sent:
        return False
    if min(sent) <= min(days) - LEAGUE_PAUSE or max(sent) >= max(days) + LEAGUE_PAUSE:
        return False
    last = max(days)
    return 2 * sum(day <= last for day in sent) < len(days)


def league_days(event: Event) -> set[dt.date]:
    return {each.date for each in event.sections if each.date and each.is_day}


def _with_other_days(sent: Event, old: Event) -> Event:
    stages = {each.name: each for each in old.sections + sent.sections}
    sections = sorted(stages.values(), key=lambda each: each.date or old.date)
    first = min(old.start_date or old.date, *league_days(sent))
    return replace(old, date=max(old.date, sent.date), start_date=first, sections=sections)


def has_only_next_stages(old: Event, new: Event) -> bool:
    """Whether a file has only stages that a league lacks, and so leaves the earlier ones be."""
    names, days = {each.name for each in old.sections}, [each.date for each in old.sections]
    last = max(filter(None, days), default=None)
    return all(
        last and each.date and last < each.date < last + LEAGUE_PAUSE and each.name not in names
        for each in new.sections
    )
