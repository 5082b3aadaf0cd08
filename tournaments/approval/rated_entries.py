"""Which entries count, asked of each one: a subquery of revisions would list them all first."""

from django.db.models import F, Q

from tournaments.models import Revision

_IS_CURRENT = Q(section__revision__tournament__current=F("section__revision"))

IS_RATED = _IS_CURRENT & Q(section__revision__tournament__withdrawn=False)
"""Of an entry, as `Revision.objects.rated()` is of its revision."""
IS_STANDING = _IS_CURRENT | ~Q(section__revision__state=Revision.State.APPROVED)
"""Likewise for `Revision.objects.standing()`."""
