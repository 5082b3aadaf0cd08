"""A tournament as an AUPAIR .TOU file."""

from federation.names.folding import tidy
from tournaments.formats.problems import Unreadable
from tournaments.formats.programs import grid, tou
from tournaments.formats.records import POINT, Event, GameRecord, SectionRecord, Status

_BANDS = {  # By a seat's points: what is added to its score, and the scores that then read back.
    POINT: (tou.WIN, range(tou.HIGHEST_TIE + 1 - tou.WIN, 10_000 - tou.WIN)),
    POINT // 2: (tou.TIE, range(tou.HIGHEST_TIE + 1 - tou.TIE)),
    0: (0, range(-999, tou.TIE)),
}
_BYES = {POINT: 2001, POINT // 2: 1350, 0: -50}
_NO_BEST_WORD = "0".rjust(39)


def fits(event: Event) -> bool:
    titles = [_title(section) for section in event.sections]
    return (
        bool(tidy(event.name) and titles)
        and len(set(titles)) == len(titles)
        and not any(map(tou.is_end, titles))
        and all(map(_section_fits, event.sections))
    )


def write(event: Event) -> str:
    """The file's text, for an event that `fits`."""
    lines = [f"*M{event.date:%d.%m.%Y} {tidy(event.name)}"]
    for section in event.sections:
        lines += [_title(section), _NO_BEST_WORD]
        rows = grid.lay_out(section)
        places = {number: place for place, number in enumerate(rows, 1)}
        for number, games in rows.items():
            name = tidy(section.entrants[number].name).ljust(tou.NAME_WIDTH)
            lines.append(name + "".join(_cell(number, game, places) for game in games))
    return "\n".join([*lines, tou.END]) + "\n"


def _title(section: SectionRecord) -> str:
    return f"*{tidy(section.name) or 'A'}"


def _cell(number: int, game: GameRecord | None, places: dict[int, int]) -> str:
    if game is None or game.status is Status.BYE:
        return f" {_BYES[game.points[0]] if game else 0:>4} {places[number]:>3}"
    seat = game.seats.index(number)
    code = _BANDS[game.points[seat]][0] + game.scores[seat]
    opponent = f"{'' if seat else '+'}{places[game.seats[1 - seat]]}"
    return f" {code:>4} {opponent:>3}"


def _section_fits(section: SectionRecord) -> bool:
    return (
        grid.fits(section)
        and all(_name_fits(tidy(entrant.name)) for entrant in section.entrants.values())
        and all(map(_game_fits, section.games))
    )


def _name_fits(name: str) -> bool:
    """Whether a name can be written so that it reads back.

    Only the look of a name tells it from the numbers after it, or from a division's title.
    """
    try:
        return not name.startswith("*") and tou.split_line(f"{name} 0 1") == (name, ["0", "1"])
    except Unreadable:
        return False


def _game_fits(game: GameRecord) -> bool:
    if game.status is not Status.PLAYED:
        return game.status is Status.BYE  # The others have no mark, and would come back as rated.
    return bool(game.scores) and all(
        score in _BANDS[points][1] for score, points in zip(game.scores, game.points, strict=True)
    )
