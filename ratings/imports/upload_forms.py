"""The forms that take files."""

import io
import re
from collections.abc import Iterable
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from federation.models import Pool
from tournaments.checks.findings import from_problem
from tournaments.formats import limits
from tournaments.formats.bounds import BrokenFile
from tournaments.formats.files import unpack_upload, without_secrets
from tournaments.formats.folders.paths import clean_path, in_name_order
from tournaments.formats.list_files import FEDERATION_CODE, list_source
from tournaments.formats.reading import Source
from tournaments.formats.registry import FORMATS
from tournaments.imports.player_lists import DETAIL_HEADINGS

PASTED = "pasted.txt"
"""The name of the file that pasted text becomes."""


class ManyFiles(forms.FileInput):
    allow_multiple_selected = True


class SourcesField(forms.Field):
    """Uploaded files as `Source`s, with any secrets already taken out."""

    def to_python(self, value: Any) -> list[Source]:
        files: list[UploadedFile[bytes]] = (
            value if isinstance(value, list) else [value] * bool(value)
        )
        check_upload_size(sum(file.size or 0 for file in files))
        return [without_secrets(Source(file.name or "", file.read())) for file in files]


def check_upload_size(size: int) -> None:
    if size > limits.UPLOAD_BYTES:
        text = _("An upload can be at most %(limit)s MB. Split it, or use the command line.")
        raise forms.ValidationError(text % {"limit": limits.UPLOAD_BYTES // 2**20})


def unpacked(sources: Iterable[Source]) -> list[Source]:
    """The files to store, or a form's error."""
    try:
        return unpack_upload(sources)
    except BrokenFile as broken:
        raise forms.ValidationError(str(from_problem(broken.problem))) from None


class ResultsUploadForm(forms.Form):
    pool = forms.ModelChoiceField(Pool.objects.all(), label=_("Pool"), empty_label=None)
    files = SourcesField(
        label=_("Files"),
        required=False,
        widget=ManyFiles({"data-most": limits.CHOSEN_FILES}),
        help_text=format_lazy(
            _(
                "A spreadsheet with a game per row (CSV, TSV, XLSX, XLS, ODS), or one of these: "
                "{formats}. For tsh, choose all the .t files and config.tsh together."
            ),
            formats=", ".join(each.title for each in FORMATS if each.reader),
        ),
    )  # type: ignore[assignment]
    folder = SourcesField(
        label=_("Or a whole folder"),
        required=False,
        widget=ManyFiles({"webkitdirectory": True}),
        help_text=_(
            "It can hold any mix of these, sheets with starting ratings, and an index with the "
            "columns file, tournament and date. A ZIP of it goes under “Files”."
        ),
    )
    pasted = forms.CharField(
        label=_("Or paste a table"),
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 4, "wrap": "off", "spellcheck": "false"}),
        help_text=_(
            "Copy a crosstable, a round-robin grid or a pairing list from a web page or a "
            "spreadsheet, with its headings. Other text around it does no harm."
        ),
    )
    paths = forms.CharField(required=False, strip=False, widget=forms.HiddenInput)
    """A line for each file of the folder, since Django keeps only the last part of its name."""

    def clean(self) -> None:
        if self.errors:
            return
        files, folder = self.cleaned_data["files"], self.cleaned_data["folder"]
        paths = re.split("\r?\n", self.cleaned_data["paths"])
        if len(paths) == len(folder) and all(paths):
            named = zip(map(clean_path, paths), folder, strict=True)
            folder = [Source(path, each.content) for path, each in named]
        sources = [*files, *sorted(folder, key=lambda each: in_name_order(each.name))]
        if (pasted := self.cleaned_data["pasted"]).strip():
            # The byte-order mark settles the encoding.
            sources.append(Source(PASTED, pasted.encode("utf-8-sig")))
        try:
            check_upload_size(sum(len(each.content) for each in sources))
            self.cleaned_data["files"] = sources = unpacked(sources)
        except forms.ValidationError as error:
            self.add_error("files", error)
        if not sources:
            self.add_error("files", _("No file was given."))


class _ListForm(forms.Form):
    """Of FIDE's list, only the chosen federation's players are ever stored."""

    field_order = ["files", "pool", "federation"]
    federation = forms.RegexField(
        FEDERATION_CODE,
        label=_("Only this federation"),
        required=False,
        strip=True,
        help_text=_("For FIDE’s player list, as TXT or in its ZIP: a code such as SVK."),
        error_messages={"invalid": _("A federation’s code has three letters, such as SVK.")},
    )

    def clean(self) -> None:
        if self.errors:
            return
        sent, federation = self.cleaned_data["files"][0], self.cleaned_data["federation"]
        try:
            source = list_source(sent.name, io.BytesIO(sent.content), federation)
        except BrokenFile as broken:
            self.add_error("files", str(from_problem(broken.problem)))
        else:
            self.cleaned_data["files"] = [source]


class ListUploadForm(_ListForm):
    files = SourcesField(
        label=_("File"),
        widget=forms.FileInput,
        help_text=format_lazy(
            _("A spreadsheet with a name column, and any of: {columns}."),
            columns=", ".join(["id", *DETAIL_HEADINGS, "aliases", "rating", "games", "as_of"]),
        ),
    )  # type: ignore[assignment]
    pool = forms.ModelChoiceField(
        Pool.objects.all(),
        label=_("Set its ratings in"),
        required=False,
        empty_label=_("No pool: take only the players"),
    )


class OldListUploadForm(_ListForm):
    field_order = ["pool", "files", "federation"]
    pool = forms.ModelChoiceField(Pool.objects.all(), label=_("Pool"), empty_label=None)
    files = SourcesField(
        label=_("File"),
        widget=forms.FileInput,
        help_text=_("A spreadsheet with names or ids, and ratings. It moves no live rating."),
    )  # type: ignore[assignment]
