"""What was marked on a game here and is not in its file: a forfeit, unrated, a loss on time."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from tournaments.approval.differences import Difference, section_names
from tournaments.checks.findings import Finding
from tournaments.formats.problems import Question
from tournaments.formats.records import Event, GameRecord, Result, SectionRecord, Status

MARKS = "marks"
"""The question's key, and the command's option."""
KEEP, DROP = "keep", "drop"
MOST_NAMED = 10


def with_marks(sent: Event, stored: Event) -> Event:
    """An event in which each game that is already here has the marks that it has here."""
    names = section_names(stored, sent)
    by_name = {names[each.name]: each for each in stored.sections if each.name in names}
    sections = []
    for section in sent.sections:
        old = by_name.get(section.name, SectionRecord())
        is_unrated = old.is_unrated
        here: dict[object, deque[GameRecord]] = defaultdict(deque)
        for game in old.games:
            here[game.round, *sorted(old.ids_in(game))].append(game)
        games = []
        for game in section.games:
            players = section.ids_in(game)
            if same := here[game.round, *sorted(players)]:
                kept = same.popleft()
                game = _marked(game, kept.reseated(list(map(old.ids_in(kept).index, players))))
            elif is_unrated:
                game = game.left_unrated()
            games.append(game)
        sections.append(replace(section, games=games))
    return replace(sent, sections=sections)


def ask_about(marks: Sequence[Difference], answer: str) -> Finding:
    """The question whether to keep these marks. It is an error until it is answered."""
    games = [f"{each.place}: {each.was}" for each in marks[:MOST_NAMED]]
    games += ["…"] * (len(marks) > MOST_NAMED)
    text = _("The file has these as ordinary games, but here they are marked otherwise: %(games)s.")
    choices = {KEEP: _("Keep them as they are marked here"), DROP: _("Rate them as in the file")}
    return Finding(
        text % {"games": "; ".join(games)},
        key=MARKS if answer in choices else "",
        option=MARKS,
        question=Question(MARKS, choices),
    )


def _marked(sent: GameRecord, stored: GameRecord) -> GameRecord:
    """A game with its marks. Once its scores are mended, only being unrated still applies."""
    if sent.status is not Status.PLAYED:
        return sent
    if stored.scores:
        is_unchanged = sent.scores == stored.scores and sent.result in (None, stored.result)
    else:
        by_both = stored.result is Result.NEITHER and sent.scores == (0, 0)
        is_unchanged = stored.status is Status.FORFEIT and (by_both or sent.points == stored.points)
    if is_unchanged:
        abandoned = sent.abandoned or stored.abandoned
        return stored._replace(seats=sent.seats, abandoned=abandoned, line=sent.line)
    return sent.left_unrated() if stored.status is Status.UNRATED else sent
