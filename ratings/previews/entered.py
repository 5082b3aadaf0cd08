"""Some players' part of a month. What others played in it does not affect their ratings."""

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
    """The sections of these players that count and ended between two days, in rating order."""
    entries = Entry.objects.alias(day=Coalesce("section__date", "section__revision__date")).filter(
        IS_RATED,
        Q(day__range=(since, until)),
        player__in=players,
        section__revision__tournament__pool=pool,
    )
    sections = {each.section for each in entries.select_related("section__revision__tournament")}
    return sorted(((stored_slot(pool, each), each) for each in sections), key=lambda pair: pair[0])
