"""Those who have gained most in a period."""

from django.http import HttpRequest
from ninja import Query, Router
from ninja.errors import ValidationError

from ratings.api.pagination import Page, Paging, page_of
from ratings.api.parameters import Day, find_pool
from ratings.api.schemas import Out, PlayerRef
from ratings.queries.improvement import USUAL_LEAST_GAMES, Gain, Improvers, period_of

router = Router(tags=["Lists"])


class Improvement(Out):
    place: int
    player: PlayerRef
    before: float
    after: float
    gain: float
    """What their games in the period gave."""
    games: int
    was_set: bool
    """Whether their rating was set in the period, so that the gain is not after minus before."""


@router.get("/pools/{slug}/most-improved", response=Page[Improvement])
def most_improved(
    request: HttpRequest,
    slug: str,
    paging: Query[Paging],
    since: Day | None = None,
    until: Day | None = None,
    least_games: int = USUAL_LEAST_GAMES,
) -> Page[Improvement]:
    """The largest gains from since to until, by default in the last year, without newcomers."""
    pool = find_pool(slug)
    period = period_of(pool, since, until)
    if period.is_empty:
        text = "It must not be after until, or after today."
        raise ValidationError([{"loc": ["query", "since"], "msg": text}])
    improvers = Improvers(pool, period, least_games)
    return page_of(
        request, paging, improvers.ranked(improvers.lines), lambda page: map(_show, page)
    )


def _show(gain: Gain) -> Improvement:
    return Improvement(
        **gain._asdict(), player=PlayerRef(id=gain.line.public_id, name=gain.line.name)
    )
