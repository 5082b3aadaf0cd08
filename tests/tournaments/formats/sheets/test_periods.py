import datetime as dt

import pytest

from tournaments.formats.reading import Options, Source
from tournaments.formats.registry import WRITERS
from tournaments.imports.player_lists import read_player_list


def read(content):
    content = content.encode() if isinstance(content, str) else content
    return read_player_list(Source("list", content), Options())


def periods(content):
    reading = read(content)
    assert reading.problems == []
    found = [each.membership for each in reading.players]
    return [each and "..".join(str(day or "") for day in each) for each in found]


@pytest.mark.parametrize(
    ("since", "until", "period"),
    [
        ("2024-03-01", "2025-02-28", "2024-03-01..2025-02-28"),
        ("1. 3. 2024", "28.2.2025", "2024-03-01..2025-02-28"),
        ("3/1/2024", "2/28/2025", "2024-03-01..2025-02-28"),
        ("1 mars 2024", "28 февраля 2025 г.", "2024-03-01..2025-02-28"),
        ("2024-03-01 00:00:00", "45716", "2024-03-01..2025-02-28"),
        ("2024", "2024.0", "2024-01-01..2024-12-31"),
        ("2023-09", "2/2024", "2023-09-01..2024-02-29"),
        ("2024", "", "2024-01-01.."),
        ("2024", "tills vidare", "2024-01-01.."),
        ("2024", "31.12.9999", "2024-01-01.."),
        ("0000-00-00", "2024 г.", "..2024-12-31"),
        ("", "Lifetime", ".."),
        ("", "-", None),
    ],
)
def test_days_as_people_write_them(since, until, period):
    assert periods(f"name;member_from;member_until\nAnn;{since};{until}") == [period]


@pytest.mark.parametrize(
    "headings",
    ["Namn;Medlem fr.o.m.;Medlem t.o.m.", "Meno;Člen od;Členstvo do", "ФИО;Член с;Член по"],
)
def test_headings_in_each_language(headings):
    assert periods(f"{headings}\nAnn;2023;2024") == ["2023-01-01..2024-12-31"]


def test_one_column_of_a_workbook():
    rows = [("Name", "Paid until"), ("Ann", dt.date(2024, 6, 30)), ("Bo", 2024), ("Cy", None)]
    assert periods(WRITERS["xlsx"].write_rows(rows)) == ["..2024-06-30", "..2024-12-31", None]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ("2025;2024", "ends on 2024-12-31, before it begins on 2025-01-01"),
        (";2011/12", "looks like a season"),
        ("2024/2025;", "looks like a season"),
        ("01/02/2024;", "can mean 2024-01-02 or 2024-02-01"),
        ("yes;", "not a possible date"),
    ],
)
def test_what_is_not_guessed(cells, cause):
    (error,) = read(f"name;member_from;member_until\nAnn;{cells}").errors
    assert (error.line, cause in error.text(str)) == (2, True)


def test_another_column_about_membership_is_warned_of():
    (warning,) = read("name;Medlemsår\nAnn;2024").problems
    assert "Medlemsår" in warning.text(str)
