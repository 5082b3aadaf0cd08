"""A tournament as an AUPAIR .TOU file, as WESPA's reader takes it."""

from anyascii import anyascii

from federation.names.folding import first_last, fold, tidy
from tournaments.formats.entrants import is_dummy
from tournaments.formats.problems import Unreadable
from tournaments.formats.programs import layout, tou
from tournaments.formats.records import POINT, Event, GameRecord, SectionRecord, Status

_BANDS = {  # By a seat's points: what is added to its score, and the scores that then read back.
    # WESPA takes a score modulo 1000.
    POINT: (tou.WIN, range(tou.TIE)),
    POINT // 2: (tou.TIE, range(tou.HIGHEST_TIE + 1 - tou.TIE)),
    0: (0, range(tou.TIE)),
}
_BYES = {POINT: 2001, POINT // 2: 1350, 0: 0}
_NO_BEST_WORD = "0".rjust(39)


def fits(event: Event) -> bool:
    titles = [_title(section) for section in event.sections]
    return (
        bool(tidy(event.name) and titles)
        and len(set(titles)) == len(titles)
        and not any(map(tou.is_end, titles))
        and all(map(_section_fits, event.sections))
        and _names_differ(event)
    )


def _written(name: str) -> str:
    """The first name first, in plain Latin letters. WESPA's reader drops all others."""
    return tidy(anyascii(first_last(name)))


def _names_differ(event: Event) -> bool:
    """Whether each name stands for one person, since the file has no ids."""
    people = {(e.id, e.name) for section in event.sections for e in section.entrants.values()}
    return len({fold(_written(name)) for _id, name in people}) == len(people)


def write(event: Event) -> str:
    """The file's text, for an event that `fits`."""
    lines = [f"*M{event.date:%d.%m.%Y} {tidy(event.name)}"]
    for section in map(layout.without_gaps, event.sections):
        lines += [_title(section), _NO_BEST_WORD]
        for number, games in layout.lay_out(section).items():
            name = _written(section.entrants[number].name).ljust(tou.NAME_WIDTH)
            lines.append(name + "".join(_cell(number, game) for game in games))
    return "\n".join([*lines, tou.END]) + "\n"


def _title(section: SectionRecord) -> str:
    return f"*{tidy(section.name) or 'A'}"


def _cell(number: int, game: GameRecord | None) -> str:
    if game is None or game.status is Status.BYE:
        return f" {_BYES[game.points[0]] if game else 0:>4} {number:>3}"
    seat = game.seats.index(number)
    code = _BANDS[game.points[seat]][0] + game.scores[seat]
    opponent = f"{'' if seat else '+'}{game.seats[1 - seat]}"
    return f" {code:>4} {opponent:>3}"


def _section_fits(section: SectionRecord) -> bool:
    return (
        layout.fits(section)
        and all(_name_fits(_written(entrant.name)) for entrant in section.entrants.values())
        and all(map(_game_fits, section.games))
    )


def _name_fits(name: str) -> bool:
    """Whether a name can be written so that it reads back.

    Only the look of a name tells it from the numbers after it, or from a division's title.
    """
    if not fold(name) or name.startswith("*") or is_dummy(name):
        return False
    try:
        return tou.split_line(f"{name} 0 1") == (name, ["0", "1"])
    except Unreadable:
        return False


def _game_fits(game: GameRecord) -> bool:
    if game.status is not Status.PLAYED:
        return game.status is Status.BYE  # The others have no mark, and would come back as rated.
    if not game.scores or sum(game.points) != POINT:
        return False
    return all(
        score in _BANDS[points][1] for score, points in zip(game.scores, game.points, strict=True)
    )
