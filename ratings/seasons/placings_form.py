"""The form for an event that is entered as placings only, with its questions about names."""

from collections import Counter
from typing import Any

from django import forms
from django.utils.html import escape
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from federation.fields import DayField, LineField
from federation.models import Player
from federation.names.folding import LONGEST_NAME, first_last, name_key
from federation.players.register import name_and_id
from ratings.models import SeriesEvent
from ratings.seasons.forms import EventForm
from ratings.seasons.placed_players import KnownNames
from ratings.seasons.placings import TypedPlacing, on_line, placings_text, read_placings
from tournaments.approval.versions import digest

NEW = "+"


class PlacingsForm(EventForm):
    """It is invalid until every name that is not surely one player's has an answer."""

    date = DayField(label=gettext_lazy("Date"))
    lines = forms.CharField(
        label=gettext_lazy("Placings"),
        widget=forms.Textarea({"rows": 12, "placeholder": "1 Alma Example\n2 Boris Sample"}),
        help_text=gettext_lazy(
            "A line for each player: the place, the name and, if you like, the game points. Give "
            "tied players the same place. You can paste from a sheet. No rating moves."
        ),
    )

    class Meta:
        model = SeriesEvent
        fields = ["name", "date", "of_class"]
        field_classes = {"name": LineField}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.placings: list[tuple[TypedPlacing, Player]] = []
        if self.instance.pk:
            self.initial["lines"] = placings_text(self.instance)

    def clean_lines(self) -> list[TypedPlacing]:
        return read_placings(self.cleaned_data["lines"])

    def clean(self) -> None:
        super().clean()
        typed = self.cleaned_data.get("lines", [])
        known, repeats = KnownNames([each.name for each in typed]), Counter[str]()
        for each in typed:
            repeats[each.name] += 1
            if player := known.sure(each.name) or self._ask(each, repeats[each.name], known):
                self.placings.append((each, player))
        self._refuse_repeats()
        of_class = self.cleaned_data.get("of_class")
        if typed and of_class and not of_class.scale and typed[0].game_points is None:
            text = _("This class gives the game points, so end each line with them.")
            self.add_error("lines", text)

    def _ask(self, placing: TypedPlacing, repeat: int, known: KnownNames) -> Player | None:
        """Add a question, and return its answer. It is named after the text, as lines can move."""
        candidates = {each.public_id: each for each in known.candidates(placing.name)}
        name = first_last(name_and_id(placing.name)[0])[:LONGEST_NAME]
        choices = []
        for id, each in candidates.items():
            choices.append((id, ", ".join([each.label, *map(str, each.details.values())])))
        choices.append((NEW, _("A new player: %(name)s") % {"name": name}))
        # An answer holds only for those who were offered.
        question = repr((placing.name, repeat, sorted(candidates)))
        field = f"who-{digest(question)}"
        label = _("Who is “%(text)s”?") % {"text": placing.name}
        self.fields[field] = forms.ChoiceField(
            label=escape(f"{placing.first}. {label}"),  # Crispy forms write a label as it is.
            choices=choices,
            widget=forms.RadioSelect,
            required=False,
        )
        answer = self.data.get(field, "")
        if answer == NEW:
            return Player(name=name, tentative=True)
        if answer not in candidates:
            if candidates:
                self.add_error(field, _("Choose one."))
            else:
                self.data = {**dict(self.data.items()), field: NEW}
                self.add_error(field, _("Nobody has such a name. Mend it, or save again."))
        return candidates.get(answer)

    def _refuse_repeats(self) -> None:
        seen: dict[object, int] = {}
        for typed, player in self.placings:
            first = seen.setdefault(player.pk or name_key(typed.name), typed.line)
            if first != typed.line:
                text = _("%(player)s is on line %(number)s too.")
                values = {"player": player.name, "number": first}
                self.add_error("lines", on_line(typed.line, text % values))
