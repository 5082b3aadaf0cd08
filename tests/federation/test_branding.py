import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from federation.colours import palette


def test_admin_gives_the_site_its_face(admin, client):
    face = {
        "name": 'Lake "land"',
        "language": "en",
        "time_zone": "UTC",
        "colour": "#ffee00",
        "contact": "<b>Write</b>",
    }
    svg = SimpleUploadedFile("logo.png", b"<svg onload='x'/>")
    assert "is-invalid" in admin.client.post(reverse("edit_federation"), face | {"logo": svg}).text
    admin.client.post(
        reverse("edit_federation"), face | {"logo": SimpleUploadedFile("logo", b"\x89PNG...")}
    )
    page = client.get("/about/").text
    assert "&lt;b&gt;Write" in page
    assert 'property="og:site_name" content="Lake &quot;land&quot;"' in page
    assert 'property="og:image" content="http://testserver/logo?' in page
    assert client.get("/logo")["Content-Type"] == "image/png"
    assert f"--brand: {palette('#ffee00')['brand']}" in client.get("/colours.css").text


@pytest.mark.parametrize(("colour", "has_white_text"), [("#000080", True), ("#ffdd00", False)])
def test_dark_and_light_colours_are_kept_under_text_that_suits_them(colour, has_white_text):
    shades = palette(colour)
    assert shades["brand"] == colour
    assert (shades["on-brand"] == "#ffffff") is has_white_text


def test_middling_colour_is_darkened_under_white_text():
    shades = palette("#808080")
    assert shades["brand"] <= "#595959"  # The lightest grey with a contrast of 7.
    assert shades["on-brand"] == "#ffffff"


def test_links_beside_yellow_are_not_olive():
    red, green, blue = bytes.fromhex(palette("#ffdd00")["accent-on-light"][1:])
    assert blue > max(red, green)


def test_reader_chooses_a_theme_and_is_sent_back_only_within_the_site(db, client):
    assert "prefers-color-scheme: dark" in client.get("/").text
    assert client.get("/preferences/", {"theme": "light", "next": "/clubs/"}).url == "/clubs/"
    assert "dark.css" not in client.get("/").text
    assert client.get("/preferences/", {"next": "//example.invalid/"}).url == "/"
