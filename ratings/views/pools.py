"""The admin's pages: setting up, and pools with their rules."""

import datetime as dt
from collections.abc import Mapping
from functools import partial

from django.contrib import messages
from django.contrib.auth import login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from federation.access import BACKEND
from federation.database import writing
from federation.forms import FederationForm, FirstAdminForm
from federation.models import Federation, Pool, Role, User
from federation.pages import StaffRequest, number_in, posted, render_form, requires
from ratings.actions import pools as actions
from ratings.forms.pools import NewPoolForm, PoolForm, RulesForm, described_settings
from ratings.models import traits_of
from ratings.previews.alterations import ruling
from ratings.previews.projection import Alteration
from ratings.setup import setup_token
from ratings.views.confirming import Question, preview_then


@never_cache
def set_up(request: HttpRequest, token: str) -> HttpResponse:
    """A wrong link holds up no writer, and of two who use the right one only the first gets in."""
    _check_token(token)
    with writing():
        _check_token(token)
        return _set_up(request)


def _check_token(token: str) -> None:
    expected = setup_token()
    if not expected or not constant_time_compare(token, expected):
        raise Http404


def _set_up(request: HttpRequest) -> HttpResponse:
    data = posted(request)
    federation = FederationForm(data, instance=Federation(id=1), prefix="federation")
    admin = FirstAdminForm(data, instance=User(role=Role.ADMIN), prefix="admin")
    pool = None if Pool.objects.exists() else NewPoolForm(data, prefix="pool")
    if all([federation.is_valid(), admin.is_valid(), pool is None or pool.is_valid()]):
        federation.save()
        login(request, admin.save(), BACKEND)
        if pool is not None:
            actions.add_pool(pool.instance)
        messages.success(request, _("All set. Enter a tournament, or upload your past results."))
        return redirect("desk")
    context = {"federation_form": federation, "admin_form": admin, "pool_form": pool}
    return render(request, "ratings/set_up.html", context)


@requires(Role.ADMIN)
def pools(request: StaffRequest) -> HttpResponse:
    return render(request, "ratings/pools.html")


@requires(Role.ADMIN)
def new_pool(request: StaffRequest) -> HttpResponse:
    form = NewPoolForm(posted(request))
    if form.is_valid():
        pool = actions.add_pool(form.instance)
        messages.success(request, _("The pool is made. Check its rules before results come in."))
        return redirect("edit_pool", pool.slug)
    return render_form(request, form, _("New pool"), _("Continue to its rules"))


@requires(Role.ADMIN)
def edit_pool(request: StaffRequest, slug: str) -> HttpResponse:
    pool = get_object_or_404(Pool, slug=slug)
    action, versions = request.POST.get("do"), list(pool.rules.all())
    details = PoolForm(request.POST if action == "details" else None, instance=pool)
    this_period = traits_of(pool).period.start(timezone.localdate())
    since = this_period if pool.live_ratings.exists() else None
    rules = RulesForm(
        request.POST if action == "rules" else None,
        system=pool.system,
        initial={**versions[-1].settings, "since": since},
    )
    user, done = request.user, redirect("edit_pool", slug)
    if details.is_valid():
        changed = details.changed_fields()
        write = partial(actions.change_pool, pool, changed, by=user)
        if "order" in changed:
            question = Question(
                _("Order tournaments by another day"),
                _("Change the order"),
                _("The order is changed. The ratings follow in a moment."),
                [(_("Pool"), pool), (details["order"].label, pool.get_order_display())],
            )
            return preview_then(request, question, [Alteration(pool, dt.date.min)], write) or done
        write()
        messages.success(request, _("Saved."))
        return done
    if rules.is_valid():
        change = pool, rules.since_day, rules.cleaned_data
        write = partial(actions.change_rules, *change, by=user)
        question = Question(
            _("Change the rules"),
            _("Change the rules"),
            _("The rules are changed. The ratings follow in a moment."),
            _facts_of(*change),
        )
        return preview_then(request, question, [ruling(*change)], write) or done
    if dropped := number_in(request.POST.get("drop")):
        later = get_object_or_404(pool.rules.exclude(since=dt.date.min), pk=dropped)
        write = partial(actions.drop_rules, later, by=user)
        question = Question(
            _("Remove these rules"),
            _("Remove these rules"),
            _("The rules are changed. The ratings follow in a moment."),
            _facts_of(pool, later.since, later.settings),
        )
        return preview_then(request, question, [ruling(pool, later.since, None)], write) or done
    described = [(each, described_settings(pool.system, each.settings)) for each in versions]
    context = {"pool": pool, "details": details, "rules": rules, "versions": described}
    return render(request, "ratings/pool.html", context)


def _facts_of(
    pool: Pool, since: dt.date, settings: Mapping[str, object]
) -> list[tuple[str, object]]:
    return [
        (_("Pool"), pool),
        (_("Applies from"), _("From the beginning") if since == dt.date.min else since),
        *described_settings(pool.system, dict(settings)),
    ]
