"""½–0 and 0–0 over the board, points per result and bonuses, from a file to the pages and out."""

import pytest
from django.core.management import CommandError
from django.urls import reverse

from federation.models import Pool
from ratings.engine.systems import SYSTEMS
from tests.office import (
    command,
    make_pool,
    ratings,
    round_address,
    save_round,
    send,
    send_players,
    text_of,
    with_file,
)
from tournaments.models import Revision
from tournaments.storage import load_event

pytestmark = pytest.mark.django_db

RESULTS = "tournament,date,round,player1,player2,result,status"
TRF = """012 Harbour Open
022 Lysekil
032 SWE
042 2024/03/23
001    1      Alund, Vera                       2105 SWE     9900011 1990/01/01  3.0    1     2 w =     3 b 1
001    2      Brisk, Otto                            SWE        4417 1961/01/01  2.0    3     1 b 0  0000 - U
001    3      Corvin, Ida                                                        3.0    2  0000 - U     1 w 0
162  W 3.0    D 1.0    L 0.0
299          -1.0  000 0001 0002
"""  # noqa: E501


@pytest.fixture
def harbour():
    make_pool("elo")
    with_file("import_results", TRF, "--pool", "elo", "--approve")
    return Revision.objects.get()


def exported(client, revision, extension):
    return client.get(reverse("export_tournament", args=[revision.tournament_id, extension])).text


def changes(system, name, result):
    """What one game does to two players of 1700, each with 100 games."""
    pool = make_pool(system, f"pool{Pool.objects.count()}")
    listed = (
        "id,name,rating,games,as_of\n1,Ann Lee,1700,100,2019-01-01\n2,Bo Ek,1700,100,2019-01-01"
    )
    send_players(listed, "--pool", pool.slug)
    send(pool, f"{name},2020-01-05,1,Ann Lee,Bo Ek,{result},played", header=RESULTS)
    return [round(ratings(pool)[each] - 1700, 2) for each in ("Ann Lee", "Bo Ek")]


@pytest.mark.parametrize("name", ["Open", ""], ids=["tournament", "single game"])
@pytest.mark.parametrize(("system", "loss"), [("elo", -8), ("screlo", -10), ("fide", -10)])
def test_each_side_is_rated_from_its_own_points(system, loss, name):
    assert changes(system, name, "1/2-0") == [0, loss]
    assert changes(system, name, "0-0.5") == [loss, 0]
    assert changes(system, name, "0-0") == [loss, loss]


def test_glicko_rates_half_as_a_draw_and_zero_as_a_loss():
    _win, loss = changes("glicko2", "Open", "1-0")
    assert loss < 0
    assert changes("glicko2", "Open", "1/2-0") == [0, loss]
    assert changes("glicko2", "Open", "0-0") == [loss, loss]


@pytest.mark.parametrize("system", [n for n, each in SYSTEMS.items() if each.traits.needs_scores])
def test_systems_of_scores_rate_an_awarded_game_by_its_scores(system):
    header = "tournament,date,round,player1,score1,player2,score2,result,status"
    plain, awarded = make_pool(system, "plain"), make_pool(system, "awarded")
    send(plain, "Open,2020-01-05,1,Ann Lee,400,Bo Ek,300,,", header=header)
    send(awarded, "Open,2020-01-05,1,Ann Lee,400,Bo Ek,300,0-0,played", header=header)
    assert ratings(awarded) == ratings(plain)


def test_points_per_result_and_bonuses_change_the_table_and_no_rating(client, harbour):
    page = text_of(client.get(harbour.get_absolute_url()))
    assert all(row in page for row in ("1 Alund, Vera 3 ", "2 Corvin, Ida 3 ", "3 Brisk, Otto 2 "))
    assert "win 3, draw 1, loss 0, absence 0, bye 3" in page
    assert "Alund, Vera −1; Brisk, Otto −1" in page
    assert "CSV leaves out points per result and bonus points." in page
    # K 25, and 1550 all round: 25 × (1½ − 1), and 25 × (0 − ½) twice.
    expected = {"Alund, Vera": 1563, "Brisk, Otto": 1537, "Corvin, Ida": 1537}
    assert ratings(harbour.tournament.pool) == expected


def test_correction_in_the_round_form_keeps_the_rest(officer, harbour):
    officer.client.post(reverse("correct", args=[harbour.tournament_id]))
    draft = Revision.objects.open().get()
    assert 'value="half-0" selected' in officer.client.get(round_address(draft)).text
    save_round(officer, draft, "1", ("1", "", "2", "", {"outcome": "0-0"}), ("3", "", "bye", ""))
    save_round(officer, draft, "2", ("3", "0-½", "1", ""), ("2", "", "bye", ""))
    [old], [new] = load_event(harbour).sections, load_event(draft).sections
    assert [game.points for game in new.games] == [(0, 0), (12,), (0, 6), (12,)]
    assert (new.scoring, new.bonuses(), new.city) == (old.scoring, old.bonuses(), "Lysekil")


def test_sheet_keeps_them_and_a_trf_can_take_them_away(client, harbour):
    mended = exported(client, harbour, "csv").replace("1/2-0", "1/2-1/2")
    with_file("import_results", mended, "--pool", "elo", "--approve", "--replace")
    [section] = load_event(Revision.objects.rated().get()).sections
    assert (section.scoring.win, len(section.bonuses())) == (3, 2)
    plain = TRF.partition("162")[0]
    with pytest.raises(CommandError):
        with_file("import_results", plain, "--pool", "elo", "--approve")
    with_file("import_results", plain, "--pool", "elo", "--approve", "--replace")
    page = text_of(client.get(harbour.get_absolute_url()))
    assert "Bonus points of Alund, Vera" in page
    assert "The points include bonuses" not in page


def test_links_say_that_no_file_has_a_tournaments_own_tie_breaks(client, harbour):
    Revision.objects.update(tie_breaks=["wins"])
    page = text_of(client.get(harbour.get_absolute_url()))
    assert "TRF leaves out ids, the tournament's own tie-breaks." in page
    assert "CSV leaves out the tournament's own tie-breaks, points per result" in page


def test_exported_results_move_to_another_pool(harbour):
    other = make_pool("elo", "other")
    results = command("export_results", "--pool", "elo").out
    with_file("import_results", results, "--pool", "other", "--approve")
    assert ratings(other) == ratings(harbour.tournament.pool)


def test_only_staff_get_ids_and_birth_years(client, officer, harbour):
    public = exported(client, harbour, "trf")
    assert {"022 Lysekil", "032 SWE", "XXR 2"} <= set(public.splitlines())
    assert not any(private in public for private in ("9900011", "4417", "1990", "1961"))
    assert exported(officer.client, harbour, "trf") == public
    address = reverse("rating_report", args=[harbour.tournament_id])
    assert address not in client.get(harbour.get_absolute_url()).text
    assert "no FIDE id: Brisk, Otto; Corvin, Ida." in text_of(officer.client.get(address))
    assert "data-download" in officer.client.get(address).text  # So it can be pressed again.
    typed = {"city": "Tromsø", "country": "nor", "arbiter": "Una Dale"}
    lines = officer.client.post(address, typed).text.splitlines()
    assert {"022 Tromsø", "032 NOR", "102 Una Dale"} <= set(lines)
    assert [line[48:79].split() for line in lines if line.startswith("001")] == [
        ["2105", "SWE", "9900011", "1990/00/00"],
        ["SWE", "4417", "1961/00/00"],
        [],
    ]
    assert "022 Tromsø" in exported(client, harbour, "trf")


def test_byes_are_written_as_pairing_programs_take_them(client):
    rows = ["Ann,Bo,1-0,", "Cy,,,bye", "Di,,,bye", "Ed,,0-1,bye", "Flo,,1/2-0,bye"]
    send(
        make_pool("elo", "chess"), "\n".join(f"Open,2020-01-05,1,{r}" for r in rows), header=RESULTS
    )
    lines = exported(client, Revision.objects.get(), "trf").splitlines()
    assert [line[-1] for line in lines if line.startswith("001")] == list("10UFZH")


def test_trf_has_the_ratings_from_before_and_tou_has_latin_names(client):
    pool = make_pool("elo")
    send_players('id,name,rating,games,as_of\n1,"Ким, Ида",1820,9,2019-01-01', "--pool", "elo")
    send(pool, 'Open,2020-01-05,1,"Ким, Ида",400,Jan Åberg,300')
    command("recalculate")
    revision = Revision.objects.get()
    lines = exported(client, revision, "trf").splitlines()[-2:]
    assert [line[48:52].strip() for line in lines] == ["1820", "1550"]
    lines = exported(client, revision, "tou").splitlines()[3:5]
    assert [line[:20].strip() for line in lines] == ["Ida Kim", "Jan Aberg"]
    page = text_of(client.get(revision.get_absolute_url()))
    assert "TOU leaves out ids, accents and letters that are not Latin." in page
    assert "TRF leaves out ids, scores." in page


def test_entrant_without_a_game_is_ranked_last(client):
    make_pool("elo")
    with_file("import_results", f"{TRF}001    4      Dale, Una\n", "--pool", "elo", "--approve")
    lines = exported(client, Revision.objects.get(), "trf").splitlines()
    assert [int(line[85:89]) for line in lines if line.startswith("001")] == [1, 3, 2, 4]
