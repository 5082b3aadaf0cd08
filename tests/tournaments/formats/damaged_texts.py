"""Damaging a file's text, and what must hold of its reading all the same."""

from hypothesis import strategies as st

from tournaments.formats.records import Status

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
