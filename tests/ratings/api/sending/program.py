"""A program with a token, which sends to the site in this process."""

from urllib.parse import quote

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from tests.office import command


def game(
    id="g1", first=400, second=300, *, time="2020-03-05T18:00:00", names=("Ann", "Bo"), **more
):
    players = [{"name": names[0], "score": first}, {"name": names[1], "score": second}]
    return {"id": id, "time": time, "players": players, **more}


class Program:
    def __init__(self, pool, name="Site", *, trusted=True):
        flags = ["--trusted"] * trusted
        self.secret = command("add_token", name, "--pool", pool.slug, *flags).out.strip()
        headers = {"Authorization": f"Bearer {self.secret}"}
        self.client = Client(enforce_csrf_checks=True, headers=headers)
        self.address = f"/api/v1/pools/{pool.slug}"

    def post(self, body, query=""):
        return self.client.post(f"{self.address}/games{query}", body, "application/json")

    def send(self, *games, query=""):
        """What became of each game."""
        response = self.post({"games": games}, query)
        assert response.status_code == 200, response.text
        return response.json()["games"]

    def outcomes(self, *games):
        return [(each["outcome"], each["state"]) for each in self.send(*games)]

    def delete(self, id):
        return self.client.delete(f"{self.address}/games/{quote(id, safe='')}")

    def upload(self, text, query="", **fields):
        data = {"files": SimpleUploadedFile("open.csv", text.encode()), **fields}
        return self.client.post(f"{self.address}/tournaments{query}", data)


def places(response):
    assert response.status_code == 422, response.text
    return [".".join(map(str, each["loc"][1:])) for each in response.json()["detail"]]
