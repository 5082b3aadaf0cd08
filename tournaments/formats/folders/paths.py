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


def is_among(path: str, patterns: Iterable[str]) -> bool:
    """Whether a pattern such as "*.pdf" or "*/old" fits a file, or a folder that it is in."""
    path = path.casefold()
    for pattern in patterns:
        pattern = pattern.casefold()
        if f"{path}/".startswith(f"{pattern}/"):
            return True
        if "*" in pattern and (fnmatchcase(path, pattern) or fnmatchcase(path, f"{pattern}/*")):
            return True
    return False


def subject_of(path: str) -> tuple[str, ...]:
    """What "cup-results.csv" and "cup ratings.xlsx" share: the words that do not say their kind."""
    words = fold(posixpath.splitext(path)[0]).split()
    return tuple(word for word in words if word not in _KIND_WORDS)
