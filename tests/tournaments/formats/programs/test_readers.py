"""What holds for the reader of every tournament program's file."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tournaments.formats.damaged_texts import SHEETS, check, damaged
from tests.tournaments.formats.programs import samples
from tournaments.formats.programs import pgn, tou, trf, tsh

SAMPLES = {
    trf: samples.TRF,
    tou: samples.TOU,
    tsh: samples.TSH,
    pgn: samples.PGN,
}


def each_reader(test):
    return pytest.mark.parametrize("reader", SAMPLES, ids=lambda reader: reader.__name__)(test)


@each_reader
def test_reader_recognises_only_its_own_format(reader):
    texts = [*SAMPLES.values(), samples.SWISS_PERFECT, *SHEETS]
    assert [text for text in texts if reader.recognises(text)] == [SAMPLES[reader]]
    assert reader.recognises(samples.TSH_CONFIG) == (reader is tsh)


@each_reader
@settings(derandomize=True, max_examples=200, deadline=None)
@given(data=st.data())
def test_damaged_file_gives_results_or_names_the_line(reader, data):
    text = data.draw(damaged(SAMPLES[reader]))
    options = data.draw(st.sampled_from([samples.NO_OPTIONS, samples.NAMED]))
    files = {"a.t": text}
    reader.recognises(text)
    check(tsh.read(files, options) if reader is tsh else reader.read("a.t", text, options), files)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(damaged(samples.TSH_CONFIG))
def test_damaged_config_gives_results_or_a_problem(text):
    files = {"a.t": samples.TSH, "config.tsh": text}
    check(tsh.read(files, samples.NO_OPTIONS), files)
