"""Events, rounds and games as they are named in messages."""

from collections.abc import Iterable

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from federation.models import TieBreak
from federation.templatetags.figures import figure
from tournaments.formats.records import (
    Event,
    GameRecord,
    Result,
    SectionRecord,
    StartingRating,
    Status,
    is_numbered,
)

RESULTS = {
    Result.WIN: "1–0",
    Result.DRAW: "½–½",
    Result.LOSS: "0–1",
    Result.NEITHER: "0–0",
    Result.HALF_ZERO: "½–0",
    Result.ZERO_HALF: "0–½",
}


def event_title(event: Event) -> str:
    names = (each.name for section in event.sections for each in section.entrants.values())
    return event.name or " – ".join(names) or _("Match")


def event_label(event: Event) -> str:
    return f"{event_title(event)} ({event.date})"


def round_label(name: str) -> str:
    if is_numbered(name):
        return _("Round %(number)s") % {"number": name}
    return name or _("No round")


def games_label(count: int) -> str:
    return ngettext("%(count)s game", "%(count)s games", count) % {"count": count}


def tie_breaks_label(names: Iterable[str]) -> str:
    return ", ".join(str(TieBreak(name).label) for name in names)


def start_label(start: StartingRating | None) -> str:
    """A starting rating in words, such as "1850, 40 games, Northern League"."""
    if not start:
        return ""
    games = games_label(start.games) if start.games else ""
    return ", ".join(filter(None, [figure(start.rating), games, start.source]))


def game_label(section: SectionRecord, game: GameRecord) -> str:
    """A game in words, such as "Ann Lee 412 – Bo Ek 388" or "Ann Lee – Bo Ek, 1–0, forfeit"."""
    sides = [section.entrants[seat].name for seat in game.seats]
    for index, score in enumerate(game.scores):
        sides[index] += f" {score}"
    for seat in game.abandoned:
        sides[seat - 1] += " " + _("(abandoned)")
    notes = [RESULTS[game.result]] if game.result else []
    if game.status is not Status.PLAYED:
        words = {Status.UNRATED: _("unrated"), Status.FORFEIT: _("forfeit"), Status.BYE: _("bye")}
        notes.append(words[game.status])
    return ", ".join([" – ".join(sides), *notes])
