import pytest
from django.core.management import CommandError

from federation.models import Club, Player
from tests.office import HEADER, command, make_pool, ratings, send, send_players, with_file
from tournaments.models import Batch, Revision

OPEN = "Open,2020-01-05,1,Ann,400,Bo,300"
OPEN_CORRECTED = "Open,2020-01-05,1,Ann,300,Bo,400"


def undo_last():
    return command("undo_import", Batch.objects.filter(undone_at=None).first().pk)


def test_results_are_drafts_unless_approved(pool):
    send(pool, OPEN, approve=False)
    assert (Revision.objects.get().state, ratings(pool)) == ("draft", {})


def test_import_is_all_or_nothing_and_reports_every_bad_row(pool):
    rows = f"""
        {OPEN}
        Open,2020-01-05,2,Ann,4x0,Bo,300
        Cup,2020-01-06,1,Cy,400,Cy,300
        Cup,2020-01-06,2,Cy,,Di,
    """
    with pytest.raises(CommandError) as refusal:
        send(pool, rows)
    assert [f"row {n}:" in str(refusal.value) for n in (2, 3, 4, 5)] == [False, True, True, True]
    assert not Player.objects.exists()


def test_tournament_sent_again_is_skipped_and_changed_is_refused(pool):
    send(pool, OPEN)
    assert "Skipped" in send(pool, "OPEN,2020-01-05,1,bo,300,ann,400").out
    with pytest.raises(CommandError, match=r"Open \(2020-01-05\) is already entered.*--replace"):
        send(pool, f"{OPEN_CORRECTED}\nCup,2020-02-05,1,Cy,400,Di,300")
    assert ratings(pool) == {"Ann": 1563, "Bo": 1537}
    assert Revision.objects.count() == 1


def test_same_name_on_another_date_or_in_another_pool_is_another_tournament(pool):
    send(pool, f"{OPEN}\nOpen,2021-01-05,1,Ann,300,Bo,400")
    send(make_pool("screlo"), OPEN_CORRECTED)
    assert Revision.objects.rated().count() == 3


def test_replace_makes_a_correction_and_shows_its_difference(pool):
    send(pool, OPEN)
    printed = send(pool, OPEN_CORRECTED, "--replace", "--reason", "Swapped")
    assert "Round 1: Ann 400 – Bo 300 → Ann 300 – Bo 400" in printed.out
    assert ratings(pool) == {"Ann": 1537, "Bo": 1563}
    assert pool.tournaments.get().current.reason == "Swapped"


def test_replace_without_approve_leaves_the_rated_version_standing(pool):
    send(pool, OPEN)
    send(pool, OPEN_CORRECTED, "--replace", approve=False)
    assert ratings(pool) == {"Ann": 1563, "Bo": 1537}
    with pytest.raises(CommandError, match="already has a correction waiting"):
        send(pool, "Open,2020-01-05,1,Ann,1,Bo,2", "--replace")


def test_same_players_can_have_several_unnamed_matches_in_a_day(pool):
    header = "kind,date,player1,score1,player2,score2"
    rows = "match,2020-01-05,Ann,4,Bo,3\nmatch,2020-01-05,Ann,4,Cy,3\nmatch,2020-01-05,Ann,4,Bo,3"
    send(pool, rows, header=header)
    assert send(pool, rows, "--again=skip", header=header).out.count("Skipped") == 3
    assert Revision.objects.rated().count() == 3


def test_byes_and_forfeits_are_neither_rated_nor_counted(pool):
    rows = f"{OPEN},\nOpen,2020-01-05,2,Ann,,,,bye\nOpen,2020-01-05,2,Bo,50,Cy,0,forfeit"
    send(pool, rows, header=f"{HEADER},status")
    exported = command("export_ratings", "--pool", "elo").out
    assert exported == "rank,id,player,rating,games\n1,P1,Ann,1563,1\n2,P2,Bo,1537,1\n"


def test_result_overrules_the_scores(pool):
    send(pool, f"{OPEN},0-1", header=f"{HEADER},result")
    assert ratings(pool) == {"Ann": 1537, "Bo": 1563}


def test_ambiguous_date_is_refused_with_both_readings_until_its_order_is_given(pool):
    rows = "Open,03/04/2020,1,Ann,400,Bo,300"
    with pytest.raises(CommandError, match=r"2020-03-04 or 2020-04-03.*--date-order"):
        send(pool, rows)
    send(pool, rows, "--date-order", "mdy")
    assert str(Revision.objects.get().date) == "2020-03-04"


def test_missing_file_and_pool_are_named(pool):
    with pytest.raises(CommandError, match=r"nowhere\.csv: No such file"):
        command("import_results", "nowhere.csv", "--pool", "elo")
    with pytest.raises(CommandError, match=r"no pool “blitz”\. Pools: elo"):
        command("import_results", "nowhere.csv", "--pool", "blitz")


def test_dry_run_lists_new_players_and_compares_with_a_list(pool, tmp_path):
    (tmp_path / "list.csv").write_text("name,rating\nAnn,1563\nBo,1540\nCy,1500")
    printed = send(pool, OPEN, "--dry-run", "--compare", tmp_path / "list.csv").out
    assert "New players:\n  Ann\n  Bo\n" in printed
    assert "Bo: 1540, 1537, -3" in printed
    assert "not found with a rating:\n  Cy\n" in printed
    assert "equal to the list: 1" in printed
    assert not Player.objects.exists()


def test_undo_takes_away_an_import_with_its_new_players(pool):
    send(pool, OPEN)
    send(pool, "Cup,2019-01-05,1,Bo,400,Cy,300")
    assert ratings(pool)["Cy"] == 1537
    undo_last()
    assert ratings(pool) == {"Ann": 1563, "Bo": 1537}
    assert [player.name for player in Player.objects.all()] == ["Ann", "Bo"]
    assert pool.tournaments.count() == 1


def test_undo_of_a_replacement_brings_back_the_earlier_version(pool):
    send(pool, OPEN)
    first = Batch.objects.get()
    send(pool, OPEN_CORRECTED, "--replace")
    assert ratings(pool)["Ann"] == 1537
    with pytest.raises(CommandError, match="has corrected Open since"):
        command("undo_import", first.pk)
    undo_last()
    assert ratings(pool) == {"Ann": 1563, "Bo": 1537}
    undo_last()
    assert ratings(pool) == {}


def test_undo_of_a_list_restores_details_and_ratings(pool):
    send_players("id,name,country\n1,Ann Lee,SWE")
    before = command("export_players", "--pool", "elo").out
    listed = "id,name,club,country,aliases,rating\n1,Ann Ek,Eastmere,FIN,Annie,1800\n2,Bo,,,,1700"
    send_players(listed, "--pool", "elo", "--as-of", "2020-01-01", "--games", "30")
    assert ratings(pool) == {"Ann Ek": 1800, "Bo": 1700}
    undo_last()
    assert command("export_players", "--pool", "elo").out == before
    assert (ratings(pool), Club.objects.count()) == ({}, 0)


def test_tou_file_is_told_by_its_content(pool):
    text = "*M05.01.2020 Open\n*A\n0\nAnn Lee 2400 2\nBo Ek 300 1\n*** END OF FILE ***\n"
    with_file("import_results", text, "--pool", "elo", "--approve")
    assert ratings(pool) == {"Ann Lee": 1563, "Bo Ek": 1537}


STAGES = "tournament,date,section,section_date,round,player1,score1,player2,score2"


def stage(last_day, name, day):
    return "\n".join(
        f"League,{last_day},{name},{day},{n},Ann,4{day[-2:]},Bo,30{n}" for n in range(6)
    )


@pytest.mark.parametrize(
    "second_file",
    [
        stage("2020-02-11", "One", "2020-01-10") + "\n" + stage("2020-02-11", "Two", "2020-02-11"),
        stage("2020-02-11", "Two", "2020-02-11"),
        stage("2020-01-10", "Two", "2020-02-11"),
    ],
)
def test_leagues_next_file_adds_its_stage_whether_or_not_it_repeats_the_others(pool, second_file):
    send(pool, stage("2020-01-10", "One", "2020-01-10"), header=STAGES)
    send(pool, second_file, "--replace", header=STAGES)
    assert command("export_ratings", "--pool", "elo").rows[0]["games"] == "12"
    assert pool.tournaments.count() == 1


def test_grown_league_sent_without_replace_is_not_rated_twice(pool):
    send(pool, stage("2020-01-10", "One", "2020-01-10"), header=STAGES)
    grown = (
        stage("2020-02-11", "One", "2020-01-10") + "\n" + stage("2020-02-11", "Two", "2020-02-11")
    )
    assert "later version of League" in send(pool, grown, header=STAGES).err
    assert command("export_ratings", "--pool", "elo").rows[0]["games"] == "6"


def test_replace_corrects_a_date(pool):
    rows = f"{OPEN}\nOpen,2020-01-05,2,Ann,410,Bo,300"
    send(pool, rows)
    send(pool, rows.replace("01-05", "01-06"), "--replace")
    assert str(pool.tournaments.get().current.date) == "2020-01-06"


def test_rounds_are_numbered_however_they_are_written(pool):
    rounds = ["Final", "Round 2", "1. kolo", "3.", "04"]
    send(
        pool, "\n".join(f"Open,2020-01-05,{name},Ann,{n + 2},Bo,0" for n, name in enumerate(rounds))
    )
    exported = command("export_results", "--pool", "elo").rows
    assert [row["round"] for row in exported] == ["1", "2", "3", "4", "Final"]


def test_correction_takes_its_own_tournament_before_a_similar_one_can(pool):
    shared = "Night,{0},1,Ann,400,Bo,300\nNight,{0},1,Cy,410,Di,310\nNight,{0},2,Ann,{1},Cy,320"
    send(pool, shared.format("2020-01-10", 420))
    send(
        pool, f"{shared.format('2020-01-03', 200)}\n{shared.format('2020-01-10', 421)}", "--replace"
    )
    rated = Revision.objects.rated().order_by("date")
    assert [(each.date.day, bool(each.reason)) for each in rated] == [(3, False), (10, True)]
