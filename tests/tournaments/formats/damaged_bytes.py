"""Damaging a file's bytes."""

from hypothesis import strategies as st

from tournaments.formats.reading import Source


@st.composite
def damaged(draw, originals):
    content = bytearray(draw(st.sampled_from(originals)))
    scraps = st.binary(max_size=4) | st.sampled_from(
        [*(each.encode() for each in '",;\t\n\r-/½²%'), b"9" * 5000, b"Bye", b"match", b"1/2/3"]
    )
    for _ in range(draw(st.integers(1, 5))):
        start = draw(st.integers(0, len(content)))
        content[start : start + draw(st.sampled_from([0, 1, 4, 30]))] = draw(scraps)
    return Source("damaged", bytes(content))
