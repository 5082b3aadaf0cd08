"""The admin's pages: setting up, and pools with their rules."""

import datetime as dt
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
from ratings.previews.alterations import ruling
from ratings.previews.projection import Alteration
from ratings.setup import setup_token
from ratings.views.confirming import preview_then


@never_cache
@writing()
def set_up(request: HttpRequest, token: str) -> HttpResponse:
    expected = setup_token()
    if not expected or not constant_time_compare(token, expected):
        raise Http404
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
    since = timezone.localdate() if pool.live_ratings.exists() else None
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
            title = _("Order tournaments by another day")
            return preview_then(request, title, [Alteration(pool, dt.date.min)], write) or done
        write()
        messages.success(request, _("Saved."))
        return done
    if rules.is_valid():
        change = pool, rules.since_day, rules.cleaned_data
        write = partial(actions.change_rules, *change, by=user)
        return preview_then(request, _("Change the rules"), [ruling(*change)], write) or done
    if dropped := number_in(request.POST.get("drop")):
        later = get_object_or_404(pool.rules.exclude(since=dt.date.min), pk=dropped)
        write = partial(actions.drop_rules, later, by=user)
        title = _("Remove these rules")
        return preview_then(request, title, [ruling(pool, later.since, None)], write) or done
    described = [(each, described_settings(pool.system, each.settings)) for each in versions]
    context = {"pool": pool, "details": details, "rules": rules, "versions": described}
    return render(request, "ratings/pool.html", context)
