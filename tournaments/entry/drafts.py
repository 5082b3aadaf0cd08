"""Writing a draft: its details, sections and entrants."""

import datetime as dt
from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import Max
from django.utils.translation import gettext as _

from federation.database import writing
from federation.models import Player, Pool, User
from federation.names.folding import fold
from federation.refusals import Refused
from tournaments.approval.permissions import may_edit, may_open
from tournaments.approval.versions import refresh
from tournaments.checks.duplicates import refuse_duplicate
from tournaments.formats import limits
from tournaments.formats.records import Entrant, Event, SectionRecord
from tournaments.models import Revision, Section, Tournament
from tournaments.storage import load_event, load_sections, replace_contents, store_events


@writing()
def start_draft(pool: Pool, event: Event, *, by: User | None) -> Revision:
    refuse_duplicate(pool, event)
    revision = Revision(tournament=Tournament.objects.create(pool=pool, director=by), author=by)
    store_events([(revision, event)])
    return revision


@writing()
def start_correction(tournament: Tournament, *, by: User) -> Revision:
    """Open a copy of the rated version to edit. That version stands until the copy is approved."""
    if revision := tournament.revisions.open().first():
        if may_open(by, revision):
            return revision
        raise Refused(_("Someone else is already correcting this tournament."))
    tournament.refresh_from_db()
    assert tournament.current
    revision = Revision(tournament=tournament, author=by)
    store_events([(revision, load_event(tournament.current))])
    return revision


@contextmanager
def editing(revision: Revision, by: User | None) -> Iterator[None]:
    """Wrap one edit of a revision. It is refused unless that can still be edited when its turn
    comes.
    """
    with writing():
        refresh(revision)
        if not may_edit(by, revision):
            raise Refused(_("This was submitted or approved meanwhile, so nothing was saved."))
        yield
        revision.version += 1
        revision.save()


def change_details(revision: Revision, details: Event, pool: Pool, *, by: User) -> None:
    """Change a draft's name and dates and, until its first approval, its pool.

    The checks say if the games do not suit the new pool.
    """
    with editing(revision, by):
        if not revision.tournament.current_id:
            revision.tournament.pool = pool
            revision.tournament.save(update_fields=["pool"])
        revision.name, revision.date = details.name, details.date
        revision.time, revision.start_date = details.time, details.start_date
        refuse_duplicate(revision.tournament.pool, load_event(revision), revision.tournament)


def discard_draft(revision: Revision, *, by: User | None) -> None:
    with writing():
        refresh(revision)
        if not may_edit(by, revision):
            raise Refused(_("This was submitted or approved meanwhile."))
        (revision if revision.is_correction else revision.tournament).delete()


def save_section(
    revision: Revision, section: Section | None, name: str, date: dt.date | None, *, by: User
) -> Section:
    """Rename or add a section. A new stage starts with the entrants of the one before it."""
    with editing(revision, by):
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
                replace_contents(section, SectionRecord(entrants=previous.entrants))
        section.name, section.date = name, date
        section.save()
        if date and date > revision.date and all(other.date for other in others):
            revision.date = date
    return section


def delete_section(section: Section, *, by: User) -> None:
    with editing(section.revision, by):
        if section.revision.sections.count() == 1:
            raise Refused(_("A tournament needs at least one section."))
        section.delete()


@contextmanager
def editing_section(section: Section, by: User) -> Iterator[SectionRecord]:
    """A section's entrants and games as a plain record, which is stored when the block ends."""
    with editing(section.revision, by):
        if not Section.objects.filter(pk=section.pk).exists():
            raise Refused(_("This section was deleted meanwhile."))
        [contents] = load_sections([section])
        yield contents
        replace_contents(section, contents)


def enter_player(section: Section, player: Player, *, by: User, replacing: int = 0) -> None:
    """Add an entrant, or give another entrant's start number and games to this player."""
    with editing_section(section, by) as contents:
        player = player.survivor
        if any(entrant.id == player.public_id for entrant in contents.entrants.values()):
            raise Refused(_("%(player)s is already entered.") % {"player": player})
        if replacing not in contents.entrants:
            if len(contents.entrants) >= limits.ENTRANTS:
                raise Refused(_("The limit is %(limit)s entrants.") % {"limit": limits.ENTRANTS})
            replacing = max(contents.entrants, default=0) + 1
        contents.entrants[replacing] = Entrant(player.name, player.public_id)


def remove_entrant(section: Section, number: int, *, by: User) -> None:
    with editing_section(section, by) as contents:
        if any(number in game.seats for game in contents.games):
            raise Refused(
                _("%(player)s has games. Take them out of the rounds first, or use Replace.")
                % {"player": contents.entrants[number].name}
            )
        contents.entrants.pop(number, None)
