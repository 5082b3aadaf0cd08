"""Forms for a pool and for a set rating. `add_pool` uses them too."""

import re
from itertools import permutations
from typing import Any

from anyascii import anyascii
from django import forms
from django.core.validators import MaxValueValidator
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.text import format_lazy, slugify
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from federation.fields import DayField, LineField, TieBreaksField
from federation.models import Membership, Pool
from federation.names.folding import tidy
from ratings.engine.protocol import Period
from ratings.engine.systems import SYSTEMS
from ratings.models import traits_of
from ratings.pools.wording import choice_label, marked
from tournaments.formats import limits
from tournaments.models import Announcement
from tournaments.wording import tie_breaks_label


def _system_choices() -> list[tuple[str, SafeString]]:
    choices = []
    for name, system in SYSTEMS.items():
        summary = render_to_string(f"ratings/systems/{name}/summary.html")
        choices.append((name, choice_label(gettext(system.traits.title), summary)))
    return choices


class NewPoolForm(forms.ModelForm):  # type: ignore[type-arg]
    system = forms.ChoiceField(
        label=_("Rating system"),
        choices=_system_choices,
        widget=forms.RadioSelect,
        help_text=_("A pool keeps its system. Its settings can be changed afterwards."),
    )

    class Meta:
        model = Pool
        fields = ["name", "slug", "system"]
        field_classes = {"name": LineField}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["slug"].required = False
        self.fields["slug"].error_messages["invalid"] = _(
            "Use only the letters a to z, digits and hyphens."
        )

    def clean_slug(self) -> str:
        name = self.cleaned_data.get("name", "")
        slug: str = self.cleaned_data["slug"] or slugify(anyascii(name))[:50] or "pool"
        if Pool.objects.filter(slug=slug).exists():
            raise forms.ValidationError(_("There is already a pool “%(slug)s”.") % {"slug": slug})
        return slug


class _LinesField(forms.CharField):
    """Lines that each end in some numbers, kept as lists of a name and those numbers."""

    def __init__(self, pattern: str, layout: str, example: Any, **kwargs: Any) -> None:
        self.pattern, self.layout, self.example = re.compile(pattern), layout, example
        help_text = format_lazy("{} {}", _("One on each line, such as:"), example)
        widget = forms.Textarea({"rows": 3})
        super().__init__(
            required=False, max_length=2000, widget=widget, help_text=help_text, **kwargs
        )

    def prepare_value(self, value: Any) -> Any:
        return (
            "\n".join(self.layout.format(*each) for each in value)
            if isinstance(value, list)
            else value
        )

    def clean(self, value: Any) -> list[list[Any]]:
        lists = []
        for line in filter(None, map(tidy, re.split(r"[\n;]", super().clean(value)))):
            if not (parts := self.pattern.fullmatch(line)):
                text = _("“%(line)s” is not written like “%(example)s”.")
                raise forms.ValidationError(text % {"line": line, "example": self.example})
            lists.append([parts[1].strip(" :"), *map(int, parts.groups()[1:])])
        return lists


class _YesOrNoField(forms.TypedChoiceField):
    """None if it is left out. A checkbox would take that for no, and a command's "no" for yes."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(
            choices=[("no", _("No")), ("yes", _("Yes"))],
            coerce=lambda word: word == "yes",
            required=False,
            empty_value=None,
            error_messages={"invalid_choice": _("Write yes or no.")},
            **kwargs,
        )

    def prepare_value(self, value: Any) -> Any:
        return {True: "yes", False: "no"}.get(value, value)


class PoolForm(forms.ModelForm):  # type: ignore[type-arg]
    tie_breaks = TieBreaksField(
        help_text=_("They rank equal points in standings, and never affect a rating."),
    )

    members_only = _YesOrNoField(
        label=_("List members only"),
        help_text=_(
            "Everyone is still rated. Each list goes by who was a member on its day. Anyone can "
            "open the list as of any past day, and so tell when a membership began or ended."
        ),
    )
    thresholds = _LinesField(
        r"(.+?) ?([0-9]{1,5})", "{} {}", _("Master 2000"), label=_("Titles and section limits")
    )
    age_groups = _LinesField(
        r"(.+?) ?([0-9]{1,3}) ?[-–] ?([0-9]{1,3})",
        "{} {}-{}",
        _("Juniors 0-18"),
        label=_("Age groups"),
    )

    class Meta:
        model = Pool
        fields = [
            *("name", "order", "names", "tie_breaks", "least_games", "idle_months"),
            *("recent_games", "recent_months", "members_only", "provisional_games"),
            *("thresholds", "age_groups", "list_interval", "results_due_days"),
        ]
        field_classes = {"name": LineField}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["names"].required = False  # Left out, it stays as it is.
        is_left_out = self.is_bound and "results_due_days" not in self.data
        if is_left_out or not Announcement.objects.exists():
            del self.fields["results_due_days"]
        if self.instance.pk and not (self.instance.members_only or Membership.objects.exists()):
            del self.fields["members_only"]
        interval: Any = self.fields["list_interval"]
        interval.choices = [("", _("Never")), *Pool.Interval.choices]
        self.fields["age_groups"].help_text = format_lazy(
            "{}. {}",
            self.fields["age_groups"].help_text,
            _("Lists show the groups, so the year in which someone changes group tells their age."),
        )
        if traits_of(self.instance).period is Period.MONTH:
            order: Any = self.fields["order"]
            order.choices = Pool.Order.choices[:1]

    def clean_results_due_days(self) -> int:
        days: int = self.cleaned_data["results_due_days"]
        MaxValueValidator(365)(days)
        return days

    def clean_names(self) -> str:
        return str(self.cleaned_data["names"] or self.instance.names)

    def clean(self) -> None:
        super().clean()
        for given, other in permutations(["recent_games", "recent_months"]):
            if self.cleaned_data.get(given) and self.cleaned_data.get(other, 0) is None:
                self.add_error(other, _("Give both the recent games and their months, or neither."))

    def clean_members_only(self) -> bool:
        chosen: bool | None = self.cleaned_data["members_only"]
        return bool(self.instance.members_only if chosen is None else chosen)

    def clean_age_groups(self) -> list[list[Any]]:
        groups: list[list[Any]] = self.cleaned_data["age_groups"]
        if any(most <= least for _name, least, most in groups):
            raise forms.ValidationError(
                _("A group spans two ages or more, to keep birth years private.")
            )
        return groups

    def changed_fields(self) -> list[str]:
        return [name for name in self.fields if self.cleaned_data[name] != self.initial[name]]

    def described_changes(self) -> list[tuple[object, object]]:
        """The label of each setting that changes, with its new and its old value."""
        changes: list[tuple[object, object]] = []
        for name in self.changed_fields():
            values = (self._shown(name, each[name]) for each in (self.cleaned_data, self.initial))
            changes.append((self[name].label, marked(*values)))
        return changes

    def _shown(self, name: str, value: Any) -> str:
        field = self.fields[name]
        if name == "tie_breaks":
            return tie_breaks_label(value) or "—"
        if isinstance(field, forms.ChoiceField):
            choices: Any = field.choices
            return str(dict(choices)[field.prepare_value(value) or ""])
        return "—" if value in (None, []) else str(field.prepare_value(value)).replace("\n", ", ")


class SetRatingForm(forms.Form):
    pool = forms.ModelChoiceField(Pool.objects.all(), label=_("Pool"), empty_label=None)
    rating = forms.DecimalField(label=_("Rating"), max_digits=9, decimal_places=4, localize=True)
    day = DayField(
        label=_("At the end of"),
        help_text=_("It replaces what the games up to this day gave. Later games build on it."),
    )
    games = forms.IntegerField(
        label=_("Games played by then"),
        required=False,
        min_value=0,
        max_value=limits.EARLIER_GAMES,
        help_text=_("Leave empty to keep the count of their games here."),
    )
    deviation = forms.FloatField(
        label=_("Deviation"),
        required=False,
        localize=True,
        help_text=_("Where the pool has one: how uncertain the rating is. Empty keeps theirs."),
    )
    reason = LineField(label=_("Reason"), max_length=500, help_text=_("Shown on their page."))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not any(traits_of(pool).has_deviation for pool in Pool.objects.all()):
            del self.fields["deviation"]
