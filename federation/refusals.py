"""How a write says no."""


class Refused(Exception):
    """A write was refused, and nothing was changed. Each line is a translated reason."""

    def __init__(self, *lines: str) -> None:
        super().__init__("\n".join(lines))
        self.lines = lines
