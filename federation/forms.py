"""Forms for the federation, its accounts and its people."""

import hashlib
import re
from collections.abc import Callable
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.contrib.auth.password_validation import validate_password
from django.utils.translation import gettext_lazy as _

from federation.actions import describe_player, find_or_add_club
from federation.fields import EARLIEST_YEAR, LineField
from federation.models import Club, Federation, Logo, Player, Role, User
from federation.names import ID_PATTERN, LONGEST_NAME, fold, id_key, outside_id_key, tidy

LARGEST_LOGO = 500_000
PICTURES = {"image/png": b"\x89PNG", "image/jpeg": b"\xff\xd8\xff", "image/webp": b"RIFF....WEBP"}


def describe_edit(subject: str, form: forms.BaseForm) -> str:
    """For the log: which fields were changed, and never to what."""
    fields = ", ".join(str(form[name].label).lower() for name in form.changed_data)
    return ": ".join(filter(None, [subject, fields]))


class ReasonForm(forms.Form):
    reason = forms.CharField(
        label=_("Reason"), max_length=1000, widget=forms.Textarea({"rows": 3, "autofocus": True})
    )


class FederationForm(forms.ModelForm):  # type: ignore[type-arg]
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        initial="UTC",
        choices=lambda: [(zone, zone.replace("_", " ")) for zone in sorted(available_timezones())],
    )

    class Meta:
        model = Federation
        fields = ["name", "language", "time_zone"]


class FaceForm(FederationForm):
    logo = forms.FileField(
        label=_("Logo"),
        required=False,
        help_text=_("A PNG, JPEG or WebP picture of at most 500 kB."),
    )
    remove_logo = forms.BooleanField(label=_("Remove the logo"), required=False)

    class Meta(FederationForm.Meta):
        fields = [
            *FederationForm.Meta.fields,
            "colour",
            "logo",
            "remove_logo",
            "contact",
            "privacy",
        ]
        widgets = {
            "colour": forms.ColorInput({"class": "form-control-color"}),
            "contact": forms.Textarea({"rows": 3}),
            "privacy": forms.Textarea({"rows": 6}),
        }

    def clean_logo(self) -> Logo | None:
        """No SVG, which can hold scripts."""
        if not (file := self.cleaned_data["logo"]):
            return None
        content = file.read(LARGEST_LOGO + 1)
        kinds = (kind for kind, start in PICTURES.items() if re.match(start, content, re.DOTALL))
        if len(content) > LARGEST_LOGO or not (kind := next(kinds, None)):
            raise forms.ValidationError(self.fields["logo"].help_text)
        return Logo(id=1, content=content, content_type=kind)

    def save(self, commit: bool = True) -> Federation:
        if logo := self.cleaned_data["logo"]:
            logo.save()
            self.instance.logo_stamp = hashlib.sha256(logo.content).hexdigest()[:12]
        elif self.cleaned_data["remove_logo"]:
            Logo.objects.all().delete()
            self.instance.logo_stamp = ""
        saved: Federation = super().save()
        return saved


class AccountForm(forms.ModelForm):  # type: ignore[type-arg]
    new_password = forms.CharField(
        label=_("Password"),
        required=False,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True),
    )

    class Meta:
        model = User
        fields = ["username", "name", "email", "new_password", "role", "trusted", "is_active"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        password = self.fields["new_password"]
        if self.instance.pk:
            password.help_text = _("Leave empty to keep the present one.")
        else:
            password.help_text = _("Leave empty to invite them with a link.")
            self.instance.set_unusable_password()

    def clean_new_password(self) -> str:
        password: str = self.cleaned_data["new_password"]
        if password:
            validate_password(password, User(username=self.cleaned_data.get("username", "")))
            self.instance.set_password(password)
        return password

    def clean(self) -> None:
        super().clean()
        admins = User.objects.filter(role=Role.ADMIN, is_active=True)
        stays = self.cleaned_data.get("role") == Role.ADMIN and self.cleaned_data.get("is_active")
        if list(admins) == [self.instance] and not stays:
            raise forms.ValidationError(_("This is the only admin. Make another one first."))


class FirstAdminForm(AccountForm):
    class Meta(AccountForm.Meta):
        fields = ["username", "name", "email", "new_password"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["new_password"].required = True
        self.fields["new_password"].help_text = _("At least 8 characters.")


class ForgottenPasswordForm(forms.Form):
    email = forms.EmailField(label=_("E-mail"), widget=forms.EmailInput({"autocomplete": "email"}))


class CodeForm(forms.Form):
    code = forms.CharField(
        label=_("Code from your authenticator app"),
        max_length=20,
        widget=forms.TextInput({"autocomplete": "one-time-code", "inputmode": "numeric"}),
    )

    def clean_code(self) -> str:
        return "".join(self.cleaned_data["code"].split())


class OwnPasswordForm(forms.Form):
    """For what someone who finds a browser signed in must not be able to do."""

    password = forms.CharField(
        label=_("Password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, account: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.account = account

    def clean_password(self) -> None:
        if not self.account.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError(_("This is not your password."))


class NewDeviceForm(OwnPasswordForm, CodeForm):
    field_order = ["password", "code"]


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
        fields = ["name", "club_name", "country", "birth_year"]
        field_classes = {"name": LineField, "country": LineField}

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
        namesakes = Player.objects.called(name) if name and not self.instance.pk else []
        if namesakes:
            self.fields["namesake"].widget = forms.CheckboxInput()
            if not self.cleaned_data["namesake"]:
                players = ", ".join(player.label for player in namesakes)
                self.add_error("name", _("We already have %(players)s.") % {"players": players})

    def save(self, commit: bool = True) -> Player:
        player: Player = self.instance
        player.club = find_or_add_club(self.cleaned_data["club_name"])
        describe_player(
            player,
            aliases=self.cleaned_data.get("alias_lines", []),
            outside_ids=self.cleaned_data.get("outside_id_lines", []),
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
        fields = ["name", "public_id", "club_name", "country", "birth_year", "unlisted"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        player = self.instance
        if player.pk:
            self.fields["public_id"].disabled = True
            self.fields["public_id"].help_text = ""
            self.initial["club_name"] = player.club.name if player.club else ""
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
