"""The lines of a player's history: each change with what was played for it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import Q
from django.utils.translation import gettext as _

from federation.models import Player, Pool
from ratings.engine.protocol import Period
from ratings.models import HistoryRow, SetRating, traits_of
from ratings.queries.player_games import SECTION_DAY, PlayerGame, rated_entries
from ratings.queries.results import step_key
from tournaments.formats.records import POINT, Tally
from tournaments.models import Game, Section, prefetch_match_names
from tournaments.storage import read_games

MOST_MATCHES_IN_A_MONTH = 5
"""Past this many, a month's line counts its unnamed matches and does not list them."""


class Played(NamedTuple):
    section: Section
    side: PlayerGame | None
    """If it is a single game."""
    opponents: list[Player]

    def __str__(self) -> str:
        if not self.side:
            return str(self.section.revision)
        names = {"names": ", ".join(map(str, self.opponents))}
        if self.side.points == 1:
            return _("Win against %(names)s") % names
        if len(self.opponents) > 1 or sum(self.side.game.points) < POINT:
            return _("Game with %(names)s") % names
        return (_("Draw with %(names)s") if self.side.points else _("Loss to %(names)s")) % names


@dataclass
class HistoryLine:
    """A row with what it rated, or with its set rating."""

    row: HistoryRow
    set_rating: SetRating | None
    played: list[Played] = field(default_factory=list)
    further_games: int = 0
    """In a month's matches that are too many to list."""
    tally: Tally | None = None


def lines_for(player: Player, pool: Pool, rows: Sequence[HistoryRow]) -> list[HistoryLine]:
    """A line for each of these rows, which are read with their sections. The latest is first."""
    rows = rows[::-1]
    set_ratings = {each.day: each for each in player.set_ratings.filter(pool=pool)}
    lines = [HistoryLine(row, set_ratings.get(row.day)) for row in rows]
    entered = _entered(player, pool, rows)
    listed: dict[int, HistoryLine] = {}
    for line in lines:
        if entries := entered.get(line.row.pk):
            line.tally = Tally(*map(sum, zip(*(each.tally for each in entries), strict=True)))
            matches = [each for each in entries if not each.name]
            if len(matches) > MOST_MATCHES_IN_A_MONTH:
                line.further_games = sum(sum(each.tally) for each in matches)
                entries = [each for each in entries if each.name]
            listed |= {each.section: line for each in entries}
    sections = {row.section.pk: row.section for row in rows if row.section}
    sections |= Section.objects.select_related("revision").in_bulk(listed.keys() - sections.keys())
    for each in _played(player, [sections[pk] for pk in listed]):
        listed[each.section.pk].played.append(each)
    return lines


class _Entered(NamedTuple):
    section: int
    name: str
    tally: Tally


def _entered(player: Player, pool: Pool, rows: Sequence[HistoryRow]) -> dict[int, list[_Entered]]:
    """By row, the player's entries that it rated, the latest first."""
    period = traits_of(pool).period
    rated = [row for row in rows if row.section_id]
    if not rated:
        return {}
    if period is Period.SECTION:
        entries = player.entries.filter(section__in=[row.section_id for row in rated])
    else:
        days = period.start(rated[-1].day), period.end(rated[0].day)
        entries = rated_entries(player, pool).alias(day=SECTION_DAY).filter(Q(day__range=days))
        entries = entries.exclude(won=0, drawn=0, lost=0)
    values = entries.values_list(
        SECTION_DAY,
        *("section", "section__revision__name", *Tally._fields),
    )
    by_step = defaultdict(list)
    for day, section, name, *counts in sorted(values, reverse=True):
        by_step[step_key(period, section, day)].append(_Entered(section, name, Tally(*counts)))
    return {row.pk: by_step[step_key(period, row.section_id, row.day)] for row in rated}


def _played(player: Player, sections: Sequence[Section]) -> list[Played]:
    games = defaultdict(list)
    unnamed = [each.pk for each in sections if not each.revision.name]
    for pk, game in read_games(Game.objects.filter(section__in=unnamed)):
        games[pk].append(game)
    sides = {}
    for pk, (game, *others) in games.items():
        if not others:
            sides[pk] = PlayerGame(pk, game, game.seats.index(player.pk))
    prefetch_match_names(each.revision for each in sections if each.pk not in sides)
    players = Player.objects.in_bulk({pk for side in sides.values() for pk in side.opponents})
    played = []
    for section in sections:
        side = sides.get(section.pk)
        played.append(Played(section, side, [players[pk] for pk in side.opponents] if side else []))
    return played
