"""Where a reader of each language expects a name in an alphabetical list."""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import repeat

from django.utils.translation import get_language

from federation.names.folding import fold

# Letters that are not accented forms of others. In a key, "я" comes after every Latin letter.
_CYRILLIC = {"й": "иѣ"}
_OWN_LETTERS = {
    "sv": {"å": "zя1", "ä": "zя2", "æ": "zя2", "ö": "zя3", "ø": "zя3"},
    "sk": {"ch": "hя", "ä": "aя", "č": "cя", "ô": "oя", "ř": "rя", "š": "sя", "ž": "zя"},
}


def sort_key(name: str, language: str | None = None) -> str:
    """What to sort a name by, for a reader of this language or the current one.

    Latin names come first, except for a reader of Russian.
    """
    return _order(name, language or get_language() or "")


def sort_keys(names: Iterable[str]) -> Iterator[str]:
    """The `sort_key` of each of many names."""
    return map(_order, names, repeat(get_language() or ""))


@lru_cache(maxsize=2**17)
def _order(name: str, language: str) -> str:
    text = unicodedata.normalize("NFC", name).casefold()
    if not text.isascii() or language == "sk":
        for letter, stand_in in (_OWN_LETTERS.get(language, {}) | _CYRILLIC).items():
            text = text.replace(letter, stand_in)
    key = fold(text)
    return f"\uffff{key}" if language == "ru" and key[:1].isascii() else key
