"""What is wrong with some input, and where."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field


def gettext_noop(message: str) -> str:
    """Mark a message for translation, which happens when it is shown."""
    return message


@dataclass(frozen=True)
class Question:
    """What settles a problem with one click. The answer comes back in `Options.answers`."""

    key: str
    """The same from one reading to the next."""
    choices: Mapping[str, str]
    """Each answer with its label, which is worded like the problem's message."""


@dataclass(frozen=True)
class Problem:
    """An error, which stops the input, or a warning, which a person should look at."""

    message: str
    """Untranslated, with a `%(name)s` for each of the values."""
    values: Mapping[str, object] = field(default_factory=dict)
    source: str = ""
    line: int = 0
    """The line or row as an editor or a spreadsheet numbers it; 0 for the whole file."""
    warning: bool = False
    option: str = ""
    """The reading option that would settle it, such as "date_order"."""
    question: Question | None = None
    """It is still reported once it is answered, as a warning, so that the answer can be changed."""

    def text(self, translate: Callable[[str], str] = gettext_noop) -> str:
        return translate(self.message) % self.values


class Unreadable(Exception):
    """A value that cannot be understood. Whoever knows its place makes a `Problem` of it."""

    def __init__(
        self, message: str, *, option: str = "", question: Question | None = None, **values: object
    ) -> None:
        super().__init__(message % values)
        self.message, self.values, self.option, self.question = message, values, option, question

    def at(self, source: str = "", line: int = 0, *, warning: bool = False) -> Problem:
        return Problem(self.message, self.values, source, line, warning, self.option, self.question)
