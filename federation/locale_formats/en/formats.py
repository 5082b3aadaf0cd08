"""Dates in English are short and day first, so that a column of them lines up."""

DATE_FORMAT = "j M Y"
DATETIME_FORMAT = "j M Y, H:i"
