"""What undoing an import would touch. Making a plan writes nothing."""

import datetime as dt
from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from federation.database import chunks
from federation.models import Membership, Player, Pool
from federation.refusals import Refused
from ratings.engine import history as engine
from ratings.imports.undo_details import DetailsPlan
from ratings.models import Series, SetRating
from ratings.players.entries import earliest, first_days, first_days_of
from ratings.players.list_categories import categories_going
from ratings.players.memberships import periods_going, preview_periods
from ratings.players.numbering import numbers_to_take_back
from ratings.pools.set_ratings import without_set_ratings
from ratings.previews.projection import Alteration
from ratings.runs.load import stored_sections
from tournaments.approval.rated_entries import IS_RATED
from tournaments.juniors import aged, is_junior
from tournaments.leftovers import Ids, ids_in, left_by_undone
from tournaments.models import Batch, Entry, ReplacedDraft, Revision, Section
from tournaments.replaced_drafts import entered_in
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
        self.periods = periods_going(batch, self._listed.values())
        self.categories = categories_going(batch, self._listed.values())
        self.details = DetailsPlan(batch)
        self.numbers = numbers_to_take_back(batch)
        self.revisions = Revision.objects.filter(batch=batch)
        others_in = Revision.objects.filter(tournament=OuterRef("tournament")).exclude(batch=batch)
        set_aside = ReplacedDraft.objects.filter(tournament=OuterRef("tournament"))
        has_history = Exists(others_in) | Exists(set_aside)
        self.plain = self.revisions.exclude(has_history)
        """Those that are all there is to their tournaments. They can be too many to load."""
        self.imported = _with_versions(batch, self.revisions.filter(has_history))
        """The others."""
        self.typed = [revision for each in self.imported for revision in each.typed]
        self._goes = Q(batch=batch) | Q(pk__in=[each.pk for each in self.typed])
        self.going = Revision.objects.filter(self._goes)
        """The revisions that are deleted."""

    @property
    def restored(self) -> list[Revision]:
        """The versions that are rated again."""
        back = []
        for each in self.imported:
            is_approved = each.revision.state == Revision.State.APPROVED
            if is_approved and each.previous and not each.leaves_withdrawn:
                back.append(each.previous)
        return back

    @cached_property
    def drafts(self) -> dict[int, ReplacedDraft]:
        """By tournament, the draft that comes back: the last that a file replaced."""
        first = [each.revision.tournament_id for each in self.imported if not each.previous]
        drafts = {}
        for ids in chunks(first):
            for each in ReplacedDraft.objects.filter(tournament__in=ids):
                drafts[each.tournament_id] = each
        return drafts

    @property
    def made(self) -> Ids:
        """The players and clubs that were made as its revisions were edited. They go with it."""
        learnt = ids_in(self.going.exclude(learnt={}).values_list("learnt", flat=True).iterator())
        return {"player": learnt["player"], "club": learnt["club"]}

    def players(self) -> set[int]:
        """Those whose results, set ratings, periods, details or ids it takes back or puts back."""
        tournaments = self.revisions.values("tournament")
        entries = Entry.objects.filter(section__revision__tournament__in=tournaments)
        players = set(entries.order_by().values_list("player", flat=True).distinct())
        players.update(each.player_id for each in self.set_ratings)
        players.update(each.player_id for each in self.periods)
        players.update(each.player_id for each in self.categories)
        players.update(each.pk for each in self.details.restored)
        return players | {each.source.survivor.pk for each in self.numbers}

    def leaving_players(self) -> list[Player]:
        """Those who are deleted, because nothing else has them or a record merged into them."""
        loose = ids_in([self.batch.added, self.made, left_by_undone()])["player"]
        loose.update(Player.objects.filter(tentative=True).values_list("pk", flat=True))
        unused = self._unused(loose)
        for record in Player.objects.exclude(merged_into=None).select_related("merged_into"):
            if record.pk not in unused:
                unused.discard(record.survivor.pk)
        return list(Player.objects.current().in_bulk(unused).values())

    def _unused(self, players: set[int]) -> set[int]:
        """Those of these players whom nothing has once the import is undone."""
        staying = Revision.objects.exclude(self._goes)
        entered = staying.filter(sections__entries__player=OuterRef("pk"))
        idle = Player.objects.filter(~Exists(entered), listings=None, awards=None).order_by()
        idle = idle.filter(placings=None, frozen_lines=None)
        unset, unused = {each.pk for each in self.set_ratings}, set[int]()
        ended = {each.pk for each in self.periods}
        for ids in chunks(players):
            unused.update(idle.filter(pk__in=ids).values_list("pk", flat=True))
            ratings = SetRating.objects.filter(player__in=ids).values_list("player", "pk")
            unused -= {player for player, pk in ratings if pk not in unset}
            periods = Membership.objects.filter(player__in=ids).values_list("player", "pk")
            unused -= {player for player, pk in periods if pk not in ended}
        if unused:
            learnt = staying.exclude(learnt={}).values_list("learnt", flat=True)
            unused -= ids_in(chain(self._listed.values(), learnt.iterator()))["player"]
        return unused.difference(*map(entered_in, self.drafts.values()))

    def series_losing_results(self) -> list[str]:
        """The names of the series that follow their results, and have one of its tournaments."""
        losing = Series.objects.filter(events__tournament__revisions__batch=self.batch)
        return [each.name for each in losing.filter(frozen_at=None).distinct()]

    def first_days(self) -> dict[Pool, dt.date]:
        """For each pool, the first day that the undo touches.

        There can be several pools, since a draft can have been moved to another than the import's.
        """
        days = [(each.pool, each.day) for each in self.set_ratings]
        for merge in self.numbers:
            numbered = merge.source.survivor
            days += first_days(numbered.entries.all(), numbered.set_ratings.all()).items()
        approved = self.going.filter(state=Revision.State.APPROVED)
        days += first_days_of(Section.objects.filter(revision__in=approved)).items()
        for previous in self.restored:
            pool = previous.tournament.pool
            days.append((pool, first_rated_day(pool, previous)))
        return earliest(days)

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
        rated = aged(Entry.objects.filter(IS_RATED))
        entries = rated.select_related("section__revision__tournament__pool")
        remarked = []
        for ids in chunks(years):
            for entry in entries.filter(player__in=ids):
                if is_junior(years[entry.player_id], entry.section.last_day) != entry.junior:
                    remarked.append(entry)
        return remarked


def _with_versions(batch: Batch, own: QuerySet[Revision]) -> list[Imported]:
    versions = Revision.objects.filter(tournament__in=own.values("tournament")).order_by("pk")
    imported: dict[int, Imported] = {}
    latest: dict[int, Revision] = {}
    versions = versions.select_related("tournament__pool", "author")
    for revision in versions.prefetch_related("sections"):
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

    relisting = {each.pool: each for each in preview_periods(removed=plan.periods)}
    days = dict.fromkeys(relisting, dt.date.max) | days

    def of_pool(pool: Pool, since: dt.date) -> Alteration:
        rated = plan.revisions.filter(state=Revision.State.APPROVED)
        back = []
        for previous in plan.restored:
            if previous.tournament.pool == pool:
                back += [(stored_slot(pool, row), row) for row in previous.sections.all()]

        def edit(history: engine.History) -> engine.History:
            sections = []
            for each in history.sections:
                if each.id in remarked:
                    each = replace(each, juniors=each.juniors ^ remarked[each.id])
                sections.append(each)
            going = [each for each in plan.set_ratings if each.pool_id == pool.pk]
            return replace(without_set_ratings(history, pool, going), sections=sections)

        slots = [slot for slot, _row in back]
        return replace(
            relisting.get(pool) or Alteration(pool),
            since=since,
            added=list(zip(slots, stored_sections(pool, back), strict=True)),
            without=set(rated.values_list("tournament", flat=True)),
            edit=edit,
        )

    return [of_pool(pool, since) for pool, since in days.items()]
