"""Which field a column holds, going by its heading in English, Slovak, Swedish or Russian.

This has the layout of results, and `player_headings` that of a player list.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from federation.names.folding import fold

T = TypeVar("T")

SEATS = (1, 2, 3, 4)
EVENT_FIELDS = ("tournament", "date", "start_date", "kind", "section", "section_date")
SEAT_FIELDS = tuple(f"{part}{seat}" for seat in SEATS for part in ("player", "id", "score"))
EXPORT_FIELDS = (*EVENT_FIELDS, "round", *SEAT_FIELDS, "result", "status", "abandoned", "rated")
"""A new one goes last, so that what reads an export by position goes on working."""
START_PARTS = ("starting_rating", "starting_games", "starting_source")
START_FIELDS = tuple(f"{part}{seat}" for seat in SEATS for part in START_PARTS)
RANK_FIELDS = tuple(f"final_rank{seat}" for seat in SEATS)
RESULT_FIELDS = (
    *(*EXPORT_FIELDS, "unrated", "time", "winner", "draws", "game_id"),
    *(f"club{seat}" for seat in SEATS),
    *START_FIELDS,
    *RANK_FIELDS,
)
CONTINUED_FIELDS = (*EVENT_FIELDS, "time", "round")
"""What a row can leave blank when it is the same as above."""

_LONGEST_HEADING = 80
_NUMBER = re.compile(r"^(winner|opponent|opp|loser)(?: ?s)? ?(?:number|num|no|nr)$")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_SURNAME = re.compile("lastname|surname|familyname|priezvisko|efternamn|фамилия")
_folded = lru_cache(maxsize=8192)(fold)
"""Every cell near the top of a sheet is tried as a heading, several times."""


def word_key(text: str) -> str:
    """A heading or a keyword without its case, accents, punctuation and spaces."""
    return _folded(text[:_LONGEST_HEADING]).replace(" ", "")


def vocabulary(spellings: Mapping[T, str]) -> dict[str, T]:
    """From each meaning's comma-separated spellings to a look-up by `word_key`."""
    return {
        word_key(word): meaning for meaning, words in spellings.items() for word in words.split(",")
    }


UNRATED_WORDS = (
    "unrated, not rated, non rated, unranked, friendly, friendly game, casual, nehodnotená,"
    "nehodnotené, nehodnotený, priateľská, priateľský, priateľský zápas, priateľská partia, oratad,"
    "oratat, orankad, orankat, ej ratad, ej rankad, vänskap, vänskapsmatch, vänskapsparti,"
    "нерейтинговая, без рейтинга, без обсчёта, товарищеская, товарищеский, товарищеская партия"
)
YES_OR_NO = vocabulary(
    {
        True: "yes, y, true, 1, áno, pravda, ja, j, sant, да, д, истина",
        False: "no, n, false, 0, nie, nepravda, nej, falskt, нет, н, ложь",
    }
)

RESULT_HEADINGS = vocabulary(
    {
        "tournament": "tournament, tournament name, event, event name, competition, turnaj,"
        "názov turnaja, súťaž, turnering, tävling, турнир, название турнира, соревнование",
        "date": "date, end date, last day, game date, date played, played on, tournament date,"
        "event date, date time, dátum, koniec, slutdatum, speldatum, дата, дата окончания",
        "start_date": "start date, first day, začiatok, dátum začiatku, startdatum, дата начала",
        "kind": "kind, type, druh, typ, тип, вид",
        "section": "section, division, div, group, sekcia, skupina, divízia, sektion, grupp, klass,"
        "секция, группа, дивизион",
        "section_date": "section date, dátum skupiny, gruppdatum, дата группы",
        "round": "round, rd, rnd, round no, round number, kolo, rond, runda, omgång, тур, раунд",
        "result": "result, res, outcome, výsledok, resultat, результат, итог",
        "status": "status, forfeit, stav, статус",
        "abandoned": "abandoned, vzdal, avbrutet, avbröt, сдался",
        "rated": "rated, is rated, rated game, ranked, for rating, counts for rating, hodnotená,"
        "hodnotené, hodnotený, hodnotená partia, započítaná, ratingovaná, na rating, ratad, ratat,"
        "rankad, rankat, ratinggrundande, rankinggrundande, рейтинговая, рейтинговый, обсчёт,"
        "рейтинговая партия, рейтинговая игра, с обсчётом, в зачёт, зачётная",
        "unrated": f"{UNRATED_WORDS}, is unrated, is friendly",
        "time": "time, start time, game time, time of day, time played, čas, čas začiatku, tid,"
        "starttid, klockan, klockslag, kl, время, время начала",
        "draws": "draws, drawn, drawn games, games drawn, remízy, počet remíz, remier,"
        "antal remier, oavgjorda, ничьи, ничьих",
        "game_id": "game id, id of game, game uuid, id partie, id hry, parti id, partiets id,"
        "spel id, id партии, ид партии, идентификатор партии, id игры, ид игры, идентификатор игры",
        "winner": "won by, who won, vyhral, vyhrala, segrare, выиграл, победил",
        **{field: field for field in (*START_FIELDS, *RANK_FIELDS)},
    }
)
_SEAT_WORDS = vocabulary(
    {
        1: "1, a, one, first, white, home, biely, biele, bieleho, domáci, vit, vits, hemma,"
        "белые, белый, белых",
        2: "2, b, two, second, black, away, opponent, opponents, opp, čierny, čierne, čierneho,"
        "hostia, súper, súpera, svart, svarts, borta, motståndare, motståndarens, чёрные,"
        "чёрный, чёрных, соперник, соперника, противник, противника",
        3: "3, c, three, third",
        4: "4, d, four, fourth",
    }
)
_WINNER_WORDS = vocabulary(
    {
        1: "winner, winners, winning, víťaz, víťaza, vinnare, vinnarens, победитель, победителя",
        2: "loser, losers, losing, porazený, porazeného, förlorare, förlorarens, проигравший,"
        "проигравшего",
    }
)
_PART_WORDS = vocabulary(
    {
        "player": "player, players, p, name, hráč, hráča, meno, spelare, spelarens, namn, игрок,"
        "игрока, имя, фио, участник",
        "id": "id, ид",
        "score": "score, skóre, счёт, result, výsledok, resultat, результат",
        "points": "points, pts, body, poäng, очки",
        "club": "club, klub, oddiel, klubb, förening, клуб",
    }
)


def beginnings_pattern(beginnings: str) -> re.Pattern[str]:
    """Finds a word with one of these beginnings in folded text. A dot after it ends the word."""
    words = (fold(word) + r"\b" * word.endswith(".") for word in beginnings.split())
    return re.compile(rf"\b(?:{'|'.join(words)})")


_MATTERS_IN_RESULTS = beginnings_pattern(
    "rated unrated friendl casual void cancel annul delete valid invalid exclu ignore count. "
    "counts. counted forfeit walkover wo. default bye played unplayed penalt adjust handicap "
    "result outcome score win. winner won. draw tie. date day. time. round section division stage "
    "variant hodnot nehodnot priateľ zrušen anulov platn neplatn započ kontum penal výsled skóre "
    "víťaz remíz dátum deň. čas. kolo skupin ratad oratad vänskap struk ogiltig giltig räkna "
    "inställd straff avdrag vinnare oavgjor remi. dag. tid. rond omgång товарищ обсчёт зачёт отмен "
    "аннул неявк штраф фора результат счёт победител ничья дата день время тур. групп этап"
)


class Layout(NamedTuple):
    """What one kind of sheet can hold."""

    fields: tuple[str, ...]
    understand: Callable[[Sequence[str]], list[str]]
    """Each heading's field, or "" for a column that is not read."""
    missing: Callable[[Collection[str]], list[str]]
    """The fields that a sheet needs besides these."""
    matters: Callable[[str, Sequence[str]], bool]
    """Whether a column that is not read may change the meaning, by its heading and first cells."""


class _SeatHeading(NamedTuple):
    part: str
    seat: int
    """0 when the heading does not say, as a plain "Score" does not."""
    by_outcome: bool
    """Whether it says "Winner" or "Loser"."""


def _result_fields(headings: Sequence[str]) -> list[str]:
    fields = [RESULT_HEADINGS.get(word_key(heading), "") for heading in headings]
    for column, heading in enumerate(headings):
        if _SURNAME.search(word_key(heading)):
            fields[column] = "last_name"  # Not in this layout, and too important to pass over.
    if has_numbered_winner(headings):
        headings = [_NUMBER.sub(r"\1 id", words_of(heading)) for heading in headings]
    seated = {}
    for column, heading in enumerate(headings):
        if not fields[column] and (found := _seat_heading(heading[:_LONGEST_HEADING])):
            seated[column] = found
    named = sum(found.part == "player" and not found.by_outcome for found in seated.values())
    unseated: dict[str, list[int]] = {"player": [], "id": [], "score": [], "club": []}
    for column, (part, seat, by_outcome) in seated.items():
        if by_outcome and named > 1:
            # Beside "Player 1" and "Player 2", the winner can be either of them.
            fields[column] = "winner" if (part, seat) == ("player", 1) else ""
            continue
        if part == "points" and not seat and "result" in fields:
            continue  # A pairing list shows each player's points so far.
        part = "score" if part == "points" else part
        if seat:
            fields[column] = f"{part}{seat}"
        else:
            unseated[part].append(column)
    players = len(unseated["player"]) + sum(field.startswith("player") for field in fields)
    for part in ("id", "club"):
        if len(unseated[part]) != players:
            del unseated[part]  # Unless each player has one, it may well be the row's own.
    for part, columns in unseated.items():
        for column, name in zip(columns, _free(part, fields, len(columns)), strict=False):
            fields[column] = name
    for column, found in seated.items():
        if found.by_outcome and fields[column] == "player1":
            fields[column] = "winner"
    return fields


def has_numbered_winner(headings: Iterable[str]) -> bool:
    """Whether "Winner Number" is a heading. Beside "White" or "Player", a number is more often the
    start number than an id.
    """
    return any(_NUMBER.fullmatch(words_of(each)) for each in headings if "winner" in each.lower())


def winner_is_first(fields: Collection[str]) -> bool:
    """Whether the winner's column is also the first player's, as beside "Loser" or "Opponent"."""
    if "winner" not in fields or "player1" in fields:
        return False
    return "player2" in fields or "id1" not in fields


def _free(part: str, fields: Sequence[str], wanted: int) -> list[str]:
    """The fields for columns that name no seat. Several follow the players from left to right."""
    players = [field.removeprefix("player") for field in fields if field.startswith("player")]
    seats = [*(players if wanted > 1 else []), *map(str, range(1, len(fields) + 1))]
    return [part + seat for seat in dict.fromkeys(seats) if part + seat not in fields]


def words_of(heading: str) -> str:
    """A heading folded, with "WhiteScore" as two words."""
    return _folded(_CAMEL_CASE.sub(" ", heading[:_LONGEST_HEADING]))


def named_side(text: str) -> int | None:
    """The seat that a text such as "White" or "Player 2" stands for."""
    found = _seat_heading(text[:_LONGEST_HEADING])
    return found.seat if found and found.part == "player" and not found.by_outcome else None


@lru_cache(maxsize=8192)
def _seat_heading(heading: str) -> _SeatHeading | None:
    """Read a heading such as `player1`, `WhiteScore`, `Winner's score` or `Poäng 2`."""
    words = set(re.findall(r"[0-9]+|[^0-9 ]+", words_of(heading))) - {"s", "of"}
    parts = {_PART_WORDS[word] for word in words if word in _PART_WORDS}
    others = words - _PART_WORDS.keys()
    if len(others) > 1 or len(parts - {"player"}) > 1:
        return None
    part = min(parts - {"player"}, default="player")
    if not others:
        return _SeatHeading(part, 0, False) if any(len(word) > 1 for word in words) else None
    word = others.pop()
    if not parts and (len(word) == 1 or word in ("one", "two", "three", "four")):
        return None
    if word in ("5", "6", "7", "8", "9"):
        return _SeatHeading(part, int(word), False)
    seat = _SEAT_WORDS.get(word) or _WINNER_WORDS.get(word)
    return _SeatHeading(part, seat, word in _WINNER_WORDS) if seat else None


def _missing_from_results(fields: Collection[str]) -> list[str]:
    needs = {
        "player1": "id1" in fields or winner_is_first(fields),
        "player2": "id2" in fields,
        "result": "score1" in fields or "winner" in fields,
    }
    return [field for field, otherwise in needs.items() if field not in fields and not otherwise]


def _matters_in_results(heading: str, cells: Sequence[str]) -> bool:
    words = words_of(heading)
    says_yes_or_no = any(word_key(cell) in YES_OR_NO and not cell.isdigit() for cell in cells)
    if re.search(r"\b(?:rating|rejting|реитинг|elo\b)", words):
        return says_yes_or_no  # Not the players' ratings.
    if len(words.split()) > 5 and not says_yes_or_no:
        return False  # A form's question, in which such a word is only mentioned.
    return bool(_MATTERS_IN_RESULTS.search(words))


RESULTS = Layout(RESULT_FIELDS, _result_fields, _missing_from_results, _matters_in_results)
