"""Which entrant each row of a sheet of starting ratings means."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from federation.names.folding import fold, is_turned, turned_keys
from federation.names.resemblance import NameIndex, resemble
from tournaments.formats.entrants import is_dummy, other_clubs
from tournaments.formats.folders.rating_sheets import RatingRow
from tournaments.formats.problems import Problem, Question
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.reading import Options
from tournaments.formats.records import Entrant, SectionRecord, StartingRating, rating_text

_MOST_CHOICES = 5
_NONE = "none"
_Who = tuple[str, ...]
"""What one person's entries in several sections share."""


def give_starting_ratings(
    rows: Sequence[RatingRow], sections: Sequence[SectionRecord], options: Options
) -> list[Problem]:
    """Give the entrants of these sections the ratings in their rows. Other rows are passed over."""
    return _Matcher(rows, options).give(sections)


class _Matcher:
    def __init__(self, rows: Sequence[RatingRow], options: Options) -> None:
        self.rows, self.options, self.key_of = rows, options, options.key_of
        self.problems: list[Problem] = []
        self.by_id: dict[str, list[RatingRow]] = defaultdict(list)
        self.by_key: dict[str, list[RatingRow]] = defaultdict(list)
        for row in rows:
            if self._id(row):
                self.by_id[row.person.id].append(row)
            for key in dict.fromkeys(map(self.key_of, row.spellings)):
                self.by_key[key].append(row)

    def give(self, sections: Sequence[SectionRecord]) -> list[Problem]:
        people: dict[_Who, tuple[Entrant, str]] = {}
        for section in sections:
            for entrant in section.entrants.values():
                people.setdefault(self._who(entrant), (entrant, section.source))
        found = self._find({who: entrant for who, (entrant, _source) in people.items()})
        claims: dict[str, list[Entrant]] = defaultdict(list)
        for who, rows in found.items():
            for row in rows:
                claims[row.place].append(people[who][0])
        spare = [row for row in self.rows if row.start and row.place not in claims]
        spare = [row for row in spare if not is_dummy(row.person.name, self.options.usernames)]
        # One row and one entrant that are left over may be a nickname, or a married name.
        last = spare if claims and len(spare) == list(found.values()).count([]) == 1 else []
        near = _NearRows(spare, self.options, are_few=len(spare) <= len(people))
        starts = {}
        for who, (entrant, source) in people.items():
            rated = [row for row in found[who] if row.start]
            if len({(row.start.rating, row.start.games) for row in rated if row.start}) > 1:
                starts[who] = self._choose(entrant, rated)
            elif rated and _are_namesakes(claims[rated[0].place]):
                starts[who] = self._ask(entrant, source, rated)
            elif rated:
                starts[who] = rated[0].start
            elif not found[who] and not entrant.start and (doubtful := last or near.to(entrant)):
                starts[who] = self._ask(entrant, source, doubtful)
        if self.rows and not claims and not starts:
            message = _("Nobody in this sheet is in the results, so it gives no starting rating.")
            self.problems.append(Problem(message, {}, self.rows[0].sheet, warning=True))
        self._set(sections, starts)
        return self.problems

    def _find(self, entrants: dict[_Who, Entrant]) -> dict[_Who, list[RatingRow]]:
        """Each entrant's rows. A name in the other order finds only a row that is nobody's."""
        found = {who: self._rows_of(entrant) for who, entrant in entrants.items()}
        taken = {row.place for rows in found.values() for row in rows}
        for who, entrant in entrants.items():
            if not found[who] and not self.options.usernames:
                found[who] = [row for row in self._turned(entrant) if row.place not in taken]
        return found

    def _set(
        self, sections: Iterable[SectionRecord], starts: dict[_Who, StartingRating | None]
    ) -> None:
        @cache  # Single games share their entrants, since there can be a great many.
        def started(entrant: Entrant) -> Entrant:
            start = starts.get(self._who(entrant))
            if start and entrant.start and start.rating != entrant.start.rating:
                message = _("%(name)s has another starting rating in the results, which counts.")
                values = {"name": entrant.name}
                self.problems.append(Problem(message, values, self.rows[0].sheet, warning=True))
            return replace(entrant, start=entrant.start or start)

        for section in sections:
            section.entrants = {n: started(each) for n, each in section.entrants.items()}

    def _who(self, entrant: Entrant) -> _Who:
        club = entrant.details.get("club", "")
        return entrant.id, self.key_of(entrant.name), entrant.outside_id, club and fold(club)

    @staticmethod
    def _id(row: RatingRow) -> str:
        return "" if row.person.id == "0" else row.person.id

    def _rows_of(self, entrant: Entrant) -> list[RatingRow]:
        """The rows with an entrant's id and a like name, or else with their name."""
        key, numbered = self.key_of(entrant.name), []
        for row in self.by_id.get(entrant.id, []):
            if not key or any(resemble(key, self.key_of(each)) for each in row.spellings):
                numbered.append(row)
        if numbered:
            return numbered
        named = [row for row in self.by_key.get(key, []) if not (entrant.id and self._id(row))]
        club = entrant.details.get("club", "")
        of_the_club = []
        for row in named:
            if not other_clubs(club, row.person.details.get("club", "")):
                of_the_club.append(row)
        return of_the_club or named

    def _turned(self, entrant: Entrant) -> Iterator[RatingRow]:
        """The rows that have an entrant's name in the other order."""
        for key in turned_keys(entrant.name):
            for row in self.by_key.get(key, []):
                fits = any(is_turned(entrant.name, each) for each in row.spellings)
                if fits and not (entrant.id and self._id(row)):
                    yield row

    def _choose(self, entrant: Entrant, rows: Sequence[RatingRow]) -> StartingRating | None:
        message = _("%(name)s has several starting ratings: %(rows)s. Keep one.")
        place = rows[-1].sheet, rows[-1].person.line
        return self._question(message, entrant, rows, place, warning=False)

    def _ask(
        self, entrant: Entrant, source: str, rows: Sequence[RatingRow]
    ) -> StartingRating | None:
        message = _(
            "%(name)s gets no starting rating, but %(sheet)s has “%(rows)s”. If that is this "
            "player, give both the same name and id."
        )
        return self._question(message, entrant, rows, (source, entrant.line), warning=True)

    def _question(
        self,
        message: str,
        entrant: Entrant,
        rows: Sequence[RatingRow],
        place: tuple[str, int],
        *,
        warning: bool,
    ) -> StartingRating | None:
        """Report a doubt with its rows to choose from, and return what was chosen."""
        rows = rows[:_MOST_CHOICES]
        values = {"name": entrant.name or entrant.id, "sheet": rows[0].sheet}
        values["rows"] = "; ".join(map(str, rows))
        values |= {f"row{n}": str(row) for n, row in enumerate(rows)}
        # The answers name no file, since a browser changes some signs in them.
        choices = {str(n): f"%(row{n})s" for n in range(len(rows))}
        who = fold(" ".join([rows[0].sheet, *self._who(entrant)]))
        question = Question(f"start:{who}", choices | {_NONE: _("No starting rating")})
        answer = self.options.answers.get(question.key, "")
        start = rows[int(answer)].start if answer in choices else None
        if start:
            message, warning = _("%(name)s starts from %(rating)s, as you chose."), True
            values["rating"] = rating_text(start.rating)
        elif answer == _NONE:
            message, warning = _("%(name)s gets no starting rating, as you chose."), True
        self.problems.append(Problem(message, values, *place, warning, question=question))
        return start


def _are_namesakes(entrants: Sequence[Entrant]) -> bool:
    """Whether the results tell apart those whom one row fits."""
    first = entrants[0]
    if len({each.id for each in entrants} - {""}) > 1:
        return True
    if len({each.outside_id for each in entrants} - {""}) > 1:
        return True
    club = first.details.get("club", "")
    return not first.id and any(other_clubs(club, e.details.get("club", "")) for e in entrants)


class _NearRows:
    """Among the rows that are nobody's, those that may be meant for an entrant without one."""

    def __init__(self, rows: Iterable[RatingRow], options: Options, *, are_few: bool) -> None:
        """Where they `are_few`, as in a sheet for one tournament, the last name is enough."""
        self._options, self._names = options, NameIndex()
        self._found: dict[tuple[str, str], list[RatingRow]] = defaultdict(list)
        for row in rows:
            key = options.key_of(row.person.name)
            self._found["name", key].append(row)
            if row.person.id:
                self._found["id", row.person.id].append(row)
            if not options.usernames:
                self._names.add(key)
                if are_few:
                    self._found["last", key.rpartition(" ")[2]].append(row)

    def to(self, entrant: Entrant) -> list[RatingRow]:
        key = self._options.key_of(entrant.name)
        rows = self._found.get(("id", entrant.id), []) + self._found.get(("name", key), [])
        ways = [("name", each) for each in self._names.like(key)]
        for way in [*ways, ("last", key.rpartition(" ")[2])]:
            rows += [row for row in self._found.get(way, []) if not (entrant.id and row.person.id)]
        return list({row.place: row for row in rows}.values())
