"""What the text above a table says: the tournament's name and days, and a section's name."""

import re
from collections.abc import Sequence

from tournaments.formats.crosstables.columns import has_letters
from tournaments.formats.crosstables.table import Row
from tournaments.formats.titles import UNSTATED, Stated

DAY = re.compile(
    r"(?<![0-9])(?:[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}"
    r"|[0-9]{1,2}(?:[-/]|\. ?)[0-9]{1,2}(?:[-/]|\. ?)[0-9]{4})(?![0-9])"
)
_LONGEST = 300
_UPDATED = re.compile(r"[0-9]{2}\.[0-9]{2}\.[0-9]{4} [0-9]{1,2}:[0-9]{2}:[0-9]{2}")
_EXPORTED = re.compile(r"https?://\S*chess-results\.com/?$", re.IGNORECASE)
_CAPTION = re.compile(
    r"cross ?table|^pairings|^(?:final )?(?:rank(?:ing)?|standings|results)(?: after .*)?$"
    r"|^(?:start|end|kreuz)\w*tabelle|^round [0-9]",
    re.IGNORECASE,
)
_NO_TITLE = re.compile(r" : |[|›»©]|https?://|^sep=")
_DAYS_LABEL = re.compile(
    r"(?:event |section )?(?:date(?:s|\(s\))?|datum|dátum|fecha|data|дата(?: ?\(ы\))?)(?![^ :])",
    re.IGNORECASE,
)
_EVENT = re.compile(r"(?:Event:? |Tournament: )(.+?) \([0-9]{12}\)|(?:Event|Tournament): (.+)")
_SECTION = re.compile(r"Section [0-9]+ ?[-:] ?(.+)", re.IGNORECASE)
_INTERIM = re.compile(r"after round [0-9]|zwischen", re.IGNORECASE)
_YEAR = re.compile(r"\b(?:19|20)[0-9]{2}\b")


def text_of(row: Row) -> str:
    return " ".join(row.filled)[:_LONGEST]


def is_interim(titles: Sequence[Row]) -> bool:
    """Whether the caption says that rounds are still to come."""
    return bool(titles and _INTERIM.search(text_of(titles[-1])))


def event_name(titles: Sequence[Row]) -> str:
    """The tournament's name, or nothing if it cannot be told from a page's other text."""
    texts = list(map(text_of, titles))
    for text in texts:
        if labelled := _EVENT.fullmatch(text):
            return labelled[1] or labelled[2]
    # chess-results.com has it after the first line of a download, and on a page above the update.
    if len(texts) > 1 and _EXPORTED.search(texts[0]):
        return texts[1]
    updates = [index for index, text in enumerate(texts) if _UPDATED.search(text)]
    if updates and (above := _plain(titles[: updates[-1]])):
        return above[-1]
    captions = [index for index, text in enumerate(texts) if _CAPTION.search(text)]
    above = _plain(titles[: captions[-1]]) if captions else []
    plain = above or _plain(titles)
    if not plain or (len(plain) > 3 and not above):
        return ""
    dated = [text for text in plain[-3:] if _YEAR.search(text)]
    return dated[0] if dated else plain[-1 if above else 0]


def section_title(titles: Sequence[Row]) -> tuple[str, list[Row]]:
    """The name of one of several tables, and the titles above that name."""
    for index in reversed(range(len(titles))):
        if labelled := _SECTION.fullmatch(text_of(titles[index])):
            return labelled[1], list(titles[:index])
    for index in reversed(range(len(titles))):
        if plain := _plain([titles[index]]):
            return plain[0], list(titles[:index])
    return "", list(titles)


def event_days(titles: Sequence[Row]) -> tuple[Stated, Stated]:
    """The first and the last day, from a line such as "Date: 2024/03/23 to 2024/03/24"."""
    for row in titles:
        text = text_of(row)
        days = DAY.findall(text)
        is_alone = not re.search(r"\w{5}|[0-9]", DAY.sub("", text))
        label = _DAYS_LABEL.match(text)
        is_labelled = label and not re.search(r"\w{5}|[0-9]", DAY.sub("", text[label.end() :]))
        if len(days) in (1, 2) and (is_alone or is_labelled):
            return Stated(days[0], row.line), Stated(days[-1], row.line)
    return UNSTATED, UNSTATED


def _plain(titles: Sequence[Row]) -> list[str]:
    """The lines that can be a name: no caption, menu, date or other labelled detail."""
    found = []
    for row in titles:
        text = text_of(row)
        is_other = _CAPTION.search(text) or _NO_TITLE.search(text) or _UPDATED.search(text)
        is_title = len(row.filled) == 1 and has_letters(text) and not _SECTION.match(text)
        if is_title and not is_other and not event_days([row])[0].text:
            found.append(text)
    return found
