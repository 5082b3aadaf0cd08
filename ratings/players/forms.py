"""Forms for merging, moving and erasing."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from federation.fields import LineField, PlayerField
from federation.models import Player
from federation.names.folding import LONGEST_NAME, name_key
from tournaments.models import Entry, Revision


class MergeForm(forms.Form):
    source = PlayerField(label=_("The record to give up"))
    target = PlayerField(
        label=_("The record to keep"),
        help_text=_("It keeps its id, name and details, and gets the other's results."),
    )


class _EntryField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, obj: Entry) -> str:
        section = obj.section
        return ", ".join(filter(None, [str(section.last_day), str(section.revision), section.name]))


class MoveForm(forms.Form):
    entry = _EntryField(None, label=_("The entry that is someone else's"), empty_label=None)
    target = PlayerField(
        label=_("Whose it is"),
        required=False,
        help_text=_("Leave empty to give it to a new player."),
    )
    name = LineField(
        label=_("The new player's name"),
        required=False,
        max_length=LONGEST_NAME,
        help_text=_("Leave empty for the same name."),
    )

    def __init__(self, *args: Any, player: Player, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.player = player
        if player.erased:
            self.fields["name"].help_text = ""
        entries = player.entries.filter(section__revision__in=Revision.objects.rated())
        field: Any = self.fields["entry"]
        field.queryset = entries.select_related("section__revision").order_by(
            "-section__revision__date"
        )

    def clean(self) -> None:
        """Without a target, make one: a player who is not stored yet."""
        if self.errors or self.cleaned_data["target"]:
            return
        name = self.cleaned_data["name"] or ("" if self.player.erased else self.player.name)
        others = list(Player.objects.called(name)) if name_key(name) != self.player.key else []
        if not name:
            self.add_error("name", _("Choose a player, or give the new player's name."))
        elif players := ", ".join(each.label for each in others):
            self.add_error("name", _("We already have %(players)s.") % {"players": players})
        self.cleaned_data["target"] = Player(name=name)


class EraseForm(forms.Form):
    words = LineField(
        label=_("Other words to remove"),
        required=False,
        max_length=500,
        help_text=_(
            "The whole name is found in any spelling that we know. Add here, with commas between, "
            "what else gives the person away, such as a nickname or a surname alone in a title."
        ),
    )

    def clean_words(self) -> list[str]:
        return [words for words in self.cleaned_data["words"].split(",") if words.strip()]

    @property
    def was_shown(self) -> bool:
        """Whether the page that sent this listed what these very words remove."""
        return bool(self.data.get("shown", "") == self.data.get("words", ""))

    @property
    def answers(self) -> dict[str, bool]:
        """For each doubt that the page asked about, whether it was ticked."""
        data: Any = self.data
        ticked = set(data.getlist("goes"))
        return {key: key in ticked for key in data.getlist("asked")}
