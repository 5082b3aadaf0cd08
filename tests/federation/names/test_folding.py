import pytest

from federation.names.folding import id_key, name_key, tidy


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Jan Åberg", "ABERG, jan"),
        ("Ľubor Dúbravec", "Lubor  Dubravec"),
        ("Søren Łęcki", "Soren Lecki"),
        ("Mary-Ann O’Dell", "mary ann o'dell"),
        ("J.R. Hale", "J R Hale"),
        ("Tom Hale, Jr.", "Tom Hale Jr"),
        ("Алёна Ясенцова", "ясенцова, алена"),
        ("Zoe\u0308 Ash", "Zoë Ash"),
    ],
)
def test_spellings_of_one_name_match(one, other):
    assert name_key(one) == name_key(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Jan Berg", "Berg Jan"),
        ("Ann O'Dell", "Ann ODell"),
        ("Вера", "Vera"),
        ("王伟", "王薇"),
        ("มานี", "มาน"),
        ("???", "!!!"),
    ],
)
def test_other_names_do_not(one, other):
    assert name_key(one) != name_key(other)


def test_only_numeric_ids_ignore_leading_zeros():
    assert [id_key(text) for text in ("0078", "000", "007A")] == ["78", "0", "007A"]


def test_stored_text_is_one_composed_line():
    assert tidy(" Zoe\u0308\u00a0\tAsh\x00\u200b\n") == "Zoë Ash"
