"""What an event has and a format cannot hold, in the words of its download link."""

from collections.abc import Iterator

from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.programs import trf_writer
from tournaments.formats.records import USUAL_SCORING, Entrant, Event, GameRecord, Status


def of_sheets(event: Event) -> Iterator[str]:
    yield from _of_all(event)
    yield from _own_points(event)


def of_trf(event: Event) -> Iterator[str]:
    games = _games(event)
    yield from _of_programs(event)
    if any(game.scores for game in games):
        yield _("scores")
    if any(len(each.name) > trf_writer.LONGEST_NAME for each in _entrants(event)):
        yield _("the ends of long names")
    if any(game.status is Status.UNRATED for game in games):
        yield _("the difference between unrated games and forfeits")


def of_tou(event: Event) -> Iterator[str]:
    yield from _of_programs(event)
    if not all(each.name.isascii() for each in _entrants(event)):
        yield _("accents and letters that are not Latin")
    if event.start_date not in (None, event.date):
        yield _("the first day")
    if any(game.status is Status.BYE and game.scores for game in _games(event)):
        yield _("the spread of byes")
    if any(section.ranks() for section in event.sections):
        yield _("final ranks")
    yield from _own_points(event)


def _of_programs(event: Event) -> Iterator[str]:
    yield _("ids")
    if event.time:
        yield _("the time of day")
    if any(section.date not in (None, event.date) for section in event.sections):
        yield _("the days of sections")
    if any(game.status is Status.BYE and not game.points[0] for game in _games(event)):
        yield _("byes without points")
    yield from _of_all(event)


def _of_all(event: Event) -> Iterator[str]:
    if any(each.start for each in _entrants(event)):
        yield _("starting ratings")
    if event.tie_breaks:
        yield _("the tournament's own tie-breaks")


def _own_points(event: Event) -> Iterator[str]:
    has_bonus = any(each.bonus for each in _entrants(event))
    if has_bonus or any(section.scoring != USUAL_SCORING for section in event.sections):
        yield _("points per result and bonus points")


def _games(event: Event) -> list[GameRecord]:
    return [game for section in event.sections for game in section.games]


def _entrants(event: Event) -> list[Entrant]:
    return [each for section in event.sections for each in section.entrants.values()]
