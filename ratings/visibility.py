"""Who and what the public may know of. Pages, search, the sitemap and the API all ask here."""

from functools import cache

from django.db.models import Exists, OuterRef, QuerySet

from federation.models import Club, Player, PlayerQuerySet
from ratings.models import FrozenLine, HistoryRow, ListRow, Placing
from tournaments.formats.records import Kind
from tournaments.models import Entry, Revision


def public_players() -> PlayerQuerySet:
    """The players with an approved result, a rating, or a place on a list or in a series.

    Someone who so far is only in a draft, or only in the register, is not public.
    """
    return _public_players().all()


@cache  # The query, and never its rows. It takes longer to build than to run.
def _public_players() -> PlayerQuerySet:
    own = {"player": OuterRef("pk")}
    return Player.objects.current().filter(
        Exists(HistoryRow.objects.filter(**own))
        | Exists(Entry.objects.filter(section__revision__state=Revision.State.APPROVED, **own))
        | Exists(ListRow.objects.filter(of__revision__isnull=False, **own))
        | Exists(Placing.objects.filter(**own))
        | Exists(FrozenLine.objects.filter(**own))
        | Exists(
            ListRow.objects.filter(of__revision__isnull=False, player__merged_into=OuterRef("pk"))
        )
    )


def public_clubs() -> QuerySet[Club]:
    return Club.objects.filter(Exists(public_players().filter(club=OuterRef("pk"))))


def public_tournaments() -> QuerySet[Revision]:
    return (
        Revision.objects.public()
        .filter(kind=Kind.TOURNAMENT)
        .select_related("tournament__pool")
        .order_by("-date", "-tournament__place", "-id")
    )
