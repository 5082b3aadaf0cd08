"""Forms for merging, moving and erasing."""

import datetime as dt
from typing import Any

from django import forms
from django.db.models.functions import Coalesce
from django.utils.translation import gettext_lazy as _

from federation.fields import DayField, LineField, PlayerField
from federation.models import Player
from federation.names.folding import LONGEST_NAME, name_key, username_key
from tournaments.approval.rated_entries import IS_RATED
from tournaments.models import Entry, prefetch_match_names


class MergeForm(forms.Form):
    source = PlayerField(label=_("The record to give up"))
    target = PlayerField(
        label=_("The record to keep"),
        help_text=_("It keeps its id, name and details, and gets the other's results."),
    )


class UntilForm(forms.Form):
    until = DayField(required=False)


def _label_of(entry: Entry) -> str:
    section = entry.section
    time = None if section.date else section.revision.time
    when = f"{section.last_day} {time:%H:%M}" if time else str(section.last_day)
    return ", ".join(filter(None, [when, str(section.revision), section.name]))


class MoveForm(forms.Form):
    MOST_OFFERED = 200

    entry: Any = forms.ModelChoiceField(
        None, label=_("The entry that is someone else's"), empty_label=None
    )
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

    def __init__(self, *args: Any, player: Player, until: dt.date | None, **kwargs: Any) -> None:
        """Any entry can be sent, and the latest up to a day are offered."""
        super().__init__(*args, **kwargs)
        self.player = player
        if player.erased:
            self.fields["name"].help_text = ""
        entries = player.entries.filter(IS_RATED).select_related("section__revision")
        dated = entries.alias(day=Coalesce("section__date", "section__revision__date"))
        latest = dated.filter(day__lte=until or dt.date.max).order_by(
            "-day", "-section__revision__time", "-pk"
        )
        offered = list(latest[: self.MOST_OFFERED + 1])
        self.has_more = len(offered) > self.MOST_OFFERED
        prefetch_match_names(each.section.revision for each in offered)
        field: Any = self.fields["entry"]
        field.queryset = entries
        field.choices = [(each.pk, _label_of(each)) for each in offered[: self.MOST_OFFERED]]

    def clean(self) -> None:
        """Without a target, make one: a player who is not stored yet."""
        if self.errors or self.cleaned_data["target"]:
            return
        name = self.cleaned_data["name"] or ("" if self.player.erased else self.player.name)
        others = list(Player.objects.called(name)) if name_key(name) != self.player.key else []
        if self.cleaned_data["entry"].section.revision.tournament.pool.has_usernames:
            others = [each for each in others if username_key(each.name) == username_key(name)]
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
