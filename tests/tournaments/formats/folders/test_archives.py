import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings

from tests.folders import write_folder, zipped
from tests.tournaments.formats.damaged_bytes import damaged
from tournaments.formats import limits
from tournaments.formats.bounds import BrokenFile
from tournaments.formats.folders.archives import Unpacker
from tournaments.formats.reading import Source
from tournaments.formats.sheets.writer import template_rows
from tournaments.formats.sheets.xlsx import write_xlsx

LITTER = [
    *("__MACOSX/cup/._a.csv", "cup/.DS_Store", "cup/Thumbs.db", "cup/~$b.xlsx", "desktop.ini"),
    *("cup/.~lock.a.csv#", ".git/config", "cup/Icon\r"),
]


def unpack(content, most_bytes=2**20):
    files = Unpacker(most_bytes).files_in([Source("all.zip", content)])
    return {each.name.removeprefix("all.zip/"): each.content for each in files}


def refusal(content, **how):
    with pytest.raises(BrokenFile) as broken:
        unpack(content, **how)
    return broken.value.problem.text()


def test_folder_and_its_zip_give_the_same_files_in_order_and_without_litter(tmp_path):
    book = write_xlsx(template_rows())
    files = {"cup/10.csv": b"ten", "cup/9.csv": b"nine", "B.xlsx": book}
    files |= {"a.zip": zipped({"in.csv": "in"})} | dict.fromkeys(LITTER, b"x")
    expected = [("a.zip/in.csv", b"in"), ("B.xlsx", book), ("cup/9.csv", b"nine")]
    expected.append(("cup/10.csv", b"ten"))
    assert list(unpack(zipped(files | {"cup/": ""})).items()) == expected
    on_disk = Unpacker(2**20).files_under(write_folder(tmp_path / "all", files), "all")
    assert [(each.name.removeprefix("all/"), each.content) for each in on_disk] == expected


def test_windows_paths_are_folders_and_none_leads_out():
    assert list(unpack(zipped({"cup\\a.csv": "", "../../b.csv": ""}))) == ["b.csv", "cup/a.csv"]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Vårcupen Göteborg.csv", "utf-8"),
        ("Кубок весны.csv", "cp866"),
        ("Växjö öppna.csv", "cp850"),
    ],
)
def test_name_is_read_although_the_zip_does_not_say_its_encoding(name, encoding):
    written = name.encode(encoding)
    stand_in = "x" * len(written)
    assert list(unpack(zipped({stand_in: ""}).replace(stand_in.encode(), written))) == [name]


def test_limits_can_be_reached_and_not_passed(monkeypatch, tmp_path):
    files = {"a": "12345", "b": "67890", ".DS_Store": "litter"}
    monkeypatch.setattr(limits, "FOLDER_FILES", 2)
    assert len(unpack(zipped(files), most_bytes=10)) == 2
    assert "larger than" in refusal(zipped(files), most_bytes=9)
    assert "more than 2 files" in refusal(zipped(files | {"c": ""}))
    with pytest.raises(BrokenFile):
        Unpacker(9).files_under(write_folder(tmp_path, files), "all")


def test_limits_count_what_is_in_inner_archives():
    inner = zipped({"a": bytes(600_000)})
    assert "larger than 1 MB" in refusal(zipped({"1.zip": inner, "2.zip": inner}))
    assert "inside two others" in refusal(zipped({"1.zip": zipped({"2.zip": inner})}))


def test_limit_counts_what_is_in_workbooks(monkeypatch):
    monkeypatch.setattr(limits, "FOLDER_BYTES", 2**20)
    book = zipped({"xl/workbook.xml": bytes(600_000)})
    assert unpack(zipped({"1.xlsx": book})) == {"1.xlsx": book}
    assert "larger than 1 MB" in refusal(zipped({"1.xlsx": book, "2.xlsx": book}))


def test_zip_that_begins_with_a_document_is_still_a_zip():
    odt = zipped({"mimetype": "application/vnd.oasis.opendocument.text"}, method=zipfile.ZIP_STORED)
    assert unpack(zipped({"a.odt": odt}, method=zipfile.ZIP_STORED)) == {"a.odt": odt}


def test_member_that_is_larger_than_it_claims_is_refused():
    size = (5_000_000).to_bytes(4, "little")
    lying = zipped({"a": bytes(5_000_000)}).replace(size, (10).to_bytes(4, "little"))
    assert "cannot be unpacked" in refusal(lying)


def test_cut_off_locked_or_unusual_zip_is_refused():
    whole = zipped({"a.csv": "white,black,result"})
    locked = bytearray(whole)
    locked[whole.index(b"PK\x01\x02") + 8] |= 1
    for content in (
        whole[:-30],
        b"MZ" + whole,
        bytes(locked),
        zipped({"a": "a"}, method=zipfile.ZIP_BZIP2),
    ):
        assert "cannot be unpacked" in refusal(content)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(damaged([zipped({"cup/å.csv": "white,black,result\n" * 9, "b.csv": "name"})]))
def test_damaged_zip_gives_files_or_a_refusal(file):
    with suppress(BrokenFile):
        assert unpack(file.content)
