"""The classes that align a table's cells, or hide them on a phone."""

FIGURE = {"cell": {"class": "num"}}
WIDE_ONLY = {"cell": {"class": "wide-only"}}
WIDE_FIGURE = {"cell": {"class": "num wide-only"}}
