"""One small tournament in each layout."""

from tests.tournaments.formats.programs.samples import NAMED
from tournaments.formats.files import read_results
from tournaments.formats.reading import Source

BY_START = """\
Harbour Open 2024
Starting rank crosstable
No.;;Name;Rtg;FED;1.Rd;2.Rd;Rk.;TB1
1;FM;Alund Vera;2105;SWE;3b1;2w½;2;1,5
2;;Brisk Otto;1980;SVK;4w+;1b½;1;1,5
3;;Corvin Ida;1750;SWE;1w0;-1;3;1
4;;Dunker Per;0;SWE;2b-;-0;5;0
5;;Ekwall Siv;0;SWE;-½;-0;4;0,5
"""
BY_RANK = """\
Harbour Open 2024
Final Ranking crosstable after 2 Rounds
Rk.;;Name;Rtg;FED;1.Rd;2.Rd;Pts.
1;;Brisk Otto;1980;SVK;5w+;2b½;1,5
;FM;Alund Vera;2105;SWE;3b1;1w½;1,5
3;;Corvin Ida;1750;SWE;2w0;-1;1
4;;Ekwall Siv;0;SWE;-½;-0;0,5
5;;Dunker Per;0;SWE;1b-;-0;0
"""
US_CHESS = """\
-----------------------------------------------
 Pair | Player Name              |Total|Round|Round|
 Num  | USCF ID / Rtg (Pre->Post)| Pts |  1  |  2  |
-----------------------------------------------
    1 | Alund Vera               |1.5  |W   3|D   2|
   MI | 10000001 / R: 2105 ->2110|N:2  |B    |W    |
      |            Q: 1900 ->1910|     |     |     |
-----------------------------------------------
    2 | Brisk Otto               |1.5  |X   4|D   1|
   MI | 10000002 / R: 1553P12->1663P13| |    |B    |
-----------------------------------------------
    3 | Corvin Ida               |1.0  |L   1|B    |
      | 10000003 / R: Unrated->900P1|  |W    |     |
-----------------------------------------------
    4 | Dunker Per               |0.0  |F   2|U    |
   ON | 10000004 / R: 1384 ->1384|     |     |     |
-----------------------------------------------
    5 | Ekwall Siv               |0.5  |H    |U   0|
   ON | 10000005 / R: 1200 ->1200|     |     |     |
-----------------------------------------------
"""
GRID = """\
Club Cup 2024
No.;;Name;Rtg;1;2;3;4;Pts.;Rk.
1;;Alund, Vera;2105;*;½;1;1;2,5;2
2;;Brisk, Otto;1980;½;*;1;+;2,5;1
3;;Corvin, Ida;1750;0;0;*;0;0;4
4;;Dunker, Per;0;0;-;1;*;1;3
"""
PAIRINGS = """\
Club Cup 2024
Pairings/Results
Round 1 on 2024/03/23 at 10:00
Bo.;No.;Rtg;;White;Result;;Black;Rtg;No.
1;1;2105;;Alund, Vera;1 - 0;;Dunker, Per;0;4;
2;2;1980;;Brisk, Otto;1 - 0;;Corvin, Ida;1750;3;
Round 2 on 2024/03/23 at 15:00
Bo.;No.;Rtg;;White;Result;;Black;Rtg;No.
1;4;0;;Dunker, Per;1 - 0;;Corvin, Ida;1750;3;
2;1;2105;;Alund, Vera;½ - ½;;Brisk, Otto;1980;2;
Round 3 on 2024/03/25 at 10:00
Bo.;No.;Rtg;;White;Result;;Black;Rtg;No.
1;2;1980;;Brisk, Otto;+ - -;;Dunker, Per;0;4;
2;3;1750;;Corvin, Ida;0 - 1;;Alund, Vera;2105;1;
"""
SCORES = """\
Word League 2024
;Vera Alund;Otto Brisk;Ida Corvin
Vera Alund;x;412:377;350:401
Otto Brisk;377:412;x;390:390
Ida Corvin;401:350;390:390;x
"""


def read(text, options=NAMED):
    content = text.encode() if isinstance(text, str) else text
    return read_results([Source("table.csv", content)], options)


def told(reading):
    """Each game as its round, its players' initials, their points and its status."""
    assert [problem.text() for problem in reading.errors] == []
    [event] = reading.events
    games = []
    for section in event.sections:
        for game in section.games:
            who = "".join(section.entrants[seat].name[0] for seat in game.seats)
            outcome = game.scores or tuple(points / 12 for points in game.points)
            games.append((game.round, who, outcome, game.status.value))
    return sorted(games)


def ranks(reading):
    return {each.name[0]: each.rank for each in reading.events[0].sections[0].entrants.values()}
