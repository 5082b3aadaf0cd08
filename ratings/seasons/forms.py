"""The forms for a series, a class, adding tournaments, and how one of them counts."""

from decimal import Decimal
from typing import Any

from django import forms
from django.utils.formats import date_format
from django.utils.html import escape
from django.utils.translation import gettext_lazy as _

from federation.fields import DayField, LineField
from federation.models import Category, Membership, Pool
from ratings.models import Series, SeriesClass, SeriesEvent
from ratings.seasons.columns import only_section
from ratings.seasons.editing import Offer
from ratings.seasons.finishes import Places
from ratings.seasons.scales import read_points, read_scale

Divisions = SeriesEvent.Divisions
APART = "apart"


class VersionedForm(forms.ModelForm):  # type: ignore[type-arg]
    """A form that says which version of its series it was opened at."""

    seen = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, series: Series, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.series, self.initial["seen"] = series, series.version

    def catch_up(self) -> None:
        """Let the form be sent again, now that its user knows that it was stale."""
        self.data = {**dict(self.data.items()), "seen": self.initial["seen"]}


class SeriesForm(VersionedForm):
    first_day = DayField(label=_("First day"))
    last_day = DayField(label=_("Last day"))
    qualifying = forms.IntegerField(
        label=_("How many qualify"),
        required=False,
        min_value=1,
        max_value=10_000,
        help_text=_("The table draws a line under them. Leave empty for no line."),
    )

    class Meta:
        model = Series
        fields = [
            *("name", "first_day", "last_day", "qualifying", "tied_places", "tie_rule"),
            *("category", "members", "places"),
        ]
        field_classes = {"name": LineField}
        widgets = dict.fromkeys(["tied_places", "tie_rule", "members", "places"], forms.RadioSelect)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not Category.objects.exists():
            del self.fields["category"]
        if not (self.series.members or Membership.objects.exists()):
            del self.fields["members"]
        if not self.fields.keys() & {"category", "members"}:
            del self.fields["places"]

    def clean(self) -> None:
        super().clean()
        first, last = self.cleaned_data.get("first_day"), self.cleaned_data.get("last_day")
        if first and last and last < first:
            self.add_error("last_day", _("The last day is before the first."))


class ClassForm(VersionedForm):
    gives = forms.ChoiceField(
        label=_("An event gives"),
        choices=[("scale", _("Points by place")), ("games", _("The game points themselves"))],
        widget=forms.RadioSelect,
    )
    scale_text = forms.CharField(
        label=_("Points by place"),
        required=False,
        max_length=20_000,
        widget=forms.Textarea({"rows": 3}),
        help_text=_("From first place down, such as 25, 18, 15, or one on each line."),
    )
    beyond_text = LineField(label=_("Points for each place after those"), required=False)
    best = forms.IntegerField(
        label=_("Best results that count"),
        required=False,
        min_value=1,
        max_value=1_000,
        help_text=_("Of a player's results in this class. Leave empty to count all."),
    )

    field_order = ["name", "gives", "scale_text", "beyond_text", "best"]

    class Meta:
        model = SeriesClass
        fields = ["name", "best"]
        field_classes = {"name": LineField}
        help_texts = {"name": _("Such as Qualifiers or Final. Each class has its own points.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        stored = self.instance
        self.initial["gives"] = "games" if stored.pk and not stored.scale else "scale"
        self.initial["scale_text"] = ", ".join(stored.scale)
        self.initial["beyond_text"] = _plain(Decimal(stored.beyond))

    def clean_scale_text(self) -> list[Decimal]:
        if self.cleaned_data.get("gives") == "games":
            return []
        if not (scale := read_scale(self.cleaned_data["scale_text"])):
            raise forms.ValidationError(_("Give the points for at least the first place."))
        return scale

    def clean_beyond_text(self) -> Decimal:
        if not (scale := self.cleaned_data.get("scale_text")):
            return Decimal()
        if (beyond := read_points(self.cleaned_data["beyond_text"] or "0")) > scale[-1]:
            text = _("Place %(place)s would get %(points)s, more than the place before it.")
            raise forms.ValidationError(text % {"place": len(scale) + 1, "points": beyond})
        return beyond

    def clean(self) -> None:
        super().clean()
        self.instance.scale = list(map(_plain, self.cleaned_data.get("scale_text", [])))
        self.instance.beyond = self.cleaned_data.get("beyond_text", 0)


def _plain(points: Decimal) -> str:
    return f"{points.normalize():f}"


def _class_field(series: Series) -> forms.Field:
    """With several classes, none is chosen beforehand."""
    classes = series.classes.all()
    only = classes[0] if len(classes) == 1 else None
    return forms.ModelChoiceField(classes, label=_("Class"), initial=only)


class EventForm(VersionedForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["of_class"] = _class_field(self.series)
        if not self.instance.pk:
            self.initial.pop("of_class", None)


class TournamentForm(EventForm):
    """A tournament's class, and how its sections count. It offers the ways that fit them."""

    counts = forms.ChoiceField(label=_("If it has several sections"), widget=forms.RadioSelect)

    class Meta:
        model = SeriesEvent
        fields = ["of_class"]

    def __init__(self, *args: Any, places: Places | None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        event = self.instance
        names = [name for name, _order in places.sections] if places else []
        others = self.series.events.filter(tournament=event.tournament_id or 0).exclude(pk=event.pk)
        taken = set(others.values_list("section", flat=True))
        self._free = [name for name in dict.fromkeys(names) if name not in taken]
        self.more_sections: list[str] = []
        """Those that are to have an event of their own."""
        is_league = places and places.league is not None
        ways = [Divisions.LEAGUE] if is_league else [Divisions.RUN_ON, Divisions.EACH]
        if len(names) < 2:
            ways.insert(0, Divisions.UNDECIDED)
        choices: dict[str, Any] = {} if taken else {f"{way}:": way.label for way in ways}
        if len(self._free) > 1:
            choices[APART] = _("Each section is an event of its own, which can have another class")
        if len(names) > 1:
            text = _("Its sections, in order: %(names)s.")
            self.fields["counts"].help_text = text % {"names": escape(", ".join(names))}
            choices |= {f"one:{name}": only_section(name) for name in self._free}
        elif event.divisions == Divisions.ONE:
            choices[f"one:{event.section}"] = only_section(event.section)
        self.fields["counts"].choices = choices  # type: ignore[attr-defined]
        self.initial["counts"] = f"{event.divisions}:{event.section}"

    def clean_counts(self) -> None:
        event = self.instance
        if self.cleaned_data["counts"] == APART:
            own_first = sorted(self._free, key=lambda name: name != event.section)
            event.divisions, (event.section, *self.more_sections) = Divisions.ONE, own_first
        else:
            event.divisions, _colon, event.section = self.cleaned_data["counts"].partition(":")


class OffersForm(forms.Form):
    first = DayField(label=_("First day"))
    last = DayField(label=_("Last day"))
    pool = forms.ModelChoiceField(
        Pool.objects.all(), label=_("Pool"), required=False, empty_label=_("All")
    )


class AddTournamentsForm(forms.Form):
    tick = forms.TypedMultipleChoiceField(
        label=_("Tournaments"),
        coerce=int,
        widget=forms.CheckboxSelectMultiple,
        error_messages={
            "required": _("Tick at least one."),
            "invalid_choice": _("One of those is added already, or is gone. Check the ticks."),
        },
    )
    divisions = forms.ChoiceField(
        label=_("If one has several divisions"),
        required=False,
        choices=[
            ("", _("Ask me, and do not count it until then")),
            *((way.value, way.label) for way in (Divisions.RUN_ON, Divisions.EACH)),
        ],
        initial="",
        widget=forms.RadioSelect,
    )

    def __init__(self, series: Series, offers: list[Offer], *args: Any) -> None:
        super().__init__(*args)
        self.fields["of_class"] = _class_field(series)
        self.fields["tick"].choices = [  # type: ignore[attr-defined]
            (each.tournament, f"{each.name} · {date_format(each.date)} · {each.pool}")
            for each in offers
        ]
        self.order_fields(["tick", "of_class"])
