"""Those who have reached a title's rating and have no such title yet, and the form to award it."""

import datetime as dt
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from django import forms
from django.db.models import Min, QuerySet, Window
from django.db.models.functions import RowNumber
from django.forms import BoundField
from django.utils.translation import gettext as _

from federation.fields import DayField
from federation.models import Award, Federation, Player, Title
from federation.pages import number_in
from federation.players.titles import titles_held
from federation.refusals import ChangedMeanwhile
from ratings.models import HistoryRow, LiveRating
from tournaments.models import prefetch_match_names

PER_PAGE = 100


@dataclass(frozen=True)
class Candidate:
    row: HistoryRow
    """The first that reached the rating."""
    rating_now: float | None
    lower_title: Title | None

    @property
    def day(self) -> dt.date:
        """When the rating came into force: at the end of its event, or of its month."""
        return max(self.row.day, self.row.when)


def _reaching(title: Title) -> QuerySet[HistoryRow]:
    """The rows at or above the title's rating, of those who hold neither it nor a higher one.

    An unfinished month has a day that is still to come, and its rating can fall again.
    """
    if not title.threshold:
        return HistoryRow.objects.none()
    rows = HistoryRow.objects.standing().filter(
        pool=title.pool, after__gte=title.threshold, day__lte=Federation.today()
    )
    holders = Award.objects.filter(title__precedence__lte=title.precedence).values("player")
    return rows.filter(player__erased=False, player__merged_into=None).exclude(player__in=holders)


def players_who_reached(title: Title) -> list[int]:
    """The latest to reach it come first."""
    firsts = _reaching(title).values("player").annotate(first=Min("day"))
    return list(firsts.order_by("-first", "player_id").values_list("player", flat=True))


def candidates_among(title: Title, players: list[int]) -> list[Candidate]:
    number = Window(RowNumber(), partition_by="player", order_by=["day", "order"])
    numbered = _reaching(title).filter(player__in=players).annotate(number=number)
    firsts = HistoryRow.objects.filter(pk__in=numbered.filter(number=1).values("pk"))
    rows = list(firsts.select_related("pool", "player", "section__revision"))
    prefetch_match_names(row.section.revision for row in rows if row.section)
    live = LiveRating.objects.filter(pool=title.pool, player__in=players)
    ratings = dict(live.values_list("player", "rating"))
    held = titles_held(row.player.public_id for row in rows)
    rows.sort(key=lambda row: players.index(row.player_id))
    return [
        Candidate(row, ratings.get(row.player_id), held.get(row.player.public_id)) for row in rows
    ]


class CandidatesForm(forms.Form):
    """A tick and a date for each candidate."""

    def __init__(self, data: Any, candidates: list[Candidate]) -> None:
        super().__init__(data)
        self.candidates = candidates
        self.ticked: dict[Player, dt.date] = {}
        for each in candidates:
            player = each.row.player
            tick = forms.BooleanField(required=False)
            tick.widget.attrs["class"] = "form-check-input"
            day = DayField(required=False, initial=each.day)
            label = f"{_('Held since')}: {player}"
            day.widget.attrs |= {"class": "form-control form-control-sm", "aria-label": label}
            self.fields |= {f"tick-{player.pk}": tick, f"day-{player.pk}": day}

    @staticmethod
    def players_in(data: Mapping[str, Any]) -> list[int]:
        names = [name for name in data if name.startswith("day-")]
        return [number_in(name.removeprefix("day-")) for name in names[:PER_PAGE]]

    def rows(self) -> Iterator[tuple[Candidate, BoundField, BoundField]]:
        for each in self.candidates:
            yield each, self[f"tick-{each.row.player_id}"], self[f"day-{each.row.player_id}"]

    def clean(self) -> None:
        if any(name.startswith("tick-") and name not in self.fields for name in self.data):
            raise forms.ValidationError(str(ChangedMeanwhile()))
        for each, tick, day in self.rows():
            if self.cleaned_data[tick.name] and self.cleaned_data.get(day.name):
                self.ticked[each.row.player] = self.cleaned_data[day.name]
            elif self.cleaned_data[tick.name] and day.name not in self.errors:
                self.add_error(day.name, day.field.error_messages["required"])
        if not self.ticked and not self.errors:
            raise forms.ValidationError(_("That is nobody. Choose at least one player."))
