"""How a write says no."""


class Refused(Exception):
    """Nothing was changed. Each line is a translated reason for the person who asked."""

    def __init__(self, *lines: str) -> None:
        super().__init__("\n".join(lines))
        self.lines = lines
