"""Some players' part of a month: all that their ratings in it follow from."""

import datetime as dt
from collections.abc import Collection

from django.db.models import Q
from django.db.models.functions import Coalesce

from federation.models import Pool
from tournaments.approval.rated_entries import IS_RATED
from tournaments.models import Entry, Section
from tournaments.schedule import Slot, stored_slot


def entered_sections(
    pool: Pool, players: Collection[int], since: dt.date, until: dt.date
) -> list[tuple[Slot, Section]]:
    """The sections of these players that count and ended between two days, in rating order.

    So are those of an opponent with a starting rating, since they tell whether it counts.
    """
    entries = Entry.objects.alias(day=Coalesce("section__date", "section__revision__date")).filter(
        IS_RATED,
        Q(day__range=(since, until)),
        section__revision__tournament__pool=pool,
    )
    met = Entry.objects.filter(section__in=entries.filter(player__in=players).values("section"))
    starting = entries.filter(player__in=met.values("player")).exclude(start_rating=None)
    own = entries.filter(player__in={*players, *starting.values_list("player", flat=True)})
    sections = {each.section for each in own.select_related("section__revision__tournament")}
    return sorted(((stored_slot(pool, each), each) for each in sections), key=lambda pair: pair[0])
