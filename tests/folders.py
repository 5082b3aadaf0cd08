"""An invented federation's folder of results, and ways to send it."""

import io
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

HEADINGS = "Round,Winner,Winners Score,Opponent,Opponents Score\n"
INDEX = """file,tournament,date,section
spring-a-results.csv,Spring Open,2020-03-01,A
spring-a-ratings.csv,Spring Open,2020-03-01,A
spring-b-results.csv,Spring Open,2020-03-01,B
autumn-results.csv,Autumn Cup,2020-10-04,
autumn-ratings.csv,Autumn Cup,2020-10-04,
"""
FILES = {
    "spring-a-results.csv": HEADINGS + "1,Ada Lind,400,Bo Ek,300\n",
    "spring-a-ratings.csv": "Name,Rating\nAda Lind,1700\nBo Ek,1700\nStig Absent,1400\n",
    "spring-b-results.csv": HEADINGS + "1,Cy Falk,410,Di Holm,310\n",
    "autumn-results.csv": HEADINGS + "1,Eva Nord,420,Bo Ek,320\n",
    "autumn-ratings.csv": "Name,Rating\nEva Nord,1687\nBo Ek,1999\n",
}
RATINGS = {"Ada Lind": 1713, "Eva Nord": 1700, "Bo Ek": 1674, "Cy Falk": 1563, "Di Holm": 1537}
"""Under table Elo. Each game is between equals, and moves them by half a novice's K of 25."""


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def zipped(files, folder="", method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(folder + name, content)
    return out.getvalue()


def write_folder(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder


def uploads(files):
    return [SimpleUploadedFile(name, as_bytes(content)) for name, content in files.items()]


def upload_files(user, pool, files):
    return user.client.post(reverse("upload_results"), {"pool": pool.pk, "files": uploads(files)})
