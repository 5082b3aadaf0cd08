"""Reading a scale of points as people type it."""

import re
from decimal import Decimal
from itertools import pairwise

from django.forms import ValidationError
from django.utils.translation import gettext as _

from federation.names.folding import tidy

MOST_PLACES = 1_000
POINTS = r"(?:0|[1-9][0-9]{0,5})(?:[.,][0-9]{1,2}|½)?|½"


def read_points(text: str) -> Decimal:
    if not re.fullmatch(POINTS, text):
        message = _("“%(text)s” is not a number from 0 to 999999 with at most two decimals.")
        raise ValidationError(message % {"text": text[:40]})
    return Decimal(text.replace(",", ".").replace("½", ".5"))


def read_scale(text: str) -> list[Decimal]:
    """The points for first place, second place, and so on.

    A comma between digits is a decimal comma where something else parts the numbers. Otherwise
    it is whichever gives a scale, and if both do, the scale is refused.
    """
    lines = _without_places([line for line in map(tidy, text.splitlines()) if line])
    words = re.sub(r"(?<=[0-9½]) ?[-–] ?(?=[0-9½])|;", " ", " ".join(lines)).split()
    whole = [word.strip(",") for word in words if word.strip(",")]
    parted = " ".join(words).replace(",", " ").split()
    if len(words) > 1 and whole == words and all(word.count(",") < 2 for word in words):
        return _scale(whole)
    try:
        with_decimals = _scale(whole)
    except ValidationError:
        return _scale(parted)
    try:
        without = _scale(parted)
    except ValidationError:
        return with_decimals
    if without != with_decimals:
        message = _(
            "These commas can be read in two ways. Put each place's points on its own line."
        )
        raise ValidationError(message)
    return without


def _without_places(lines: list[str]) -> list[str]:
    """Lines such as "1. 25" and "2. 18" without their places."""
    found = [re.fullmatch(rf"{n}[.):]? (\S+)", line) for n, line in enumerate(lines, 1)]
    points = [each[1] for each in found if each]
    return points if len(points) == len(lines) > 1 else lines


def _scale(words: list[str]) -> list[Decimal]:
    if len(words) > MOST_PLACES:
        raise ValidationError(_("The limit is %(limit)s places.") % {"limit": MOST_PLACES})
    scale = [read_points(word) for word in words]
    for place, (above, points) in enumerate(pairwise(scale), 2):
        if points > above:
            message = _("Place %(place)s would get %(points)s, more than the place before it.")
            raise ValidationError(message % {"place": place, "points": points})
    return scale
