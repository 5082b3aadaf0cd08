"""Store an invented federation with the code at hand, as a release's fixtures.

    RATINGDESK_DATA=EMPTY-FOLDER ./manage.py shell --command \
        "from tests.released.freeze import freeze; freeze('tests/released/VERSION')"
"""

import json
from pathlib import Path

from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client
from django.test.utils import setup_test_environment
from django.urls import reverse
from django_otp.plugins.otp_totp.models import TOTPDevice

from federation.models import Federation, Role, User
from ratings.engine.systems import SYSTEMS
from tests.installation import PASSWORD
from tests.office import (
    command,
    confirm,
    decide,
    draft,
    make_pool,
    send,
    send_players,
    sheet,
    upload,
)
from tests.released.exports import LIST_DAY, all_exports

PLAYERS = """
    id,name,club,country,birth_year,aliases,outside_id,unlisted,rating,games
    1,Alma Ashgrove,Eastmere,SWE,1971,Alma Askeby,fide:9000001,,2010,120
    2,Ľubor Dúbravec,Saltholm,SVK,2006,,,,1795,12
    3,Вера Ольховникова,Eastmere,,1988,,,,1850,60
    4,Zoë Quillfeather,Saltholm,IRL,2005,,fide:9000004,,1700,35
    5,Nils Orrskär,,FIN,,,,yes,2405,300
    6,Greta Mossvale,,,,,,,,
"""
RESULTS = """
    Winter Open,2020-01-12,1,Alma Ashgrove,412,Ľubor Dúbravec,377
    Winter Open,2020-01-12,1,Вера Ольховникова,390,Zoë Quillfeather,390
    Winter Open,2020-01-12,1,Nils Orrskär,505,Greta Mossvale,288
    Winter Open,2020-01-12,2,Ľubor Dúbravec,441,Nils Orrskär,402
    Winter Open,2020-01-12,2,Zoë Quillfeather,356,Alma Ashgrove,420
    Winter Open,2020-01-12,2,Greta Mossvale,399,Вера Ольховникова,361
    Thaw Cup,2020-02-16,1,Greta Mosvale,370,Alma Ashgrove,366
    Thaw Cup,2020-02-16,1,Zoë Quillfeather,333,Ľubor Dúbravec,468
    Thaw Cup,2020-02-16,2,Greta Mosvale,301,Ľubor Dúbravec,415
    Thaw Cup,2020-02-16,Final,Greta Mosvale,428,Zoë Quillfeather,310
    Spring Trophy,2020-04-19,1,Вера Ольховникова,444,Alma Ashgrove,395
    Spring Trophy,2020-04-19,1,Ľubor Dúbravec,380,Greta Mossvale,381
"""
TABLE_OF_THREE = ",2020-03-04,match,Alma Ashgrove,250,Greta Mossvale,200,Nils Orrskär,150,3"
THREE_SEATS = "tournament,date,kind,player1,score1,player2,score2,player3,score3,abandoned"
WITH_WARNINGS = """
    Charity Day,2020-05-03,1,Alma Ashgrove,50,Greta Mossvale,0
    Charity Day,2020-05-03,Zoë Quillfeather Plate,Alma Ashgrove,75,Nils Orrskär,0
    Charity Day,2020-05-03,Final,Greta Mossvale,100,Nils Orrskär,0
"""


def freeze(folder):
    setup_test_environment()
    command("migrate")
    admin = _invent()
    folder = Path(folder)
    folder.mkdir()
    (folder / "exports.json").write_text(json.dumps(all_exports(), ensure_ascii=False, indent=1))
    for slug in SYSTEMS:
        proof = admin.client.get(reverse("proof", args=[slug, LIST_DAY, 1]))
        (folder / f"{slug}.proof.json").write_bytes(b"".join(proof.streaming_content))
    Session.objects.all().delete()
    command("backup", folder / "backup.zip")
    connection.cursor().execute("VACUUM INTO %s", [str(folder / "ratingdesk.sqlite3")])


def _account(username, role):
    user = User(username=username, role=role)
    user.set_password(PASSWORD)
    user.save()
    user.client = Client()
    user.client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return user


def _invent():
    Federation.objects.create(id=1, name="Lakeland Games Federation")
    director, admin = _account("director", Role.DIRECTOR), _account("admin", Role.ADMIN)
    TOTPDevice.objects.create(user=admin, key="5a" * 20, confirmed=True)
    pools = {system: make_pool(system, age_groups="U18 0-17") for system in SYSTEMS}
    for pool in pools.values():
        send_players(PLAYERS, "--pool", pool.slug, "--as-of", "2019-12-31")
        send(pool, RESULTS)
    send(pools["betapet"], TABLE_OF_THREE, header=THREE_SEATS)
    for slug in pools:
        command("publish_list", "--pool", slug, "--date", LIST_DAY)

    confirm(admin, reverse("merge"), {"source": "Greta Mosvale", "target": "6"})
    send(pools["screlo"], RESULTS.replace("441", "341"), "--replace", "--reason=A score was wrong.")
    command("publish_list", "--pool=screlo", "--date", LIST_DAY, "--reason=A merge and a score.")

    decide(director, draft(director, pools["elo"], WITH_WARNINGS), "submit")
    draft(director, pools["elo"], "Summer Gala,2020-06-21,1,Alma Ashgrove,401,Runa Ivybridge,399")
    upload(director, pools["elo"], sheet("Harvest Open,2020-09-13,1,Alma Ashgrove,388,Åke Ek,402"))
    admin.client.post(reverse("erase", args=["4"]), {"words": "", "shown": "", "erase": ""})
    command("recalculate")
    return admin
