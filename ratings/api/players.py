"""Players, with their ratings, histories and games."""

from collections import defaultdict
from collections.abc import Iterator

from django.http import HttpRequest
from ninja import Query, Router
from ninja.errors import HttpError

from federation.models import DETAILS, Player, PlayerCategory, Pool
from federation.players.titles import awards_of, titles_held
from ratings.api import schemas
from ratings.api.games import refer_to_section, show_game
from ratings.api.lists import refer_to_list
from ratings.api.pagination import Page, Paging, page_of
from ratings.api.parameters import find_pool
from ratings.engine.replay import Rulebook
from ratings.models import HistoryRow
from ratings.queries.player_games import games_of, names_for, sides_of
from ratings.queries.positions import pools_of, position_of
from ratings.queries.starting_ratings import counted_starts
from ratings.runs.load import make_history
from ratings.visibility import public_players
from tournaments.models import Entry, prefetch_match_names

router = Router(tags=["Players"])


class Merged(Exception):
    """The id that was asked for now belongs to another record."""

    def __init__(self, survivor: Player) -> None:
        self.survivor = survivor


@router.get("/players", response=Page[schemas.Player])
def players(request: HttpRequest, paging: Query[Paging]) -> Page[schemas.Player]:
    """Everyone with an approved result, a rating, or a place on a list or in a series."""
    found = public_players().select_related("club")
    return page_of(request, paging, found, _show_all)


@router.get("/players/{id}", response=schemas.PlayerDetail)
def player(request: HttpRequest, id: str) -> schemas.PlayerDetail:
    """One player, with their ratings in each pool. A merged id redirects, here and below."""
    found = _find(id)
    ratings = [_ratings(request, found, pool) for pool in pools_of(found)]
    awards = [
        schemas.Award(title=each.title.short, name=each.title.name, date=each.day)
        for each in awards_of(found)
    ]
    [shown] = _show_all([found])
    return schemas.PlayerDetail(**dict(shown), awards=awards, ratings=ratings)


@router.get("/players/{id}/history/{pool}", response=Page[schemas.HistoryStep])
def history(
    request: HttpRequest, id: str, pool: str, paging: Query[Paging]
) -> Page[schemas.HistoryStep]:
    """Each change of the player's live rating in a pool, the latest first."""
    found, within = _find(id), find_pool(pool)
    rulebook = Rulebook(make_history(within, []))
    reasons = dict(found.set_ratings.filter(pool=within).values_list("day", "reason"))
    starts = {pk: _show_start(entry) for pk, entry in counted_starts(found, within).items()}

    def show(page: list[HistoryRow]) -> Iterator[schemas.HistoryStep]:
        prefetch_match_names(row.section.revision for row in page if row.section)
        for row in page:
            system = rulebook.on(row.day)
            yield schemas.HistoryStep(
                **dict(schemas.RatingChange.model_validate(row)),
                date=row.when,
                deviation=system.deviation(system.state_type(*row.state)),
                games=row.games,
                section=refer_to_section(row.section) if row.section else None,
                reason=None if row.section else reasons.get(row.day),
                starting_rating=starts.get(row.pk),
            )

    rows = found.history.standing().filter(pool=within).order_by("-day", "-order")
    return page_of(request, paging, rows.select_related("pool", "section__revision"), show)


@router.get("/players/{id}/games/{pool}", response=Page[schemas.Game])
def player_games(
    request: HttpRequest, id: str, pool: str, paging: Query[Paging]
) -> Page[schemas.Game]:
    """Their rated games in a pool, the latest first. No byes, forfeits or unrated games."""
    found = _find(id)

    def show(page: list[int]) -> Iterator[schemas.Game]:
        sides = sides_of(found, page)
        named = names_for(sides)
        prefetch_match_names(section.revision for section in named["sections"].values())
        seated = {
            pk: schemas.PlayerRef(id=each.public_id, name=each.name)
            for pk, each in named["players"].items()
        }
        return (show_game(named["sections"][side.section_id], side.game, seated) for side in sides)

    games = games_of(found, find_pool(pool)).values_list("pk", flat=True)
    return page_of(request, paging, list(games), show)


def _find(id: str) -> Player:
    asked = Player.objects.select_related("club").filter(public_id=id).first()
    if not asked or not public_players().filter(pk=asked.survivor.pk).exists():
        raise HttpError(404, "There is no such player.")
    if asked.merged_into_id:
        raise Merged(asked.survivor)
    return asked


def _show_all(players: list[Player]) -> Iterator[schemas.Player]:
    titles, categories = titles_held(each.public_id for each in players), defaultdict(list)
    placed = PlayerCategory.objects.filter(player__in=players)
    for pk, name in placed.values_list("player", "category__name"):
        categories[pk].append(name)
    for player in players:
        details = {each.name: player.plain_detail(each.name) for each in DETAILS if each.is_public}
        title = titles.get(player.public_id)
        yield schemas.Player(
            id=player.public_id,
            name=player.name,
            title=title.short if title else None,
            categories=sorted(categories[player.pk]),
            **details,
        )


def _show_start(entry: Entry) -> schemas.StartingRating:
    rating = float(entry.start_rating or 0)
    return schemas.StartingRating(rating=rating, games=entry.start_games, source=entry.start_source)


def _ratings(request: HttpRequest, player: Player, pool: Pool) -> schemas.PoolRatings:
    position = position_of(player, pool)
    last = position.last
    live = schemas.Rating(
        source="live",
        rating=last.after if last else None,
        deviation=position.deviation,
        rank=position.rank,
        games=last.games if last else None,
        provisional=position.provisional,
        played=last.played if last else None,
    )
    official = None
    if row := next(iter(position.official_rows), None):
        official = schemas.OfficialRating(
            listed_as=schemas.PlayerRef(id=row.player.public_id, name=row.name),
            source="official",
            official_list=refer_to_list(request, row.of),
            rating=row.rating,
            deviation=row.deviation,
            rank=row.rank,
            games=row.games,
            provisional=row.provisional,
            played=row.played,
        )
    return schemas.PoolRatings(pool=pool.slug, live=live, official=official)
