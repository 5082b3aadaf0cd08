"""Errors and warnings, in the reader's language and with their place."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.utils.translation import gettext as _

from federation.refusals import Refused
from tournaments.formats.problems import Problem, Question
from tournaments.formats.records import GameRecord, SectionRecord
from tournaments.wording import round_label


@dataclass(frozen=True)
class Finding:
    text: str
    place: str = ""
    key: str = ""
    """Only a warning has one. It holds ids and no names, and is what a director acknowledges."""
    option: str = ""
    """The import option that would settle it."""
    forfeit: tuple[int, int] | None = None
    """The indexes of the section and of the game that one click would make a forfeit."""
    origin: tuple[str, int] | None = None
    """The file and line, of a warning that the stored results could not give again."""
    question: Question | None = None
    """With its labels in the reader's language."""
    assumed: str | None = None
    """The answer that holds until the reader gives one."""

    def __str__(self) -> str:
        return f"{self.place}: {self.text}" if self.place else self.text


def errors_in(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if not finding.key]


def refuse_errors(findings: Iterable[Finding]) -> None:
    if errors := errors_in(findings):
        raise Refused(*map(str, errors))


def warnings_in(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.key]


def from_problem(problem: Problem) -> Finding:
    place = file_place(problem.source, problem.line)
    if question := problem.question:
        choices = {answer: _(label) % problem.values for answer, label in question.choices.items()}
        question = Question(question.key, choices)
    return Finding(
        problem.text(_),
        place,
        "file" if problem.warning else "",
        problem.option,
        origin=(problem.source, problem.line),
        question=question,
    )


def stored_warnings(lines: str) -> list[Finding]:
    return [
        Finding(line, _("In the file"), f"file:{n}") for n, line in enumerate(lines.splitlines())
    ]


def file_place(source: str, line: int) -> str:
    return _("%(file)s, row %(row)s") % {"file": source, "row": line} if line else source


def game_place(section: SectionRecord, game: GameRecord) -> str:
    """Where a game is: its row, if it came from a file, or else its section and round."""
    if game.line:
        return file_place(section.source, game.line)
    return ", ".join(filter(None, [section.name, round_label(game.round)]))
