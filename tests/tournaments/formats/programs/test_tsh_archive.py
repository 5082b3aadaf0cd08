import datetime as dt

import pytest

from tests.tournaments.formats.programs.samples import error_lines
from tournaments.formats.files import read_results, without_secrets
from tournaments.formats.reading import Options, Source

ARCHIVE = """\
# tsh archive file
division Top top.t
division B B.t
config ftp_password = 'hunter2'
#config ftp_password = 'hunter2'
config event_name = "Vårcupen" # hunter2
config event_date = "March 2-3, 2024"
#begin_file name=top.t
Ålund, Vera:XT012345\t1500 2 2; 473 301; password hunter2; p12 1 2
Brisk, Otto\t1400.5 1 1; 258 351; p12 2 1
#end_file name=top.t
perl $secret = 'hunter2';
#begin_file name=B.t
# hunter2
Team 2\t-12 2; 447
Dahl, Ines 12345678 1; 455
#end_file name=B.t
"""


def read(text, encoding="utf-8", **options):
    """Read as by a command, which must give what an upload's stored copy gives."""
    source = Source("a.tsh", text.encode(encoding))
    stored = without_secrets(source)
    assert "hunter2" not in stored.content.decode(encoding)
    reading, again = (read_results([each], Options(**options)) for each in (source, stored))
    assert (reading.events, reading.problems) == (again.events, again.problems)
    return reading


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_each_division_is_a_section(encoding, line_end):
    reading = read(ARCHIVE.replace("\n", line_end), encoding)
    [event] = reading.events
    assert (event.name, event.date, reading.problems) == ("Vårcupen", dt.date(2024, 3, 3), [])
    assert [(each.name, [game.scores for game in each.games]) for each in event.sections] == [
        ("TOP", [(473, 258), (351, 301)]),
        ("B", [(447, 455)]),
    ]
    people = [each for section in event.sections for each in section.entrants.values()]
    assert [(each.name, each.outside_id, each.rating, each.line) for each in people] == [
        ("Ålund, Vera", "xt:12345", 1500, 9),
        ("Brisk, Otto", "", 1400, 10),
        ("Team 2", "", None, 15),
        ("Dahl, Ines", "", None, 16),
    ]


def test_stored_archive_can_be_read_in_another_encoding():
    content = ARCHIVE.encode("cp1252").replace(b"Brisk", "Ťažký".encode("cp1250"))
    reading = read_results([without_secrets(Source("a", content))], Options(encoding="cp1250"))
    assert reading.events[0].sections[0].entrants[2].name == "Ťažký, Otto"


def test_name_and_date_that_are_commented_out_count_with_a_warning():
    text = ARCHIVE.replace("config event", "# config event")
    reading = read(text)
    assert (reading.events[0].name, reading.events[0].date) == ("Vårcupen", dt.date(2024, 3, 3))
    assert [(e.option, e.warning) for e in reading.problems] == [("name", True), ("date", True)]
    assert read(text, name="Cup", date=dt.date(2024, 5, 5)).problems == []
    assert read("#config event_name = 'Old'\n" + ARCHIVE).events[0].name == "Vårcupen"


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [
        ("#end_file name=B.t\n", "", [13]),
        ("#end_file name=top.t", "", [8]),
        ("#begin_file name=B.t", "", [17]),
        ("name=B.t", "name=top.t", [13]),
        ("258 351", "258 3x1", [10]),
        ("; 455", "; 455\nconfig ftp_password = 'hunter2';", [17]),
    ],
)
def test_damage_is_refused_at_its_line(old, new, lines):
    assert error_lines(read(ARCHIVE.replace(old, new))) == lines


def test_several_archives_are_several_tournaments():
    files = {"x/1.tsh": ARCHIVE, "x/2.tsh": ARCHIVE.replace("Vårcupen", "Höstcupen")}
    reading = read_results([Source(name, text.encode()) for name, text in files.items()], Options())
    events = [(each.name, len(each.sections)) for each in reading.events]
    assert events == [
        ("Vårcupen", 2),
        ("Höstcupen", 2),
    ]
    assert reading.problems == []
