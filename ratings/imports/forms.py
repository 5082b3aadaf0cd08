"""The forms that say how to read an upload, and accept its ratings."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from federation.fields import DayField, LineField
from federation.models import DETAILS, Pool
from federation.names.folding import LONGEST_NAME
from ratings.imports.file_table import FileTable
from ratings.imports.upload_forms import ManyFiles, SourcesField
from tournaments.formats import limits
from tournaments.formats.reading import Options
from tournaments.formats.sheets.headings import RESULT_FIELDS, SEATS
from tournaments.imports.player_lists import PLAYER_FIELDS

ENCODINGS = [
    ("", _("Automatic")),
    ("utf-8", "UTF-8"),
    ("utf-16", "UTF-16"),
    ("cp1252", _("Western European (Windows-1252)")),
    ("cp1250", _("Central European (Windows-1250)")),
    ("iso8859-2", _("Central European (ISO 8859-2)")),
    ("cp852", _("Central European (DOS)")),
    ("cp1251", _("Cyrillic (Windows-1251)")),
    ("koi8-r", _("Cyrillic (KOI8-R)")),
    ("cp866", _("Cyrillic (DOS)")),
    ("cp1253", _("Greek (Windows-1253)")),
    ("cp1254", _("Turkish (Windows-1254)")),
    ("cp1257", _("Baltic (Windows-1257)")),
    ("cp1255", _("Hebrew (Windows-1255)")),
    ("cp1256", _("Arabic (Windows-1256)")),
    ("cp874", _("Thai (Windows-874)")),
    ("gb18030", _("Chinese (GB 18030)")),
    ("cp932", _("Japanese (Shift JIS)")),
    ("cp949", _("Korean (Windows-949)")),
    ("cp850", _("Western European (DOS)")),
    ("mac-roman", _("Western European (Mac)")),
]
_LABELS = {
    "tournament": _("Tournament"),
    "date": _("Last day"),
    "start_date": _("First day"),
    "kind": _("Kind"),
    "section": _("Section"),
    "section_date": _("Day of the section"),
    "round": _("Round"),
    "result": _("Result"),
    "status": _("Played, forfeit or bye"),
    "abandoned": _("Abandoned by"),
    "rated": _("Rated: yes or no"),
    "unrated": _("Unrated: yes or no"),
    "time": _("Time"),
    "game_id": _("Game id"),
    "winner": _("Winner"),
    "draws": _("Drawn games"),
    "id": _("Id"),
    "name": pgettext_lazy("of a person", "Name"),
    "first_name": _("First name"),
    "last_name": _("Last name"),
    "aliases": _("Other spellings"),
    "rating": _("Rating"),
    "games": _("Games"),
    "as_of": _("Date of the rating"),
    "reason": _("Reason"),
    "outside_id": _("Outside ids"),
    "deviation": _("Deviation"),
    "unlisted": _("unlisted"),
    "member_from": _("Member from"),
    "member_until": _("Member until"),
    "categories": _("Categories"),
    "fide_id": _("FIDE id"),
}
_SEAT_LABELS = {
    "player": _("Player %(seat)s"),
    "id": _("Id %(seat)s"),
    "score": _("Score %(seat)s"),
    "club": _("Club %(seat)s"),
    "starting_rating": _("Starting rating %(seat)s"),
    "starting_games": _("Games behind starting rating %(seat)s"),
    "starting_source": _("Source of starting rating %(seat)s"),
    "final_rank": _("Final rank %(seat)s"),
}


def field_labels(fields: tuple[str, ...]) -> dict[str, str]:
    seats = {f"{k}{n}": text % {"seat": n} for k, text in _SEAT_LABELS.items() for n in SEATS}
    labels = _LABELS | seats | {each.name: each.label for each in DETAILS}
    return {field: str(labels[field]) for field in fields}


class ReadingForm(forms.Form):
    """Says how to read an upload: its encoding, its dates, its columns and who is who."""

    encoding = forms.ChoiceField(label=_("Encoding"), choices=ENCODINGS, required=False)
    date_order = forms.ChoiceField(
        label=_("Order within dates"),
        required=False,
        choices=[
            ("", _("Automatic")),
            ("dmy", _("Day, month, year")),
            ("mdy", _("Month, day, year")),
            ("ymd", _("Year, month, day")),
        ],
    )
    sheet_fields: tuple[str, ...] = ()

    def value(self, name: str) -> Any:
        """A field's value, or None where it is empty, wrong or not sent."""
        super().is_valid()
        return getattr(self, "cleaned_data", {}).get(name)

    def options(self, pool: Pool | None = None) -> Options:
        columns = {}
        for index, field in self._group("column-").items():
            if index.isdecimal() and len(index) < 5 and field in (*self.sheet_fields, "ignore"):
                columns[int(index)] = "" if field == "ignore" else field
        return Options(
            name=self.value("name") or "",
            date=self.value("date"),
            date_order=self.value("date_order") or None,
            encoding=self.value("encoding") or "",
            columns=columns,
            answers=self._group("answer-"),
            separate_games={"separate": True, "tournaments": False}.get(self.value("grouping")),
            league=self.value("grouping") == "league",
            usernames=bool(pool and pool.has_usernames),
            zone=timezone.get_current_timezone(),
        )

    def who_is_who(self) -> Mapping[str, str]:
        return self._group("who-")

    def _group(self, prefix: str) -> dict[str, str]:
        sent = self.data.items()
        return {key.removeprefix(prefix): value for key, value in sent if key.startswith(prefix)}


class ResultsReadingForm(ReadingForm):
    grouping = forms.ChoiceField(
        label=_("These are"),
        required=False,
        choices=[
            ("", _("Automatic")),
            ("separate", _("Separate games")),
            ("tournaments", _("Tournaments")),
            ("league", _("A league with one table")),
        ],
    )
    name = LineField(label=_("Tournament name"), required=False, max_length=LONGEST_NAME)
    date = DayField(label=_("Last day"), required=False)
    replace = forms.BooleanField(label=_("Send as a correction"), required=False)
    reason = LineField(label=_("Why is it corrected?"), required=False, max_length=1000)
    compare = SourcesField(
        label=_("Compare with a rating list"),
        required=False,
        widget=forms.FileInput,
        help_text=_("Optional. A sheet with names or ids, and ratings."),
    )
    accept_ratings = forms.BooleanField(
        label=_("When approving, accept the file's ratings of newcomers and returning visitors"),
        required=False,
    )
    more = SourcesField(label=_("Add an index or other files"), required=False, widget=ManyFiles)
    sheet_fields = RESULT_FIELDS

    @cached_property
    def table(self) -> FileTable:
        return FileTable(self.data if isinstance(self.data, QueryDict) else QueryDict())

    def is_valid(self) -> bool:
        return super().is_valid() and self.table.is_valid()

    def options(self, pool: Pool | None = None) -> Options:
        typed, left_out = self.table.typed_rows(), self.table.left_out
        return replace(super().options(pool), typed_rows=typed, left_out=left_out)


class OldListReadingForm(ReadingForm):
    as_of = DayField(label=_("Date of the list"), required=False)
    reason = LineField(
        label=_("Why it is revised, if its date has a list"), required=False, max_length=1000
    )
    sheet_fields = PLAYER_FIELDS


class ListReadingForm(ReadingForm):
    as_of = DayField(label=_("Date of the ratings"), required=False)
    games = forms.IntegerField(
        label=_("Games, where a row has none"),
        required=False,
        min_value=0,
        max_value=limits.EARLIER_GAMES,
    )
    sheet_fields = PLAYER_FIELDS


class FileRatingsForm(forms.Form):
    games = forms.IntegerField(
        label=_("Their earlier games"),
        required=False,
        min_value=0,
        max_value=limits.EARLIER_GAMES,
        help_text=_("Leave empty to rate them as established players."),
    )
