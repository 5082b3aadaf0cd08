"""Ratings that a file gave its players, which an officer can accept as set ratings."""

import datetime as dt
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import chain
from typing import Any, NamedTuple

from django.db.models import F, Q, QuerySet

from federation.changes import record_changes
from federation.database import writing
from federation.models import Change, Player, Pool, User
from federation.stock_texts import FROM_RESULTS
from ratings.engine import history as engine
from ratings.engine.replay import ReplayRow, Rulebook
from ratings.engine.walk import Walk
from ratings.models import SetRating, established_games
from ratings.pools.set_ratings import SetRatingCheck
from ratings.previews.outcomes import Outcome, writing_as_shown
from ratings.previews.projection import Alteration, project, with_set_ratings
from ratings.previews.proposals import Proposal, ProposedHistory
from ratings.previews.starting_ratings import least_start
from tournaments.approval.versions import refresh, require_version
from tournaments.checks.findings import Finding, refuse_errors
from tournaments.formats.records import Event
from tournaments.imports.plan import ResultsPlan
from tournaments.imports.planned import PlannedEvent
from tournaments.models import Entry, Revision
from tournaments.schedule import slot_of

ABSENCE = dt.timedelta(days=365)
_DAY = dt.timedelta(days=1)


class FileRating(NamedTuple):
    player: Player
    """Unsaved for someone who is new in an upload."""
    rating: int
    day: dt.date
    """The day before the event, for which it would be set."""
    ours: ReplayRow | None
    """Where they stood here at the end of that day."""

    @property
    def differs(self) -> bool:
        return not self.ours or self.ours.after != self.rating

    @property
    def is_rated(self) -> bool:
        """Someone who is not, and has a starting rating, begins from that and gets no other."""
        return bool(self.ours and self.ours.after)

    @property
    def is_visitor(self) -> bool:
        """Unrated here, unlisted, or without a game or a set rating here for a year."""
        row = self.ours
        return not row or not row.after or self.player.unlisted or row.day < self.day - ABSENCE

    def as_set_rating(self, pool: Pool, established: int, games: int | None = None) -> SetRating:
        """An unsaved set rating. Without `games`, the player has at least `established`."""
        if games is None:
            played = self.ours.state.games if self.ours else 0
            games = max(established, played)
        rating = Decimal(self.rating)
        return SetRating(pool=pool, player=self.player, day=self.day, rating=rating, games=games)


@dataclass
class VisitorRatings:
    """The ratings that an import accepts from its file. Its dry run takes the same."""

    by_event: dict[PlannedEvent, list[SetRating]] = field(default_factory=dict)
    replayed: list[engine.SetRating] = field(default_factory=list)
    """The same for the engine."""


def _day_before(pool: Pool, event: Event | Revision, sections: Iterable[Any]) -> dt.date:
    return min(slot_of(pool, event, each).first_day for each in sections) - _DAY


def file_ratings_in(revision: Revision) -> list[FileRating]:
    """The file's ratings that differ from the pool's own on the day before the tournament."""
    entries = Entry.objects.filter(section__revision=revision, claimed_rating__gt=0)
    entries = entries.exclude(struck_rating=F("claimed_rating"))
    claimed = {each.player: each.claimed_rating or 0 for each in entries.select_related("player")}
    if not claimed:
        return []
    pool = revision.tournament.pool
    eve = _day_before(pool, revision, revision.sections.all())
    so_far = project(Alteration(pool, until=eve))
    settled = set(pool.set_ratings.filter(day=eve).values_list("player", flat=True))
    least = least_start(pool, Rulebook(so_far.history), eve + _DAY)
    starting = Entry.objects.filter(section__revision=revision, start_rating__gte=least)
    started = set(starting.values_list("player", flat=True))
    offered = []
    for player, rating in claimed.items():
        given = FileRating(player, rating, eve, so_far.latest.get(player.pk))
        if player.pk in started and not given.is_rated:
            continue
        if given.differs and player.pk not in settled:
            offered.append(given)
    return offered


def accept_file_ratings(
    revision: Revision, ids: Collection[str], *, games: int | None = None, by: User | None
) -> int:
    """Make set ratings of the file's ratings of these players, and return how many."""
    pool, version = revision.tournament.pool, revision.version
    chosen: list[FileRating] = []

    def choose() -> Outcome:
        chosen[:] = [each for each in file_ratings_in(revision) if each.player.public_id in ids]
        return Outcome("", [each.player.pk for each in chosen])

    with writing_as_shown("", choose):  # The offer takes a replay, which must hold up no writer.
        refresh(revision)
        require_version(revision, version)
        established = established_games(pool)
        ratings = [each.as_set_rating(pool, established, games) for each in chosen]
        refuse_errors(_errors(pool, ratings))
        _store(revision, ratings, by)
    return len(ratings)


def plan_visitors(plan: ResultsPlan, proposals: Mapping[PlannedEvent, Proposal]) -> VisitorRatings:
    """The file's ratings of the visitors to these events. Errors go into the plan's findings.

    Whether someone is a visitor depends on what was accepted before, so this goes by date.
    """
    pool, accepted = plan.pool, VisitorRatings()
    eves = {item: _day_before(pool, item.event, item.event.sections) for item in proposals}
    if not eves:
        return accepted
    history = ProposedHistory(pool, list(proposals.values()))
    since = min(history.alteration.since, *eves.values())
    alteration = replace(history.alteration, since=since)
    whole = project(alteration)
    replayed = {row.player for row in whole.rows}
    earlier = {player: row for player, row in whole.latest.items() if player not in replayed}
    walk = Walk(whole.history, earlier | whole.earlier)
    lasting = [each for each in whole.history.sections if each.day < each.last_day]
    settled = {(each.player, each.day) for each in whole.history.set_ratings}

    def standing(eve: dt.date) -> Mapping[int, ReplayRow]:
        """Everyone's last row at the end of a day.

        In a pool ordered by first day, the walk would count a tournament that still runs.
        """
        if any(each.day <= eve < each.last_day for each in lasting):
            cut = replace(alteration, until=eve)
            return project(with_set_ratings(cut, accepted.replayed)).latest
        return walk.until(eve)

    established, rulebook = established_games(pool), Rulebook(whole.history)
    for item in sorted(eves, key=eves.__getitem__):
        claimed, eve = _claimed_in(item), eves[item]
        latest = standing(eve) if claimed else {}
        started = _started_in(item.event, least_start(pool, rulebook, eve + _DAY))
        for player, rating in claimed:
            number = history.numbers[player.public_id]
            offered = FileRating(player, rating, eve, latest.get(number))
            if player.public_id in started and not offered.is_rated:
                continue
            if offered.differs and offered.is_visitor and (number, eve) not in settled:
                given = offered.as_set_rating(pool, established)
                accepted.by_event.setdefault(item, []).append(given)
                accepted.replayed.append(engine.SetRating(number, eve, given.rating, given.games))
                walk.add(accepted.replayed[-1])
                settled.add((number, eve))
    plan.findings += _errors(pool, chain.from_iterable(accepted.by_event.values()))
    return accepted


@writing()
def accept_visitors(
    plan: ResultsPlan, accepted: VisitorRatings, revisions: QuerySet[Revision], *, by: User | None
) -> None:
    """Store the visitors' ratings, once the plan is stored as these approved revisions."""
    for item in plan.incoming:
        if item in accepted.by_event:
            _store(revisions.get(tournament=item.tournament_id), accepted.by_event[item], by)


def _started_in(event: Event, least: int) -> set[str]:
    started: set[str] = set()
    for section in event.sections:
        starts = section.starts().items()
        started.update(section.entrants[n].id for n, each in starts if each.rating >= least)
    return started


def _claimed_in(item: PlannedEvent) -> list[tuple[Player, int]]:
    players = {person.player.public_id: person.player for person in item.people}
    claimed: dict[str, int] = {}
    for section in item.event.sections:
        for each in section.entrants.values():
            if each.rating and not (each.struck and each.struck.rating == each.rating):
                claimed[each.id] = each.rating
    return [(players[id], rating) for id, rating in claimed.items() if rating > 0]


def _errors(pool: Pool, ratings: Iterable[SetRating]) -> list[Finding]:
    check = SetRatingCheck(pool, Q(pk__in=[]))  # They have game counts, so no player's is needed.
    return list(filter(None, map(check.error, ratings)))


def _store(revision: Revision, ratings: Sequence[SetRating], by: User | None) -> None:
    reason = str(FROM_RESULTS) % {"event": revision}
    changes = []
    for each in ratings:
        each.reason, each.batch = reason, revision.batch
        logged = {"by": by, "earliest": each.day, "player": each.player, "reason": reason}
        changes.append(Change(what=Change.What.SET_RATING, **logged))
    record_changes(revision.tournament.pool, changes)
    SetRating.objects.bulk_create(ratings)
