"""The site's own words in columns of users' texts: stored as codes, and read translated."""

import re
from functools import cache
from typing import Any

from django.conf import settings
from django.db import models
from django.utils import translation
from django.utils.translation import gettext_lazy as _

ERASED_PLAYER = _("Erased player")
FROM_A_LIST = _("Taken over from a rating list.")
CORRECTED_FILE = _("A corrected file was sent.")
CORRECTED_GAME = _("The program that sent it has corrected it.")
WITHDRAWN_GAME = _("The program that sent it has withdrawn it.")
FROM_RESULTS = _("As given in the results of %(event)s.")


class _WithStockTexts(models.Field):
    texts: dict[str, Any]
    """By code. An event's name is stored after the code."""

    def from_db_value(self, value: str | None, *query: Any) -> str | None:
        if not value or value[0] != "<":
            return value
        code, bracket, event = value.partition(">")
        text = self.texts.get(code + bracket)
        is_code = text is FROM_RESULTS if event else text is not None
        return str(text) % {"event": event} if is_code else value

    def get_prep_value(self, value: Any) -> Any:
        """A stock text in any language as its code, so that what was read can be saved again."""
        text = super().get_prep_value(value)
        pattern, codes = self._translations()
        if text and (found := pattern.fullmatch(text)) and (group := found.lastindex):
            return codes[group - 1] + found[group]
        return text

    @classmethod
    @cache
    def _translations(cls) -> tuple[re.Pattern[str], list[str]]:
        """A pattern for the texts in every language, and the code for each of its groups."""
        patterns, codes = [], []
        for language, _name in settings.LANGUAGES:
            with translation.override(language):
                for code, text in cls.texts.items():
                    before, event, after = map(re.escape, str(text).partition("%(event)s"))
                    patterns.append(f"{before}({'.+' if event else ''}){after}")
                    codes.append(code)
        return re.compile("|".join(patterns)), codes

    def deconstruct(self) -> Any:
        """Be a plain field to migrations, and so to backups, which then hold the codes."""
        name, _path, *arguments = super().deconstruct()
        return name, f"django.db.models.{self.get_internal_type()}", *arguments


class NameField(_WithStockTexts, models.CharField):
    texts = {"<erased>": ERASED_PLAYER}

    @classmethod
    def translated(cls, path: str) -> models.Case:
        """Such a column as the database translates it, which is quicker to read from many rows."""
        whens = []
        for code, text in cls.texts.items():
            whens.append(models.When(models.Q((path, code)), then=models.Value(str(text))))
        return models.Case(*whens, default=path, output_field=models.TextField())


class ReasonField(_WithStockTexts, models.TextField):
    texts = {
        "<listed>": FROM_A_LIST,
        "<resent>": CORRECTED_FILE,
        "<filed>": FROM_RESULTS,
        "<corrected>": CORRECTED_GAME,
        "<withdrawn>": WITHDRAWN_GAME,
    }
