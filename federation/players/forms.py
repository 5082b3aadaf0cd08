"""The forms for a player and for a club."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from federation.fields import EARLIEST_YEAR, LineField
from federation.models import DETAILS, Category, Club, Federation, Player, Title
from federation.names.folding import (
    ID_PATTERN,
    LONGEST_NAME,
    fold,
    id_key,
    name_key,
    outside_id_key,
    tidy,
)
from federation.players.records import (
    assign_ids,
    change_outside_ids,
    change_spellings,
    find_or_add_club,
)

DETAIL_FIELDS = ["club_name" if each.name == "club" else each.name for each in DETAILS]
_LINES = [
    each.name
    for each in DETAILS
    if each.field.get_internal_type() == "CharField" and not each.field.choices
]


class ClubForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Club
        fields = ["name"]
        field_classes = {"name": LineField}

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if Club.objects.filter(key=fold(name)).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError(_("There is already a club of this name."))
        return name

    def save(self, commit: bool = True) -> Club:
        self.instance.tentative = False
        club: Club = super().save(commit)
        return club


class NewPlayerForm(forms.ModelForm):  # type: ignore[type-arg]
    """What a director says of a player whom they add on the spot."""

    club_name = LineField(
        label=_("Club"),
        required=False,
        max_length=LONGEST_NAME,
        widget=forms.TextInput({"list": "clubs", "autocomplete": "off"}),
    )
    namesake = forms.BooleanField(
        label=_("This is another person with the same name"),
        required=False,
        widget=forms.HiddenInput,
    )

    class Meta:
        model = Player
        fields = ["name", *DETAIL_FIELDS]
        field_classes = dict.fromkeys(["name", *_LINES], LineField)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["club_name"] = self.instance.club.name if self.instance.club else ""

    @property
    def clubs(self) -> list[Club]:
        return list(Club.objects.all())

    def clean_birth_year(self) -> int | None:
        year: int | None = self.cleaned_data["birth_year"]
        if year is not None and not EARLIEST_YEAR <= year <= Federation.today().year:
            raise forms.ValidationError(_("Check the year: %(year)s.") % {"year": year})
        return year

    def clean(self) -> None:
        super().clean()
        name = self.cleaned_data.get("name")
        if not name or self.instance.erased or name_key(name) == self.instance.key:
            return
        if namesakes := list(Player.objects.called(name).exclude(pk=self.instance.pk)):
            self.fields["namesake"].widget = forms.CheckboxInput()
            if not self.cleaned_data["namesake"]:
                players = ", ".join(player.label for player in namesakes)
                self.add_error("name", _("We already have %(players)s.") % {"players": players})

    def save(self, commit: bool = True) -> Player:
        player: Player = self.instance
        player.club = find_or_add_club(self.cleaned_data["club_name"], tentative=player.tentative)
        if not player.public_id:
            assign_ids([player])
        player.save()
        return player


class _ShownField(forms.CharField):
    """What the page showed when it was opened, which is never itself an edit."""

    widget = forms.HiddenInput

    def has_changed(self, initial: Any, data: Any) -> bool:
        return False


class PlayerForm(NewPlayerForm):
    """All that an officer keeps of a player."""

    public_id = LineField(
        label=_("Id"),
        required=False,
        help_text=_("Leave empty to have one made. It is public and never changes."),
    )
    alias_lines = forms.CharField(
        label=_("Other spellings"),
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text=_(
            "One on each line. Files that use them find this player. A former name is kept here."
        ),
    )
    outside_id_lines = forms.CharField(
        label=_("Outside ids"),
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text=_("One on each line, such as fide:1234567."),
    )

    class Meta(NewPlayerForm.Meta):
        fields = ["name", "public_id", *DETAIL_FIELDS, "unlisted"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        player = self.instance
        if player.pk:
            self.fields["public_id"].disabled = True
            self.fields["public_id"].help_text = ""
            self.initial["alias_lines"] = "\n".join(each.name for each in player.aliases.all())
            self.initial["outside_id_lines"] = "\n".join(
                each.value for each in player.outside_ids.all()
            )
            for name in self.fields.keys() - {"public_id", "namesake"}:
                is_sent = self.add_initial_prefix(name) in self.data
                self.fields[name].show_hidden_initial = is_sent or not self.is_bound
        if not player.erased and Category.objects.exists():
            self._offer_categories()

    def _offer_categories(self) -> None:
        own = list(
            self.instance.categories.values_list("category", flat=True) if self.instance.pk else []
        )
        self.fields["in_categories"] = forms.TypedMultipleChoiceField(
            choices=list(Category.objects.values_list("pk", "name")),
            coerce=int,
            label=_("Categories"),
            required=False,
            initial=own,
            widget=forms.CheckboxSelectMultiple,
            help_text=_("A category is public: anyone can see who is in it."),
        )
        shown = " ".join(map(str, own))
        self.fields["shown_categories"] = _ShownField(required=False, initial=shown)

    @property
    def has_titles(self) -> bool:
        return Title.objects.exists()

    def clean(self) -> None:
        """Take only what was changed on the page, which may be from before an import or an undo."""
        for name in {"name", *DETAIL_FIELDS, "unlisted"} - {*self.changed_data}:
            if self.fields[name].show_hidden_initial:
                self.cleaned_data[name] = self.initial[name]
        super().clean()

    def clean_public_id(self) -> str:
        public_id = id_key(self.cleaned_data["public_id"])
        if public_id and not ID_PATTERN.fullmatch(public_id):
            raise forms.ValidationError(_("Use up to 40 letters, digits, dots and hyphens."))
        return public_id

    def clean_alias_lines(self) -> list[str]:
        return self._lines("alias_lines", lambda line: line if len(line) <= LONGEST_NAME else None)

    def clean_outside_id_lines(self) -> list[str]:
        return self._lines("outside_id_lines", outside_id_key)

    def _lines(self, field: str, read: Callable[[str], str | None]) -> list[str]:
        values = []
        for line in filter(None, map(tidy, self.cleaned_data[field].splitlines())):
            if not (value := read(line)):
                raise forms.ValidationError(_("“%(line)s” does not fit here.") % {"line": line})
            values.append(value)
        return values

    def save(self, commit: bool = True) -> Player:
        """Save the player. A former name becomes a spelling, so that files and erasing find it."""
        former = [self.initial["name"]] if self.instance.pk else []
        self.instance.tentative = False
        player = super().save()
        if not player.erased:
            added, removed = self._edit_of("alias_lines")
            change_spellings(player, added=former + added, removed=removed)
            added, removed = self._edit_of("outside_id_lines")
            change_outside_ids(player, added=added, removed=removed)
        if "in_categories" in self.fields:
            self._save_categories(player)
        return player

    def _save_categories(self, player: Player) -> None:
        ticked, shown = self.cleaned_data["in_categories"], self.cleaned_data["shown_categories"]
        for category in Category.objects.all():
            was_ticked = str(category.pk) in shown.split()
            if category.pk in ticked and not was_ticked:
                player.categories.get_or_create(category=category)
            elif was_ticked and category.pk not in ticked:
                player.categories.filter(category=category).delete()

    def _edit_of(self, field: str) -> tuple[list[str], list[str]]:
        """The lines that were added to what the page showed, and those that were removed."""
        shown = self.data.get(self[field].html_initial_name, self.initial.get(field, ""))
        before, after = list(map(tidy, shown.splitlines())), self.cleaned_data[field]
        added = [line for line in after if line not in before]
        return added, [line for line in before if line not in after]
