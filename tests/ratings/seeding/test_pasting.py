import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from federation.models import Player
from tests.entry_lists import list_form, seed, who
from tests.office import send_players, text_of
from tournaments.models import EntryList


@pytest.fixture(autouse=True)
def players(db):
    send_players(
        "id,name,club\n1,Ann Lee,Eastmere\n2,Ann Lee,Saltholm\n31,Bo Ek,Eastmere\n"
        "32,Åsa van der Berg,\nX-33,Пётр Черных,"
    )


@pytest.mark.parametrize(
    "text",
    [
        "Bo Ek\nÅsa van der Berg\nJan Newby",
        "\ufeff bo  ek \r\n\r\nAsa van der Berg\r\nJan\xa0Newby\r\nBO EK\r\nNewby, Jan\r\n",
        "1. Bo Ek\n2) Åsa van der Berg\n3 Jan Newby",
        "- Bo Ek\n• Åsa van der Berg\n* Jan Newby\n-----",
        "Ek, Bo\nvan der Berg, Åsa\nJan Newby",
        "Ek Bo\nvan der Berg Åsa\nJan Newby",
        "Bo Ek, Åsa van der Berg, Jan Newby,",
        "Bo Ek, Åsa van der Berg\nJan Newby",
        "Ek, Bo; van der Berg, Åsa; Jan Newby",
        "Bo Ek 1820\nÅsa van der Berg (1700)\nJan Newby - 0",
        "Bo Ek, Eastmere, 1820\nÅsa van der Berg;;1700\nJan Newby (Saltholm)",
        '1,"Ek, Bo",1820\n2,"van der Berg, Åsa",1700\n3,Jan Newby,',
        "031\n32\nJan Newby",
        "31, 32\nJan Newby",
        "1\t31\tBo Ek\tEastmere\t1820\n2\t32\tÅsa van der Berg\t\t1700\n3\t\tJan Newby\tFar Away\t",
        "Bo\tEk\t1820\nÅsa\tvan der Berg\t1700\nJan\tNewby\t0",
        "Far Away\tBo Ek\nFar Away\tÅsa van der Berg\nFar Away\tJan Newby",
        "1.\tBo Ek\n2.\tÅsa van der Berg\n3.\tJan Newby",
        "Number\tName\tRating\n1\tBo Ek\t1820\n2\tÅsa van der Berg\t\n3\tJan Newby\t",
        "Efternamn;Förnamn;Klubb\nEk;Bo;Eastmere\nvan der Berg;Åsa;\nNewby;Jan;",
        'id,name\n31,\n32,"van der Berg, Åsa"\n,Jan Newby',
    ],
)
def test_names_as_people_paste_them(text, director, pool):
    assert who(seed(director, pool, text)) == ["32", "31", "+Jan Newby"]
    assert Player.objects.count() == 5


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann Lee", ["?Ann Lee"]),
        ("Ann Lee\nAnn Lee\nAnn Lee", ["?Ann Lee", "?Ann Lee"]),
        ("1. Ann Lee", ["?Ann Lee"]),
        ("1\tAnn Lee\n2\tBo Ek", ["?Ann Lee", "31"]),
        ("1,Ann Lee\n2,Bo Ek", ["?Ann Lee", "31"]),
        ("Ann Lee (2)", ["2"]),
        ("Ann Lee\tSaltholm", ["2"]),
        ("Lee, Ann, Saltholm", ["2"]),
        ("2\tAnn Lee\t1500", ["2"]),
        ("Asa van der Burg", ["?Asa van der Burg"]),
        ("Asa van der Burg (32)", ["32"]),
        ("Petr Chernykh", ["?Petr Chernykh"]),
        ("Berg", ["?Berg"]),
        ("X-33", ["X-33"]),
        ("Newby, Jan", ["+Newby, Jan"]),
        ("Jan Newby, Eva Fresh", ["+Eva Fresh", "+Jan Newby"]),
        ("Jan Newby\tEastmere\nJan Newby\tSaltholm", ["+Jan Newby", "+Jan Newby"]),
    ],
)
def test_nobody_is_guessed(text, expected, director, pool):
    assert who(seed(director, pool, text)) == expected


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Bo Ek\n\n999", "Line 3 has neither a name nor a player's id."),
        ("id,name\n32,Bo Ek", "Line 2 says “Bo Ek”, but has the id of Åsa van der Berg (32)."),
        ("x" * 151, "Line 1 has a name of more than 150 characters."),
        ("\n".join(f"Guest n{n}" for n in range(2001)), "at most 2000 names"),
    ],
    ids=["id", "other's id", "long", "many"],
)
def test_refusal_names_its_line_and_keeps_the_text(text, said, director, pool):
    page = director.client.post(reverse("new_entry_list"), list_form(pool, text))
    assert said in text_of(page)
    assert page.context["form"]["names"].value() == text
    assert not EntryList.objects.exists()


def test_more_names_take_no_more_queries(director, pool):
    Player.objects.bulk_create(Player(public_id=f"m{n}", name=f"Member m{n}") for n in range(40))
    counts = []
    for size in (4, 40):
        names = [f"{word} m{n}" for n in range(size) for word in ("Member", "Membre", "Visitor")]
        with CaptureQueriesContext(connection) as queries:
            director.client.get(seed(director, pool, "\n".join(names)).get_absolute_url())
        counts.append(len(queries))
    assert counts[0] == counts[1]
