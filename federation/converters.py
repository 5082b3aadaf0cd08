"""`<day:…>` in an address, which is a date such as 2024-03-31."""

import datetime as dt


class DayConverter:
    regex = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
    to_python = staticmethod(dt.date.fromisoformat)
    to_url = staticmethod(str)
