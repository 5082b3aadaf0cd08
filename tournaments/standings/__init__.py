"""A section's table: points, then the arbiter's ranks or the tie-breaks."""

from tournaments.standings.ranks import Ranking
from tournaments.standings.rows import GameSide, StandingsRow, has_scores
from tournaments.standings.tables import (
    LARGE_FIELD,
    PART,
    Standings,
    league_table,
    section_ranking,
    section_table,
    standings,
)

__all__ = [
    "LARGE_FIELD",
    "PART",
    "GameSide",
    "Ranking",
    "Standings",
    "StandingsRow",
    "has_scores",
    "league_table",
    "section_ranking",
    "section_table",
    "standings",
]
