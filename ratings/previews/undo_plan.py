"""What undoing an import would touch. Making a plan writes nothing."""

import datetime as dt
from typing import NamedTuple

from django.utils.translation import gettext as _

from federation.database import chunks
from federation.models import Pool
from federation.refusals import Refused
from tournaments.actions.imports import REPLACED_DRAFTS
from tournaments.juniors import is_junior
from tournaments.models import Batch, Entry, Revision
from tournaments.schedule import first_rated_day


class Imported(NamedTuple):
    revision: Revision
    previous: Revision | None
    """The version that it corrected."""
    replaced_draft: bool
    """That draft is gone, so this one stays in its place."""

    @property
    def leaves_withdrawn(self) -> bool:
        return self.revision.tournament.withdrawn or self.revision.reinstates


class UndoPlan:
    def __init__(self, batch: Batch) -> None:
        """Refuses an import that cannot be undone."""
        batch.refresh_from_db()
        if batch.undone_at:
            raise Refused(_("This import is already undone."))
        self.batch = batch
        self.set_ratings = list(batch.set_ratings.select_related("pool"))
        versions = Revision.objects.filter(tournament__revisions__batch=batch).order_by("pk")
        drafts = set(batch.added.get(REPLACED_DRAFTS, []))
        self.imported: list[Imported] = []
        latest: dict[int, Revision] = {}
        for revision in versions.select_related("tournament__pool").prefetch_related("sections"):
            previous = latest.get(revision.tournament_id)
            if previous and previous.batch_id == batch.pk:
                text = _(
                    "%(event)s has been corrected since. Undo or discard that correction first."
                )
                raise Refused(text % {"event": previous})
            if revision.batch_id == batch.pk:
                self.imported.append(Imported(revision, previous, revision.tournament_id in drafts))
            latest[revision.tournament_id] = revision
        self.rated = [
            each
            for each in self.imported
            if each.revision.tournament.current_id == each.revision.pk
        ]

    def first_days(self) -> dict[Pool, dt.date]:
        """By pool, since a draft can have been moved to another one than the import's."""
        days = [(each.pool, each.day) for each in self.set_ratings]
        for revision, previous, _draft in self.rated:
            pool = revision.tournament.pool
            days.append((pool, first_rated_day(pool, revision, previous)))
        return dict(sorted(days, key=lambda pair: pair[1], reverse=True))

    def remarked_entries(self) -> list[Entry]:
        """Those that become a junior's, or stop being one, as birth years are put back."""
        years = {
            int(pk): changes["birth_year"]
            for pk, changes in self.batch.overwritten.items()
            if "birth_year" in changes
        }
        entries = Entry.objects.filter(
            section__revision__in=Revision.objects.rated().filter(tournament__pool__uses_age=True)
        ).select_related("player", "section__revision__tournament__pool")
        remarked = []
        for ids in chunks(years):
            for entry in entries.filter(player__in=ids):
                old, new = years[entry.player_id]
                was_junior = is_junior(old, entry.section.last_day)
                if entry.player.birth_year == new and was_junior != entry.junior:
                    remarked.append(entry)
        return remarked
