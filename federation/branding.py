"""The forms for the federation's name, language, colour, logo and texts."""

import hashlib
import re
from zoneinfo import available_timezones

from django import forms
from django.utils.translation import gettext_lazy as _

from federation.models import Federation, Logo

LARGEST_LOGO = 500_000
PICTURES = {"image/png": b"\x89PNG", "image/jpeg": b"\xff\xd8\xff", "image/webp": b"RIFF....WEBP"}


class FederationForm(forms.ModelForm):  # type: ignore[type-arg]
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        initial="UTC",
        choices=lambda: [(zone, zone.replace("_", " ")) for zone in sorted(available_timezones())],
    )

    class Meta:
        model = Federation
        fields = ["name", "language", "time_zone"]


class BrandingForm(FederationForm):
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
        """The uploaded picture as a logo. SVG is refused, since it can hold scripts."""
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
