"""The forms for a title, an award and a category."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from federation.fields import DayField, LineField
from federation.models import Award, Category, Federation, Title
from federation.models.categories import MOST_CATEGORIES
from federation.names.folding import tidy


class _RowForm(forms.ModelForm):  # type: ignore[type-arg]
    """Edits one row. If that has changed since the page was opened, it takes a second sending."""

    seen = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        stored = [str(self.initial.get(name)) for name in self._meta.fields or ()]
        self.initial["seen"] = "|".join(stored) if self.instance.pk else ""

    def clean(self) -> None:
        super().clean()
        if "seen" in self.changed_data and self.changed_data != ["seen"]:
            self.data = {**dict(self.data.items()), "seen": self.initial["seen"]}
            text = _("This was changed after you opened it. Save again to replace that change.")
            self.add_error(None, text)

    @property
    def is_edited(self) -> bool:
        return bool(set(self.changed_data) - {"seen"})


def _is_among(text: str, others: Any) -> bool:
    return text.casefold() in [tidy(each).casefold() for each in others]


class TitleForm(_RowForm):
    class Meta:
        model = Title
        fields = ["short", "name", "precedence", "pool", "rating"]
        field_classes = {"short": LineField, "name": LineField}
        help_texts = {
            "short": _("Shown beside names, such as GM."),
            "precedence": _("1 is the highest. A name is shown with its highest title."),
            "pool": _("Optional. With a pool and a rating, you see who has reached the title."),
            "rating": _("Leave empty if the pool's settings have a rating for this title."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["precedence"] = forms.IntegerField(
            label=_("Precedence"),
            min_value=1,
            max_value=999,
            initial=Title.objects.count() + 1,
            help_text=self.fields["precedence"].help_text,
        )
        self.fields["rating"] = forms.IntegerField(
            label=_("Rating that it takes"),
            required=False,
            min_value=1,
            max_value=99_999,
            help_text=self.fields["rating"].help_text,
        )

    def clean_short(self) -> str:
        others = Title.objects.exclude(pk=self.instance.pk).values_list("short", flat=True)
        short: str = self.cleaned_data["short"]
        if _is_among(short, others):
            raise forms.ValidationError(_("There is already a title with this short form."))
        return short

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        title = Title(**{name: self.cleaned_data[name] for name in self.Meta.fields})
        if level := title.pools_threshold:
            if title.rating not in (None, level):
                text = _(
                    "The pool's settings give this title %(rating)s. An admin can change that."
                )
                self.add_error("rating", text % {"rating": level})
            self.cleaned_data["rating"] = None
        elif title.rating and not title.pool:
            self.add_error("pool", _("Choose the pool in which this rating counts."))
        elif title.pool and not title.rating:
            self.add_error("rating", _("The pool's settings have no rating for this title."))


class AwardForm(_RowForm):
    day = DayField(label=_("Held since"), initial=Federation.today)

    class Meta:
        model = Award
        fields = ["title", "day"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        field: Any = self.fields["title"]
        field.label_from_instance = lambda title: f"{title.name} ({title})"


class CategoryForm(_RowForm):
    class Meta:
        model = Category
        fields = ["name"]
        field_classes = {"name": LineField}
        help_texts = {"name": _("A category is public: anyone can see who is in it.")}

    def clean_name(self) -> str:
        others = Category.objects.exclude(pk=self.instance.pk).values_list("name", flat=True)
        name: str = self.cleaned_data["name"]
        if _is_among(name, others):
            raise forms.ValidationError(_("There is already a category of this name."))
        if set(name) & set(",;|"):
            raise forms.ValidationError(_("Leave out , ; and |, which separate categories."))
        if len(others) >= MOST_CATEGORIES:
            text = _("There can be at most %(count)s categories.")
            raise forms.ValidationError(text % {"count": MOST_CATEGORIES})
        return name
