"""Portable Game Notation: the games' tags as a tournament per Event, or as separate games."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from tournaments.formats import entrants, limits
from tournaments.formats.dates import Dates, Moment
from tournaments.formats.leagues import DatedGame, league_event, looks_like_league
from tournaments.formats.moments import Moments
from tournaments.formats.newest_first import ListedGame, is_read_upwards
from tournaments.formats.problems import Problem, Question, Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.programs.pgn_editions import days_of, editions
from tournaments.formats.programs.pgn_roster import Roster, variant_of
from tournaments.formats.programs.pgn_scanner import COLOURS, TaggedGame, scan, stated_dates
from tournaments.formats.programs.pgn_sites import (
    drop_unreadable_times,
    game_ids,
    is_from_site,
    names_no_tournament,
    played_at,
)
from tournaments.formats.reading import Options, Reading
from tournaments.formats.records import (
    Event,
    GameRecord,
    Kind,
    SectionRecord,
    Status,
    in_round_order,
)
from tournaments.formats.titles import UNSTATED, Heading, Stated, add_event

_PLAYER_TAG = re.compile(r'(?:^|\])[ \t]*+\[(?:White|Black)[ \t]++"', re.MULTILINE)
_CHAPTER = re.compile(r"Round [0-9]+: .* - ")
_LONGEST_TOURNAMENT = dt.timedelta(days=30)


def recognises(text: str) -> bool:
    return bool(_PLAYER_TAG.search(text[:100_000]))


def read(source_name: str, text: str, options: Options) -> Reading:
    reading = Reading("PGN")
    count = text.count("[White ")
    scanned = options.progress.over(scan(source_name, text, reading.problems), count)
    games = [game for game in scanned if not game.damaged]
    is_mixed = len(set(map(variant_of, games))) > 1
    file = _File(source_name, options, reading, is_mixed)
    by_name = _gather([game for game in games if not _is_separate(game, options)], options)
    if options.league:
        file.add_leagues(by_name)
    else:
        file.add_tournaments(by_name)
        file.add_separate([game for game in games if _is_separate(game, options)])
    if not reading.events and not reading.errors:
        reading.problems.append(
            Problem(_("There are no finished games in this file."), {}, source_name)
        )
    return reading


def _is_separate(game: TaggedGame, options: Options) -> bool:
    if options.league:
        return False
    if options.separate_games is None:
        return not options.name and is_from_site(game)
    return options.separate_games


def _gather(games: Sequence[TaggedGame], options: Options) -> dict[str, list[TaggedGame]]:
    events: dict[str, list[TaggedGame]] = defaultdict(list)
    name = ""
    for game in games:
        if "Event" in game.tags:  # Without one, a game belongs with the game before.
            name = game.tag("Event")
            if _CHAPTER.match(name[:200]):  # Lichess titles each game of a broadcast.
                name = game.tag("BroadcastName")
        if (options.name and is_from_site(game)) or (options.league and names_no_tournament(game)):
            name = ""
        events[name].append(game)
    return events


class _File:
    """Adds the events of one file to its reading."""

    def __init__(self, source: str, options: Options, reading: Reading, is_mixed: bool) -> None:
        self._source, self._options, self._reading = source, options, reading
        self._problems = reading.problems
        self._roster: Callable[[Sequence[TaggedGame]], Roster] = partial(
            Roster, source, options=options, problems=reading.problems, is_mixed=is_mixed
        )

    def add_tournaments(self, by_name: dict[str, list[TaggedGame]]) -> None:
        source, options, found = self._source, self._options, []
        for name, games in by_name.items():
            for edition in _editions(source, name, games, options, self._problems):
                if too_large := _past_limits(source, edition, options):
                    self._problems.append(too_large)
                    return
                people, records = self._roster(edition).seated()
                section = SectionRecord("", None, people, in_round_order(records.values()), source)
                found.append((_heading(source, name, edition, options), section))
                self._problems += self._league_warnings(name or options.name, edition, records)
        for heading, section in found:
            if section.games:
                add_event(self._reading, heading, [section], options, alone=len(found) == 1)

    def _league_warnings(
        self, name: str, games: Sequence[TaggedGame], records: dict[int, GameRecord]
    ) -> Iterator[Problem]:
        days = days_of(games, self._options.date_order)
        by_day = defaultdict(list)
        for index, record in records.items():
            by_day[days[index]].append(record)
        if max(days) - min(days) > _LONGEST_TOURNAMENT and looks_like_league(by_day):
            message = _(
                "“%(name)s” has a few games on each of %(days)s days, and all are rated on one. "
                "To rate each on its own day, read it as a league."
            )
            values = {"name": name or "?", "days": len(by_day)}
            line = games[0].line
            yield Problem(message, values, self._source, line, warning=True, option="league")

    def add_leagues(self, by_name: dict[str, list[TaggedGame]]) -> None:
        for stated, all_games in by_name.items():
            given = self._options.name
            if not (name := (given or stated) if len(by_name) == 1 else (stated or given)):
                message = _("The file does not name the tournament. Give its name.")
                line = all_games[0].line
                self._problems.append(Problem(message, {}, self._source, line, option="name"))
            moments, games = self._in_order(all_games)
            people, records = self._roster(games).seated()
            if dated := [DatedGame(*moments[index], game) for index, game in records.items()]:
                self._reading.events.append(league_event(name, people, dated, self._source))

    def add_separate(self, all_games: Sequence[TaggedGame]) -> None:
        moments, games = self._in_order(all_games)
        people, records = self._roster(games).seated(are_separate=True)
        ids = game_ids(games)
        for index, game in records.items():
            if game.status is Status.BYE:
                self._problems.append(entrants.bye_left_out(self._source, game.line))
                continue
            players = {1: people[game.seats[0]], 2: people[game.seats[1]]}
            only = game._replace(round="1", seats=(1, 2))
            section = SectionRecord("", None, players, [only], self._source)
            event = Event("", *moments[index], None, Kind.MATCH, [section], ids[index])
            self._reading.events.append(event)
            self._reading.separate_games = True

    def _in_order(self, games: Sequence[TaggedGame]) -> tuple[list[Moment], list[TaggedGame]]:
        """When each game was played, and the games, both from the earliest.

        A site lists the newest first, and a player's rating is taken from their first game.
        """
        options, timed = self._options, []
        dates = Dates((game.complete("Date") for game in games), options.date_order)
        moments = Moments(dates, options.zone, options.date)
        for game in games:
            self._problems += drop_unreadable_times(game, self._source)
            try:
                timed.append((played_at(game, moments, options.date), game))
            except Unreadable as error:
                self._problems.append(error.at(self._source, game.line))
        listed = (ListedGame(*at, game.line, _players(game, options)) for at, game in timed)
        if is_read_upwards(listed, self._source, options, self._problems):
            timed.reverse()
        timed.sort(key=lambda each: (each[0][0], each[0][1] or dt.time.min))
        return [moment for moment, _game in timed], [game for _moment, game in timed]


def _players(game: TaggedGame, options: Options) -> set[str]:
    return {options.key_of(game.tag(colour)) for colour in COLOURS}


def _editions(
    source: str, name: str, games: list[TaggedGame], options: Options, problems: list[Problem]
) -> list[list[TaggedGame]]:
    """The tournaments that one Event name stands for."""
    if options.name and all(map(is_from_site, games)):
        return [games]
    found = editions(games, options)
    if len(found) == 1:
        return found
    question = Question(
        f"editions:{source}:{games[0].line}",
        {"several": _("Separate tournaments"), "one": _("One tournament")},
    )
    values = {"name": name, "count": len(found)}
    line = found[1][0].line
    if options.answers.get(question.key) == "one":
        message, found = _("“%(name)s” is read as one tournament, as you chose."), [games]
    else:
        message = _(
            "“%(name)s” starts again here, after a long pause or with its rounds repeated. "
            "It is read as separate tournaments, %(count)s in all."
        )
    problems.append(Problem(message, values, source, line, warning=True, question=question))
    return found


def _past_limits(source: str, games: list[TaggedGame], options: Options) -> Problem | None:
    names, rounds = set(), set()
    for game in games:
        names |= _players(game, options)
        rounds.add(game.round)
        if len(names) > limits.ENTRANTS:
            return entrants.too_many(source, game.line)
        if len(rounds) > limits.ROUNDS:
            message = _("There are more than %(limit)s rounds, which is the limit.")
            return Problem(message, {"limit": limits.ROUNDS}, source, game.line)
    return None


def _heading(source: str, name: str, games: list[TaggedGame], options: Options) -> Heading:
    """An event's name and days. It runs from its earliest game to its latest."""
    stated = stated_dates(games).values()
    dates = Dates((date.text for date in stated), options.date_order)
    days: dict[dt.date, Stated] = {}
    last = UNSTATED
    for date in stated:
        try:
            day = dates.read(date.text)[0]
            days.setdefault(day, Stated(day.isoformat(), date.line))
        except Unreadable:
            last = date  # It could be the last day, so that is in doubt.
    first = days[min(days)] if days else UNSTATED
    if days and not last.text:
        last = days[max(days)]
    return Heading(source, games[0].line, name, first, last)
