"""Finding an entrant from what is typed into a round."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, cached_property

from django.forms import ValidationError
from django.utils.translation import gettext as _

from federation.names.folding import fold, name_key
from tournaments.formats.records import Entrant

_USUAL_LETTERS = (*range(0x20, 0x530), *range(0x1E00, 0x2070))
"""Latin, Greek, Cyrillic and punctuation."""


def entrant_label(number: int, entrant: Entrant) -> str:
    return f"{number} {entrant.name}"


def removed_meanwhile(number: int, entrant: Entrant) -> str:
    message = _("“%(player)s” was removed or replaced meanwhile. Type the name of who played.")
    return message % {"player": entrant_label(number, entrant)}


class Entrants:
    """Finds an entrant from a start number, a name, or the first letters of its words.

    A start number means whom it meant in `opened`, the entrants that the form was opened with.
    """

    def __init__(
        self, entrants: Mapping[int, Entrant], opened: Mapping[int, Entrant] | None = None
    ) -> None:
        self.entrants = dict(entrants)
        self.by_label = {self.label(number): number for number in entrants}
        self.meant = {str(number): (number, each) for number, each in entrants.items()}
        for number, each in (opened or {}).items():
            self.meant[str(number)] = self.meant[entrant_label(number, each)] = number, each
        self.by_name: dict[str, list[int]] = {}
        self.by_words: dict[str, list[int]] = {}
        for number, each in entrants.items():
            self.by_name.setdefault(name_key(each.name), []).append(number)
            self.by_words.setdefault(_in_any_order(each.name), []).append(number)

    def label(self, number: int) -> str:
        return entrant_label(number, self.entrants[number])

    def find(self, text: str) -> int:
        if text in self.by_label:
            return self.by_label[text]
        if meant := self.meant.get(re.sub(r"^0+(?=[0-9]+$)", "", text)):
            return self._still_entered(*meant)
        found = (
            self.by_name.get(name_key(text))
            or self.by_words.get(_in_any_order(text))
            or self._begun(fold(text).split() or [text])
        )
        if not found:
            raise ValidationError(_("No entrant matches “%(text)s”.") % {"text": text})
        if len(found) > 1:
            values = {"text": text, "players": ", ".join(map(self.label, found[:5]))}
            raise ValidationError(_("“%(text)s” could be %(players)s.") % values)
        return found[0]

    def _still_entered(self, number: int, meant: Entrant) -> int:
        if number in self.entrants and self.entrants[number].id == meant.id:
            return number
        raise ValidationError(removed_meanwhile(number, meant))

    def _begun(self, words: list[str]) -> list[int]:
        """The entrants in whose name each of these begins a word."""
        fitting = sorted((self._by_beginning.get(word, set()) for word in words), key=len)
        return sorted(fitting[0].intersection(*fitting[1:]))

    @cached_property
    def _by_beginning(self) -> dict[str, set[int]]:
        found: dict[str, set[int]] = {}
        for number, entrant in self.entrants.items():
            for word in name_key(entrant.name).split():
                for length in range(1, len(word) + 1):
                    found.setdefault(word[:length], set()).add(number)
        return found


def _in_any_order(name: str) -> str:
    return " ".join(sorted(name_key(name).split()))


def letter_folds(names: Iterable[str]) -> dict[str, str]:
    """What `fold` makes of each letter that it changes, so that a browser needs no rules.

    It covers the usual alphabets, and any other letter of these names in either case.
    """
    written = "".join(names)
    return _usual_folds() | _folds(set(written + written.upper() + written.lower()))


@cache
def _usual_folds() -> dict[str, str]:
    return _folds(map(chr, _USUAL_LETTERS))


def _folds(letters: Iterable[str]) -> dict[str, str]:
    folds = {}
    for letter in letters:
        # Only inside a word does punctuation, which parts it, differ from an accent, which goes.
        folded = fold(f"a{letter}a")[1:-1]
        if folded != letter:
            folds[letter] = folded
    return folds
