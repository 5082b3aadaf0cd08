"""Reading the sitemap as a search engine does."""

from xml.etree import ElementTree

NAMESPACE = "{http://www.sitemaps.org/schemas/sitemap/0.9}"


def _addresses(client, address, root, element):
    document = ElementTree.fromstring(client.get(address).content)
    assert document.tag == NAMESPACE + root
    return [each.text for each in document.iterfind(f"{NAMESPACE}{element}/{NAMESPACE}loc")]


def sitemap_parts(client, index="/sitemap.xml"):
    parts = _addresses(client, index, "sitemapindex", "sitemap")
    return [_addresses(client, part, "urlset", "url") for part in parts]


def whole_sitemap(client):
    return "\n".join("\n".join(part) for part in sitemap_parts(client))
