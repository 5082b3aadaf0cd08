"""The officer's list of imports, and undoing one."""

from collections.abc import Collection
from typing import NamedTuple

import django_tables2 as tables
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from federation.accounts.roles import StaffRequest, requires
from federation.jobs.pages import LARGE_ROWS, job_if_large
from federation.jobs.progress import Step, report
from federation.jobs.work import note_stored
from federation.models import Player, Role
from federation.pages import paged, refusals_as_messages
from federation.refusals import ChangedMeanwhile
from federation.tables import WIDE_ONLY
from ratings.imports.planning import Planning
from ratings.imports.undo import carry_out_undo, finish_undo, locking_all_pools
from ratings.imports.undo_plan import UndoPlan, preview_undo
from ratings.players.memberships import is_addition_of_members
from ratings.views.staff.confirming import Confirmation, preview_then
from ratings.views.staff.effects import MOST_SHOWN
from tournaments.models import Batch, Game, Revision, prefetch_match_names

MOST_NAMED = 20


class BatchTable(tables.Table):
    at = tables.Column(gettext_lazy("When"))
    files = tables.Column(gettext_lazy("Files"), attrs={"td": {"class": "wrap"}})
    pool = tables.Column(gettext_lazy("Pool"), default="", attrs=WIDE_ONLY)
    by = tables.Column(gettext_lazy("By"), default=gettext_lazy("command line"), attrs=WIDE_ONLY)
    undo = tables.TemplateColumn(
        template_name="ratings/partials/undo_link.html", verbose_name=gettext_lazy("Undo")
    )

    class Meta:
        orderable = False
        empty_text = gettext_lazy("Nothing has been imported yet.")


@requires(Role.OFFICER)
def batches(request: StaffRequest) -> HttpResponse:
    table = paged(request, BatchTable(Batch.objects.select_related("pool", "by")))
    return render(request, "ratings/staff/imports.html", {"table": table})


class _Words(NamedTuple):
    title: str
    button: str
    done: str


def _words(batch: Batch) -> _Words:
    if is_addition_of_members(batch):
        return _Words(
            _("Undo an addition of members"), _("Undo the addition"), _("The addition is undone.")
        )
    if batch.evening:
        return _Words(
            _("Undo a club night"), _("Undo the club night"), _("The club night is undone.")
        )
    return _Words(_("Undo an import"), _("Undo the import"), _("The import is undone."))


def _title_if_large(request: StaffRequest, pk: int) -> str | None:
    batch = get_object_or_404(Batch, pk=pk)
    games = Game.objects.filter(section__revision__batch=batch).order_by()
    if max(map(len, batch.listed.values()), default=0) > LARGE_ROWS or games[LARGE_ROWS:].exists():
        return f"{_words(batch).title}: {Truncator(batch.files).chars(100)}"
    return None


@requires(Role.OFFICER)
@job_if_large(_title_if_large, afterwards=finish_undo)
def undo_import(request: StaffRequest, pk: int) -> HttpResponse:
    batch = get_object_or_404(Batch, pk=pk)
    typed: list[Revision] = []
    is_members, words = is_addition_of_members(batch), _words(batch)
    leads_to = reverse("members" if is_members else "imports")
    planning = Planning(lambda: UndoPlan(batch))

    def ask() -> Confirmation:
        report(request, Step.CHECKING, 5)
        plan = planning.plan()
        typed[:] = plan.typed
        report(request, Step.RATING, 20)
        return _ask_undo_members(plan) if is_members else _ask_undo(plan)

    def undo() -> None:
        report(request, Step.STORING, 50)
        plan = planning.to_store()
        if plan.typed != typed:  # It would delete a correction that came during the replay.
            raise ChangedMeanwhile
        carry_out_undo(plan, by=request.user)
        report(request, Step.RATING, 80)
        note_stored(request, leads_to, words.done)

    with refusals_as_messages(request):
        if shown := preview_then(request, ask, undo, within=locking_all_pools):
            return shown
        finish_undo()
    return redirect(leads_to)


def _ask_undo_members(plan: UndoPlan) -> Confirmation:
    players, periods = plan.players(), (_("Periods of membership"), len(plan.periods))
    return Confirmation(
        *_words(plan.batch),
        preview_undo(plan),
        [(_("Added"), plan.batch.files), (_("When"), plan.batch.at), periods],
        players,
        concerns_everyone=len(players) > MOST_SHOWN,
        template="ratings/staff/undo_members.html",
        gist=[periods],
    )


def _ask_undo(plan: UndoPlan) -> Confirmation:
    batch, players, leaving = plan.batch, plan.players(), plan.leaving_players()
    prefetch_match_names(plan.typed)
    revisions = [each.revision for each in plan.imported]
    replacing = [each for each in revisions if each.tournament_id in plan.drafts]
    counts: list[tuple[str, object]] = [
        (_("Events"), plan.revisions.count()),
        (_("Set ratings"), len(plan.set_ratings)),
    ]
    if plan.categories:
        counts.append((_("Added to categories"), len(plan.categories)))
    if plan.periods:
        counts.append((_("Periods of membership"), len(plan.periods)))
    named = [
        (_("Players who are deleted"), _named(leaving)),
        (_("Players whose details are put back"), _named(plan.details.restored.keys() - leaving)),
    ]
    if plan.numbers:
        named.append((_("Ids that are taken back"), str(len(plan.numbers))))
    if series := plan.series_losing_results():
        counts.append((_("Season tables that change"), ", ".join(series)))
    is_crowd = len(players) > MOST_SHOWN
    # In a crowd any game may keep someone from being deleted, and only another undo adds to them.
    people = Batch.objects.exclude(undone_at=None).count() if is_crowd else named
    return Confirmation(
        *_words(batch),
        preview_undo(plan),
        [(_("Files"), Truncator(batch.files).chars(200)), (_("When"), batch.at), *counts, *named],
        players,
        concerns_everyone=is_crowd,
        template="ratings/staff/undo_import.html",
        details={"typed": plan.typed, "replacing": replacing},
        gist=[counts, people, [each.pk for each in [*plan.typed, *replacing]]],
    )


def _named(players: Collection[Player]) -> str:
    """How many they are, and the first of their names."""
    names = sorted(each.name for each in players)
    shown = names[:MOST_NAMED] + ["…"] * (len(names) > MOST_NAMED)
    return f"{len(names)}: {', '.join(shown)}" if names else "0"
