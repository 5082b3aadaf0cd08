"""Reading pasted placings: a line for each player, with the place, the name and any points."""

import re
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby

from django.forms import ValidationError
from django.utils.translation import gettext as _

from federation.names.folding import LONGEST_NAME, fold, tidy
from ratings.models import SeriesEvent
from ratings.seasons.scales import read_points
from tournaments.formats import limits

MOST_ERRORS = 10
LONGEST_LINE = LONGEST_NAME + 80

_PLACE = re.compile(
    r"[=T]? ?(?P<first>[1-9][0-9]{0,4})(?:\.? ?[-–] ?(?P<last>[1-9][0-9]{0,4}))?"
    r"(?:st|nd|rd|th|:[ae])?(?:[ =.):;,]+|$)|=[ ;,]*"
)
_GAME_POINTS = re.compile(r"(?<![ ;,])[ ;,]+(-?[0-9]+(?:[.,][0-9]+| ?½)?|½)$")
_HEADINGS = {"place", "rank", "pos", "pl", "plats", "placering", "poradie", "miesto", fold("место")}


@dataclass
class TypedPlacing:
    line: int
    first: int
    last: int
    """Zero until it is known, unless the line gives a range."""
    name: str
    game_points: Decimal | None


def read_placings(text: str) -> list[TypedPlacing]:
    """The placings, best first. Places may be left out, as when only our own players are given."""
    lines = [(n, line) for n, line in enumerate(map(tidy, text.splitlines()), 1) if line]
    if lines and _HEADINGS.intersection(fold(lines[0][1][:20]).split()[:1]):
        del lines[0]
    if len(lines) > limits.ENTRANTS:
        raise ValidationError(_("The limit is %(limit)s entrants.") % {"limit": limits.ENTRANTS})
    if not lines:
        raise ValidationError(_("Give a line for each player, with the place and the name."))
    placings: list[TypedPlacing] = []
    errors = []
    for number, line in lines:
        try:
            placings.append(_read_line(number, line, placings[-1] if placings else None))
        except ValidationError as error:
            errors.append(on_line(number, error.messages[0]))
    placings.sort(key=lambda each: each.first)
    if errors := errors or _settle_ties(placings) + _missing_points(placings):
        raise ValidationError(errors[:MOST_ERRORS])
    return placings


def on_line(number: int, text: str) -> str:
    return _("Line %(number)s: %(text)s") % {"number": number, "text": text}


def placings_text(event: SeriesEvent) -> str:
    """Stored placings as lines to edit. Each has the id that it was entered under."""
    lines = []
    for each in event.placings.select_related("player", "entered_as"):
        points = "" if each.game_points is None else f" {each.game_points.normalize():f}"
        player = each.entered_as or each.player
        lines.append(f"{places_text(each.first, each.last)} {player.label}{points}")
    return "\n".join(lines)


def places_text(first: int, last: int) -> str:
    return str(first) if first == last else f"{first}–{last}"


def _read_line(number: int, line: str, above: TypedPlacing | None) -> TypedPlacing:
    if len(line) > LONGEST_LINE:
        raise ValidationError(_("This is too long for a name."))
    place = _PLACE.match(line)
    if place and place["first"]:
        first, last = int(place["first"]), int(place["last"] or 0)
    elif place and above:
        first, last = above.first, above.last
    else:
        raise ValidationError(_("Begin with the place, or with = for a tie with the line above."))
    name, points = line[place.end() :].rstrip(" ;,"), None
    if found := _GAME_POINTS.search(name):
        name, points = name[: found.start()], read_points(found[1].replace(" ", ""))
    name = re.sub(r"^[-–] | [-–]$", "", name).strip(' "')
    if len(name.rpartition(" (")[0] or name) > LONGEST_NAME:
        raise ValidationError(_("This is too long for a name."))
    if not fold(name):
        raise ValidationError(_("The name is missing."))
    if not name.endswith(")") and re.search(r";|[ ,][-+]?[0-9.½]+(?:[ ,]|$)", name):
        raise ValidationError(_("Give only the place, the name and, if you like, the game points."))
    return TypedPlacing(number, first, last, name, points)


def _settle_ties(placings: list[TypedPlacing]) -> list[str]:
    """Give each the last of the places that it shares. Returns what does not add up."""
    errors, taken = [], 0
    for first, equals in groupby(placings, lambda each: each.first):
        tied = list(equals)
        ranges = {each.last for each in tied if each.last}
        last = max([first + len(tied) - 1, *ranges])
        if first <= taken:
            text = _("The tie above takes the places up to %(last)s, so the next is %(next)s.")
            errors.append(on_line(tied[0].line, text % {"last": taken, "next": taken + 1}))
        elif ranges - {last}:
            text = _("These places do not fit the number of players who share them.")
            errors.append(on_line(tied[0].line, text))
        for each in tied:
            each.last = last
        taken = last
    return errors


def _missing_points(placings: list[TypedPlacing]) -> list[str]:
    without = [each for each in placings if each.game_points is None]
    if len(without) in (0, len(placings)):
        return []
    return [on_line(without[0].line, _("Give game points on every line, or on none."))]
