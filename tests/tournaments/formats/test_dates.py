from datetime import date, time

import pytest

from tournaments.formats.dates import Dates
from tournaments.formats.problems import Unreadable


def read(text, *others, order=None):
    return Dates([text, *others], order).read(text)


@pytest.mark.parametrize(
    "text",
    [
        *("2020-05-29", "2020/05/29", "2020.5.29", "20200529", "29.05.2020", "29. 05. 2020"),
        *("29/05/2020", "5/29/2020", "29-05-2020", "05/29/20", "43980", " 2020-05-29\xa0"),
        *("May 29, 2020", "29-May-20", "Friday, 29th May 2020", "29 maj 2020", "29. mája 2020"),
        "29 мая 2020 г.",
    ],
)
def test_usual_spellings_of_a_day(text):
    assert read(text) == (date(2020, 5, 29), None)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2020-05-29 14:05", time(14, 5)),
        ("2020-05-29T14:05:09", time(14, 5, 9)),
        ("2020-05-29T14:05:09.250+02:00", time(14, 5, 9)),
        ("2020-05-29 00:00", time(0, 0)),
        ("29.5.2020 7:05:35", time(7, 5, 35)),
        ("05/29/20 09:37 PM", time(21, 37)),
        ("05/29/20 12:10 AM", time(0, 10)),
        ("May 29, 2020, 12:10 p.m.", time(12, 10)),
        ("43980.75", time(18, 0)),
        ("43980,5", time(12, 0)),
    ],
)
def test_time_of_day_is_kept(text, expected):
    assert read(text) == (date(2020, 5, 29), expected)


@pytest.mark.parametrize(
    "text",
    [
        *("2023-02-29", "31.04.2020", "13/13/2020", "05.29.2020", "0202-05-29", "2020", "May 2020"),
        *("2020-05-29 25:00", "2020-05-29 13:00 PM", "29-30 May 2020", "soon", "", "9" * 5000),
    ],
)
def test_impossible_date_is_an_error_that_no_order_settles(text):
    with pytest.raises(Unreadable, match="not a possible date") as error:
        read(text)
    assert error.value.option == ""


@pytest.mark.parametrize(
    ("text", "readings"),
    [("08/04/2018", "2018-04-08 or 2018-08-04"), ("10.09.13", "2010-09-13 or 2013-09-10")],
)
def test_date_with_two_readings_names_both(text, readings):
    with pytest.raises(Unreadable, match=readings) as error:
        read(text, "2018-01-25")
    assert error.value.option == "date_order"


@pytest.mark.parametrize(
    ("order", "expected"),
    [("dmy", date(2003, 2, 1)), ("mdy", date(2003, 1, 2)), ("ymd", date(2001, 2, 3))],
)
def test_order_settles_a_date(order, expected):
    assert read("01/02/03", order=order)[0] == expected


def test_other_dates_of_the_file_settle_a_date():
    assert read("08/04/2018", "24/09/2010")[0] == date(2018, 4, 8)
    assert read("08/04/2018", "9/24/2010 10:00")[0] == date(2018, 8, 4)


def test_date_that_reads_the_same_both_ways_needs_no_order():
    assert read("04/04/2018")[0] == date(2018, 4, 4)


def test_dotted_date_with_its_whole_year_is_day_first():
    assert read("08.04.2018")[0] == read("08.04.2018", order="mdy")[0] == date(2018, 4, 8)


@pytest.mark.parametrize("text", ["08/04/2018", "24/09/2010"])
def test_file_that_mixes_orders_settles_nothing(text):
    with pytest.raises(Unreadable) as error:
        read(text, "24/09/2010", "09/24/2010")
    assert error.value.option == "date_order"


def test_date_against_the_chosen_order_is_refused():
    with pytest.raises(Unreadable, match="does not fit"):
        read("09/24/2010", order="dmy")


def test_two_digit_years_run_from_1969_to_2068():
    assert read("1 May 69")[0].year == 1969
    assert read("1 May 68")[0].year == 2068
