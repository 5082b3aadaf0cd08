"""A pool's latest games."""

import datetime as dt

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext_lazy as _

from federation.database import snapshot
from federation.fields import DayField
from federation.models import Pool
from ratings.models import pool_decimals
from ratings.queries.matches import match_lines, rated_matches


class UntilForm(forms.Form):
    """The day from which a list of games goes back."""

    until = DayField(label=_("Day"), required=False)

    @property
    def day(self) -> dt.date | None:
        return self.cleaned_data["until"] if self.is_valid() else None


@snapshot()
def latest_games(request: HttpRequest, slug: str) -> HttpResponse:
    pool, until = get_object_or_404(Pool, slug=slug), UntilForm(request.GET)
    matches = rated_matches(pool, until.day).values_list("pk", flat=True)
    page = Paginator(matches, 50).get_page(request.GET.get("page"))
    context = {
        "pool": pool,
        "until": until,
        "page": page,
        "matches": match_lines(pool, list(page)),
        "decimals": pool_decimals(pool),
    }
    return render(request, "ratings/public/latest_games.html", context)
