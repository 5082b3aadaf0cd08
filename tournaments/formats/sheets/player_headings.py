"""Which field a column of a player list holds, going by its heading."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from tournaments.formats.sheets.fide_headings import are_fides, field_under
from tournaments.formats.sheets.headings import (
    Layout,
    beginnings_pattern,
    vocabulary,
    word_key,
    words_of,
)

_RATING_FIELDS = ("rating", "games", "as_of", "reason", "outside_id", "deviation", "unlisted")
MEMBER_FIELDS = ("member_from", "member_until")

_PLAYER_HEADINGS = vocabulary(
    {
        "id": "id, number, player id, player number, member id, member number, membership number,"
        "číslo, číslo hráča, nummer, medlemsnummer, spelar id, номер, ид, код",
        "name": "name, player, player name, full name, meno, hráč, meno a priezvisko,"
        "priezvisko a meno, namn, spelare, имя, игрок, фио, фамилия имя, участник",
        "first_name": "first name, given name, forename, krstné meno, förnamn",
        "last_name": "last name, surname, family name, priezvisko, efternamn, фамилия",
        "aliases": "aliases, alias, also known as, prezývky, iné mená, andra namn, псевдонимы",
        "rating": "rating, elo, rtg, current rating, rejting, koeficient, ratingtal, рейтинг, эло",
        "games": "games, games played, rated games, partie, počet partií, hry, partier, matcher,"
        "antal partier, партии, партий, игры",
        "as_of": "as of, rating date, k dátumu, platný od, ratingdatum, gäller från, на дату,"
        "дата рейтинга",
        "reason": "reason, dôvod, orsak, anledning, причина",
        "deviation": "deviation, rating deviation, rd, odchýlka, avvikelse, отклонение",
        "unlisted": "unlisted",
        "member_from": "member from, member since, membership from, membership start,"
        "membership starts, medlem från, medlem från och med, medlem fr o m, medlem sedan,"
        "medlemskap från, člen od, členom od, členstvo od, začiatok členstva, член с,"
        "член федерации с, членство с, начало членства",
        "member_until": "member until, member to, member till, member through, membership until,"
        "membership to, membership end, membership ends, membership expires, membership expiry,"
        "paid until, medlem till, medlem till och med, medlem t o m, medlemskap till, betalt till,"
        "člen do, členom do, členstvo do, koniec členstva, zaplatené do, член до, член по,"
        "член федерации до, член федерации по, членство до, членство по, окончание членства,"
        "оплачено до",
        "categories": "categories, kategorier, kategórie, категории",
        "outside_id": "outside id, external id",
        "fide_id": "fide id, id fide, fide number, fide no, id фиде, код фиде",
    }
)


_USERNAME_HEADINGS = vocabulary(
    {
        "name": "username, user, login, nick, nickname, handle, prezývka, používateľ,"
        "používateľské meno, användarnamn, användare, логин, ник, никнейм, имя пользователя"
    }
)


_MATTERS_IN_LISTS = beginnings_pattern(
    "rating rtg elo. id. games name birth born club deviation provisional guest deceased licen "
    "rejting koeficient parti meno priezvisko naroden klub hosť namn född födelse gäst medlemsn "
    "рейтинг эло. парти имя. фамилия рожден клуб гость member medlem člen член "
    "categor kategor категор"
)


def player_columns(details: Iterable[str]) -> tuple[str, ...]:
    """The columns of a player list as we write it."""
    return ("id", "name", *details, "aliases", *_RATING_FIELDS)


def player_layout(details: Mapping[str, str], usernames: bool = False) -> Layout:
    """The layout of a player list. `details` has each detail of a player with its headings."""
    known = _PLAYER_HEADINGS | vocabulary(details)

    def understand(headings: Sequence[str]) -> list[str]:
        if are_fides(headings):
            return list(map(field_under, headings))
        keys = list(map(word_key, headings))
        fields = [known.get(key, "") for key in keys]
        own = [column for column, key in enumerate(keys) if key in _USERNAME_HEADINGS]
        if usernames and own:  # Results have the usernames, so any real names are not read.
            fields = ["" if field.endswith("name") else field for field in fields]
            fields[own[0]] = "name"
        return fields

    return Layout(
        (
            *player_columns(details),
            *MEMBER_FIELDS,
            "categories",
            "first_name",
            "last_name",
            "fide_id",
        ),
        understand,
        _missing_from_players,
        lambda heading, _cells: bool(_MATTERS_IN_LISTS.search(words_of(heading))),
    )


def _missing_from_players(fields: Collection[str]) -> list[str]:
    return [] if "name" in fields or "last_name" in fields else ["name"]
