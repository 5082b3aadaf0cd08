"""Small files as tournament programs write them, and short ways to say what was read."""

# ruff: noqa: E501

import datetime as dt

from tournaments.formats.reading import Options
from tournaments.formats.records import Result, Status

WIN, DRAW, LOSS, NEITHER = Result.WIN, Result.DRAW, Result.LOSS, Result.NEITHER
PLAYED, FORFEIT, BYE = Status.PLAYED, Status.FORFEIT, Status.BYE

NO_OPTIONS = Options()
NAMED = Options(name="Given Cup", date=dt.date(2024, 3, 25))

TRF = """\
012 Harbour Open
022 Northwick
042 2024/03/23
052 2024/03/24
DDD SSSS sTTT NNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNN RRRR FFF IIIIIIIIIII BBBB/BB/BB PPPP RRRR
001    1 w  f Ålund,Vera                        2105 SWE     9900011 1990/00/00  1.5    1     2 b 1     3 w =
001    2 m    Brisk, Otto                          0 Oak        4417 1961.  .    1.0    3     1 w 0  0000 - U
001    3      Corvin Ida                        0000               0             1.0    2  0000 - H     1 b =

013 Harbour Club                       1    2    3
"""

TOU = """\
*M24.03.2024 Harbour Open
*A
                                      0
Vera Alund           2410   2 1380  +3
Otto Brisk            350  +1 2001   2
Ida Corvin           1350   3 1380   1
*** END OF FILE ***
"""

TSH = """\
# The top division
Alund, Vera   1739 2 3; 410 380; board 1 1; p12 2 1

Brisk, Otto      0 1 0; 350 50; ; p12 1 0
Corvin, Ida   1502 0 1; -50 380; p12 0 2; team Harbour
"""

TSH_CONFIG = """\
division A a.t
config event_name = 'Harbour Open'
config event_date = "March 24, 2024"
config ftp_password = 'hunter2'
perl system('echo hunter2')
"""

PGN = """\
[Event "Harbour Open"]
[Date "2024.03.24"]
[Round "2.1"]
[White "Alund, Vera"]
[Black "Corvin, Ida"]
[Result "1/2-1/2"]
[WhiteElo "2105"]
[WhiteFideId "9900011"]

1. e4 {A comment with
[brackets] in it} e5 1/2-1/2

[Event "Harbour Open"]
[Date "2024.03.23"]
[Round "1.1"]
[White "Brisk, Otto"]
[Black "Alund, Vera"]
[Result "0-1"]

1. f3 e5 2. g4 Qh4# 0-1
"""

SWISS_PERFECT = """\
No\tName       \tFeder\tIntl Id\tLoc Id\tRtg \tTotal\t 1  \t 2

1 \tAlund, Vera\tSWE  \t9900011\t12    \t2105\t1.5  \t 2:W\t 3:D
2 \tBrisk, Otto\t     \t       \t4417  \t    \t0    \t 1:L\t  :
3 \tCorvin, Ida\t     \t       \t      \t    \t1    \t 0:=\t 1:D
"""


def section(reading):
    """The only section of a reading that has no errors."""
    assert [problem.text() for problem in reading.errors] == []
    (event,) = reading.events
    (only,) = event.sections
    return only


def games(reading):
    return [tuple(game[:5]) for game in section(reading).games]


def names(reading):
    return {number: entrant.name for number, entrant in section(reading).entrants.items()}


def errors(reading):
    return sorted((problem.line, problem.text()) for problem in reading.errors)


def error_lines(reading):
    return [line for line, _text in errors(reading)]


def warnings(reading):
    return sorted((one.line, one.text()) for one in reading.problems if one.warning)


def asked(reading):
    return [problem.option for problem in reading.errors]
