"""The classes that align a table's cells, or hide them on a phone."""

FIGURE = {"cell": {"class": "num"}}
STRONG_FIGURE = {"cell": {"class": "num strong"}}
WIDE_ONLY = {"cell": {"class": "wide-only"}}
WIDE_FIGURE = {"cell": {"class": "num wide-only"}}
