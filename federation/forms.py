"""What the forms of every app share."""

from django import forms
from django.utils.translation import gettext_lazy as _


def describe_edit(subject: str, form: forms.BaseForm) -> str:
    """A line for the log that names the fields that were changed, and never their values."""
    fields = ", ".join(str(form[name].label).lower() for name in form.changed_data)
    return ": ".join(filter(None, [subject, fields]))


class ReasonForm(forms.Form):
    reason = forms.CharField(label=_("Reason"), max_length=1000, widget=forms.Textarea({"rows": 3}))
