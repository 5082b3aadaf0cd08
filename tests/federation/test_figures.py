from decimal import ROUND_HALF_UP, Decimal

from hypothesis import example, given
from hypothesis import strategies as st

from federation.templatetags.figures import whole


@given(st.floats(-1e9, 1e9) | st.integers(-9999, 9999).map(lambda halves: halves / 2))
@example(0.49999999999999994)
@example(-1499.5)
def test_whole_rounds_halves_away_from_zero(value):
    assert whole(value) == Decimal(str(value)).quantize(1, ROUND_HALF_UP)
