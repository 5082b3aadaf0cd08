"""The names of files in folders, as different systems and people write them."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from federation.names.folding import fold, tidy
from tournaments.formats.reading import Source

_LITTER = re.compile(r"\..*|~\$.*|__macosx|(eh)?thumbs\.db|desktop\.ini|icon", re.IGNORECASE)
_KIND_WORDS = frozenset(
    fold(
        "result results games rating ratings start starting players entrants seeds seeding list "
        "výsledky ratingy hráči resultat ingångsrating spelare результаты рейтинг рейтинги игроки"
    ).split()
)


def clean_path(name: str) -> str:
    """A path with slashes, composed accents, and no step that stays or leads up."""
    parts = map(tidy, re.split(r"[/\\]", name))
    return "/".join(part for part in parts if part not in ("", ".", ".."))


def is_litter(path: str) -> bool:
    """Whether a system or a program has left this file behind, as with any hidden one."""
    return any(map(_LITTER.fullmatch, path.split("/")))


def in_name_order(path: str) -> list[str]:
    """A key that sorts as a file manager does, with "round 9" before "round 10"."""
    return re.sub("[0-9]+", lambda number: number[0].zfill(12), path.casefold()).split("/")


def without_shared_folder(sources: Sequence[Source]) -> list[Source]:
    """The files, named from the deepest folder that has them all."""
    folders = [each.name.split("/")[:-1] for each in sources]
    depth = len(posixpath.commonprefix(folders))
    return [Source(each.name.split("/", depth)[-1], each.content) for each in sources]


class LeftOut:
    """What a person leaves out: files, folders, and patterns such as "*.pdf"."""

    def __init__(self, written: Iterable[str]) -> None:
        self._written = {each.casefold(): each for each in written}
        self._patterns = [each for each in self._written if "*" in each]
        self._used: set[str] = set()

    def has(self, *names: str) -> bool:
        """Whether it has a file, under any of its names."""
        fitting = set()
        for path in map(str.casefold, names):
            while path.strip("/"):
                fitting |= self._written.keys() & {path}
                fitting.update(each for each in self._patterns if fnmatchcase(path, each))
                path = posixpath.dirname(path)
        self._used |= fitting
        return bool(fitting)

    def unused(self) -> list[str]:
        """Those that no file has fitted so far."""
        return [written for key, written in self._written.items() if key not in self._used]


def subject_of(path: str) -> tuple[str, ...]:
    """What "cup-results.csv" and "cup ratings.xlsx" share: the words that do not say their kind."""
    words = fold(posixpath.splitext(path)[0]).split()
    return tuple(word for word in words if word not in _KIND_WORDS)
