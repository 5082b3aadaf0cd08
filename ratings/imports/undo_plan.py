"""What undoing an import would touch. Making a plan writes nothing."""

import datetime as dt
from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from django.utils.translation import gettext as _

from federation.database import chunks
from federation.models import Player, Pool
from federation.refusals import Refused
from ratings.engine import history as engine
from ratings.imports.undo_details import DetailsPlan
from ratings.models import ListRow, SetRating
from ratings.players.entries import first_days
from ratings.players.numbering import numbers_to_take_back
from ratings.pools.set_ratings import without_set_ratings
from ratings.previews.projection import Alteration
from ratings.runs.load import stored_sections
from tournaments.juniors import aged, is_junior
from tournaments.leftovers import Ids, ids_in, left_by_undone
from tournaments.models import Batch, Entry, ReplacedDraft, Revision
from tournaments.schedule import first_rated_day, stored_slot


class Imported(NamedTuple):
    revision: Revision
    previous: Revision | None
    """The version that it corrected."""
    typed: list[Revision]
    """The approved corrections that were typed into it since, and go with it."""

    @property
    def revisions(self) -> list[Revision]:
        return [self.revision, *self.typed]

    @property
    def leaves_withdrawn(self) -> bool:
        return self.revision.tournament.withdrawn or any(each.reinstates for each in self.revisions)


class UndoPlan:
    def __init__(self, batch: Batch) -> None:
        """Make the plan, or refuse an import that cannot be undone yet."""
        batch.refresh_from_db()
        if batch.undone_at:
            raise Refused(_("This import is already undone."))
        self.batch = batch
        others = Batch.objects.filter(undone_at=None).exclude(pk=batch.pk).order_by("pk")
        self._listed = dict(others.values_list("pk", "listed"))
        own = batch.set_ratings.select_related("pool").in_bulk()
        self.repeated_ratings: dict[int, list[int]] = {}
        """By another import, the set ratings that its list has too, and that become its own."""
        for other, listed in self._listed.items():
            repeated = (own.pop(pk) for pk in listed.get("setrating", []) if pk in own)
            self.repeated_ratings[other] = [each.pk for each in repeated]
        self.set_ratings = list(own.values())
        self.details = DetailsPlan(batch)
        self.numbers = numbers_to_take_back(batch)
        self.imported = _imported_by(batch)
        self.rated = [
            each for each in self.imported if each.revision.state == Revision.State.APPROVED
        ]
        self.typed = [revision for each in self.imported for revision in each.typed]

    @cached_property
    def drafts(self) -> dict[int, ReplacedDraft]:
        """By tournament, the draft that comes back: the last that a file replaced."""
        replaced = ReplacedDraft.objects.filter(tournament__revisions__batch=self.batch)
        first = {each.revision.tournament_id for each in self.imported if not each.previous}
        return {each.tournament_id: each for each in replaced if each.tournament_id in first}

    @property
    def made(self) -> Ids:
        """The players and clubs that were made as its revisions were edited. They go with it."""
        learnt = ids_in(revision.learnt for each in self.imported for revision in each.revisions)
        return {"player": learnt["player"], "club": learnt["club"]}

    def players(self) -> set[int]:
        """Those whose results, set ratings, details or ids it takes back or puts back."""
        entries = Entry.objects.filter(section__revision__tournament__revisions__batch=self.batch)
        players = set(entries.order_by().values_list("player", flat=True).distinct())
        players.update(each.player_id for each in self.set_ratings)
        players.update(each.pk for each in self.details.restored)
        return players | {each.source.survivor.pk for each in self.numbers}

    def leaving_players(self) -> list[Player]:
        """Those who are deleted, because nothing else has them or a record merged into them."""
        loose = ids_in([self.batch.added, self.made, left_by_undone()])["player"]
        loose.update(Player.objects.filter(tentative=True).values_list("pk", flat=True))
        staying = self._players_in_use()
        records = Player.objects.select_related("merged_into").in_bulk()
        for pk, record in records.items():
            if pk in staying or pk not in loose:
                staying.add(record.survivor.pk)
        return [each for pk, each in records.items() if not (pk in staying or each.merged_into_id)]

    def _players_in_use(self) -> set[int]:
        going = {revision.pk for each in self.imported for revision in each.revisions}
        learnt = Revision.objects.exclude(learnt={}).values_list("pk", "learnt")
        notes = [*self._listed.values(), *(note for pk, note in learnt if pk not in going)]
        used = ids_in(notes)["player"]
        entries = Entry.objects.order_by().values_list("player", "section__revision")
        used.update(player for player, revision in entries if revision not in going)
        unset = {each.pk for each in self.set_ratings}
        ratings = SetRating.objects.values_list("player", "pk")
        used.update(player for player, pk in ratings if pk not in unset)
        used.update(ListRow.objects.order_by().values_list("player", flat=True).distinct())
        used.update(int(pk) for draft in self.drafts.values() for pk in draft.people)
        return used

    def first_days(self) -> dict[Pool, dt.date]:
        """For each pool, the first day that the undo touches.

        There can be several pools, since a draft can have been moved to another than the import's.
        """
        days = [(each.pool, each.day) for each in self.set_ratings]
        for merge in self.numbers:
            numbered = merge.source.survivor
            days += first_days(numbered.entries.all(), numbered.set_ratings.all()).items()
        for each in self.rated:
            pool = each.revision.tournament.pool
            days.append((pool, first_rated_day(pool, each.revisions[-1], each.previous)))
        return dict(sorted(days, key=lambda pair: pair[1], reverse=True))

    def remarked_entries(self) -> list[Entry]:
        """The entries that become a junior's, or stop being one, as birth years are put back."""
        years = {}
        for player, values in self.details.restored.items():
            if "birth_year" in values:
                years[player.pk] = values["birth_year"]
        for merge in self.numbers:
            player = merge.source
            if not player.erased:
                years[player.survivor.pk] = years.get(player.pk, player.birth_year)
        rated = aged(Entry.objects.filter(section__revision__in=Revision.objects.rated()))
        entries = rated.select_related("section__revision__tournament__pool")
        remarked = []
        for ids in chunks(years):
            for entry in entries.filter(player__in=ids):
                if is_junior(years[entry.player_id], entry.section.last_day) != entry.junior:
                    remarked.append(entry)
        return remarked


def _imported_by(batch: Batch) -> list[Imported]:
    versions = Revision.objects.filter(tournament__revisions__batch=batch).order_by("pk")
    imported: dict[int, Imported] = {}
    latest: dict[int, Revision] = {}
    for revision in versions.select_related("tournament__pool").prefetch_related("sections"):
        tournament = revision.tournament_id
        if revision.batch_id == batch.pk:
            imported[tournament] = Imported(revision, latest.get(tournament), [])
        elif tournament in imported:
            _refuse_unless_typed_and_approved(revision)
            imported[tournament].typed.append(revision)
        latest[tournament] = revision
    return list(imported.values())


def _refuse_unless_typed_and_approved(correction: Revision) -> None:
    if correction.batch:
        text = _("Import %(number)s (%(files)s) has corrected %(event)s since. Undo that first.")
        values = {"number": correction.batch.pk, "files": correction.batch.files}
        raise Refused(text % {"event": correction, **values})
    if correction.state != Revision.State.APPROVED:
        text = _("%(event)s already has a correction waiting. Approve or discard that first.")
        raise Refused(text % {"event": correction})


def preview_undo(plan: UndoPlan) -> list[Alteration]:
    remarked: dict[int, set[int]] = defaultdict(set)
    entries = plan.remarked_entries()
    for entry in entries:
        remarked[entry.section_id].add(entry.player_id)
    days = plan.first_days()
    for entry in entries:
        pool = entry.section.revision.tournament.pool
        days[pool] = min(days.get(pool, dt.date.max), stored_slot(pool, entry.section).day)

    def of_pool(pool: Pool, since: dt.date) -> Alteration:
        rated = [each for each in plan.rated if each.revision.tournament.pool == pool]
        back = []
        for each in rated:
            if each.previous and not each.leaves_withdrawn:
                back += [(stored_slot(pool, row), row) for row in each.previous.sections.all()]

        def edit(history: engine.History) -> engine.History:
            sections = [
                replace(each, juniors=each.juniors ^ remarked[each.id]) for each in history.sections
            ]
            going = [each for each in plan.set_ratings if each.pool_id == pool.pk]
            return replace(without_set_ratings(history, pool, going), sections=sections)

        return Alteration(
            pool,
            since,
            added=list(zip((slot for slot, _row in back), stored_sections(back), strict=True)),
            without={each.revision.tournament_id for each in rated},
            edit=edit,
        )

    return [of_pool(pool, since) for pool, since in days.items()]
