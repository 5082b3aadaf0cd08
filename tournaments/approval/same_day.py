"""The tournaments whose dates and times leave their order open."""

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from tournaments.models import Revision, Section
from tournaments.schedule import stored_slot


def same_day_tournaments(revision: Revision) -> QuerySet[Revision]:
    """The rated tournaments that only their places order against this one, with it, in order."""
    pool = revision.tournament.pool
    undated = Section.objects.filter(revision=OuterRef("pk"), date=None)
    events = Revision.objects.alias(first=Coalesce("start_date", "date"))
    equal = Q()
    for section in revision.sections.all():
        slot, time = stored_slot(pool, section), None if section.date else revision.time
        alike = events.filter(Exists(undated), first=slot.first_day, date=slot.last_day, time=time)
        equal |= Q(pk__in=alike.values("pk"))
        if time is None and slot.first_day == slot.last_day:
            equal |= Q(pk__in=Section.objects.filter(date=slot.day).values("revision"))
    # The sum hides the index by pool and place, along which SQLite would read the whole pool.
    equals = Revision.objects.rated().filter(equal).alias(pool=F("tournament__pool") + 0)
    return equals.filter(pool=pool.pk).select_related("tournament").order_by("tournament__place")
