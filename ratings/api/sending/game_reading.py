"""A request's JSON as events. Each game is read as the one row of a sheet."""

import datetime as dt
import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from django.utils.translation import gettext
from pydantic import BaseModel, ConfigDict, Field, PlainValidator, ValidationError, WithJsonSchema
from pydantic_core import PydanticCustomError

from federation.names.folding import LONGEST_NAME, tidy
from ratings.api.sending.answers import error
from tournaments.formats import limits
from tournaments.formats.bounds import check_limits
from tournaments.formats.dates import YEARS
from tournaments.formats.outcomes import both_scores, is_draw, read_score
from tournaments.formats.problems import Problem, Unreadable
from tournaments.formats.reading import Options
from tournaments.formats.records import Event, Result, Status
from tournaments.formats.sheets.headings import SEATS
from tournaments.formats.sheets.results import read_events
from tournaments.formats.sheets.statuses import read_verdict
from tournaments.formats.sheets.tables import SheetTable

MOST_GAMES = 1_000
"""Enough for that many games of four with the longest names, however JSON escapes them."""

_SOURCE = "games"
_NO_TEXT = re.compile(r"[\x00\ud800-\udfff]")


def _refusal(text: str) -> PydanticCustomError:
    return PydanticCustomError("unreadable", "{text}", {"text": text})


def _text(value: object, longest: int = LONGEST_NAME) -> str:
    """A value as a sheet's cell. Numbers are texts already, and null is a blank."""
    if value is None:
        return ""
    if not isinstance(value, str):
        raise _refusal("This must be a text or a number.")
    if _NO_TEXT.search(value):
        raise _refusal("This has a NUL or half a surrogate pair, which no text can hold.")
    if len(text := tidy(value)) > longest:
        raise _refusal(f"This is longer than {longest} characters.")
    return text


def _game_id(value: object) -> str:
    if text := _text(value, limits.GAME_ID):
        return text
    raise _refusal("A game needs an id, by which it is known when it comes again.")


def _time(value: object) -> dt.date:
    text = _text(value)
    for kind in (dt.date, dt.datetime):
        with suppress(ValueError):
            if text[4:5] == "-" and (moment := kind.fromisoformat(text.upper())).year in YEARS:
                return moment
    raise _refusal(f"“{text}” is not a possible time. Write it like 2024-03-05T18:00:00Z.")


def _score(value: object) -> str:
    if (text := _text(value)) and not is_draw(text):
        read_score(text)
    return text


def _result(value: object) -> str:
    if both_scores(text := _text(value)):
        return text
    if read_verdict(text, "", "", "") == (Result.NEITHER, Status.PLAYED):
        raise _refusal(
            "0-0 is mostly a game that was not played. Send -/- for a forfeit by both. "
            "A played 0-0 needs a file with the status played."
        )
    return text


def _rated(value: object) -> str:
    text = str(value) if isinstance(value, bool) else _text(value)
    read_verdict("", "", text, "")
    return text


def _abandoned(value: object) -> str:
    if isinstance(value, list):
        return _text(" ".join(map(_text, value)))
    if value is True:
        raise _refusal("Say who abandoned the game, by seats from 1, such as [2].")
    return _text(value or None)


def _read_by(read: Callable[[object], object]) -> PlainValidator:
    def validate(value: object) -> object:
        try:
            return read(value)
        except Unreadable as unreadable:
            raise _refusal(unreadable.at().text(gettext)) from None

    return PlainValidator(validate)


def _any_of(*types: str | dict[str, Any]) -> WithJsonSchema:
    options = [{"type": each} if isinstance(each, str) else each for each in types]
    return WithJsonSchema({"anyOf": options})


_Name = Annotated[str, _read_by(_text), _any_of("string", "null")]
_SEATS = {"type": "array", "items": {"type": "integer"}}
_TIMES = [{"type": "string", "format": each} for each in ("date-time", "date")]


class _Sent(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True, extra="forbid")


class SentPlayer(_Sent):
    id: Annotated[str, _read_by(_text), _any_of("string", "integer", "null")] = ""
    """The player's id on this site. An unknown one makes a player, who then needs a name."""
    name: _Name = ""
    """Can be left out beside a known id. An unknown name makes a player."""
    club: _Name = ""
    score: Annotated[str, _read_by(_score), _any_of("number", "null")] = ""
    """A whole number, for every player of the game or for none. 0.5 for both is a draw."""


class SentGame(_Sent):
    id: Annotated[str, _read_by(_game_id), _any_of("string", "integer")]
    """Your own, of up to 200 characters, and unique in the pool."""
    time: Annotated[dt.date, _read_by(_time), _any_of(*_TIMES)]
    """ISO 8601. One with Z or an offset is converted to the federation's time."""
    players: list[SentPlayer] = Field(min_length=2, max_length=len(SEATS))
    """Two to four. Whoever moved first stands first."""
    result: Annotated[str, _read_by(_result), _any_of("string", "null")] = ""
    """1-0, 0-1 or 1/2-1/2, or a forfeit such as +/-. It overrides the scores."""
    abandoned: Annotated[str, _read_by(_abandoned), _any_of(_SEATS, "string", "null")] = ""
    """The seats that gave up, from 1."""
    rated: Annotated[str, _read_by(_rated), _any_of("boolean", "string", "null")] = ""
    """True unless it is given."""


class SentGames(_Sent):
    games: list[SentGame] = Field(max_length=MOST_GAMES)


@dataclass
class GamesReading:
    count: int = 0
    """Of the games that were looked at, good or bad."""
    events: list[Event] = field(default_factory=list)
    """The good ones. Each one's line is its place in the request, from 1."""
    errors: list[dict[str, Any]] = field(default_factory=list)


def read_games(body: bytes, options: Options) -> GamesReading:
    """All the games that can be read, and every error in the others."""
    try:
        # As a text, a number keeps its digits however many they are.
        sent = json.loads(body, parse_int=str, parse_float=str)
    except (ValueError, RecursionError) as fault:
        return GamesReading(errors=[error(["body"], f"This is not JSON: {fault}")])
    games = sent.get("games") if isinstance(sent, dict) else None
    if not isinstance(games, list):
        return GamesReading(errors=[error(["body", "games"], 'Send {"games": […]}.')])
    if len(games) > MOST_GAMES:
        text = f"A request can have at most {MOST_GAMES} games, and this has {len(games)}."
        return GamesReading(errors=[error(["body", "games"], text)])
    reading = GamesReading(len(games))
    try:
        SentGames.model_validate(sent | {"games": []})
    except ValidationError as invalid:
        reading.errors += _errors_of(invalid, ["body"])
    for index, game in enumerate(games):
        place: list[str | int] = ["body", "games", index]
        try:
            events, faults = _read_game(SentGame.model_validate(game), index + 1, options)
        except ValidationError as invalid:
            reading.errors += _errors_of(invalid, place)
            continue
        reading.errors += [error(place, text) for text in faults]
        reading.events += [] if faults else events
    return reading


def _errors_of(invalid: ValidationError, place: list[str | int]) -> list[dict[str, Any]]:
    plainer = {"model_type": "This must be an object.", "extra_forbidden": "There is no such key."}
    return [
        error([*place, *each["loc"]], plainer.get(each["type"], each["msg"]))
        for each in invalid.errors(include_url=False, include_input=False)
    ]


def _read_game(game: SentGame, line: int, options: Options) -> tuple[list[Event], list[str]]:
    """A game's event, or what is wrong with it.

    Each has a sheet to itself, so that it is read the same whatever is sent with it.
    """
    cells = {"kind": "match", "date": _local(game.time, options.zone).isoformat()}
    cells |= {"result": game.result, "abandoned": game.abandoned, "rated": game.rated}
    for seat, player in enumerate(game.players, 1):
        if not (player.name or player.id):
            return [], [f"Player {seat} has neither a name nor an id."]
        cells |= {f"player{seat}": player.name, f"id{seat}": player.id}
        cells |= {f"club{seat}": player.club, f"score{seat}": player.score}
    columns = {name: [text] for name, text in cells.items()}
    table = SheetTable(_SOURCE, "", [line], columns, [], (), frozenset())
    problems: list[Problem] = []
    events = read_events([table], options, problems)
    for event in events:
        problems += check_limits(event, _SOURCE)
    if faults := [each.text(gettext) for each in problems if not each.warning or not events]:
        return [], faults
    if events[0].sections[0].games[0].status is Status.BYE:
        return [], ["This reads as a bye, which is no game. If it is a person, give their id."]
    return [replace(events[0], game_id=game.id)], []


def _local(moment: dt.date, zone: dt.tzinfo) -> dt.date:
    if isinstance(moment, dt.datetime) and moment.tzinfo:
        return moment.astimezone(zone).replace(tzinfo=None)
    return moment
