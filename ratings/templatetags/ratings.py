"""What templates need to know of ratings, also in the apps below this one."""

from collections.abc import Iterable, Sequence
from typing import Any

from django import template
from django.db.models import OuterRef, Q, Subquery
from django.utils.module_loading import import_string
from django.utils.translation import gettext

from federation.accounts.links import self_service_is_on
from federation.database import chunks
from federation.models import Player, Pool
from federation.templatetags.figures import whole
from ratings.engine.protocol import Period
from ratings.lists.lines import ListLine
from ratings.lists.overtaken import overtaken_lists
from ratings.models import LiveRating, OfficialList, traits_of
from ratings.previews.starting_ratings import verdicts_so_far
from ratings.queries.matches import rated_matches
from tournaments.formats.records import SectionRecord
from tournaments.imports.people import Person
from tournaments.models import Revision, Section, prefetch_match_names

register = template.Library()
register.simple_tag(verdicts_so_far)
register.simple_tag(self_service_is_on, name="following_is_on")


@register.filter
def system_title(pool: Pool) -> str:
    return gettext(traits_of(pool).title)


@register.filter
def is_monthly(pool: Pool) -> bool:
    return traits_of(pool).period is Period.MONTH


@register.filter
def has_matches(pool: Pool) -> bool:
    return rated_matches(pool).exists()


@register.filter
def is_named_by_day(section: Section) -> bool:
    return SectionRecord(section.name, section.date).is_day


@register.filter
def lacks_set_ratings(pool: Pool) -> bool:
    """Whether nobody can be rated until some ratings are set."""
    return traits_of(pool).needs_set_ratings and not pool.live_ratings.exists()


@register.filter
def has_provisional(lines: list[ListLine]) -> bool:
    return any(line.provisional for line in lines)


@register.filter
def has_rounded_ties(lines: Iterable[ListLine]) -> bool:
    """Whether some of these show the same rating, and have different ranks."""
    ratings = {line.rating for line in lines}
    return len(set(map(whole, ratings))) < len(ratings)


@register.simple_tag
def engine_table(path: str) -> list[tuple[float, Sequence[int]]]:
    """One of the engine's tables for 0.50, 0.51 …, by its dotted name, in rows of ten."""
    table = import_string(f"ratings.engine.{path}")
    return [(0.5 + start / 100, table[start : start + 10]) for start in range(0, len(table), 10)]


@register.simple_tag
def open_previews() -> Iterable[OfficialList]:
    return OfficialList.objects.filter(revision=None).select_related("pool", "run")


@register.simple_tag
def lists_to_revise(pool: Pool | None) -> Iterable[OfficialList]:
    """The overtaken lists of one pool, or of all. The earliest is first, as it is to be revised."""
    lists = overtaken_lists().order_by("pool", "cut_off")
    return lists.filter(pool=pool) if pool else lists


@register.simple_tag
def tournaments_named(things: Iterable[Any], drafts: bool = False) -> dict[int, Revision]:
    """By id, the tournaments that these changes or restatements, and their causes, name.

    Only the public ones, unless `drafts` says that the reader may see any.
    """
    named = [each for thing in things for each in (thing, getattr(thing, "cause", thing))]
    shown = Q(state=Revision.State.APPROVED) | (Q(tournament__current=None) if drafts else Q())
    revisions = Revision.objects.standing().filter(shown)
    found = list(revisions.filter(tournament__in={each.tournament_id for each in named}))
    prefetch_match_names(found)
    return {each.tournament_id: each for each in found}


@register.simple_tag
def backgrounds(pool: Pool | None, people: Iterable[Any]) -> dict[int, dict[str, Any]]:
    """By player, what tells namesakes apart: their rating in the pool and their last event.

    Takes players, entries, or the people of a file with their candidates.
    """
    players: list[Player] = []
    for each in people:
        players.append(getattr(each, "player", each))
        if isinstance(each, Person):
            players += [candidate.player for candidate in each.candidates]
    events = Revision.objects.rated().filter(sections__entries__player=OuterRef("pk"))
    last = events.order_by("-date")[:1]
    rating = LiveRating.objects.filter(pool=pool, player=OuterRef("pk")).values("rating")
    described = Player.objects.values(
        "pk",
        rating=Subquery(rating),
        event=Subquery(last.values("name")),
        day=Subquery(last.values("date")),
    )
    ids = {player.pk for player in players if player.pk}
    return {row["pk"]: dict(row) for chunk in chunks(ids) for row in described.filter(pk__in=chunk)}
