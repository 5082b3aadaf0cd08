"""Portable Game Notation: the tags of each game, gathered into a tournament per Event."""

import datetime as dt
import re
from collections import Counter, defaultdict
from dataclasses import replace

from federation.names.folding import name_key
from tournaments.formats import entrants, limits
from tournaments.formats.dates import Dates
from tournaments.formats.outcomes import as_forfeit, read_result
from tournaments.formats.problems import Problem, Question, Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.programs.pgn_editions import editions
from tournaments.formats.programs.pgn_scanner import COLOURS, TaggedGame, scan, stated_dates
from tournaments.formats.reading import Options, Reading
from tournaments.formats.records import (
    Entrant,
    GameRecord,
    Result,
    SectionRecord,
    Status,
    in_round_order,
)
from tournaments.formats.titles import UNSTATED, Heading, Stated, add_event

_PLAYER_TAG = re.compile(r'(?:^|\])[ \t]*+\[(?:White|Black)[ \t]++"', re.MULTILINE)
_CHAPTER = re.compile(r"Round [0-9]+: .* - ")
_UNKNOWN = re.compile(r"N[.,]? ?N\.?|unknown", re.IGNORECASE)
_CASUAL = re.compile(r"(?:casual|unrated)\b.*\bgame", re.IGNORECASE)
_STANDARD = ("", "standard", "from position", "chess", "normal")


def recognises(text: str) -> bool:
    return bool(_PLAYER_TAG.search(text[:100_000]))


def read(source_name: str, text: str, options: Options) -> Reading:
    reading = Reading("PGN")
    by_name = _gather(source_name, text, reading.problems)
    variants = {_variant(game) for games in by_name.values() for game in games}
    events = []
    for name, games in by_name.items():
        for edition in _editions(source_name, name, games, options, reading.problems):
            if too_large := _past_limits(source_name, edition):
                reading.problems.append(too_large)
                return reading
            roster = _Roster(source_name, edition, reading.problems, is_mixed=len(variants) > 1)
            events.append((name, edition, roster.section()))
    if not any(section.games for _name, _games, section in events) and not reading.errors:
        reading.problems.append(
            Problem(_("There are no finished games in this file."), {}, source_name)
        )
    for name, games, section in events:
        if section.games:
            heading = _heading(source_name, name, games, options)
            add_event(reading, heading, [section], options, alone=len(events) == 1)
    return reading


def _gather(source: str, text: str, problems: list[Problem]) -> dict[str, list[TaggedGame]]:
    events: dict[str, list[TaggedGame]] = defaultdict(list)
    name = ""
    for game in scan(source, text, problems):
        if game.damaged:
            continue
        if "Event" in game.tags:  # Without one, a game belongs with the game before.
            name = game.tag("Event")
            if _CHAPTER.match(name[:200]):  # Lichess titles each game of a broadcast.
                name = game.tag("BroadcastName")
        events[name].append(game)
    return events


def _editions(
    source: str, name: str, games: list[TaggedGame], options: Options, problems: list[Problem]
) -> list[list[TaggedGame]]:
    """The tournaments that one Event name stands for."""
    found = editions(games, options.date_order)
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


def _past_limits(source: str, games: list[TaggedGame]) -> Problem | None:
    names, rounds = set(), set()
    for game in games:
        names |= {name_key(game.tag(colour)) for colour in COLOURS}
        rounds.add(game.round)
        if len(names) > limits.ENTRANTS:
            return entrants.too_many(source, game.line)
        if len(rounds) > limits.ROUNDS:
            message = _("There are more than %(limit)s rounds, which is the limit.")
            return Problem(message, {"limit": limits.ROUNDS}, source, game.line)
    return None


class _Roster:
    """Numbers an event's players as they appear, and seats them in its games."""

    def __init__(
        self, source: str, games: list[TaggedGame], problems: list[Problem], *, is_mixed: bool
    ) -> None:
        """`is_mixed` says that the file has more than one variant of chess."""
        self._source, self._games, self._problems = source, games, problems
        self._is_mixed = is_mixed
        self._records_moves = any(game.has_moves for game in games)
        self._fide_ids: dict[str, set[str]] = defaultdict(set)
        """For each name, the ids given with it. Namesakes have several."""
        for game in games:
            for person in (_person(game, colour) for colour in COLOURS):
                self._fide_ids[name_key(person.name)].update(filter(None, [person.outside_id]))
        self._numbers: dict[tuple[str, str], int] = {}
        self._people: dict[int, Entrant] = {}
        self._spellings: dict[int, Counter[str]] = defaultdict(Counter)
        self._set_apart: dict[tuple[str, str], list[int]] = defaultdict(list)
        """The lines of the casual games and the variants, by their message and variant."""

    def section(self) -> SectionRecord:
        games = []
        for tagged in self._games:
            try:
                if game := self._game(tagged):
                    games.append(game)
            except Unreadable as error:
                self._problems.append(error.at(self._source, tagged.line))
        for number, spellings in self._spellings.items():
            self._people[number] = replace(
                self._people[number], name=spellings.most_common(1)[0][0]
            )
        for (message, variant), lines in self._set_apart.items():
            values = {"variant": variant, "count": len(lines)}
            self._problems.append(Problem(message, values, self._source, lines[0], warning=True))
        self._problems += entrants.drop_shared_ids(self._people, self._source)
        return SectionRecord(
            entrants=self._people, games=in_round_order(games), source=self._source
        )

    def _game(self, tagged: TaggedGame) -> GameRecord | None:
        white, black = (self._seat(tagged, colour) for colour in COLOURS)
        result, forfeit = _outcome(tagged)
        if white is None and black is None:
            raise Unreadable(_("This game does not name both White and Black."))
        if white == black:
            message = _(
                "%(name)s is both White and Black. If they are namesakes, give each a FIDE id "
                "or a name that tells them apart."
            )
            raise Unreadable(message, name=tagged.tag("White"))
        if result is None:
            self._warn(tagged, _("%(white)s against %(black)s has no result, and is left out."))
            return None
        if white is None or black is None:
            return _bye(tagged, white or black or 0, result, as_white=black is None)
        moves_missing = self._records_moves and not tagged.has_moves
        if moves_missing and not forfeit:
            forfeit = True
            self._warn(tagged, _("%(white)s against %(black)s has no moves, so it is a forfeit."))
        status = Status.FORFEIT if forfeit else self._played(tagged)
        return GameRecord(tagged.round, (white, black), (), result, status, line=tagged.line)

    def _played(self, game: TaggedGame) -> Status:
        """Whether a game that was played is rated."""
        status, variant = Status.UNRATED, game.tag("Variant")
        if _is_casual(game):
            message, variant = _("Casual games are not rated. Here there are: %(count)s."), ""
        elif not _variant(game):
            return Status.PLAYED
        elif self._is_mixed:
            message = _(
                "Games of the variant %(variant)s are not rated, since the file has other games "
                "too. Here there are: %(count)s. To rate them, send them alone."
            )
        else:
            status = Status.PLAYED
            message = _(
                "These games are of the variant %(variant)s. Check that the pool is for it."
            )
        self._set_apart[message, variant].append(game.line)
        return status

    def _seat(self, game: TaggedGame, colour: str) -> int | None:
        """A player's start number. A dummy has none, and nor has an unknown who did not play."""
        person = _person(game, colour)
        is_unknown = not person.name or (_UNKNOWN.fullmatch(person.name) and not person.outside_id)
        if is_unknown and (game.has_moves or colour not in game.tags):
            raise Unreadable(_("This game does not name both White and Black."))
        if is_unknown or entrants.is_dummy(person.name):
            warning = entrants.dummy_warning(person.name or "?", self._source, person.line)
            self._problems.append(warning)
            return None
        key = name_key(person.name)
        ids = self._fide_ids[key]
        if not person.outside_id and len(ids) > 1:
            raise Unreadable(
                _("Several players are called %(name)s, and this game has no FIDE id to say who."),
                name=person.name,
            )
        outside_id = person.outside_id or next(iter(ids), "")
        number = self._numbers.setdefault((key, outside_id), len(self._numbers) + 1)
        self._spellings[number][person.name] += 1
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


def _variant(game: TaggedGame) -> str:
    """The variant in lower case, or nothing for ordinary chess."""
    variant = game.tag("Variant").casefold()
    if "960" in variant or variant.startswith("fischer"):
        return "chess960"
    return "" if variant in _STANDARD else variant


def _is_casual(game: TaggedGame) -> bool:
    says_unrated = game.tag("Rated").casefold() in ("false", "no", "0")
    return says_unrated or bool(_CASUAL.fullmatch(game.tag("Event")[:200]))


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
    return GameRecord(game.round, (seat,), (), earned, Status.BYE, line=game.line)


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
