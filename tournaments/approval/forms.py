"""The forms at the foot of the review page."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from federation.forms import ReasonForm
from tournaments.approval.versions import digest


class DecisionForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput)


class BundleReturnForm(ReasonForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["reason"].label = _("What should the director change?")


class ReturnForm(DecisionForm, BundleReturnForm):
    pass


class ApproveForm(DecisionForm):
    """Asks for a reason where a rated tournament is changed, and nobody has given one."""

    reason = forms.CharField(
        label=_("Why is it corrected?"),
        max_length=1000,
        widget=forms.Textarea({"rows": 2}),
        help_text=_("Shown on the tournament's page."),
    )

    def __init__(self, *args: Any, needs_reason: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not needs_reason:
            del self.fields["reason"]


class SubmitForm(ApproveForm):
    def __init__(self, *args: Any, warnings: Sequence[str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if warnings:
            # Named for the warnings that it stands beside, so a tick does not cover later ones.
            self.fields[f"checked_{digest(list(warnings))}"] = forms.BooleanField(
                label=_("I have checked the warnings, and the results are right"),
                error_messages={"required": _("Look at the warnings above, and tick this box.")},
            )
