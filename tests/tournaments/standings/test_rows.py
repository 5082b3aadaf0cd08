from hypothesis import given
from hypothesis import strategies as st

from tournaments.standings.rows import sum_of_products


@given(st.lists(st.tuples(st.fractions(), st.fractions() | st.integers()), max_size=8))
def test_sum_in_whole_numbers_is_that_of_the_fractions(pairs):
    assert sum_of_products(pairs) == sum(one * other for one, other in pairs)
