"""What holds for the reader of every tournament program's file."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tournaments.formats.programs import samples
from tournaments.formats.programs import pgn, tou, trf, tsh
from tournaments.formats.records import Status

SAMPLES = {
    trf: samples.TRF,
    tou: samples.TOU,
    tsh: samples.TSH,
    pgn: samples.PGN,
}
SHEETS = [
    "",
    "round,player1,score1,player2,score2\n1,Vera,410,Otto,350\n",
    "Spring Open 2024;;;\nplayer1;score1;player2;score2\nTeam 1;410;Team 2;350\n",
    "Cup 2024 1;1;vera;410;otto;350\nCup 2024 1;2;vera;410;otto;350\n",
    "No\tName\tOpponent\tResult\n1\tVera\tOtto\t1:0\n",
    "No,Name,Rating\n001,Vera,1500\n002,Otto,1400\n",
    "001  Vera Alund  1500\n002  Otto Brisk  1400\n",
]
SCRAPS = st.text(max_size=4) | st.sampled_from(
    [*'0129+-=*;:[]{}"\\\t\n\x00²٣½', "    ", "Bye", "9" * 5000, "\n\n", "001 ", "0000"]
)


def each_reader(test):
    return pytest.mark.parametrize("reader", SAMPLES, ids=lambda reader: reader.__name__)(test)


@st.composite
def damaged(draw, text):
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(text)))
        scrap = draw(SCRAPS)
        lost = draw(st.sampled_from([0, 1, len(scrap), 30]))
        text = text[:start] + scrap + text[start + lost :]
    return text


def check(reading, files):
    assert reading.errors or reading.events
    for problem in reading.problems:
        assert problem.text()
        assert problem.line <= files[problem.source].count("\n") + 1
        assert problem.line or problem.option or "this file" in problem.text()
    for section in (section for event in reading.events for section in event.sections):
        for game in section.games:
            assert len(set(game.seats)) == (1 if game.status is Status.BYE else 2)
            assert set(game.seats) <= set(section.entrants)
            assert sum(game.points) in (0, 6, 12)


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
