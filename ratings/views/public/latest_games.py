"""A pool's latest games."""

import datetime as dt

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext_lazy as _

from federation.database import snapshot
from federation.fields import DayField
from federation.models import Pool
from federation.pages import number_in
from ratings.models import pool_decimals
from ratings.queries.matches import match_lines, rated_matches

PER_PAGE = 50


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
    # The pages are not numbered, since counting the games would take as long as all the rest.
    page = number_in(request.GET.get("page")) or 1
    from_here = list(matches[(page - 1) * PER_PAGE : page * PER_PAGE + 1])
    context = {
        "pool": pool,
        "until": until,
        "later": page - 1,
        "earlier": page + 1 if len(from_here) > PER_PAGE else None,
        "matches": match_lines(pool, from_here[:PER_PAGE]),
        "decimals": pool_decimals(pool),
    }
    return render(request, "ratings/public/latest_games.html", context)
