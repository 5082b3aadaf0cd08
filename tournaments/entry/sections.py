"""Writing a draft's sections: adding, changing and deleting one, and storing its contents."""

import datetime as dt
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from django.db.models import Max
from django.utils.translation import gettext as _

from federation.models import User
from federation.names.folding import fold
from federation.refusals import Refused
from tournaments.entry.drafts import editing
from tournaments.formats import limits
from tournaments.formats.records import NO_BONUS, Entrant, SectionRecord, Status
from tournaments.models import Revision, Section
from tournaments.standings.ranks import outcomes
from tournaments.storage import load_sections, replace_contents


def save_section(
    revision: Revision,
    section: Section | None,
    name: str,
    date: dt.date | None,
    *,
    unrated: bool | None,
    by: User,
) -> Section:
    """Change or add a section. A new stage starts with the entrants of the one before it."""
    with editing(revision, by):
        if section:
            _refresh_section(section)
        others = list(revision.sections.exclude(pk=section.pk if section else 0))
        if any(fold(other.name) == fold(name) for other in others):
            raise Refused(_("Another section has this name."))
        if section is None:
            if len(others) >= limits.SECTIONS:
                raise Refused(_("The limit is %(limit)s sections.") % {"limit": limits.SECTIONS})
            last = revision.sections.aggregate(last=Max("position"))["last"]
            section = revision.sections.create(position=last + 1)
            if date:
                [previous] = load_sections(others[-1:])
                replace_contents(section, SectionRecord(entrants=_going_on(previous)))
        if unrated is not None and unrated != section.unrated:
            _toggle_unrated(section)
        revision.follows_stages |= date != section.date
        section.name, section.date = name, date
        section.save()
    return section


def _going_on(stage: SectionRecord) -> dict[int, Entrant]:
    """A stage's entrants for the next. Those who have played need no starting rating there."""
    entrants = {
        number: replace(each, rank=None, bonus=NO_BONUS) for number, each in stage.entrants.items()
    }
    played = (game.seats for game in stage.games if game.status is Status.PLAYED)
    for number in set[int]().union(*played):
        entrants[number] = replace(entrants[number], start=None, struck=None)
    return entrants


def delete_section(section: Section, *, by: User) -> None:
    revision = section.revision
    with editing(revision, by):
        if revision.sections.count() == 1:
            raise Refused(_("A tournament needs at least one section."))
        _refresh_section(section)
        revision.follows_stages |= bool(section.date)
        section.delete()


@contextmanager
def editing_section(section: Section, by: User) -> Iterator[SectionRecord]:
    """A section's entrants and games as a plain record, which is stored when the block ends."""
    with editing(section.revision, by):
        _refresh_section(section)
        [contents] = load_sections([section])
        before = outcomes(contents, int) if contents.ranks() else None
        yield contents
        if before is not None and before != outcomes(contents, int):
            contents.has_outdated_ranks = True
        if section.unrated:
            _leave_unrated(contents)
        replace_contents(section, contents)


def _refresh_section(section: Section) -> None:
    editable = ["name", "date", "unrated", "unrated_before", "typed_rounds", "has_outdated_ranks"]
    try:
        section.refresh_from_db(fields=editable)
    except Section.DoesNotExist:
        raise Refused(_("This section was deleted meanwhile.")) from None


def _toggle_unrated(section: Section) -> None:
    """Make a section and its games unrated, or give them back the statuses that they had."""
    [contents] = load_sections([section])
    section.unrated = not section.unrated
    if section.unrated:
        own = [game for game in contents.games if game.status is Status.UNRATED]
        section.unrated_before = [[game.round, *sorted(game.seats)] for game in own]
        _leave_unrated(contents)
    else:
        before = set(map(tuple, section.unrated_before))
        for index, game in enumerate(contents.games):
            if game.status is Status.UNRATED and (game.round, *sorted(game.seats)) not in before:
                contents.games[index] = game._replace(status=Status.PLAYED)
    replace_contents(section, contents)


def _leave_unrated(contents: SectionRecord) -> None:
    contents.games = [game.left_unrated() for game in contents.games]
