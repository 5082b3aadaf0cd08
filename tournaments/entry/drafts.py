"""Writing a draft: its details and sections."""

import datetime as dt
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from django.db.models import Max
from django.utils.translation import gettext as _

from federation.changes import log
from federation.database import require_writing, writing
from federation.models import Change, Pool, User
from federation.names.folding import fold
from federation.refusals import Refused
from tournaments.approval.bundle_decisions import log_bundle
from tournaments.approval.bundles import Bundle
from tournaments.approval.permissions import may_edit, may_open
from tournaments.approval.versions import refresh
from tournaments.calendar.announcing import managed, move_entry_list_to, note_edit
from tournaments.calendar.results import delete_results, empty_tournament
from tournaments.checks.duplicates import refuse_duplicate
from tournaments.formats import limits
from tournaments.formats.records import NO_BONUS, Entrant, Event, SectionRecord, Status
from tournaments.leftovers import clear_away, drop_spellings, note_players
from tournaments.models import Announcement, Batch, ReplacedDraft, Revision, Section, Tournament
from tournaments.replaced_drafts import outlasting, put_back
from tournaments.schedule import follow_stages
from tournaments.standings.ranks import outcomes
from tournaments.storage import load_event, load_sections, replace_contents, store_events


@writing()
def start_draft(pool: Pool, event: Event, *, by: User | None, announced: int = 0) -> Revision:
    """Start a new tournament, or the results of the `announced` one."""
    refuse_duplicate(pool, event)
    if announced:
        tournament = empty_tournament(announced, by)
    else:
        tournament = Tournament.objects.create(pool=pool, director=by)
    if tournament.pool != pool:
        raise Refused(_("This changed after you opened it. Look at it again before you go on."))
    revision = Revision(tournament=tournament, author=by)
    store_events([(revision, event)])
    return revision


@writing()
def start_announced(pk: int, *, by: User) -> Revision:
    """Start a draft with an announcement's name and days, or find the one that was started."""
    announcement = managed(pk, by)
    tournament, first, last = announcement.tournament, announcement.first_day, announcement.last_day
    if (started := tournament.revisions.open().first()) and may_open(by, started):
        return started
    start = first if first < last else None
    event = Event(announcement.name, last, start_date=start, sections=[SectionRecord()])
    return start_draft(tournament.pool, event, by=by, announced=pk)


@writing()
def start_correction(tournament: Tournament, *, by: User) -> Revision:
    """Open a copy of the rated version to edit. That version stands until the copy is approved."""
    if revision := tournament.revisions.open().first():
        if may_open(by, revision):
            return revision
        raise Refused(_("Someone else is already correcting this tournament."))
    tournament.refresh_from_db()
    rated = tournament.current
    assert rated
    revision = Revision(tournament=tournament, author=by, follows_stages=rated.follows_stages)
    store_events([(revision, load_event(rated))])
    for old, new in zip(rated.sections.all(), revision.sections.all(), strict=True):
        new.unrated, new.unrated_before = old.unrated, old.unrated_before
        new.save()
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
        note_players(revision)
        yield
        drop_spellings(revision)
        revision.version += 1
        if revision.state == Revision.State.SUBMITTED:
            follow_stages(revision)
        revision.save()


def change_details(revision: Revision, details: Event, pool: Pool, *, by: User) -> None:
    """Change a draft's name and dates and, until its first approval, its pool.

    The checks say if the games do not suit the new pool. An announcement moves with its draft.
    """
    with editing(revision, by):
        if not revision.tournament.current_id and revision.tournament.pool != pool:
            move_entry_list_to(pool, revision.tournament)
            revision.tournament.pool = pool
            revision.tournament.save(update_fields=["pool"])
            for announcement in Announcement.objects.filter(pk=revision.tournament_id):
                note_edit(announcement, Change.What.ANNOUNCEMENT, by)
        revision.name, revision.date = details.name, details.date
        revision.time, revision.start_date = details.time, details.start_date
        refuse_duplicate(revision.tournament.pool, load_event(revision), revision.tournament)


@writing()
def discard_draft(revision: Revision, *, by: User | None) -> bool:
    """Delete a draft, with the spellings and the new players that only it needs.

    That is logged if the draft is someone else's, or has been submitted before. Returns whether a
    draft that it had replaced is back.
    """
    refresh(revision)
    if not may_edit(by, revision):
        raise Refused(_("This was submitted or approved meanwhile."))
    if revision.state == Revision.State.SUBMITTED:
        raise Refused(_("A submission cannot be discarded. Return it, with the reason."))
    tournament = revision.tournament
    if revision.submitted_at or revision.author != by:
        title = f"{revision.name} ({revision.date})".strip()
        log(
            Change.What.DISCARD,
            by=by,
            pool=tournament.pool,
            tournament_id=tournament.pk,
            reason=title,
        )
    return delete_drafts([revision], by=by)


def discard_events(bundle: Bundle, drafts: Sequence[Revision], *, by: User) -> None:
    """Discard many of a bundle's drafts, which were read in this transaction."""
    if any(each.state == Revision.State.SUBMITTED for each in drafts):
        raise Refused(_("A submission cannot be discarded. Return it, with the reason."))
    if bundle.author != by or any(each.submitted_at for each in drafts):
        log_bundle(Change.What.DISCARD, bundle, len(drafts), by=by)
    delete_drafts(drafts, by=by)


def delete_drafts(drafts: Sequence[Revision], *, by: User | None) -> bool:
    """Delete drafts and what only they need. Returns whether one that they had replaced is back."""
    require_writing()
    replacing = set(ReplacedDraft.objects.values_list("tournament", flat=True))
    gone, is_back = [], False
    for draft in drafts:
        tournament = draft.tournament
        if draft.is_correction:
            draft.delete()
        elif tournament.pk in replacing and (earlier := outlasting(tournament, by)):
            draft.delete()
            put_back(earlier)
            is_back = True
        else:
            gone.append(tournament.pk)
    delete_results(gone)
    batches = {each.batch_id for each in drafts if each.batch_id}
    evenings = Batch.objects.filter(pk__in=batches).exclude(evening=None)
    evenings.filter(revisions=None, replaced_drafts=None, set_ratings=None).delete()
    clear_away()
    return is_back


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
    try:
        section.refresh_from_db(
            fields=[
                "name",
                "date",
                "unrated",
                "unrated_before",
                "typed_rounds",
                "has_outdated_ranks",
            ]
        )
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
