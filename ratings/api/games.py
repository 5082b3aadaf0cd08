"""A game, which looks the same in a player's games and in a tournament's."""

from collections.abc import Mapping

from ratings.api import schemas
from tournaments.formats.records import POINT, GameRecord, Status
from tournaments.models import Section


def refer_to_section(section: Section) -> schemas.SectionRef:
    return schemas.SectionRef(
        tournament_id=section.revision.tournament_id,
        tournament_name=str(section.revision),
        position=section.position,
        name=section.name,
        date=section.last_day,
    )


def show_game(
    section: Section, game: GameRecord, seated: Mapping[int, schemas.PlayerRef]
) -> schemas.Game:
    """A game as the API shows it. `seated` has the player for each number in the game's seats."""
    seats = [
        schemas.Seat(
            player=seated[number],
            points=game.points[index] / POINT,
            score=game.scores[index] if game.scores else None,
            abandoned=index + 1 in game.abandoned,
        )
        for index, number in enumerate(game.seats)
    ]
    return schemas.Game(
        section=refer_to_section(section),
        round=game.round,
        status=Status.PLAYED if game.status is Status.UNRATED else game.status,
        rated=game.status is Status.PLAYED,
        seats=seats,
    )
