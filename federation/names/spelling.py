"""Names in plain Latin letters, as search compares them. No Django."""

from collections.abc import Iterable, Iterator, Sequence
from operator import add

from anyascii import anyascii

from federation.names.folding import fold

# Cyrillic has many Latin spellings: Alyona and Alena, Timofey and Timofej, Khan and Han.
_RESPELLINGS = {
    **{"yo": "e", "jo": "e", "kh": "h", "ts": "c", "tz": "c"},
    **{"y": "i", "j": "i", "w": "v", "x": "ks"},
}
_BETWEEN = "\0"
"""Names are worked on as one text, which is many times faster. No name has this character."""


class _Latin(dict[int, str]):
    """A table for `str.translate` that gives small Latin letters.

    Punctuation becomes a space, except for the apostrophe.
    """

    def __missing__(self, code: int) -> str:
        letters = (each if each in f"'{_BETWEEN}" else fold(each) for each in anyascii(chr(code)))
        return self.setdefault(code, "".join(each or " " for each in letters))


_LATIN = _Latin()


def latin(text: str) -> str:
    return text.translate(_LATIN)


def spelled(names: Iterable[str]) -> list[str]:
    """Each name's words in plain Latin letters, between spaces. O'Dell is "odell", "o", "dell"."""
    lines = latin(f" {f' {_BETWEEN} '.join(names)} ").split(_BETWEEN)
    return [
        " ".join([line.replace("'", ""), *line.split("'")]) if "'" in line else line
        for line in lines
    ]


def respelled(text: str) -> str:
    for letters, plain in _RESPELLINGS.items():
        text = text.replace(letters, plain)
    return text


def search_texts(lines: Sequence[str]) -> Iterator[str]:
    """Each spelled name followed by its respelling, which is what a first cut looks through."""
    return map(add, lines, respelled(_BETWEEN.join(lines)).split(_BETWEEN))
