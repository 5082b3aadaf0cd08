"""From an upload to drafts or players, by way of one review page."""

from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Sum
from django.db.models.functions import Length
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from federation.accounts.roles import StaffRequest, requires
from federation.database import snapshot, writing
from federation.jobs.pages import LARGE_BYTES, forget_job, job_if_large
from federation.jobs.progress import Step, report
from federation.jobs.work import note_stored
from federation.models import Role
from federation.pages import posted, refusals_as_messages
from federation.refusals import Refused
from federation.templatetags.figures import figure
from ratings.imports.dry_run import DryRun, compare_with_list, preview_plan, resulting_ratings
from ratings.imports.file_ratings import VisitorRatings, accept_visitors
from ratings.imports.file_table import FILES, without_gaps
from ratings.imports.forms import (
    ReadingForm,
    ResultsReadingForm,
    field_labels,
)
from ratings.imports.holding_back import hold_back
from ratings.imports.planning import Planning
from ratings.imports.shown import refuse_unseen, stamp_of
from ratings.lists.earlier import OldListPlan, import_old_list, plan_old_list
from ratings.models import pool_decimals
from ratings.players.list_import import import_players
from ratings.players.list_plan import ListPlan, plan_list
from ratings.previews.outcomes import Outcome, Outdated, writing_as_shown
from ratings.views.staff.effects import lists_reached, outcome_of_events, shown_events_effect
from ratings.views.staff.upload_people import undoubted
from ratings.views.staff.uploads import add_files, came_from, index_download, kind_for
from tournaments.checks.findings import errors_in, warnings_in
from tournaments.formats.files import read_results
from tournaments.formats.folders.listing import LEAVE_OUT
from tournaments.formats.progress import Progress
from tournaments.formats.reading import Reading, Source
from tournaments.formats.records import SectionRecord
from tournaments.imports.announced import ask_about_announcements
from tournaments.imports.doubts import DOUBT, LINK
from tournaments.imports.marks import MARKS
from tournaments.imports.plan import ResultsPlan, plan_results
from tournaments.imports.player_lists import read_player_list
from tournaments.imports.single_games import AGAIN
from tournaments.imports.store import import_results
from tournaments.models import Revision, Upload
from tournaments.standings import LARGE_FIELD, PART, Standings, section_table

MOST_LISTED = 3_000
"""Past this, new players and sure matches are counted and not listed."""
MOST_EVENTS = 200
"""Past this, events are counted and not listed, and no more players are listed either."""
CHECKING_FROM, STORING_FROM = 25, 70
"""The percent of a job that is done when its file is read, and when its plan is made."""

Plan = ResultsPlan | ListPlan | OldListPlan


def _title_if_large(request: StaffRequest, pk: int) -> str | None:
    """Leaving takes no time, and the index is a download, which leaves the page as it is."""
    action = request.POST.get("do")
    upload = request.user.uploads.filter(pk=pk).first()
    if not upload or action in ("discard", "another") or (action == "index" and not request.FILES):
        return None
    kind_for(request, upload.content)
    size = upload.files.aggregate(size=Sum(Length("content"), default=0))["size"]
    size += sum(file.size or 0 for name in request.FILES for file in request.FILES.getlist(name))
    if size <= LARGE_BYTES:
        return None
    doing = _("Import the upload") if action in ("import", "approve") else _("Review the upload")
    return f"{doing}: {Truncator(str(upload)).chars(100)}"


@requires(Role.DIRECTOR)
@job_if_large(_title_if_large)
def review_upload(request: StaffRequest, pk: int) -> HttpResponse:
    if not Upload.objects.filter(pk=pk).exists():
        messages.info(request, _("That upload has been imported or discarded."))
        return redirect("desk")
    upload = get_object_or_404(request.user.uploads, pk=pk)
    kind = kind_for(request, upload.content)
    action = request.POST.get("do", "")
    if action in ("discard", "another"):
        with writing():
            upload.delete()
            forget_job(request)
        again = reverse(kind.address, query={"pool": upload.pool_id or "", **came_from(request)})
        return redirect(again if action == "another" else "desk")
    form = kind.reading_form(posted(request), request.FILES or None)
    if isinstance(form, ResultsReadingForm) and form.value("more"):
        add_files(request, upload, form)
        action = "read"  # Nothing is imported that the page has not shown.
    report(request, Step.READING, 0)
    progress = Progress(lambda at: report(request, Step.READING, int(at)), end=CHECKING_FROM)
    options = replace(form.options(upload.pool), progress=progress)
    sources = [Source(file.name, bytes(file.content)) for file in upload.files.all()]
    if isinstance(form, ResultsReadingForm):
        reading = read_results(sources, options)
        if action == "index":
            return index_download(form, reading)
    else:
        reading = read_player_list(sources[0], options)

    if action in ("import", "approve") and form.is_valid():
        with refusals_as_messages(request):
            if action == "approve" and upload.content == Upload.Content.RESULTS:
                return _approve(request, upload, form, reading)
            return _import(request, upload, form, reading)
    return _page(request, upload, form, reading)


def _is_answered(request: StaffRequest, plan: Plan) -> bool:
    """Whether the user has said who everyone is who is in doubt."""
    return "rest-are-new" in request.POST or all(
        each.answer for each in plan.people if each.candidates
    )


@snapshot()
def _page(
    request: StaffRequest, upload: Upload, form: ReadingForm, reading: Reading
) -> HttpResponse:
    plan = _plan(request, upload, form, reading)
    context = _results(request, form, plan) if isinstance(plan, ResultsPlan) else {}
    findings = [each for each in plan.findings if each.option != DOUBT]
    errors, options = without_gaps(errors_in(findings), reading), form.options()
    most = MOST_EVENTS if len(reading.events) > MOST_EVENTS else MOST_LISTED
    context |= {
        "upload": upload,
        "form": form,
        "reading": reading,
        "plan": plan,
        "errors": errors,
        "files": form.table.rows(reading) if isinstance(form, ResultsReadingForm) else [],
        "misread": any(
            each.option not in ("replace", LINK, LEAVE_OUT, FILES) and not each.question
            for each in errors
        ),
        "warnings": warnings_in(findings),
        "asked": {each.option for each in findings},
        "field_labels": field_labels(form.sheet_fields),
        "chosen_columns": options.columns,
        "answers": options.answers,
        "doubts": [each for each in plan.people if each.candidates],
        "undoubted": undoubted(
            [each for each in plan.people if not each.candidates],
            most,
            everyone="everyone" in request.POST,
        ),
        "most_listed": most,
        "find_url": reverse("find_candidates", args=[upload.pk]),
    }
    return render(request, f"ratings/staff/upload_{upload.content}.html", context)


def _plan(request: StaffRequest, upload: Upload, form: ReadingForm, reading: Reading) -> Plan:
    report(request, Step.CHECKING, CHECKING_FROM)
    if upload.pool:
        upload.pool.refresh_from_db()
    if upload.content == Upload.Content.RESULTS:
        return _results_plan(request, upload, form, reading)
    pool, answers = upload.pool, form.who_is_who()
    as_of, games = form.value("as_of"), form.value("games")
    if upload.content == Upload.Content.OFFICIAL:
        return plan_old_list(reading, str(upload), pool=pool, day=as_of, answers=answers)
    return plan_list(reading, str(upload), pool=pool, as_of=as_of, games=games, answers=answers)


def _results_plan(
    request: StaffRequest, upload: Upload, form: ReadingForm, reading: Reading
) -> ResultsPlan:
    assert upload.pool
    answers = form.options().answers
    plan = plan_results(
        upload.pool,
        reading,
        by=request.user,
        replacing=bool(form.value("replace")),
        marks=answers.get(MARKS, ""),
        again=answers.get(AGAIN, ""),
        struck=_struck(request),
        answers=form.who_is_who(),
        lists=answers,
    )
    ask_about_announcements(plan, answers, request.user, came_from(request).get("announced"))
    hold_back(plan, request.user)
    return plan


def _struck(request: StaffRequest) -> set[str]:
    return set(request.POST.getlist("strike") if request.user.is_officer else ())


def _accepts_ratings(request: StaffRequest, form: ReadingForm) -> bool:
    return request.user.is_officer and bool(form.value("accept_ratings"))


def _dry_run(request: StaffRequest, form: ReadingForm, plan: ResultsPlan) -> DryRun | None:
    report(request, Step.RATING, 50)
    return preview_plan(plan, accept_ratings=_accepts_ratings(request, form))


def _outcome(plan: ResultsPlan, dry_run: DryRun) -> Outcome:
    decimals, ratings = pool_decimals(plan.pool), resulting_ratings(plan, dry_run.preview.ratings)
    table = [(player.name, figure(rating, decimals)) for player, rating in ratings]
    return outcome_of_events(plan.pool, dry_run.preview, table)


def _refuse_unsettled(request: StaffRequest, plan: Plan, *, approve: bool) -> None:
    if not _is_answered(request, plan) or errors_in(plan.findings):
        raise Refused(_("Nothing is imported yet. Settle what is marked below."))
    if isinstance(plan, ResultsPlan):
        refuse_unseen(plan, request.POST.get("shown", ""), approve=approve)


def _import(
    request: StaffRequest, upload: Upload, form: ReadingForm, reading: Reading
) -> HttpResponse:
    def make() -> Plan:
        plan = _plan(request, upload, form, reading)
        _refuse_unsettled(request, plan, approve=False)
        return plan

    with Planning(make).writing() as plan:
        return _store(request, upload, form, plan, visitors=None)


def _approve(
    request: StaffRequest, upload: Upload, form: ReadingForm, reading: Reading
) -> HttpResponse:
    """Import and approve, with the ratings of the dry run if one was shown."""
    if not (request.user.is_officer or request.user.trusted):
        raise PermissionDenied
    dry_runs: list[DryRun] = []

    def make() -> ResultsPlan:
        dry_runs.clear()
        plan = _plan(request, upload, form, reading)
        assert isinstance(plan, ResultsPlan)
        dry_run = _dry_run(request, form, plan)
        _refuse_unsettled(request, plan, approve=True)
        assert dry_run
        dry_runs.append(dry_run)
        return plan

    def foretell() -> Outcome:
        plan = planning.plan()
        return _outcome(plan, dry_runs[0])

    stamp = request.POST.get("previewed")
    planning = Planning(make, is_foretold=bool(stamp))
    if not stamp:
        with planning.writing() as plan:
            return _store(request, upload, form, plan, visitors=dry_runs[0].visitors)
    try:
        with writing_as_shown(stamp, foretell, holds=planning.holds):
            plan = planning.to_store()
            return _store(request, upload, form, plan, visitors=dry_runs[0].visitors)
    except Outdated:
        raise Refused(_("Nothing is imported yet. The dry run below has changed.")) from None


def _table(request: StaffRequest, section: SectionRecord, plan: ResultsPlan) -> Standings:
    table = section_table(section, plan.events[0].event, plan.pool)
    if len(table.rows) > LARGE_FIELD and "everyone" not in request.POST:
        table.excerpt = table.rows[:PART]
    return table


def _results(request: StaffRequest, form: ReadingForm, plan: ResultsPlan) -> dict[str, Any]:
    """The games of a single event, and the ratings of a dry run if one is asked for."""
    only = plan.events[0].event if len(plan.events) == 1 else None
    sections = [each for each in only.sections if not each.is_day] if only else []
    context: dict[str, Any] = {
        "only": only,
        "struck": _struck(request),
        "tables": [(each, _table(request, each, plan)) for each in sections],
    }
    dry_run = _dry_run(request, form, plan)
    notable = sorted(plan.events, key=lambda item: not (item.is_held_back or item.stored))
    context["listed"] = notable[:MOST_EVENTS] if len(notable) > MOST_EVENTS else plan.events
    context["unlisted"] = len(plan.events) - len(context["listed"])
    context["held_back"] = sum(item.is_held_back for item in plan.incoming)
    context["shows_differences"] = _is_answered(request, plan)
    context["shown"] = stamp_of(plan, with_differences=context["shows_differences"])
    if not dry_run:
        return context
    result = dry_run.preview
    context["starts"] = result.starts
    context["lists"] = lists_reached(plan.pool, result.first_altered)
    action = request.POST.get("do")
    is_shown_anew = action == "approve" and "previewed" in request.POST
    if action != "dry-run" and not is_shown_anew:
        return context
    context |= {
        "stamp": _outcome(plan, dry_run).stamp,
        "outcome": resulting_ratings(plan, result.ratings),
        "accepted": len(dry_run.visitors.replayed),
        "effect": shown_events_effect(plan.pool, result),
        "decimals": pool_decimals(plan.pool),
    }
    for source in form.value("compare") or []:
        try:
            context["comparison"] = compare_with_list(plan, result.ratings, source)
        except Refused as refusal:
            form.add_error("compare", list(refusal.lines[:10]))
    return context


def _store(
    request: StaffRequest,
    upload: Upload,
    form: ReadingForm,
    plan: Plan,
    *,
    visitors: VisitorRatings | None,
) -> HttpResponse:
    """Store the plan. Results are approved if their `visitors` are given, and are else drafts."""
    files = str(upload)
    if not Upload.objects.filter(pk=upload.pk).delete()[0]:
        return redirect("desk")  # The button was pressed twice.
    report(request, Step.STORING, STORING_FROM)
    response = _store_plan(request, files, form, plan, visitors)
    note_stored(request, response["Location"])
    return response


def _store_plan(
    request: StaffRequest,
    files: str,
    form: ReadingForm,
    plan: Plan,
    visitors: VisitorRatings | None,
) -> HttpResponse:
    user = request.user
    if isinstance(plan, ListPlan):
        import_players(plan, files=files, by=user)
        messages.success(request, _("The list is imported."))
        return redirect("players")
    reason = form.value("reason") or ""
    if isinstance(plan, OldListPlan):
        return redirect(import_old_list(plan, reason=reason, by=user))
    approve, stored, total = visitors is not None, 0, len(plan.incoming)

    def advance(count: int) -> None:
        nonlocal stored
        stored += count
        report(request, Step.STORING, STORING_FROM + (99 - STORING_FROM) * stored // total)

    revisions = import_results(
        plan, files=files, by=user, approve=approve, reason=reason, progress=advance
    )
    if visitors is not None:
        accept_visitors(plan, visitors, revisions, by=user)
    drafts = revisions.exclude(state=Revision.State.APPROVED).count()
    if count := len(plan.incoming) - drafts:
        text = ngettext("%(count)s event is approved.", "%(count)s events are approved.", count)
        messages.success(request, text % {"count": count})
    if drafts:
        text = ngettext(
            "%(count)s draft is made, and waits to be checked and submitted.",
            "%(count)s drafts are made, and wait to be checked and submitted.",
            drafts,
        )
        messages.info(request, text % {"count": drafts})
    if not (first := revisions.first()):
        return redirect("desk")
    if len(plan.incoming) == 1:
        return redirect("review", first.pk)
    return redirect("review_batch", first.batch_id)
