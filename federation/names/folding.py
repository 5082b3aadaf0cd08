"""When two spellings are the same name, and two ids the same id. No Django."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache

from anyascii import anyascii

LONGEST_NAME = 150
ID_PATTERN = re.compile(r"\w[\w.-]{0,39}")

NameKey = Callable[[str], str]
"""Gives what two spellings must share to match: `name_key` or `username_key`."""

_APOSTROPHES = "`´ʼʻ"  # Unicode does not count these as punctuation.
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_MOST_WORDS = 10
_SUFFIXES = {"jr", "sr", "jnr", "snr", "ii", "iii", "iv"}


def tidy(text: str) -> str:
    """Text as it is stored: composed accents, single spaces and no control characters."""
    if not text.isprintable():
        text = re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", re.sub("[\u00ad\u200b\ufeff]", "", text))
        text = fit_for_xml(text)
    return " ".join(unicodedata.normalize("NFC", text).split())


def fit_for_xml(text: str) -> str:
    """Text without the characters that XML cannot hold, not even escaped."""
    return _NOT_XML.sub("", text)


def fold(text: str) -> str:
    """Text without case or accents, and with punctuation as a space."""
    letters = unicodedata.normalize("NFKD", re.sub(f"[{_APOSTROPHES}]", " ", text).casefold())
    return " ".join("".join(map(_fold_letter, letters)).split())


@lru_cache(maxsize=65536)
def name_key(name: str) -> str:
    """What two spellings of a person's name must share to match: "Åberg, Jan" is "jan aberg"."""
    return _first_name_first(map(fold, name.split(",")), str) or name.casefold()


def first_last(name: str) -> str:
    """A name as it is said: "Åberg, Jan" is "Jan Åberg"."""
    return _first_name_first(map(tidy, name.split(",")), fold)


def _first_name_first(pieces: Iterable[str], folded: NameKey) -> str:
    parts = [part for part in pieces if part]
    if len(parts) > 1 and folded(parts[1]) not in _SUFFIXES:
        parts[:2] = parts[1], parts[0]
    return " ".join(parts)


def turned_keys(name: str) -> list[str]:
    """The keys of a name with its given and family names the other way round.

    Without a comma, the family name can end at any space.
    """
    if "," in name:
        turned = [fold(name)]
    else:
        words = list(filter(None, map(fold, name.split(maxsplit=_MOST_WORDS))))
        turned = [" ".join(words[cut:] + words[:cut]) for cut in range(1, len(words))]
    return [key for key in dict.fromkeys(turned) if key != name_key(name)]


def is_turned(one: str, other: str) -> bool:
    """Whether these are one name in two orders. Where both have a comma, the order is known."""
    if "," in one and "," in other:
        return False
    return name_key(one) in turned_keys(other) and name_key(other) in turned_keys(one)


def username_key(name: str) -> str:
    """What two spellings of a username must share to match: all but their case."""
    return name.casefold()


def id_key(text: str) -> str:
    """A player's id as it is stored: numeric ids ignore leading zeros."""
    text = text.strip()
    return (text.lstrip("0") or "0") if text.isascii() and text.isdigit() else text


def outside_id_key(text: str) -> str | None:
    """Another body's id as it is stored, with its scheme: "FIDE: 0123" is "fide:123"."""
    found = re.fullmatch(r"(\w{1,15}) ?: ?([\w./-]{1,40})", text.strip())
    return f"{found[1].lower()}:{id_key(found[2]).upper()}" if found else None


@lru_cache(maxsize=4096)
def _fold_letter(letter: str) -> str:
    category = unicodedata.category(letter)
    # Only this block of marks holds accents; in Thai or Devanagari a mark is a vowel.
    if "\u0300" <= letter <= "\u036f" or category == "Cf":
        return ""
    if category.startswith("P"):
        return " "
    # ø, ł and đ do not decompose. Other scripts stay as they are: many share one Latin spelling.
    if unicodedata.name(letter, "").startswith("LATIN"):
        return anyascii(letter).lower()
    return letter
