"""A pool's age groups, which lists show in place of birth years."""

from federation.models import Federation, Pool


class AgeGroups:
    """Tells a birth year's age groups in one year, by default the present one.

    A reader never chooses the year, since trying each would give a birth year away.
    """

    def __init__(self, pool: Pool, year: int = 0) -> None:
        year = year or Federation.today().year
        self.born = [(name, year - most, year - least) for name, least, most in pool.age_groups]
        """Each group with its first and last birth year."""

    def of(self, birth_year: int | None) -> list[str]:
        return [name for name, first, last in self.born if first <= (birth_year or -1) <= last]
