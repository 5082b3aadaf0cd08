"""The forms of an entry list."""

import re
import uuid
from typing import Any

from django import forms
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from federation.fields import DayField, LineField, PlayerField
from federation.models import Player, PlayerQuerySet, Pool
from federation.names.folding import LONGEST_NAME
from ratings.models import OfficialList
from ratings.seeding.pasting import MOST_NAMES
from ratings.seeding.seeds import MOST_DIVISIONS
from tournaments.formats import limits
from tournaments.models import EntryList

_LISTS_OFFERED = 24


def _names_field(rows: int) -> forms.CharField:
    return forms.CharField(
        label=_("Names"),
        required=False,
        strip=False,
        max_length=MOST_NAMES * 300,
        widget=forms.Textarea({"rows": rows}),
        help_text=_("One to a line, or paste rows from a spreadsheet. An id will do too."),
    )


def _living() -> PlayerQuerySet:
    return Player.objects.filter(erased=False)


class DetailsForm(forms.Form):
    name = LineField(label=_("Tournament"), max_length=LONGEST_NAME)
    day = DayField(label=_("First day"))
    pool = forms.ModelChoiceField(Pool.objects.all(), label=_("Pool"), empty_label=None)
    ratings = forms.TypedChoiceField(
        label=_("Ratings"),
        required=False,
        empty_value=None,
        help_text=_(
            "A rated player who is not on an official list is seeded by their live rating."
        ),
    )
    rounds = forms.IntegerField(
        label=_("Number of rounds"),
        required=False,
        min_value=1,
        max_value=limits.ROUNDS,
        help_text=_("Pairing programs need it in their files."),
    )
    sizes = LineField(
        label=_("Sizes of the divisions"),
        required=False,
        max_length=200,
        help_text=_("From the top: “12, 16” puts 12 in A, 16 in B and the rest in C."),
    )
    version = forms.IntegerField(widget=forms.HiddenInput, min_value=0, max_value=2**31 - 2)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.lists: dict[str, OfficialList] = {}
        choices: list[tuple[str, object]] = [("", _("Live ratings"))]
        pools = list(Pool.objects.all())
        for pool in pools:
            for index, each in enumerate(pool.lists.in_force()):
                key = f"{pool.pk}/{each.cut_off}"
                if index < _LISTS_OFFERED or key == self.initial.get("ratings"):
                    self.lists[key] = each
                    label = _("Official list of %(day)s") % {"day": date_format(each.cut_off)}
                    choices.append((key, f"{pool}: {label}" if pools[1:] else label))
        self.fields["ratings"].choices = choices  # type: ignore[attr-defined]

    @staticmethod
    def initial_for(entry_list: EntryList) -> dict[str, Any]:
        initial = {
            name: getattr(entry_list, name) for name in ("name", "day", "pool", "rounds", "version")
        }
        initial["ratings"] = entry_list.cut_off and f"{entry_list.pool_id}/{entry_list.cut_off}"
        return initial | {"sizes": ", ".join(map(str, entry_list.sizes))}

    def clean_sizes(self) -> list[int]:
        words = re.findall(r"[^\s,;+]+", self.cleaned_data["sizes"])
        if len(words) >= MOST_DIVISIONS or not all(
            re.fullmatch("[1-9][0-9]{0,3}", w) for w in words
        ):
            text = _("Give at most %(limit)s whole numbers, such as “12, 16”.")
            raise forms.ValidationError(text % {"limit": MOST_DIVISIONS - 1})
        return list(map(int, words))

    def fill(self, entry_list: EntryList) -> None:
        for name in ("name", "day", "pool", "rounds", "sizes"):
            setattr(entry_list, name, self.cleaned_data[name])
        official = self.lists.get(self.cleaned_data["ratings"])
        entry_list.cut_off = official.cut_off if official else None

    def clean(self) -> None:
        official = self.lists.get(self.cleaned_data.get("ratings", ""))
        if official and official.pool != self.cleaned_data.get("pool", official.pool):
            self.add_error("ratings", _("This list is of another pool."))


class NewListForm(DetailsForm):
    names = _names_field(12)
    key = forms.UUIDField(widget=forms.HiddenInput, initial=uuid.uuid4)
    version = None  # type: ignore[assignment]
    field_order = ["name", "day", "pool", "ratings", "names"]


class AddForm(forms.Form):
    player = PlayerField(_living, label=_("Pick a player"), required=False)
    names = _names_field(3)

    def __init__(self, *args: Any, pool: Pool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["player"].pool = pool  # type: ignore[attr-defined]


class NameForm(forms.Form):
    player = PlayerField(_living, label=_("One of our players"), required=False)
    name = LineField(label=_("Or a newcomer's name"), required=False, max_length=LONGEST_NAME)
    division = forms.ChoiceField(label=_("Division"), required=False)
    seen = forms.CharField(widget=forms.HiddenInput)

    def __init__(self, *args: Any, letters: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        division: Any = self.fields["division"]
        division.choices = [("", _("By rating")), *zip(letters, letters, strict=True)]
        if len(letters) == 1:
            del self.fields["division"]

    def clean(self) -> None:
        if not self.errors and bool(self.cleaned_data["player"]) == bool(self.cleaned_data["name"]):
            raise forms.ValidationError(_("Fill in one of the two, and leave the other empty."))
