"""Files in old code pages, and files that are no results at all."""

import io
import zipfile

import pytest

from tests.tournaments.formats.sheets.samples import DAY, assert_problems, games
from tournaments.formats.files import read_results
from tournaments.formats.reading import Options, Source


def read(content):
    return read_results([Source("file", content)], Options("Open", DAY))


def trf(names):
    lines = ["012 Open"]
    for number, name in enumerate(names, 1):
        opponent, cell = (number + 1, "w 1") if number % 2 else (number - 1, "b 0")
        player = f"001 {number:4}      {name:33} 1800 SWE".ljust(89)
        lines.append(player + f"  {opponent:4} {cell}" * 9)
    return "\n".join(lines)


def tou(names):
    lines = ["*M24.03.2024 Open", "*A"]
    for number, name in enumerate(names, 1):
        cell = f" 2410 {number + 1:3}" if number % 2 else f"  350 {number - 1:3}"
        lines.append(f"{name:20}" + cell * 9)
    return "\n".join([*lines, "*** END OF FILE ***"])


def sheet(names):
    return "round;white;black;result\n1;{};{};1-0\n".format(*names)


@pytest.mark.parametrize(
    ("layout", "encoding", "names"),
    [
        (trf, "cp1252", ["Månsson, Pär", "Ek, Bo", "Åkerlind, Märta", "Lönn, Sören"]),
        (trf, "mac-roman", ["Månsson, Pär", "Ek, Bo", "Åkerlind, Märta", "Lönn, Sören"]),
        (tou, "cp1250", ["Ľuboš Straka", "Dušan Lipták", "Žofia Mráz", "Eva Kňažko"]),
        (sheet, "cp1251", ["Пак Лев", "Цой Ия"]),
        (sheet, "cp1250", ["Paweł Żuraw", "Józef Dąb"]),
        (sheet, "cp932", ["佐藤 花子", "田中 一郎"]),
        (sheet, "cp1252", ["Seán Smith", "Bo Ek"]),
        (sheet, "cp1251", ["Петров А.-М.", "Иванов Пётр (1р)"]),
        (sheet, "cp1252", ["Jörg Weiß", "Käthe Süß"]),
        (tou, "cp1252", ["Ada D’Silva", "Bo Ek"]),
        (sheet, "utf-16-le", ["Ada", "Bo"]),
        (sheet, "utf-16-be", ["Ada", "Bo"]),
        (sheet, "utf-16-le", ["Пак Лев", "Åsa"]),
        (sheet, "utf-16", ["Ada", "Bo"]),
    ],
)
def test_names_among_figures_keep_their_letters(layout, encoding, names):
    [section] = read(layout(names).encode(encoding)).events[0].sections
    assert [entrant.name for entrant in section.entrants.values()] == names


def test_name_that_comes_out_garbled_is_refused_until_the_encoding_is_chosen():
    content = sheet(["Paweł Świerk", "Józef Dąb"]).encode("iso8859-2")
    assert_problems(read(content), (2, "Choose the file’s encoding"))
    chosen = read_results([Source("file", content)], Options("Open", DAY, encoding="iso8859-2"))
    assert (chosen.problems, chosen.events[0].sections[0].entrants[2].name) == ([], "Józef Dąb")


@pytest.mark.parametrize("draw", ["½", "½-½", "½–½"])
def test_halves_are_no_letters(draw):
    content = ("white;black;result\n" + f"Ada;Bo;{draw}\n" * 9).encode("cp1252")
    assert [game[3] for game in games(read(content))] == ["1/2-1/2"] * 9


def zipped(*members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, text in members:
            archive.writestr(name, text)
    return out.getvalue()


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (zipped(("a.t", "x"), ("config.tsh", "y")), "ZIP archive. Unpack"),
        (zipped(("[Content_Types].xml", ""), ("word/document.xml", "")), "document (DOCX)"),
        (
            zipped(("mimetype", "application/vnd.oasis.opendocument.text"), ("content.xml", "")),
            "document (ODT)",
        ),
        (zipped(("[Content_Types].xml", ""), ("xl/workbook.bin", "")), "Save it as XLSX"),
        (b"\xd0\xcf\x11\xe0" + "WordDocument\0".encode("utf-16-le"), "document (DOC)"),
        (b"%PDF-1.7\n1 0 obj\n", "document (PDF)"),
    ],
    ids=["zip", "docx", "odt", "xlsb", "doc", "pdf"],
)
def test_document_or_archive_is_called_what_it_is(content, words):
    assert_problems(read(content), (0, words))
