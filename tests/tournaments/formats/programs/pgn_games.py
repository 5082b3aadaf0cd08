"""Games in PGN, and a short way to read them."""

from tests.tournaments.formats.programs.samples import NO_OPTIONS
from tournaments.formats.programs import pgn


def game(moves="", **changes):
    """Six lines of tags unless some are added or taken out, and two more for any moves."""
    usual = {"Event": "Open", "Date": "2024.03.24", "Round": "1", "White": "Vera", "Black": "Otto"}
    tags = {**usual, "Result": "1-0", **changes}
    text = "".join(f'[{name} "{value}"]\n' for name, value in tags.items() if value is not None)
    return f"{text}\n{moves}\n" if moves else text


def read(*texts, options=NO_OPTIONS):
    return pgn.read("open.pgn", "\n".join(texts), options)


def online(moves="1. e4 1-0", **tags):
    return game(moves, **{"Event": "rated blitz game", "Round": "-", **tags})
