import pytest
from crispy_forms.templatetags.crispy_forms_filters import as_crispy_form

from federation.models import Club, Player
from federation.players.picking import MOST_ASKED, MOST_LINES, ManyPlayersForm
from ratings.players.merge import merge_players
from tests.office import send_players


@pytest.fixture(autouse=True)
def register(db):
    send_players(
        """
        id,name,club,aliases
        1,Åsa Berg,Norr,
        2,Bo Ek,Norr,Bosse Ek
        3,Jan Lind,Syd,
        4,Jan Lind,,
        """
    )


def chosen(**data):
    form = ManyPlayersForm(data)
    assert form.is_valid(), form.errors
    return [each.public_id for each in form.players]


def question(names):
    """The only question's field, and the ids that it offers."""
    form = ManyPlayersForm({"names": names})
    (name,) = form.errors
    return name, {value for value, _label in form.fields[name].choices} - {"-"}


@pytest.mark.parametrize(
    "line", ["1", "001", " asa  berg ", "Berg, Åsa", "Åsa Berg (1)", "1\tÅsa Berg", "Åsa\tBerg\t"]
)
def test_a_line_as_people_paste_it(line):
    assert chosen(names=f"\r\n{line}\r\nBosse Ek\r\n2\r\n") == ["1", "2"]


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("Jan Lind", {"3", "4"}),
        ("Åsa Bergg", {"1"}),
        ("Berg Åsa", {"1"}),
        ("Berg\tÅsa", {"1"}),
        ("2\tÅsa Berg", {"1", "2"}),
        ("Someone Else (2)", {"2"}),
        ("Nobody Known", set()),
    ],
)
def test_a_doubtful_line_is_asked_about(line, offered):
    assert question(line)[1] == offered


def test_an_answer_or_an_id_settles_a_line():
    name, _offered = question("1\nJan Lind")
    assert chosen(names="1\nJan Lind", **{name: "4"}) == ["1", "4"]
    assert chosen(names="1\nJan Lind", **{name: "-"}) == ["1"]
    assert chosen(names="4\tJan Lind") == ["4"]


def test_an_unknown_name_is_shown_once_and_then_left_out():
    form = ManyPlayersForm({"names": "1\nNobody Known"})
    assert "We have no such player." in str(form.errors)
    assert chosen(**{each.name: each.value() for each in form}) == ["1"]


def test_a_club_adds_its_players_and_a_merged_id_leads_on():
    merge_players(*Player.objects.filter(public_id__in="34").order_by("pk"), by=None)
    assert chosen(names="3\n2", club=Club.objects.get(name="Norr").pk) == ["4", "2", "1"]


def test_a_line_stays_text_in_its_question():
    page = as_crispy_form(ManyPlayersForm({"names": "<b>Ann & Bo"}))
    assert "&lt;b&gt;Ann &amp; Bo" in page


def test_nobody_and_too_many_are_refused():
    assert "nobody" in str(ManyPlayersForm({"names": " "}).errors)
    many = [f"Unknown {n}" for n in range(MOST_LINES + 1)]
    assert "at most 5000" in str(ManyPlayersForm({"names": "\n".join(many)}).errors)
    form = ManyPlayersForm({"names": "\n".join(many[: MOST_ASKED + 2])})
    assert "2 more lines" in str(form.errors["names"])
