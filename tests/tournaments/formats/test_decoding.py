"""Files in any encoding, detected or chosen."""

import unicodedata

import pytest

from tests.tournaments.formats.named_files import trf
from tests.tournaments.formats.sheets.samples import DAY, assert_problems, games, read_one
from tournaments.formats.files import read_results
from tournaments.formats.reading import Options, Source


def read(content):
    return read_results([Source("file", content)], Options("Open", DAY))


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


@pytest.mark.parametrize(
    ("encoding", "headings", "names"),
    [
        ("utf-8-sig", "white;black;result", ("Åsa Lönn", "Пётр Ёлкин")),
        ("utf-16", "white;black;result", ("Åsa Lönn", "Пётр Ёлкин")),
        ("cp1252", "Vit;Svart;Resultat", ("Åsa Lönnqvist", "Björn Hägglöf")),
        ("cp1250", "Biely;Čierny;Výsledok", ("Ľubomír Šťastný", "Žofia Kováčová")),
        ("cp1251", "Белые;Чёрные;Результат", ("Пётр Ёлкин", "Мария Соснова")),
    ],
)
def test_encoding_is_detected(encoding, headings, names):
    content = f"{headings}\r\n{names[0]};{names[1]};1-0\r\n".encode(encoding)
    reading = read_results([Source("a", content)], Options("Open", DAY))
    assert games(reading)[0][1] == names
    assert content.decode(reading.encoding).startswith(headings)


def test_accent_at_the_end_of_a_long_file_is_read():
    text = "white,black,result,note\n" + f"Ada,Bo,1-0,{'x' * 1000}\n" * 250 + "Björn,Bo,1-0"
    assert games(read_one(text))[-1][1] == ("Björn", "Bo")


def test_chosen_encoding_overrides_detection():
    content = "white,black,result\nÅsa,Bo,1-0".encode("cp437")
    reading = read_results([Source("a", content)], Options("Open", DAY, encoding="cp437"))
    assert (games(reading)[0][1], reading.encoding) == (("Åsa", "Bo"), "cp437")


@pytest.mark.parametrize(("encoding", "line"), [("ascii", 2), ("no-such", 0), ("base64", 0)])
def test_wrong_encoding_is_an_error(encoding, line):
    reading = read_one("white,black,result\nÅsa,Bo,1-0", encoding=encoding)
    assert [(error.line, error.option) for error in reading.errors] == [(line, "encoding")]


def test_decomposed_accents_read_like_composed_ones():
    text = unicodedata.normalize("NFD", "Biely,Čierny,Výsledok\nÅsa  Lönn,Bo,1-0")
    assert games(read_one(text))[0][1] == ("\xc5sa L\xf6nn", "Bo")
