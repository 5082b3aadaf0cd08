"""The public page of those who have gained most in a period."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext_lazy as _

from federation.database import snapshot
from federation.fields import DayField
from federation.models import Pool
from federation.pages import download
from ratings.lists.forms import FilterForm
from ratings.models import pool_decimals
from ratings.queries.improvement import USUAL_LEAST_GAMES, Gain, Improvers, period_of, settled_games
from tournaments.formats.registry import WRITERS


class PeriodForm(forms.Form):
    since = DayField(label=_("First day"), required=False)
    until = DayField(label=_("Last day"), required=False)
    least_games = forms.IntegerField(label=_("Fewest games"), required=False, min_value=1)

    def __init__(self, data: Any, pool: Pool) -> None:
        super().__init__(data)
        self.pool = pool

    def clean(self) -> None:
        data = self.cleaned_data
        self.period = period_of(self.pool, data.get("since"), data.get("until"))
        if self.period.is_empty:
            self.add_error("since", _("The first day must not be after the last, or after today."))


@snapshot()
def most_improved(request: HttpRequest, slug: str) -> HttpResponse:
    pool = get_object_or_404(Pool, slug=slug)
    form = PeriodForm({"least_games": USUAL_LEAST_GAMES, **request.GET.dict()}, pool)
    context: dict[str, Any] = {"pool": pool, "form": form, "settled": settled_games(pool)}
    if form.is_valid():
        least_games = form.cleaned_data["least_games"] or 1
        improvers = Improvers(pool, form.period, least_games)
        filters = FilterForm(request.GET, improvers.lines, form.period.last_day)
        gains, decimals = improvers.ranked(filters.filtered()), pool_decimals(pool)
        writer = WRITERS.get(request.GET.get("download", ""))
        if writer and writer.write_rows:
            name = "{}-most-improved-{}-{}".format(slug, *form.period)
            content = writer.write_rows(_rows(gains, decimals))
            return download(content, f"{name}.{writer.extension}", writer.content_type)
        context |= {
            "period": form.period,
            "filters": filters,
            "page": Paginator(gains, 50).get_page(request.GET.get("page")),
            "has_clubs_column": improvers.lines.has("club"),
            "decimals": decimals,
            "new_rules": pool.rules.filter(
                since__gt=form.period.first_day, since__lte=form.period.last_day
            ),
        }
    return render(request, "ratings/public/most_improved.html", context)


def _rows(gains: list[Gain], decimals: int) -> Iterator[list[object]]:
    headings = _("Id"), "#", _("Player"), _("Club"), _("Before"), _("After"), _("Gain"), _("Games")
    yield [*map(str, headings), str(_("Rating set"))]
    for place, line, before, after, gain, games, was_set in gains:
        figures = [Decimal(f"{each:.{decimals}f}") for each in (before, after, gain)]
        yield [
            line.public_id,
            place,
            line.name,
            line.club,
            *figures,
            games,
            str(_("Yes")) if was_set else None,
        ]
