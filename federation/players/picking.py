"""Choosing many players at once: by pasting their names or ids, or by their club."""

import hashlib
from collections.abc import Iterable
from copy import copy
from itertools import pairwise
from typing import Any

from django import forms
from django.utils.html import escape
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from federation.models import Club, Player, PlayerQuerySet
from federation.names.folding import LONGEST_NAME, tidy
from federation.players.nearest import MOST_NEAR, found_or_nearest
from federation.players.register import Register, name_and_id

MOST_LINES = 5000
MOST_ASKED = 30
"""At a time, since each question takes a search."""
NOBODY = "-"


class ManyPlayersForm(forms.Form):
    """Subclass it, and read `players` once it is valid.

    A line that is not exactly one player's becomes a field that asks who is meant, and the form is
    invalid until that is answered. Override `others` to offer a further way to choose.
    """

    names = forms.CharField(
        label=gettext_lazy("Players"),
        required=False,
        max_length=MOST_LINES * 100,
        widget=forms.Textarea({"rows": 6}),
        help_text=gettext_lazy("A name or an id on each line. You can paste them from a sheet."),
    )
    club = forms.ModelChoiceField(
        Club.objects.all(), label=gettext_lazy("Everyone in a club"), required=False
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.players: list[Player] = []
        """All who were chosen, each once. None is merged or erased."""
        if not Club.objects.exists():
            del self.fields["club"]

    def others(self) -> Iterable[Player]:
        return []

    def clean_names(self) -> list[str]:
        lines = []
        for line in self.cleaned_data["names"].splitlines():
            lines.append("\t".join(filter(None, map(tidy, line.split("\t")))))
        lines = list(dict.fromkeys(filter(None, lines)))
        if len(lines) > MOST_LINES:
            text = _("Paste at most %(count)s lines at a time.")
            raise forms.ValidationError(text % {"count": MOST_LINES})
        return lines

    def clean(self) -> None:
        super().clean()
        chosen = self._pasted(self.cleaned_data.get("names", []))
        if club := self.cleaned_data.get("club"):
            chosen += club.players.current().filter(erased=False)
        self.players = list(dict.fromkeys([*chosen, *self.others()]))
        if not self.players and not self.errors:
            raise forms.ValidationError(_("That is nobody. Choose at least one player."))

    def _pasted(self, lines: list[str]) -> list[Player]:
        register = _register_for(lines)
        players, asked = [], 0
        for line in lines:
            sure, candidates = _meant_by(line, register)
            name = "who-" + hashlib.sha256(line.encode()).hexdigest()[:10]
            answer = self.data.get(name, "")
            if sure:
                players.append(sure)
            elif answer == NOBODY:
                self._ask(name, line, candidates)
            elif answer and (player := _living().filter(public_id=answer).first()):
                self._ask(name, line, [player, *candidates])
                players.append(player)
            elif (asked := asked + 1) <= MOST_ASKED:
                query = line.replace("\t", " ")
                near = candidates or found_or_nearest(_living(), query, most=MOST_NEAR)
                self._ask(name, line, near)
                if not near:  # Its only answer is filled in, and counts once the user has seen it.
                    data: Any = copy(self.data)
                    data[name], self.data = NOBODY, data
                self.add_error(name, _("Choose one.") if near else _("We have no such player."))
        if asked > MOST_ASKED:
            text = ngettext(
                "%(count)s more line is in doubt, and comes next.",
                "%(count)s more lines are in doubt, and come next.",
                asked - MOST_ASKED,
            )
            self.add_error("names", text % {"count": asked - MOST_ASKED})
        return players

    def _ask(self, name: str, line: str, candidates: Iterable[Player]) -> None:
        choices = []
        for each in dict.fromkeys(candidates):
            known = [each.label, *map(str, each.details.values())]
            choices.append((each.public_id, ", ".join(known)))
        question = _("Who is “%(text)s”?") % {"text": line.replace("\t", " ")[:LONGEST_NAME]}
        self.fields[name] = forms.ChoiceField(
            # Crispy forms write a label as it is, so the line is escaped here.
            label=escape(question),
            choices=[*choices, (NOBODY, _("Leave this line out"))],
            widget=forms.RadioSelect,
        )


def _living() -> PlayerQuerySet:
    return Player.objects.current().filter(erased=False).select_related("club")


def _readings(line: str) -> tuple[list[str], list[str]]:
    """What a line can hold as an id, and as a name. A sheet's cells come with tabs between."""
    name, id = name_and_id(line)
    if id:
        return [id], [line, name]
    cells = line.split("\t")
    return cells, [*cells, *map(" ".join, pairwise(cells))]


def _register_for(lines: Iterable[str]) -> Register:
    ids, names = [], []
    for own_ids, own_names in map(_readings, lines):
        ids += own_ids
        names += own_names
    return Register(names, ids)


def _meant_by(line: str, register: Register) -> tuple[Player | None, list[Player]]:
    """The player whom a line surely means, if there is one, and all whom it can mean."""
    ids, names = _readings(line)
    numbered = list(filter(None, map(register.with_id, ids)))
    called, near = [], []
    for name in names:
        alike, found = register.alike(name), register.called(name)
        # Wei Li need not be Li Wei. A file would get a warning, and here there is a question.
        called += [each for each in found if each in alike]
        near += found + alike
    if numbered and called:
        fitting = set(numbered) & set(called)
    elif numbered:  # Beside a name that is not theirs, a number can be a row's or a fee.
        fitting = set(numbered) if names == [line] else set()
    else:
        fitting = set(called)
    return fitting.pop() if len(fitting) == 1 else None, [*called, *near, *numbered]
