"""The admin's pages for pools and their rules."""

import datetime as dt
from collections.abc import Mapping
from functools import partial
from itertools import pairwise

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from federation.accounts.roles import StaffRequest, requires
from federation.models import Pool, Role
from federation.pages import focused, number_in, posted, render_form
from ratings.models import Rules, traits_of
from ratings.pools.forms import NewPoolForm, PoolForm
from ratings.pools.rules import add_pool, change_pool, change_rules, drop_rules, preview_rules
from ratings.pools.rules_form import RulesForm
from ratings.pools.wording import described_settings, marked
from ratings.previews.projection import Alteration
from ratings.views.staff.confirming import Confirmation, preview_then


@requires(Role.ADMIN)
def pools(request: StaffRequest) -> HttpResponse:
    return render(request, "ratings/staff/pools.html")


@requires(Role.ADMIN)
def new_pool(request: StaffRequest) -> HttpResponse:
    form = NewPoolForm(posted(request))
    if form.is_valid():
        pool = add_pool(form.instance)
        messages.success(request, _("The pool is made. Check its rules before results come in."))
        return redirect("edit_pool", pool.slug)
    return render_form(request, form, _("New pool"), _("Continue to its rules"))


@requires(Role.ADMIN)
def edit_pool(request: StaffRequest, slug: str) -> HttpResponse:
    pool = get_object_or_404(Pool, slug=slug)
    action, versions = request.POST.get("do"), list(pool.rules.all())
    details = PoolForm(request.POST if action == "details" else None, instance=pool)
    edited = pool.rules.filter(pk=number_in(request.GET.get("rules"))).first()
    moved = edited if edited and not edited.is_first else None
    rules = RulesForm(
        request.POST if action == "rules" else None,
        system=pool.system,
        initial=_offered_rules(pool, versions, edited),
    )
    if moved:
        rules.move([each.since for each in versions if each != moved])
    user, done = request.user, redirect("edit_pool", slug)
    if details.is_valid():
        changed = details.changed_fields()
        write = partial(change_pool, pool, changed, by=user)
        if "order" in changed:
            return preview_then(request, partial(_ask_order, pool, details), write) or done
        write()
        messages.success(request, _("Saved."))
        return done
    if rules.is_valid():
        change = pool, rules.since_day, rules.cleaned_data
        write = partial(change_rules, *change, moved_from=moved.since if moved else None, by=user)
        return preview_then(request, partial(_ask_rules, *change, moved), write) or done
    if dropped := number_in(request.POST.get("drop")):
        later = get_object_or_404(pool.rules.exclude(since=dt.date.min), pk=dropped)
        write = partial(drop_rules, later, by=user)
        return preview_then(request, partial(_ask_to_drop, later), write) or done
    focused(rules if (rules.is_bound or edited) and not details.is_bound else details)
    described = [
        (each, described_settings(pool.system, each.settings, earlier.settings))
        for earlier, each in pairwise([versions[0], *versions])
    ]
    context = {"pool": pool, "details": details, "rules": rules, "versions": described}
    return render(request, "ratings/staff/pool.html", context)


def _ask_order(pool: Pool, details: PoolForm) -> Confirmation:
    return Confirmation(
        _("Order tournaments by another day"),
        _("Change the order"),
        _("The order is changed. The ratings follow in a moment."),
        [Alteration(pool, dt.date.min)],
        [(_("Pool"), pool), *details.described_changes()],
        concerns_everyone=True,
    )


def _ask_rules(
    pool: Pool, since: dt.date, settings: Mapping[str, object], moved: Rules | None
) -> Confirmation:
    replaced = moved or _in_force(list(pool.rules.all()), since)
    moved_from = moved.since if moved else None
    return Confirmation(
        _("Change the rules"),
        _("Change the rules"),
        _("The rules are changed. The ratings follow in a moment."),
        [preview_rules(pool, since, settings, moved_from=moved_from)],
        _facts_of(pool, since, settings, replaced, moved_from),
        concerns_everyone=True,
    )


def _ask_to_drop(later: Rules) -> Confirmation:
    pool = later.pool
    earlier = _in_force(list(pool.rules.exclude(pk=later.pk)), later.since)
    return Confirmation(
        _("Remove these rules"),
        _("Remove these rules"),
        _("The rules are changed. The ratings follow in a moment."),
        [preview_rules(pool, later.since, None)],
        _facts_of(pool, later.since, earlier.settings, later),
        concerns_everyone=True,
    )


def _in_force(versions: list[Rules], day: dt.date) -> Rules:
    return [each for each in versions if each.since <= day][-1]


def _offered_rules(pool: Pool, versions: list[Rules], edited: Rules | None) -> dict[str, object]:
    """What the form starts with: a day, and the settings that hold on that day."""
    this_period = traits_of(pool).period.start(timezone.localdate())
    usual = this_period if pool.live_ratings.exists() else dt.date.min
    day = edited.since if edited else usual
    return {**_in_force(versions, day).settings, "since": None if day == dt.date.min else day}


def _facts_of(
    pool: Pool,
    since: dt.date,
    settings: Mapping[str, object],
    replaced: Rules,
    moved_from: dt.date | None = None,
) -> list[tuple[str, object]]:
    """The settings that would hold from a day on, against those that they replace."""
    day = marked(since, moved_from or since)
    facts: list[tuple[str, object]] = [
        (_("Pool"), pool),
        (_("Applies from"), _("From the beginning") if since == dt.date.min else day),
    ]
    if later := pool.rules.filter(since__gt=since).exclude(pk=replaced.pk).first():
        facts.append((_("Later rules take over on"), later.since))
    return facts + described_settings(pool.system, settings, replaced.settings)
