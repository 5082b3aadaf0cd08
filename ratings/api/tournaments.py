"""Tournaments, with their standings and games."""

from collections.abc import Iterator, Mapping
from typing import Literal

from django.db.models import F
from django.http import HttpRequest
from ninja import Query, Router
from ninja.errors import HttpError

from federation.models import Title
from federation.players.titles import HeldTitles
from ratings.api import schemas
from ratings.api.games import show_game
from ratings.api.pagination import Page, Paging, page_of
from ratings.api.parameters import find_pool
from ratings.models import HistoryRow
from ratings.queries.matches import rated_matches
from ratings.queries.results import changes_in, is_being_rated, played_sections
from ratings.visibility import public_tournaments
from tournaments.formats.records import Kind, SectionRecord
from tournaments.models import Revision, Section, Tournament, prefetch_match_names
from tournaments.standings import Standings, league_table, section_table
from tournaments.storage import load_event

router = Router(tags=["Tournaments"])


@router.get("/tournaments", response=Page[schemas.Tournament])
def tournaments(
    request: HttpRequest,
    paging: Query[Paging],
    pool: str | None = None,
    kind: Kind = Kind.TOURNAMENT,
) -> Page[schemas.Tournament]:
    """Rated and received tournaments or, with kind=match, rated matches. The latest first."""
    within = None if pool is None else find_pool(pool)
    if kind is Kind.MATCH:
        matches = rated_matches(within).values_list("pk", flat=True)
        return page_of(request, paging, matches, _show_matches)
    found = public_tournaments().filter(tournament__pool=within) if within else public_tournaments()
    return page_of(request, paging, found, lambda page: map(_show, page))


@router.get("/tournaments/{id}", response=schemas.TournamentDetail)
def tournament(request: HttpRequest, id: int) -> schemas.TournamentDetail:
    """One tournament or match, with each section's standings and rating changes."""
    revision = _find(id)
    pool, heading = revision.tournament.pool, dict(_show(revision))
    if revision.tournament.withdrawn:
        heading["withdrawal_reason"] = revision.tournament.withdrawal_reason
    heading["tie_breaks"] = revision.tie_breaks or pool.tie_breaks
    heading["own_tie_breaks"] = bool(revision.tie_breaks)
    if _state(revision) != "rated":
        return schemas.TournamentDetail(**heading)
    event = load_event(revision)
    sections, league = played_sections(revision, event), league_table(event, pool)
    tables = {row: section_table(section, event, pool) for row, section in sections.items()}
    changes = changes_in(pool, sections)
    titles = HeldTitles({row.entrant.id for table in tables.values() for row in table.rows})
    return schemas.TournamentDetail(
        **heading,
        being_rated=is_being_rated(pool, revision),
        sections=[
            schemas.Section(
                position=row.position,
                name=row.name,
                date=row.last_day,
                ranking=table.ranking,
                standings=_show_table(table, changes[row], titles.on(row.last_day)),
            )
            for row, table in tables.items()
        ],
        league=_show_table(league, {}, titles.on(revision.date)) if league else None,
    )


@router.get("/tournaments/{id}/games", response=Page[schemas.Game])
def tournament_games(request: HttpRequest, id: int, paging: Query[Paging]) -> Page[schemas.Game]:
    """Its games, forfeits and byes, by section and round. None unless it is rated."""
    games = []
    for row, section in _results(_find(id)).items():
        seated = {n: schemas.PlayerRef.model_validate(each) for n, each in section.entrants.items()}
        games += [(row, game, seated) for game in section.games]
    return page_of(request, paging, games, lambda page: (show_game(*each) for each in page))


def _show_matches(tournament_ids: list[int]) -> Iterator[schemas.Tournament]:
    current = Tournament.objects.filter(pk__in=tournament_ids).values("current")
    revisions = list(Revision.objects.filter(pk__in=current).select_related("tournament__pool"))
    prefetch_match_names(revisions)
    by_id = {revision.tournament_id: revision for revision in revisions}
    return (_show(by_id[pk]) for pk in tournament_ids)


def _find(id: int) -> Revision:
    withdrawn = Revision.objects.filter(tournament__withdrawn=True, tournament__current=F("pk"))
    known = (Revision.objects.public() | withdrawn).select_related("tournament__pool")
    if not (revision := known.filter(tournament__pk=id).first()):
        raise HttpError(404, "There is no such tournament.")
    prefetch_match_names([revision])
    return revision


def _state(revision: Revision) -> Literal["rated", "received", "withdrawn"]:
    if revision.tournament.withdrawn:
        return "withdrawn"
    return "rated" if revision.tournament.current_id else "received"


def _results(revision: Revision) -> dict[Section, SectionRecord]:
    return played_sections(revision, load_event(revision)) if _state(revision) == "rated" else {}


def _show(revision: Revision) -> schemas.Tournament:
    return schemas.Tournament(
        id=revision.tournament_id,
        pool=revision.tournament.pool.slug,
        kind=Kind(revision.kind),
        name=str(revision),
        date=revision.date,
        start_date=revision.start_date,
        state=_state(revision),
    )


def _show_table(
    table: Standings, changes: Mapping[str, HistoryRow], held: Mapping[str, Title]
) -> list[schemas.Standing]:
    titles = {id: title.short for id, title in held.items()}
    rated = {id: schemas.RatingChange.model_validate(row) for id, row in changes.items()}
    return [
        schemas.Standing(
            rank=row.rank,
            given_rank=row.given_rank,
            player=schemas.PlayerRef.model_validate(row.entrant),
            title=titles.get(row.entrant.id),
            points=float(row.points),
            tie_breaks={
                name.value: float(value) for name, value in table.tie_breaks_of(row).items()
            },
            rating=rated.get(row.entrant.id),
        )
        for row in table.rows
    ]
