"""Moving in from a folder or a ZIP, by the command and on the page."""

import csv
import os
import re
from pathlib import Path

import pytest
from django.core.management import CommandError
from django.urls import reverse

from federation.models import Player
from ratings.engine.systems.norwegian import Strength
from ratings.models import HistoryRow
from tests.folders import (
    FILES,
    HEADINGS,
    INDEX,
    RATINGS,
    upload_files,
    uploads,
    write_folder,
    zipped,
)
from tests.office import command, decide, make_pool, press, ratings, text_of
from tournaments.formats import limits
from tournaments.models import Batch, Revision, Upload, UploadedFile

WHOLE = FILES | {"index.csv": INDEX}


def move_in(pool, *arguments):
    return command("import_results", *arguments, "--pool", pool.slug, "--approve")


def test_folder_is_one_import_with_one_dry_run_and_one_undo(pool, tmp_path):
    write_folder(
        tmp_path, {"index.csv": INDEX, "now.csv": "Name,Rating\nAda Lind,1713\nBo Ek,1670"}
    )
    arguments = write_folder(tmp_path / "results", FILES), "--index", tmp_path / "index.csv"
    said = move_in(pool, *arguments, "--dry-run", "--compare", tmp_path / "now.csv").out
    assert "Bo Ek: 1670, 1674, +4" in said
    assert "equal to the list: 1." in said
    assert "Warning" not in move_in(pool, *arguments).err
    assert (ratings(pool), Player.objects.count()) == (RATINGS, 5)
    command("undo_import", Batch.objects.get(files="results").pk)
    assert not Player.objects.exists()


def test_same_files_as_a_zip_are_unchanged_and_later_events_are_added(pool, tmp_path):
    move_in(pool, write_folder(tmp_path / "results", WHOLE))
    write_folder(tmp_path, {"all.zip": zipped(WHOLE, "Our results/")})
    assert "Events: 0." in move_in(pool, tmp_path / "all.zip").out
    numbered = "Winner,Winner Number,Winners Score,Opponent,Opponent Number,Opponents Score\n"
    later = {"index.csv": INDEX + "2021/gala.csv,Gala,2021-01-10,\n2021/seeds.csv,Gala,2021-01-10,"}
    later["2021/gala.csv"] = numbered + "Cy Falk,0078,400,Gun Berg,79,300"
    later["2021/seeds.csv"] = "Name,Number,Rating\nGun Berg,0079,1563"
    said = move_in(pool, write_folder(tmp_path / "results", later)).out
    assert "Events: 1. Games: 1. New players: 1." in said
    assert ratings(pool) == RATINGS | {"Cy Falk": 1576, "Gun Berg": 1550}
    assert "Events: 0." in move_in(pool, tmp_path / "results").out


@pytest.mark.parametrize("order", ["ab", "ba"])
def test_rows_settle_the_order_of_one_day(pool, tmp_path, order):
    files = {"a": HEADINGS + "1,Ann,400,Bo,300", "b": HEADINGS + "1,Bo,410,Ann,310"}
    files["index"] = "file,tournament,date\n" + "".join(f"{n},{n},2020-03-01\n" for n in order)
    assert "Warning" not in move_in(pool, write_folder(tmp_path, files)).err
    history = command("export_ratings", "--pool", pool.slug, "--history").rows
    assert "".join(dict.fromkeys(row["tournament"] for row in history)) == order


def test_drafts_keep_the_order_of_the_rows_whichever_is_approved_first(pool, officer, tmp_path):
    files = {"a": HEADINGS + "1,Ann,400,Bo,300", "b": HEADINGS + "1,Bo,410,Ann,310"}
    files["index"] = "file,tournament,date\na,a,2020-03-01\nb,b,2020-03-01"
    command("import_results", write_folder(tmp_path, files), "--pool", pool.slug)
    for name in "ba":
        decide(officer, Revision.objects.get(name=name), "submit-and-approve")
    history = command("export_ratings", "--pool", pool.slug, "--history").rows
    assert [row["tournament"] for row in history] == list("aabb")


def test_refusal_names_the_option_that_settles_it(pool, tmp_path):
    with pytest.raises(CommandError, match="--index FILE"):
        move_in(pool, write_folder(tmp_path, FILES))
    write_folder(tmp_path, WHOLE | {"old/cup.csv": FILES["autumn-results.csv"]})
    with pytest.raises(CommandError, match=r"old/cup\.csv: This file is not in the.*--leave-out"):
        move_in(pool, tmp_path)
    move_in(pool, tmp_path, "--leave-out", tmp_path / "old")
    assert ratings(pool) == RATINGS


def test_separate_games_take_starting_ratings_too(pool, tmp_path):
    log = "date,white,black,result\n2020-03-01,Ada Lind,Bo Ek,1-0"
    move_in(pool, write_folder(tmp_path, {"log": log, "seeds": FILES["spring-a-ratings.csv"]}))
    assert ratings(pool) == {"Ada Lind": 1713, "Bo Ek": 1687}


def test_names_and_dates_are_filled_in_on_the_page(officer, pool):
    review = upload_files(officer, pool, {"all.zip": zipped(FILES)}).url
    page = officer.client.get(review)
    assert "Files without a name or a date: 3." in text_of(page)
    boxes = {name: box for box, name in re.findall(r'name="(file-\d+)-name".*?: (.*?)"', page.text)}
    typed = {}
    for row in csv.DictReader(INDEX.splitlines()):
        if "results" in row["file"]:
            box = boxes[row["file"]]
            typed |= {f"{box}-name": row["tournament"], f"{box}-date": row["date"]}
            typed[f"{box}-section"] = row["section"]
    mistyped = press(officer, review, "approve", **typed | {"file-1-date": "0020-01-01"})
    assert "Check the year: 20." in text_of(mistyped)
    assert not Revision.objects.exists()
    read = officer.client.post(review, {"do": "read", **typed})
    press(officer, review, "approve", shown=re.findall('"shown" value="(.*?)"', read.text), **typed)
    assert (ratings(pool), Batch.objects.get().files) == (RATINGS, "all.zip")


def test_table_is_downloaded_as_an_index_which_can_be_added(officer, pool):
    files = {name: text for name, text in FILES.items() if "autumn" in name}
    review = upload_files(officer, pool, {"all.zip": zipped(files)}).url
    typed = {"do": "index", "file-1-name": "Autumn Cup", "file-1-date": "2020-10-04"}
    index = uploads({"index.xlsx": officer.client.post(review, typed).content})
    page = press(officer, review, "approve", more=index)
    assert "Starting ratings · Autumn Cup · 4 Oct 2020" in text_of(page)
    assert not Revision.objects.exists()
    press(officer, review, "approve")
    assert set(ratings(pool)) == {"Eva Nord", "Bo Ek"}


def test_page_takes_as_many_files_as_a_zip_can_hold(officer, pool):
    count = limits.FOLDER_FILES
    files = {f"{n}.csv": HEADINGS + f"1,Ann,{400 + n},Bo,300" for n in range(count)}
    review = upload_files(officer, pool, {"all.zip": zipped(files)}).url
    typed = {"do": "import", "leave-out": list(files)[1:]}
    for n in range(count):
        typed |= {f"file-{n}-name": "Cup", f"file-{n}-date": "2020-03-01", f"file-{n}-section": ""}
    officer.client.post(review, typed)
    assert Revision.objects.get().name == "Cup"


def test_chosen_folder_keeps_its_paths(director, pool):
    folder = uploads({"a.t": "1", ".DS_Store": "x"}) + uploads({"a.t": "2"})
    paths = "all/2021/a.t\r\nall/.DS_Store\r\nall/2020/a.t"
    director.client.post(
        reverse("upload_results"), {"pool": pool.pk, "folder": folder, "paths": paths}
    )
    stored = [(each.name, bytes(each.content)) for each in UploadedFile.objects.all()]
    assert stored == [("all/2020/a.t", b"2"), ("all/2021/a.t", b"1")]


def test_zip_is_stored_unpacked_and_without_secrets(director, pool):
    inner = zipped({"config.tsh": "division A a.t\nconfig ftp_password = 'hunter2'\n"})
    upload_files(director, pool, {"all.zip": zipped({"cup.zip": inner})})
    assert bytes(UploadedFile.objects.get().content) == b"division A a.t\n"


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"a.csv": bytes(limits.UPLOAD_BYTES + 1)}, "all.zip: Its files are larger than 32 MB"),
        ({".DS_Store": "x"}, "No file was given."),
    ],
)
def test_zip_that_cannot_be_taken_is_not_stored(director, pool, files, words):
    assert words in text_of(upload_files(director, pool, {"all.zip": zipped(files)}))
    assert not Upload.objects.exists()


def test_real_folder_gives_its_federations_own_ratings(db):
    if not (real := os.environ.get("RATINGDESK_REAL_RESULTS")):
        pytest.skip("RATINGDESK_REAL_RESULTS is not set")
    folder, pool = Path(real, "coco"), make_pool("norwegian")
    arguments = folder / "results", "--index", folder / "index.csv"
    assert "draft" not in move_in(pool, *arguments).err
    command("recalculate")
    files, expected = {}, {}
    for row in csv.DictReader((folder / "index.csv").read_text("utf-8").splitlines()):
        files[row["tournament"], row["date"], row["section"]] = row["file"].rpartition("-")[0]
    for row in csv.DictReader((folder / "expected.csv").read_text("utf-8").splitlines()):
        figures = int(row["rating"]), float(row["deviation"]), int(row["games"])
        expected[row["file"], row["player"]] = figures
    computed = {}
    for row in HistoryRow.objects.select_related("player", "section__revision"):
        revision = row.section.revision
        file = files[revision.name, str(revision.date), row.section.name]
        computed[file, row.player.name] = Strength(*row.state)[:3]
    assert computed == expected
    assert "Events: 0." in move_in(pool, *arguments).out


def test_files_of_one_name_keep_their_folders_and_a_hidden_one_is_read_if_named(pool, tmp_path):
    files = {
        "a/results.csv": HEADINGS + "1,Ann,400,Bo,300",
        "a/ratings.csv": "Name,Rating\nAnn,1550",
    }
    files["b/results.csv"] = HEADINGS + "1,Cy,400,Di,300"
    files["b/ratings.csv"] = "Name,Rating\nCy,1700\nDi,1700\nBo,1000"
    files[".index"] = "file,tournament,date\na,A,2020-03-01\nb,B,2020-03-01"
    write_folder(tmp_path, files)
    move_in(pool, *(tmp_path / name for name in files))
    assert ratings(pool) == {"Ann": 1563, "Bo": 1537, "Cy": 1713, "Di": 1687}


def test_mended_index_takes_the_place_of_the_one_that_was_added_before(officer, pool):
    review = upload_files(officer, pool, {"all.zip": zipped(FILES)}).url
    for index in (INDEX.replace("2020-10-04", "soon"), INDEX):
        page = press(officer, review, "read", more=uploads({"index.csv": index}))
    assert "Replaced by a new file of the same name: index.csv." in text_of(page)
    press(officer, review, "approve")
    assert ratings(pool) == RATINGS
