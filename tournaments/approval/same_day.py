"""The tournaments whose dates and times leave their order open."""

from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce

from tournaments.models import Revision, Section
from tournaments.schedule import stored_slot


def same_day_tournaments(revision: Revision) -> QuerySet[Revision]:
    """The rated tournaments that only their places order against this one, with it, in order."""
    pool = revision.tournament.pool
    sections = Section.objects.alias(first=Coalesce("revision__start_date", "revision__date"))
    equal = Q()
    for section in revision.sections.all():
        slot, time = stored_slot(pool, section), None if section.date else revision.time
        undated = sections.filter(
            date=None, first=slot.first_day, revision__date=slot.last_day, revision__time=time
        )
        equal |= Q(pk__in=undated.values("revision"))
        if time is None and slot.first_day == slot.last_day:
            equal |= Q(pk__in=sections.filter(date=slot.day).values("revision"))
    equals = Revision.objects.rated().filter(equal, tournament__pool=pool)
    return equals.select_related("tournament").order_by("tournament__place")
