"""All that erasing a person would remove, and what an officer must decide first."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from django.db import models
from django.db.models.functions import Cast
from django.utils.translation import gettext as _

from federation.models import Alias, Player
from federation.names.folding import name_key
from federation.names.resemblance import resemble
from ratings.models import ListRow
from ratings.players.mentions import Find, MentionFinder, blanked
from ratings.players.personal_data import searched_columns
from tournaments.formats.files import all_text
from tournaments.formats.reading import Source
from tournaments.formats.records import Kind, Status
from tournaments.models import Batch, ReplacedDraft, Revision, Upload

_AROUND = 80
"""The characters that are shown on either side of doubtful words."""
_CODE = re.compile("|".join([r"[\d:./TZ+-]+", *Kind, *Status, *Revision.State]))
"""The texts within JSON that are ids, dates, results and choices, and never a name."""


class Mention(NamedTuple):
    """The rows that have one and the same text in a column, and what that becomes."""

    rows: models.QuerySet[Any]
    column: str
    erased: Any


class Doubt(NamedTuple):
    """Words that may be the name, in a text or in an upload."""

    key: str
    words: str
    is_anothers: bool
    goes: bool
    before: str = ""
    after: str = ""
    upload: Upload | None = None


class ErasePlan:
    """All that erasing a person would remove. Making the plan writes nothing.

    `answers` says by a doubt's key whether it goes. Unanswered, all go but other players' names.
    """

    def __init__(
        self,
        player: Player,
        more_words: Iterable[str] = (),
        answers: Mapping[str, bool] | None = None,
    ) -> None:
        self.records = player.survivor.with_merged()
        self._answers = answers or {}
        spellings = self._spellings()
        self._search = MentionFinder([*spellings, *more_words], self._other_names())
        self.doubts: dict[str, Doubt] = {}
        self.sure_texts: dict[str, str] = {}
        """Each text that holds an exact spelling, and what becomes of it."""
        self.sure_uploads: list[Upload] = []
        self.mentions = list(self._mentions())
        self.spellings_of_others = list(self._of_others(spellings))
        """The ids of other players' spellings that are the person's name, and go."""
        for upload in Upload.objects.select_related("owner").order_by("pk"):
            self._look_into(upload)

    @property
    def uploads(self) -> list[Upload]:
        """The uploads that would be deleted."""
        chosen = (each.upload for each in self.doubts.values() if each.upload and each.goes)
        return [*self.sure_uploads, *chosen]

    def _spellings(self) -> set[str]:
        names = {each.name for each in self.records if not each.erased}
        names |= set(Alias.objects.filter(player__in=self.records).values_list("name", flat=True))
        listed = ListRow.objects.filter(player__in=self.records, player__erased=False)
        names |= set(listed.values_list("name", flat=True))
        for overwritten in Batch.objects.values_list("overwritten", flat=True):
            for each in self.records:
                names |= set(overwritten.get(str(each.pk), {}).get("name", []))
        return names

    def _other_names(self) -> list[str]:
        players = Player.objects.exclude(pk__in=[each.pk for each in self.records])
        aliases = Alias.objects.exclude(player__in=self.records)
        names = [*players.values_list("name", flat=True), *aliases.values_list("name", flat=True)]
        own = {str(each.pk) for each in self.records}
        for people in ReplacedDraft.objects.values_list("people", flat=True):
            names += [person["name"] for pk, person in people.items() if pk not in own]
        return names

    def _of_others(self, spellings: set[str]) -> Iterator[int]:
        aliases = Alias.objects.filter(key__in=set(map(name_key, spellings)))
        for alias in aliases.exclude(player__in=self.records).select_related("player"):
            key, is_anothers = f"alias-{alias.pk}", resemble(alias.key, alias.player.key)
            goes = self._answers.get(key, not is_anothers)
            whose = _("Another spelling of %(player)s:") % {"player": alias.player.label}
            self.doubts[key] = Doubt(key, alias.name, is_anothers, goes, f"{whose} ")
            if goes:
                yield alias.pk

    def _mentions(self) -> Iterator[Mention]:
        for table, field in searched_columns():
            is_json = isinstance(field, models.JSONField)
            # Not the model's own queryset, which for a game refuses even a new round name.
            rows = models.QuerySet(table).annotate(as_text=Cast(field.name, models.TextField()))
            texts = rows.exclude(as_text=None).order_by().values_list("as_text", flat=True)
            for text in texts.distinct():
                value = json.loads(text) if is_json else text
                if (erased := self._scrub_all(value) if is_json else self._scrub(text)) != value:
                    fitting = erased if is_json else erased[: field.max_length]
                    yield Mention(rows.filter(as_text=text), field.name, fitting)

    def _scrub_all(self, value: Any) -> Any:
        """Any JSON value, with the name blanked in each text that it holds."""
        if isinstance(value, list):
            return [self._scrub_all(each) for each in value]
        if isinstance(value, dict):
            return {key: self._scrub_all(each) for key, each in value.items()}
        is_text = isinstance(value, str) and not _CODE.fullmatch(value)
        return self._scrub(value) if is_text else value

    def _scrub(self, text: str) -> str:
        finds = self._search.finds(text)
        going = [each for each in finds if each.is_exact or self._doubt_in(text, each).goes]
        erased = blanked(text, going)
        if any(each.is_exact for each in finds):
            self.sure_texts[text] = erased
        return erased

    def _doubt_in(self, text: str, find: Find) -> Doubt:
        start, end = find.start, find.end
        before = text[:start] if start <= _AROUND else "…" + text[start - _AROUND : start]
        after = text[end:] if len(text) - end <= _AROUND else text[end : end + _AROUND] + "…"
        key = hashlib.sha256(f"{start} {end} {text}".encode()).hexdigest()[:16]
        goes = self._answers.get(key, not find.is_anothers)
        self.doubts[key] = Doubt(key, text[start:end], find.is_anothers, goes, before, after)
        return self.doubts[key]

    def _look_into(self, upload: Upload) -> None:
        is_anothers: dict[str, bool] = defaultdict(lambda: True)
        for file in upload.files.iterator(1):
            for text in (file.name, all_text(Source(file.name, bytes(file.content)))):
                for find in self._search.finds(text):
                    if find.is_exact:
                        self.sure_uploads.append(upload)
                        return
                    is_anothers[text[find.start : find.end]] &= find.is_anothers
        if is_anothers:
            key, spared = f"upload-{upload.pk}", all(is_anothers.values())
            words = "; ".join(sorted(is_anothers, key=is_anothers.__getitem__))
            goes = self._answers.get(key, not spared)
            self.doubts[key] = Doubt(key, words, spared, goes, upload=upload)
