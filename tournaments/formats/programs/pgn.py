"""Portable Game Notation: the tags of each game, gathered into a tournament per Event."""

import datetime as dt
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from federation.names.folding import name_key
from tournaments.formats import entrants, limits
from tournaments.formats.dates import Dates
from tournaments.formats.outcomes import as_forfeit, read_result
from tournaments.formats.problems import Problem, Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.programs.pgn_scanner import TaggedGame, scan
from tournaments.formats.reading import Options, Reading
from tournaments.formats.records import (
    Entrant,
    GameRecord,
    Result,
    SectionRecord,
    Status,
    in_round_order,
    round_name,
)
from tournaments.formats.titles import UNSTATED, Heading, Stated, add_event

_PLAYER_TAG = re.compile(r'(?:^|\])[ \t]*+\[(?:White|Black)[ \t]++"', re.MULTILINE)
_CHAPTER = re.compile(r"Round [0-9]+: .* - ")
_ROUND = re.compile(r"([0-9]+)(?:\.[0-9?]*)*")
_COLOURS = ("White", "Black")


@dataclass
class _Event:
    """The games with one Event tag."""

    games: list[TaggedGame] = field(default_factory=list)
    fide_ids: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """For each name, the ids given with it. Namesakes have several."""
    rounds: set[str] = field(default_factory=set)


def recognises(text: str) -> bool:
    return bool(_PLAYER_TAG.search(text[:100_000]))


def read(source_name: str, text: str, options: Options) -> Reading:
    reading = Reading("PGN")
    events = _gather(source_name, text, reading.problems)
    sections = {
        name: _Roster(source_name, event, reading.problems).section()
        for name, event in events.items()
    }
    finished = [name for name, section in sections.items() if section.games]
    if not finished and not reading.errors:
        reading.problems.append(
            Problem(_("There are no finished games in this file."), {}, source_name)
        )
    for name in finished:
        heading = _heading(source_name, name, events[name].games, options)
        add_event(reading, heading, [sections[name]], options, alone=len(events) == 1)
    return reading


def _gather(source: str, text: str, problems: list[Problem]) -> dict[str, _Event]:
    events: dict[str, _Event] = defaultdict(_Event)
    name = ""
    for game in scan(source, text, problems):
        if game.damaged:
            continue
        if "Event" in game.tags:  # Without one, a game belongs with the game before.
            name = game.tag("Event")
            if _CHAPTER.match(name[:200]):  # Lichess titles each game of a broadcast.
                name = game.tag("BroadcastName")
        event = events[name]
        event.games.append(game)
        event.rounds.add(_round(game))
        for colour in _COLOURS:
            person = _person(game, colour)
            event.fide_ids[name_key(person.name)].update(filter(None, [person.outside_id]))
        if len(event.fide_ids) > limits.ENTRANTS:
            problems.append(entrants.too_many(source, game.line))
            return {}
        if len(event.rounds) > limits.ROUNDS:
            message = _("There are more than %(limit)s rounds, which is the limit.")
            problems.append(Problem(message, {"limit": limits.ROUNDS}, source, game.line))
            return {}
    return events


class _Roster:
    """Numbers an event's players as they appear, and seats them in its games."""

    def __init__(self, source: str, event: _Event, problems: list[Problem]) -> None:
        self._source, self._event, self._problems = source, event, problems
        self._records_moves = any(game.has_moves for game in event.games)
        self._numbers: dict[tuple[str, str], int] = {}
        self._people: dict[int, Entrant] = {}

    def section(self) -> SectionRecord:
        games = []
        for tagged in self._event.games:
            try:
                if game := self._game(tagged):
                    games.append(game)
            except Unreadable as error:
                self._problems.append(error.at(self._source, tagged.line))
        self._problems += entrants.drop_shared_ids(self._people, self._source)
        return SectionRecord(
            entrants=self._people, games=in_round_order(games), source=self._source
        )

    def _game(self, tagged: TaggedGame) -> GameRecord | None:
        white, black = (self._seat(_person(tagged, colour)) for colour in _COLOURS)
        result, forfeit = _outcome(tagged)
        if white == black:
            raise Unreadable(_("%(name)s is both White and Black."), name=tagged.tag("White"))
        if result is None:
            self._warn(tagged, _("%(white)s against %(black)s has no result, and is left out."))
            return None
        if white is None or black is None:
            return _bye(tagged, white or black or 0, result, as_white=black is None)
        moves_missing = self._records_moves and not tagged.has_moves
        if moves_missing and not forfeit and result is not Result.DRAW:
            forfeit = True
            self._warn(tagged, _("%(white)s against %(black)s has no moves, so it is a forfeit."))
        status = Status.FORFEIT if forfeit else Status.PLAYED
        return GameRecord(_round(tagged), (white, black), (), result, status, line=tagged.line)

    def _seat(self, person: Entrant) -> int | None:
        """A person's start number. A dummy has none."""
        if not person.name:
            raise Unreadable(_("This game does not name both White and Black."))
        if entrants.is_dummy(person.name):
            self._problems.append(entrants.dummy_warning(person.name, self._source, person.line))
            return None
        key = name_key(person.name)
        ids = self._event.fide_ids[key]
        if not person.outside_id and len(ids) > 1:
            raise Unreadable(
                _("Several players are called %(name)s, and this game has no FIDE id to say who."),
                name=person.name,
            )
        outside_id = person.outside_id or next(iter(ids), "")
        number = self._numbers.setdefault((key, outside_id), len(self._numbers) + 1)
        known = self._people.get(number, person)
        self._people[number] = replace(
            known, outside_id=outside_id, rating=known.rating or person.rating
        )
        return number

    def _warn(self, game: TaggedGame, message: str) -> None:
        values = {"white": game.tag("White"), "black": game.tag("Black")}
        self._problems.append(Problem(message, values, self._source, game.line, warning=True))


def _person(game: TaggedGame, colour: str) -> Entrant:
    country, _club = entrants.country_and_club(game.tag(f"{colour}Country"))
    return Entrant(
        game.tag(colour),
        outside_id=entrants.outside_id(game.tag(f"{colour}FideId"), "fide"),
        details=entrants.given(country=country),
        rating=entrants.rating(game.tag(f"{colour}Elo")),
        line=game.tags.get(colour, UNSTATED).line,
    )


def _round(game: TaggedGame) -> str:
    text = game.tag("Round")
    numbered = _ROUND.fullmatch(text)
    return round_name(numbered[1]) if numbered else "" if text.startswith("?") else text


def _outcome(game: TaggedGame) -> tuple[Result | None, bool]:
    """A game's result if it is finished, and whether the result itself says forfeit."""
    text = game.tags.get("Result", UNSTATED).text or game.ending
    if not text:
        raise Unreadable(_("This game has no Result tag."))
    if forfeit := as_forfeit(text[:40]):
        return forfeit, True
    result = None if text in ("*", "?") else read_result(text[:40])
    if game.ending not in ("", "*", result):
        raise Unreadable(
            _("The Result tag says %(tag)s, but the moves end with %(ending)s."),
            tag=text,
            ending=game.ending,
        )
    return result, result is Result.NEITHER or game.tag("Termination").casefold() == "unplayed"


def _bye(game: TaggedGame, seat: int, result: Result, *, as_white: bool) -> GameRecord:
    won = result is (Result.WIN if as_white else Result.LOSS)
    earned = None if won else Result.DRAW if result is Result.DRAW else Result.LOSS
    return GameRecord(_round(game), (seat,), (), earned, Status.BYE, line=game.line)


def _heading(source: str, name: str, games: list[TaggedGame], options: Options) -> Heading:
    """An event's name and days. It runs from its earliest game to its latest."""
    stated = _dates(games, "Date") or _dates(games, "UTCDate") or _dates(games, "EventDate")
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


def _dates(games: list[TaggedGame], tag: str) -> list[Stated]:
    return [game.tags[tag] for game in games if game.tag(tag) and "?" not in game.tag(tag)]
