"""The parts of an address: `<day:…>`, a date such as 2024-03-31, and `<number:…>`."""

import datetime as dt


class DayConverter:
    regex = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
    to_python = staticmethod(dt.date.fromisoformat)
    to_url = staticmethod(str)


class NumberConverter:
    """As `int`, but a number that no database column can hold is not found."""

    regex = r"[0-9]{1,18}"
    to_python = staticmethod(int)
    to_url = staticmethod(str)
