"""The columns for starting ratings in a results sheet, read and exported."""

import pytest
from django.core.management import CommandError

from tests.office import (
    command,
    make_pool,
    ratings,
    send,
    with_file,
)
from tests.ratings.starting_ratings.samples import (
    OPEN,
    PLAIN,
)
from tests.starting_ratings import STARTS, standing_starts


def test_export_carries_them_into_another_pool(pool):
    header = f"kind,{STARTS},starting_rating2"
    rows = """
        ,Open,2020-01-05,1,bye,,Cy,,,,,1610
        ,Open,2020-01-05,1,Ann,400,Bo,300,1800.5,40,"=List, 2019",
        ,Open,2020-01-05,2,Cy,400,Ann,300,,,,
        match,,2020-01-06,1,Di,400,Ann,300,1700,,Club list,
        match,,2020-01-07,1,Di,400,Bo,300,,,,
    """
    send(pool, rows, header=header)
    given, exported = standing_starts(), command("export_results", "--pool", pool.slug).out
    other = make_pool("elo", "other", tournaments="games")
    with_file("import_results", exported, "--pool", "other", "--approve")
    assert (len(given), standing_starts()) == (3, given * 2)
    assert ratings(other) == ratings(pool)


def test_export_of_a_pool_without_any_has_no_columns_for_them(pool):
    send(pool, PLAIN)
    assert "starting" not in command("export_results", "--pool", pool.slug).out


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ("high,,", "row 3: The rating “high” is not a number"),
        ("-5,,", "row 3: The rating -5 is not between 1 and 99999"),
        ("1800,many,", "row 3: “many” is not a number of games"),
        ("1900,,", "row 3: Ann has another starting rating in an earlier row"),
    ],
)
def test_bad_cell_is_refused_at_its_row(pool, cells, said):
    with pytest.raises(CommandError, match=said):
        send(pool, f"{OPEN}\nOpen,2020-01-05,2,Ann,410,Bo,300,{cells}", header=STARTS)
