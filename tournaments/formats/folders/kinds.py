"""What each of several files is. Its content says so, and its name does not."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from tournaments.formats.bounds import BrokenFile
from tournaments.formats.decoding import Text
from tournaments.formats.folders.index import INDEX
from tournaments.formats.folders.paths import subject_of
from tournaments.formats.folders.rating_sheets import ratings_layout
from tournaments.formats.opening import Opened, open_file
from tournaments.formats.problems import Problem
from tournaments.formats.reading import FileKind, IndexRow, Options, Source
from tournaments.formats.registry import Reader, TableReader, reader_for
from tournaments.formats.sheets import delimited, fide_list
from tournaments.formats.sheets.headings import RESULTS, Layout, word_key
from tournaments.formats.sheets.tables import Cells, headings_in

_OF_A_GAME = {"player2", "id2", "result", "score1", "score2", "winner", "round"}
_RATING_WORDS = ("rating", word_key("рейтинг"))
_FEWEST_ROUNDS = 3


@dataclass(eq=False)
class FolderFile:
    name: str
    number: int
    kind: FileKind
    opened: Opened | None = None
    reader: Reader | TableReader | None = None
    headings: Cells = ()
    """Of a sheet of results."""
    fault: Problem | None = None
    """Why it cannot be opened."""
    rows: list[IndexRow] = field(default_factory=list)
    """Only starting ratings can have several."""


def look_at(source: Source, number: int, options: Options) -> FolderFile:
    file = FolderFile(source.name, number, FileKind.OTHER)
    try:
        file.opened = opened = open_file(source, options)
    except BrokenFile as broken:
        file.fault = broken.problem
        return file
    file.reader = reader_for(opened)
    if not file.reader:
        file.headings = _headings(opened, RESULTS)
    if file.reader or _fits(file.headings, RESULTS):
        file.kind = FileKind.RESULTS
    elif _is_index(_headings(opened, INDEX), options):
        file.kind = FileKind.INDEX
    elif _is_list(_headings(opened, ratings_layout(options.usernames)), options):
        file.kind = FileKind.RATINGS
    return file


def named_like_results(files: Sequence[FolderFile]) -> set[FolderFile]:
    """The sheets of ratings that are named like some of the results."""
    subjects = {subject_of(each.name) for each in files if each.kind is FileKind.RESULTS}
    sheets = (each for each in files if each.kind is FileKind.RATINGS)
    return {each for each in sheets if subject_of(each.name) in subjects}


def _headings(opened: Opened, layout: Layout) -> Cells:
    """Those of the first worksheet that has this layout, or else of the first of all."""
    if isinstance(opened, Text) and fide_list.recognises(opened.text):
        worksheets = [fide_list.read_top(opened.name, opened.text)]
    elif isinstance(opened, Text):
        worksheets = [delimited.read_top(opened.name, opened.text, layout)]
    else:
        worksheets = [each for each in opened.worksheets if not each.is_hidden]
    found = [headings_in(each, layout) for each in worksheets]
    return next((each for each in found if _fits(each, layout)), found[0] if found else ())


def _fits(headings: Cells, layout: Layout) -> bool:
    return not layout.missing(layout.understand(headings))


def _is_index(headings: Cells, options: Options) -> bool:
    """Without a date, names and ratings are players', and the file is where those came from."""
    could_be_list = _fits(headings, ratings_layout(options.usernames))
    return _fits(headings, INDEX) and ("date" in INDEX.understand(headings) or not could_be_list)


def _is_list(headings: Cells, options: Options) -> bool:
    """Whether these head players, and not games or a crosstable that cannot be read."""
    fields = ratings_layout(options.usernames).understand(headings)
    rounds = [each for each in headings if re.search("[0-9]", each)]
    if len(rounds) >= _FEWEST_ROUNDS or _OF_A_GAME.intersection(RESULTS.understand(headings)):
        return False
    is_of_ratings = any(word in " ".join(map(word_key, headings)) for word in _RATING_WORDS)
    return ("name" in fields or "last_name" in fields) and (is_of_ratings or "rating" in fields)
