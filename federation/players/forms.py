"""The forms for a player and for a club."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from federation.fields import EARLIEST_YEAR, LineField
from federation.models import DETAILS, Club, Federation, Player
from federation.names.folding import (
    ID_PATTERN,
    LONGEST_NAME,
    fold,
    id_key,
    name_key,
    outside_id_key,
    tidy,
)
from federation.players.records import find_or_add_club, save_player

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
        if not name or name_key(name) == self.instance.key:
            return
        if namesakes := list(Player.objects.called(name).exclude(pk=self.instance.pk)):
            self.fields["namesake"].widget = forms.CheckboxInput()
            if not self.cleaned_data["namesake"]:
                players = ", ".join(player.label for player in namesakes)
                self.add_error("name", _("We already have %(players)s.") % {"players": players})

    def save(self, commit: bool = True) -> Player:
        player: Player = self.instance
        player.club = find_or_add_club(self.cleaned_data["club_name"])
        save_player(
            player,
            aliases=self.cleaned_data.get("alias_lines"),
            outside_ids=self.cleaned_data.get("outside_id_lines"),
        )
        return player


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
        help_text=_("One on each line. Files that use them find this player."),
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
