"""Writing a draft's games: a round at a time, or one made a forfeit."""

import hashlib
from collections.abc import Sequence

from django.utils.translation import gettext as _

from federation.models import User
from federation.refusals import Refused
from tournaments.approval.versions import require_version
from tournaments.entry.drafts import editing_section
from tournaments.formats import limits
from tournaments.formats.records import GameRecord, Result, SectionRecord, Status
from tournaments.models import Section


class RoundChanged(Refused):
    """Someone else saved the round after this form was opened."""


def round_stamp(contents: SectionRecord, name: str) -> str:
    """A digest that changes whenever the round does. A form carries the one it was opened with."""
    games = [
        (game, [contents.entrants[seat].id for seat in game.seats])
        for game in contents.games
        if game.round == name
    ]
    return hashlib.sha256(repr(games).encode()).hexdigest()[:16]


def save_round(
    section: Section, name: str, games: Sequence[GameRecord], *, seen: str, by: User
) -> None:
    """Replace a round's games, unless it has changed since the stamp `seen`."""
    with editing_section(section, by) as contents:
        rounds: dict[str, list[GameRecord]] = {}
        for game in contents.games:
            rounds.setdefault(game.round, []).append(game)
        if round_stamp(contents, name) != seen and rounds.get(name, []) != games:
            raise RoundChanged
        if not {seat for game in games for seat in game.seats} <= contents.entrants.keys():
            raise Refused(_("An entrant was removed meanwhile. Check the names and save again."))
        rounds[name] = list(games)
        if len(rounds) > limits.ROUNDS:
            raise Refused(_("The limit is %(limit)s rounds.") % {"limit": limits.ROUNDS})
        contents.games = [game for games in rounds.values() for game in games]


def make_forfeit(section: Section, index: int, *, version: int, by: User) -> None:
    """Turn a played game into a forfeit, which counts in the standings and is not rated."""
    with editing_section(section, by) as contents:
        require_version(section.revision, version)
        game = contents.games[index]
        result = Result.NEITHER if game.scores == (0, 0) else game.result
        contents.games[index] = game._replace(status=Status.FORFEIT, result=result)
