"""Events, rounds and games as they are named in messages."""

from collections.abc import Collection, Iterable
from decimal import Decimal
from fractions import Fraction

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from federation.models import TieBreak
from federation.names.folding import name_key
from federation.templatetags.figures import figure
from tournaments.formats.records import (
    Event,
    GameRecord,
    Result,
    Scoring,
    SectionRecord,
    StartingRating,
    Status,
    is_numbered,
)

_GLYPHS = {
    Fraction(1, 2): "½",
    Fraction(1, 3): "⅓",
    Fraction(2, 3): "⅔",
    Fraction(1, 4): "¼",
    Fraction(3, 4): "¾",
    Fraction(0): "",
}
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


def scoring_label(scoring: Scoring) -> str:
    text = _("win %(win)s, draw %(draw)s, loss %(loss)s, absence %(absence)s, bye %(bye)s")
    return text % {name: points_label(value) for name, value in scoring._asdict().items()}


def bonus_label(bonus: Decimal | None) -> str:
    return f"{'+' * (bonus > 0)}{points_label(bonus)}" if bonus else ""


def points_label(value: Fraction | Decimal) -> str:
    """5½ where there is a sign for the fraction, and two decimals where there is not."""
    if value < 0:
        return f"−{points_label(-value)}"
    whole, part = divmod(Fraction(value), 1)
    if part not in _GLYPHS:
        return figure(float(value), 2)
    return f"{whole or ''}{_GLYPHS[part]}" or "0"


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


def some_names(names: Collection[str], most: int = 15) -> str:
    """The first names by the alphabet, and how many more there are."""
    first = ", ".join(sorted(names, key=name_key)[:most])
    if len(names) <= most:
        return first
    return _("%(names)s and %(count)s more") % {"names": first, "count": len(names) - most}
