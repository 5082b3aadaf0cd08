from tests.folders import as_bytes
from tournaments.formats.files import read_results
from tournaments.formats.reading import Options, Source

TOU = "*M02.01.2020 Cup\n*A\n0\nAda Lind  2400 2\nBo Ek  300 1\n*** END OF FILE ***\n"
DIVISION = "Lind, Ada 1500 2; 400\nEk, Bo 1400 1; 300\n"


def read(files, **options):
    sources = [Source(name, as_bytes(content)) for name, content in files.items()]
    return read_results(sources, Options(**options))


def outline(reading):
    return [
        (event.name, str(event.date), *(section.name for section in event.sections))
        for event in reading.events
    ]


def starts(section):
    return {each.name: each.start.rating for each in section.entrants.values() if each.start}


def assert_said(reading, *expected):
    """Each problem as its kind, the beginning of its place, and some of its words."""
    found = [
        ("warning" if each.warning else "error", f"{each.source}:{each.line}", each.text())
        for each in reading.problems
    ]
    assert len(found) == len(expected), found
    for (kind, place, text), wanted in zip(found, expected, strict=True):
        assert (kind, place[: len(wanted[1])], wanted[2] in text) == (*wanted[:2], True), found
