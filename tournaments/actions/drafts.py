"""Writing a draft: its details, sections, entrants and rounds."""

import datetime as dt
import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db.models import Max
from django.utils.translation import gettext as _

from federation.database import writing
from federation.models import Player, Pool, User
from federation.names import fold
from federation.refusals import Refused
from tournaments.formats import limits, records
from tournaments.formats.records import Entrant, Event, Game, Result, Status
from tournaments.models import Revision, Section, Tournament
from tournaments.neighbours import identity, stored_on
from tournaments.permissions import may_edit, may_open
from tournaments.storage import (
    load_event,
    load_events,
    load_sections,
    replace_contents,
    store_events,
)
from tournaments.wording import event_label


class RoundChanged(Refused):
    """Someone else saved the round after this form was opened."""


@writing()
def start_draft(pool: Pool, event: Event, *, by: User | None) -> Revision:
    refuse_twin(pool, event)
    revision = Revision(tournament=Tournament.objects.create(pool=pool, director=by), author=by)
    store_events([(revision, event)])
    return revision


@writing()
def start_correction(tournament: Tournament, *, by: User) -> Revision:
    """A copy of the rated version to edit. That version stands until the copy is approved."""
    if revision := tournament.revisions.open().first():
        if may_open(by, revision):
            return revision
        raise Refused(_("Someone else is already correcting this tournament."))
    tournament.refresh_from_db()
    assert tournament.current
    revision = Revision(tournament=tournament, author=by)
    store_events([(revision, load_event(tournament.current))])
    return revision


def refuse_twin(pool: Pool, event: Event, besides: Tournament | None = None) -> None:
    """Within a pool, a name and a date are one tournament."""
    others = [
        other
        for other in stored_on(pool, [event.date])
        if other.tournament != besides and fold(other.name) == fold(event.name)
    ]
    # An import can bring several games of the same players on one day; each can be corrected.
    if besides and any(
        identity(own) == identity(event)
        for own in load_events(besides.revisions.exclude(batch=None)).values()
    ):
        return
    if any(identity(other) == identity(event) for other in load_events(others).values()):
        text = _("%(event)s is already entered. If this is another one, change its name or time.")
        raise Refused(text % {"event": event_label(event)})


@contextmanager
def editing(revision: Revision, by: User | None) -> Iterator[None]:
    """One edit, if the revision can still be edited when its turn comes."""
    with writing():
        refresh(revision)
        if not may_edit(by, revision):
            raise Refused(_("This was submitted or approved meanwhile, so nothing was saved."))
        yield
        revision.version += 1
        revision.save()


def refresh(revision: Revision) -> None:
    """Read a revision again, now that it is this write's turn."""
    try:
        revision.refresh_from_db()
    except Revision.DoesNotExist:
        raise Refused(_("This draft was discarded meanwhile.")) from None


def change_details(revision: Revision, details: Event, pool: Pool, *, by: User) -> None:
    """The pool can change until the first approval. The checks say if the games do not suit it."""
    with editing(revision, by):
        if not revision.tournament.current_id:
            revision.tournament.pool = pool
            revision.tournament.save(update_fields=["pool"])
        revision.name, revision.date = details.name, details.date
        revision.time, revision.start_date = details.time, details.start_date
        refuse_twin(revision.tournament.pool, load_event(revision), revision.tournament)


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
                replace_contents(section, records.Section(entrants=previous.entrants))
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
def _contents(section: Section, by: User) -> Iterator[records.Section]:
    """A section's entrants and games as a plain record, which is stored when the block ends."""
    with editing(section.revision, by):
        if not Section.objects.filter(pk=section.pk).exists():
            raise Refused(_("This section was deleted meanwhile."))
        [contents] = load_sections([section])
        yield contents
        replace_contents(section, contents)


def enter_player(section: Section, player: Player, *, by: User, replacing: int = 0) -> None:
    """Add an entrant, or give another entrant's start number and games to this player."""
    with _contents(section, by) as contents:
        player = player.survivor
        if any(entrant.id == player.public_id for entrant in contents.entrants.values()):
            raise Refused(_("%(player)s is already entered.") % {"player": player})
        if replacing not in contents.entrants:
            if len(contents.entrants) >= limits.ENTRANTS:
                raise Refused(_("The limit is %(limit)s entrants.") % {"limit": limits.ENTRANTS})
            replacing = max(contents.entrants, default=0) + 1
        contents.entrants[replacing] = Entrant(player.name, player.public_id)


def remove_entrant(section: Section, number: int, *, by: User) -> None:
    with _contents(section, by) as contents:
        if any(number in game.seats for game in contents.games):
            raise Refused(
                _("%(player)s has games. Take them out of the rounds first, or use Replace.")
                % {"player": contents.entrants[number].name}
            )
        contents.entrants.pop(number, None)


def round_stamp(contents: records.Section, name: str) -> str:
    """Changes whenever the round does. A form carries the one that it was opened with."""
    games = [
        (game, [contents.entrants[seat].id for seat in game.seats])
        for game in contents.games
        if game.round == name
    ]
    return hashlib.sha256(repr(games).encode()).hexdigest()[:16]


def save_round(section: Section, name: str, games: Sequence[Game], *, seen: str, by: User) -> None:
    """Replace a round's games, unless it has changed since the stamp `seen`."""
    with _contents(section, by) as contents:
        rounds: dict[str, list[Game]] = {}
        for game in contents.games:
            rounds.setdefault(game.round, []).append(game)
        if round_stamp(contents, name) != seen and rounds.get(name, []) != games:
            raise RoundChanged
        if not {seat for game in games for seat in game.seats} <= contents.entrants.keys():
            raise Refused(_("An entrant was removed meanwhile. Check the names and save again."))
        rounds[name] = list(games)
        if len(rounds) > limits.ROUNDS:
            raise Refused(_("The limit is %(limit)s rounds.") % {"limit": limits.ROUNDS})
        contents.games = [game for games in rounds.values() for game in games]


def make_forfeit(section: Section, index: int, *, version: int, by: User) -> None:
    """Turn a played game into a forfeit, which counts in the standings and is not rated."""
    with _contents(section, by) as contents:
        refuse_unseen(section.revision, version)
        game = contents.games[index]
        result = Result.NEITHER if game.scores == (0, 0) else game.result
        contents.games[index] = game._replace(status=Status.FORFEIT, result=result)


def refuse_unseen(revision: Revision, version: int) -> None:
    if revision.version != version:
        raise Refused(_("This changed after you opened it. Look at it again before you go on."))
