"""The forms for accounts, tokens, passwords and two-factor codes."""

from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password
from django.utils.translation import gettext_lazy as _

from federation.fields import LineField
from federation.models import Pool, Role, User
from federation.names.folding import LONGEST_NAME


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


class TokenForm(forms.Form):
    name = LineField(
        label=_("Name of the program"),
        max_length=LONGEST_NAME,
        help_text=_("The log and the desk show it."),
    )
    pool = forms.ModelChoiceField(Pool.objects.all(), label=_("Pool"), empty_label=None)
    trusted = forms.BooleanField(
        label=_("Trusted"),
        required=False,
        help_text=_("Its games, corrections and withdrawals count at once, without an officer."),
    )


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
    """Asks for the account's own password.

    It guards what someone who finds a browser signed in must not be able to do.
    """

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
