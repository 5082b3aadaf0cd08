"""Results that come back from an entry list's downloads.

Other programs keep none of our ids. So a list notes what each download called its entrants, and
its event's results that have those names are given its players.
"""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from zlib import crc32

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from federation.models import Pool, User
from federation.names.folding import fold
from federation.players.register import Register
from tournaments.calendar.offers import NONE
from tournaments.calendar.results import days_of
from tournaments.checks.findings import Finding, file_place
from tournaments.formats.entrants import given
from tournaments.formats.problems import Question
from tournaments.formats.records import Entrant, Event, SectionRecord
from tournaments.imports.entry_names import Entered, who_is_entered, written_key
from tournaments.models import EntryList, EntryListName
from tournaments.wording import event_title

SLACK = dt.timedelta(days=14)
"""How far a list's day may be from the days of its results."""
ENTRY_LIST = "entry-list"
"""The findings' key."""
OPTION = "entry_list"
"""Of the command and the API."""


class _Downloaded:
    """An entry list, by the names in its downloads."""

    def __init__(self, entry_list: EntryList, pool: Pool) -> None:
        self.entry_list, self.pool = entry_list, pool

    @cached_property
    def rows(self) -> dict[str, EntryListName]:
        holders: dict[str, set[EntryListName]] = defaultdict(set)
        for row in self.entry_list.names.exclude(written=[]).select_related("player__merged_into"):
            for name, _rating in row.written:
                holders[written_key(name, self.pool)].add(row)
        return {key: rows.pop() for key, rows in holders.items() if len(rows) == 1}

    @cached_property
    def _entered(self) -> dict[EntryListName, Entered]:
        return {each.row: each for each in who_is_entered(self.pool, set(self.rows.values()))}

    def found_in(self, section: SectionRecord) -> dict[int, Entered]:
        """By start number. Of a line that stands twice, the list cannot say which is meant."""
        rows = {
            number: self.rows.get(written_key(each.name, self.pool))
            for number, each in section.entrants.items()
        }
        times = Counter(rows.values())
        return {
            number: self._entered[row]
            for number, row in rows.items()
            if row and times[row] == 1 and not section.entrants[number].id
        }


class _Fit:
    """What a list says of an event that has most of its names from it."""

    def __init__(self, downloaded: _Downloaded, event: Event) -> None:
        self.entry_list, self.pool, self.event = downloaded.entry_list, downloaded.pool, event
        self.found = [(each, downloaded.found_in(each)) for each in event.sections]
        names = (entrant.name for _source, entrant, _entered in self._names())
        self.register = Register(names, usernames=self.pool.has_usernames)

    def _names(self) -> Iterator[tuple[str, Entrant, Entered]]:
        for section, found in self.found:
            for number, entered in found.items():
                yield section.source, section.entrants[number], entered

    @property
    def label(self) -> str:
        own = self.entry_list
        return f"{own} · {date_format(own.day)} · {own.director}"

    def matters(self) -> bool:
        """Whether it takes anyone for someone else than their name alone would."""
        for _source, entrant, entered in self._names():
            if self.register.called(entrant.name) != ([entered.player] if entered.player else []):
                return True
            keys = {written_key(name, self.pool) for name in (entrant.name, entered.name)}
            if not entered.player and (len(keys) > 1 or entered.row.others):
                return True
        return False

    def warnings(self) -> Iterator[Finding]:
        """Of names that have become another player's, and lines that were given to another."""
        text = _("“%(name)s” is taken for %(player)s, as the entry list says. Is that right?")
        for source, entrant, entered in self._names():
            is_taken = any(each != entered.player for each in self.register.called(entrant.name))
            words = set(fold(f"{entered.name} {entered.row.name}").split())
            if is_taken or words.isdisjoint(fold(entrant.name).split()):
                who = entered.player.label if entered.player else entered.name
                said, origin = text % {"name": entrant.name, "player": who}, (source, entrant.line)
                yield Finding(said, file_place(*origin), ENTRY_LIST, origin=origin)

    def seeded(self) -> Event:
        sections = []
        for section, found in self.found:
            known = {n: _as_entered(section.entrants[n], each) for n, each in found.items()}
            sections.append(replace(section, entrants={**section.entrants, **known}))
        return replace(self.event, sections=sections)


def _as_entered(entrant: Entrant, entered: Entered) -> Entrant:
    """A file's entrant as the list knows them, without the rating that came from the list."""
    seeded_at = [rating for _name, rating in entered.row.written]
    return replace(
        entrant,
        name=entered.name,
        id=entered.record.public_id if entered.record else "",
        details={**given(club=entered.row.club), **entrant.details},
        rating=None if entrant.rating in seeded_at else entrant.rating,
        is_newcomer=entered.is_newcomer,
    )


@dataclass
class Seeded:
    events: list[Event] = field(default_factory=list)
    """With their entry lists' people for entrants."""
    entry_lists: list[EntryList] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    def add(self, event: Event, fit: _Fit | None) -> None:
        self.events.append(fit.seeded() if fit else event)
        if fit:
            self.findings += fit.warnings()
            if fit.entry_list not in self.entry_lists:
                self.entry_lists.append(fit.entry_list)


def as_seeded(
    pool: Pool, events: Sequence[Event], by: User | None, answers: Mapping[str, str] | str
) -> Seeded:
    """An event's list is the sender's one list of its days. Any other that matters is asked about.

    The same players meet week after week, so their names alone do not tell. A sender that cannot be
    asked has one answer for all: a list's id, `NONE`, or nothing.
    """
    if answers and isinstance(answers, str):
        return _as_named(pool, events, answers)
    lists = pool.entry_lists.select_related("director")
    downloaded, seeded = [_Downloaded(each, pool) for each in lists], Seeded()
    if not downloaded:
        return Seeded(list(events))
    senders = set(lists.open_to(by) if by and not by.is_token else lists)
    for event in events:
        fits = _fits(event, downloaded)
        own = [e for e in fits if e.entry_list in senders and not _apart(e.entry_list, event)]
        fits = own or fits
        fit = fits[0] if fits else None
        if len(own) != 1 and any(each.matters() for each in fits):
            offered = {str(each.entry_list.pk): each for each in fits}
            key = f"{ENTRY_LIST}-{crc32(f'{event.name} {event.date}'.encode())}"
            if isinstance(answers, str):
                fit = None
                seeded.findings.append(_refusal(event, offered))
            else:
                fit = offered.get(answers.get(key, ""))
                seeded.findings.append(_question(event, key, offered, answers.get(key, "")))
        seeded.add(event, fit)
    return seeded


def _as_named(pool: Pool, events: Sequence[Event], answer: str) -> Seeded:
    named = [_Downloaded(each, pool) for each in pool.entry_lists.all() if str(each.pk) == answer]
    seeded = Seeded()
    for event in events:
        seeded.add(event, next(iter(_fits(event, named)), None))
    if events and answer != NONE and not seeded.entry_lists:
        text = _("Entry list %(id)s is not one of this pool that fits these days and names.")
        seeded.findings.append(Finding(text % {"id": answer}, option=OPTION))
    return seeded


def _refusal(event: Event, offered: Mapping[str, _Fit]) -> Finding:
    text = _(
        "%(event)s may have been played from an entry list's files: %(lists)s. Give that list's "
        "id, or “none” to match the names as in any file, or use the upload page."
    )
    lists = (f"{pk} ({each.entry_list}, {each.entry_list.day})" for pk, each in offered.items())
    return Finding(text % {"event": event_title(event), "lists": ", ".join(lists)}, option=OPTION)


def _question(event: Event, key: str, offered: Mapping[str, _Fit], answer: str) -> Finding:
    """It is an error until it is answered."""
    choices = {pk: each.label for pk, each in offered.items()}
    choices[NONE] = _("No, match the names as in any file")
    text = _("Was %(event)s played from an entry list's files?")
    said = text % {"event": event_title(event)}
    return Finding(said, key=ENTRY_LIST * (answer in choices), question=Question(key, choices))


def _apart(entry_list: EntryList, event: Event) -> dt.timedelta:
    first, last = days_of(event)
    return max(first - entry_list.day, entry_list.day - last, dt.timedelta())


def _fits(event: Event, downloaded: Sequence[_Downloaded]) -> list[_Fit]:
    """The lists that have more than half of an event's names, the nearest in time first."""
    fits = []
    for each in downloaded:
        if event.is_single_game or _apart(each.entry_list, event) > SLACK:
            continue
        names = [e.name for part in event.sections for e in part.entrants.values() if not e.id]
        if 2 * sum(written_key(name, each.pool) in each.rows for name in names) > len(names):
            fits.append(_Fit(each, event))
    return sorted(fits, key=lambda each: _apart(each.entry_list, event))
