"""The manual's examples, run as they stand against a real site, and the API's own description."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from tests.installation import MIGRATE, Installation
from tests.office import sheet

MANUAL = (Path(__file__).parents[4] / "docs" / "sending-results.md").read_text()


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)


@pytest.mark.server
def test_examples_give_the_answers_that_the_manual_shows_also_after_a_restore(tmp_path):
    (tmp_path / "old").mkdir()
    old = Installation(tmp_path / "old").prepare(MIGRATE, ("add_pool", "club", "--system", "elo"))
    make_token, *requests = blocks("sh")
    token = old.run(*re.search(r"manage.py (.*)\)", make_token)[1].split()).stdout.strip()
    old.run("backup", tmp_path / "backup.zip")
    site = Installation(tmp_path)
    site.run("restore", tmp_path / "backup.zip")
    site.write("open.csv", sheet("Open,2020-01-05,1,Ann,400,Bo,300"))
    answers = []
    with site.serving():
        environment = site.environment | {"TOKEN": token, "no_proxy": "*"}
        for request in requests:
            script = request.replace("http://localhost:8000", site.address)
            printed = subprocess.check_output(script, shell=True, cwd=tmp_path, env=environment)
            answers.append(
                json.loads(printed.decode().replace(site.address, "http://localhost:8000"))
            )
    assert answers == [json.loads(each) for each in blocks("json")]


def test_schema_describes_the_token_the_body_and_the_refusals(db, client):
    response = client.get("/api/v1/openapi.json")
    schema = response.json()
    [(name, scheme)] = schema["components"]["securitySchemes"].items()
    assert scheme == {"type": "http", "scheme": "bearer"}
    for methods in schema["paths"].values():
        for method, operation in methods.items():
            assert operation.get("security") == (None if method == "get" else [{name: []}])
    shapes = schema["components"]["schemas"]
    assert set(re.findall(r'"#/components/schemas/([^"]+)"', response.text)) <= set(shapes)
    assert shapes["SentGame"]["required"] == ["id", "time", "players"]
    sending = schema["paths"]["/api/v1/pools/{slug}/games"]["post"]
    assert set(sending["responses"]) == {"200", "401", "413", "422", "429", "503"}
    assert "SentGame" in json.dumps(sending["requestBody"])
