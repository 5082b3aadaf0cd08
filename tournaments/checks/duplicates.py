"""Checks between events: one that is entered twice, or two that nothing puts in order."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, repeat

from django.db.models import Exists, F, OuterRef
from django.utils.translation import gettext as _

from federation.database import chunks, in_order
from federation.models import Pool
from tournaments.checks.findings import Finding
from tournaments.checks.identity import identity, meetings_of, player_ids
from tournaments.checks.regrouped import GamesByDay, SpreadGames, lasts_days
from tournaments.formats.records import Event, Kind
from tournaments.models import Entry, Game, Revision, RevisionQuerySet, Section
from tournaments.schedule import Slot, slot_of
from tournaments.storage import load_events
from tournaments.wording import event_label

DUPLICATE = "duplicate"
SHARE = 0.8
"""How much of the smaller of two events must be in the other for a suspected duplicate."""
CONVINCING_SCORED, CONVINCING_PLAIN = 6, 10
"""How many equal games are no coincidence even when the dates differ."""

_GameKey = tuple[int, dt.date] | int


def check_duplicates(
    pool: Pool, events: Sequence[Event], *, besides: Collection[int], are_ordered: bool = False
) -> list[Sequence[Finding]]:
    """Each event's warnings against the pool's public ones and against those before it.

    `besides` are the tournaments that the events replace. Single games are not held against each
    other: they have their order, and their ids or times tell them apart. With `are_ordered`, all
    the events have their order.
    """
    index, by_day = _Index(pool), GamesByDay()
    others = load_events(_candidates(pool, events, besides)).values()
    for other in others:
        index.add(other, signatures(other))
    days = _days(each for each in chain(others, events) if not each.is_single_game)
    is_regroupable = any(each.is_league or not each.name for each in others) or any(
        each.is_league for each in events
    )
    for other in others if is_regroupable else ():
        by_day.add(other, is_stored=True)
    findings: list[Sequence[Finding]] = []
    spread = _spread_duplicates(pool, events, besides)
    for event in events:
        if id(event) in spread:
            findings.append([spread[id(event)]])
            continue
        if event.is_single_game and event.date not in days:
            findings.append(())
            continue
        games = signatures(event)
        found = list(index.duplicates(event, games)) or list(index.without_rounds(event))
        if is_regroupable:
            if not found and (regrouped := next(by_day.sharing(event, SHARE), None)):
                found = [_duplicate(event, *regrouped)]
            by_day.add(event, is_stored=False)
        findings.append(found or list(index.same_day(event)))
        index.add(event, games, is_ordered=are_ordered)
    return findings


def _spread_duplicates(
    pool: Pool, events: Sequence[Event], besides: Collection[int]
) -> dict[int, Finding]:
    """By `id(event)`: single games that are here in a longer tournament, and the reverse."""
    public, found = _public(pool), {}
    if singles := [each for each in events if each.is_single_game]:
        days = [each.date for each in singles]
        lasting = public.filter(kind=Kind.TOURNAMENT, date__gte=min(days))
        lasting = lasting.filter(start_date__lte=max(days), start_date__lt=F("date"))
        stored = load_events(each for each in lasting if each.tournament_id not in besides)
        sent = SpreadGames(singles if stored else [])
        for tournament in filter(lasts_days, stored.values()):
            for game in sent.within(tournament, SHARE):
                found[id(game)] = _duplicate(game, tournament, 1, 1)
    lasting_events = [each for each in events if lasts_days(each)]
    playing = set[str]().union(*map(player_ids, lasting_events))
    spans = {day for each in lasting_events for day in _span(each)}
    pks = [pk for pk, (_day, ids) in meetings_of(public.single_games(), spans) if ids <= playing]
    revisions = (each for each in in_order(public, pks, None) if each.tournament_id not in besides)
    here = SpreadGames(load_events(revisions).values())
    for event in lasting_events:
        if games := here.within(event, SHARE):
            total = sum(len(section.games) for section in event.sections)
            found[id(event)] = _duplicate(event, games[0], min(len(games), total), total)
    return found


def _span(event: Event) -> Iterator[dt.date]:
    first = event.start_date or event.date
    return map(dt.date.fromordinal, range(first.toordinal(), event.date.toordinal() + 1))


def _public(pool: Pool) -> RevisionQuerySet:
    standing = Revision.objects.standing().in_pool(pool)
    return standing.filter(tournament__withdrawn=False, state__in=["approved", "submitted"])


def _duplicate(event: Event, other: Event, count: int, total: int) -> Finding:
    values = {"count": count, "total": total, "other": event_label(other)}
    text = _("%(count)s of its %(total)s games are already entered, as %(other)s.")
    return Finding(text % values, event_label(event), DUPLICATE)


def _days(events: Iterable[Event]) -> set[dt.date]:
    return {section.date or event.date for event in events for section in event.sections}


def _candidates(pool: Pool, events: Sequence[Event], besides: Collection[int]) -> list[Revision]:
    """The stored revisions that share a day, or enough players, with any of the events."""
    public = _public(pool)
    revisions = public.without_single_games()
    found: set[int] = set()
    for chunk in chunks(_days(events)):
        found.update(revisions.filter(date__in=chunk).values_list("pk", flat=True))
        found.update(Section.objects.filter(date__in=chunk).values_list("revision", flat=True))
    longer = [event for event in events if not event.is_single_game]
    playing = set[str]().union(*map(player_ids, longer))
    for pk, (_day, ids) in meetings_of(public.single_games(), _days(longer)):
        if not playing.isdisjoint(ids):
            found.add(pk)
    fields = {frozenset(player_ids(event)) for event in longer if _is_large(event)}
    played_in = defaultdict(list)
    second_games = Game.objects.filter(section=OuterRef("section"), position=1)
    for some in chunks(set[str]().union(*fields)):
        entries = Entry.objects.filter(player__public_id__in=some).order_by()
        entries = entries.exclude(~Exists(second_games), section__revision__name="")
        for id, revision in entries.values_list("player__public_id", "section__revision"):
            played_in[id].append(revision)
    for ids in fields:
        shared = Counter(chain.from_iterable(map(played_in.__getitem__, ids)))
        found.update(revision for revision, count in shared.items() if 2 * count >= len(ids))
    stored = in_order(public, sorted(found), None)
    return [each for each in stored if each.tournament_id not in besides]


def _is_large(event: Event) -> bool:
    return sum(len(section.games) for section in event.sections) >= CONVINCING_SCORED


def shared_with_grid(one: Event, other: Event) -> int:
    """Where only one has rounds, the games that two events share, if those are nearly all.

    Half of two round robins' results can be the same by chance.
    """
    if _lacks_rounds(one) == _lacks_rounds(other):
        return 0
    own, theirs = signatures(one, by_round=False), signatures(other, by_round=False)
    count = len(own & theirs)
    return count if count >= max(CONVINCING_SCORED, SHARE * max(len(own), len(theirs))) else 0


def _lacks_rounds(event: Event) -> bool:
    return not any(game.round for section in event.sections for game in section.games)


def signatures(event: Event, *, by_round: bool = True) -> set[int]:
    """A hash for each played game, which is the same wherever that game is entered."""
    hashes = set()
    for section in event.sections:
        id_of = {number: entrant.id for number, entrant in section.entrants.items()}.__getitem__
        for game in section.games:
            if game.status.is_played:
                sides = zip(map(id_of, game.seats), game.scores or game.points, strict=True)
                round = game.round if by_round and not game.scores else ""
                hashes.add(hash((frozenset(sides), round)))
    return hashes


class _Index:
    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self.events: list[Event] = []
        self.sizes: list[int] = []
        self.first_with: dict[_GameKey, int] = {}
        self.others_with: dict[_GameKey, list[int]] = defaultdict(list)
        """The events that have a game. Few games are in two, and a list for each takes memory."""
        self.by_day: dict[dt.date, dict[str, tuple[tuple[int, Slot], ...]]] = defaultdict(dict)
        """Each player's last three events of a day. They suffice, and keep a busy day linear."""
        self.large_by_day: dict[dt.date, list[Event]] = defaultdict(list)

    def add(self, event: Event, signatures: set[int], *, is_ordered: bool = False) -> None:
        # A small event can only be a duplicate on its own date, so it is filed under that.
        keys = signatures if _is_large(event) else {(each, event.date) for each in signatures}
        number = len(self.events)
        for key in keys:
            if self.first_with.setdefault(key, number) != number:
                self.others_with[key].append(number)
        for slot, players in () if is_ordered else self._slots(event):
            on_the_day, filed = self.by_day[slot.day], ((number, slot),)
            for player in players:
                on_the_day[player] = on_the_day.get(player, ())[-2:] + filed
        if _is_large(event):
            self.large_by_day[event.date].append(event)
        self.events.append(event)
        self.sizes.append(len(signatures))

    def duplicates(self, event: Event, signatures: set[int]) -> Iterator[Finding]:
        shared: Counter[int] = Counter()
        keys = chain[_GameKey](signatures, zip(signatures, repeat(event.date)))
        for key in filter(self.first_with.__contains__, keys):
            shared.update([self.first_with[key], *self.others_with.get(key, ())])
        scored = any(game.scores for section in event.sections for game in section.games)
        for number, count in shared.most_common(5):
            other = self.events[number]
            if event.is_single_game and other.is_single_game:
                continue
            same_moment = other.date == event.date and (
                other.time == event.time or None in (other.time, event.time)
            )
            if same_moment and identity(other) != identity(event):
                convincing = 1 if scored else 3
            else:
                convincing = CONVINCING_SCORED if scored else CONVINCING_PLAIN
            if count >= max(convincing, SHARE * min(len(signatures), self.sizes[number])):
                yield _duplicate(event, other, count, len(signatures))
                return

    def without_rounds(self, event: Event) -> Iterator[Finding]:
        """Find a grid's games in a tournament of the same day that has rounds, and the reverse."""
        for other in self.large_by_day.get(event.date, ()) if _is_large(event) else ():
            if identity(other) != identity(event) and (count := shared_with_grid(event, other)):
                yield _duplicate(event, other, count, len(signatures(event, by_round=False)))
                return

    def same_day(self, event: Event) -> Iterator[Finding]:
        numbers = set()
        for slot, players in self._slots(event):
            on_the_day = self.by_day[slot.day]
            for number, other in chain.from_iterable(on_the_day.get(each, ()) for each in players):
                are_games = event.is_single_game and self.events[number].is_single_game
                if slot.unordered_with(other) and not are_games:
                    numbers.add(number)
        if numbers:
            others = ", ".join(event_label(self.events[number]) for number in sorted(numbers)[:5])
            text = _(
                "It shares its day and players with %(others)s, and no time says which came "
                "first. They are rated in the order of their approval."
            )
            yield Finding(text % {"others": others}, event_label(event), "same-day")

    def _slots(self, event: Event) -> Iterator[tuple[Slot, list[str]]]:
        for section in event.sections:
            players = [section.entrants[seat].id for seat in section.seated()]
            yield slot_of(self.pool, event, section), players
