"""Erasing a person: their details go, their name leaves every text, and no rating moves."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.apps import apps
from django.db import models, transaction
from django.utils.translation import gettext as _

from federation.actions import log
from federation.database import compact, writing
from federation.models import Alias, Change, Club, OutsideId, Player, User
from federation.names import fold, name_key
from ratings.models import ListRow
from tournaments.formats.files import all_text
from tournaments.formats.reading import Source
from tournaments.models import Batch, Upload, UploadedFile

BLANK = "[…]"
_WORD = re.compile(r"[^\s\x00-/:-@\[-`{-~“”‘’„«»–—…]+")
# Whose text is a namesake's own name, or is no prose at all.
_NOT_PROSE = (Player, Alias, OutsideId)
_IDENTIFIERS = {
    "username",
    "email",
    "password",
    "slug",
    "system",
    "time_zone",
    "token",
    "sender",
    "checksum",
    "key",
    "colour",
    "logo_stamp",
    "content_type",
}


class Mention(NamedTuple):
    model: type[models.Model]
    field: str
    text: str
    erased: str


def _words(text: str) -> list[str]:
    """Folded, but for a lone capital, which may be an initial."""
    folded = ((word, fold(word).replace(" ", "")) for word in _WORD.findall(text))
    return [key.upper() if len(word) == 1 and word.isupper() else key for word, key in folded]


def _says(words: list[str], name: tuple[str, ...]) -> bool:
    """Whether these words are the name's in any order, allowing for initials and for endings."""
    if len(name) == 1:
        return words in ([name[0]], [f"{name[0]}s"])
    left = sorted(name, key=len, reverse=True)
    for written in sorted(words, key=len, reverse=True):
        word, is_initial = written.lower(), written.isupper() and len(left) < len(name)
        fits = (
            each for each in left if _is_form_of(word, each) or (is_initial and each[:1] == word)
        )
        if (part := next(fits, None)) is None:
            return False
        left.remove(part)
    return not left


def _is_form_of(word: str, part: str) -> bool:
    """Titles in Slovak, Swedish and Russian inflect a name: Jána Nováka, Bergs, Ивановой."""
    stem = part[: max(3, len(part) - 2)]
    return word == part or (len(part) >= 3 and word.startswith(stem) and len(word) <= len(part) + 3)


class Erasure:
    """All that erasing a player would remove. Making one writes nothing."""

    def __init__(self, player: Player, more_words: Iterable[str] = ()) -> None:
        self.records = player.survivor.with_merged()
        spelled = {
            tuple(map(str.lower, _words(each))) for each in (*self._spellings(), *more_words)
        } - {()}
        joined = {("".join(order),) for words in spelled for order in (words, words[::-1])}
        self.phrases = sorted(spelled | joined, key=len, reverse=True)
        self.mentions = list(self._mentions())
        files = UploadedFile.objects.iterator(1)
        holding = {
            file.upload_id
            for file in files
            for text in (file.name, all_text(Source(file.name, bytes(file.content))))
            if self.scrub(text) != text
        }
        self.uploads = Upload.objects.filter(pk__in=holding)

    def _spellings(self) -> set[str]:
        names = {each.name for each in self.records if not each.erased}
        names |= set(Alias.objects.filter(player__in=self.records).values_list("name", flat=True))
        listed = ListRow.objects.filter(player__in=self.records, player__erased=False)
        names |= set(listed.values_list("name", flat=True))
        for overwritten in Batch.objects.values_list("overwritten", flat=True):
            for each in self.records:
                names |= set(overwritten.get(str(each.pk), {}).get("name", []))
        return names

    def scrub(self, text: str) -> str:
        """The text without any spelling of the name, in any case, accents or order of words."""
        found, words = list(_WORD.finditer(text)), _words(text)
        stems = tuple({word[:3] for phrase in self.phrases for word in phrase})
        parts, kept_from, index = [], 0, 0
        while index < len(words):
            is_likely = len(words[index]) == 1 or words[index].startswith(stems)
            fits = (len(p) for p in self.phrases if _says(words[index : index + len(p)], p))
            if is_likely and (length := next(fits, 0)):
                parts += [text[kept_from : found[index].start()], BLANK]
                kept_from, index = found[index + length - 1].end(), index + length
            else:
                index += 1
        return "".join([*parts, text[kept_from:]])

    def _mentions(self) -> Iterator[Mention]:
        """Every text field of every table is searched, so that none can be forgotten."""
        ours = (apps.get_app_config(name) for name in ("federation", "tournaments", "ratings"))
        for model in (model for app in ours for model in app.get_models()):
            for field in model._meta.concrete_fields if model not in _NOT_PROSE else ():
                is_text = isinstance(field, models.CharField | models.TextField)
                is_name = (model, field.name) == (ListRow, "name")
                if is_text and not field.choices and field.name not in _IDENTIFIERS and not is_name:
                    texts = model._default_manager.order_by().values_list(field.name, flat=True)
                    for text in texts.distinct():
                        if (erased := self.scrub(text)) != text:
                            yield Mention(model, field.name, text, erased[: field.max_length])


def erase_player(player: Player, more_words: Iterable[str] = (), *, by: User | None) -> None:
    """The id and the games stay. This is the one change that official lists allow."""
    with writing():
        erasure = Erasure(player, more_words)
        records, name = erasure.records, _("Erased player")
        for model, field, text, erased in erasure.mentions:
            model._default_manager.filter(**{field: text}).update(**{field: erased})
        for club in Club.objects.filter(name__contains=BLANK):
            Club.objects.filter(pk=club.pk).update(key=f"{fold(club.name)} {club.pk}")
        erasure.uploads.delete()
        for batch in Batch.objects.exclude(overwritten={}):
            for each in records:
                batch.overwritten.pop(str(each.pk), None)
            batch.save(update_fields=["overwritten"])
        Alias.objects.filter(player__in=records).delete()
        OutsideId.objects.filter(player__in=records).delete()
        ListRow.objects.filter(player__in=records).update(
            name=name, club="", country="", age_groups=[]
        )
        Player.objects.filter(pk__in=[each.pk for each in records]).update(
            name=name, key=name_key(name), club=None, country="", birth_year=None, erased=True
        )
        log(Change.What.ERASURE, by=by, player=records[0])
    transaction.on_commit(compact)
