"""Which pages a `site` stands for."""

import pytest

from refdesk.common.folders import address_in
from tests.gateway.research.site.sites import FACT, answer, ask, asked, moved, page, quoted, said
from tests.support.gateway import fail

NEWER = "The kettle boils at 105 degrees"


@pytest.fixture
def versions(origin):
    others = ["/en/5.0/", "/en/5.0/kettle.html", "../4.2.1/kettle.html", "%2e%2e/5.0/kettle.html"]
    links = ["kettle.html", "old-kettle.html", "intro.html", *((x, "Kettle") for x in others)]
    for version in ("4.2", "5.0"):
        origin.serve(f"/en/{version}/", page("Manual", links=links))
        origin.serve(f"/en/{version}/intro.html", page("Introduction", links=["./"]))
    origin.serve("/en/4.2/kettle.html", answer())
    origin.serve("/en/4.2/old-kettle.html", moved("/en/5.0/kettle.html"))
    origin.serve("/en/5.0/kettle.html", page("Kettle", NEWER))


@pytest.mark.parametrize(
    "path", ["/en/4.2/", "/en/4.2", "/en/4.2/intro.html#top", "/", "/en/stable/"]
)
async def test_another_version_is_never_read(client, origin, versions, path):
    origin.serve("/en/4.2", moved("/en/4.2/"))
    origin.serve("/", '<meta http-equiv="refresh" content="0; url=en/4.2/">')
    origin.serve("/en/stable/", moved("/en/4.2/intro.html"))
    result = await ask(client, f" {origin.url.upper()}{path} ")
    assert FACT in quoted(result)
    assert not [each for each in asked(origin) if "5.0" in each or "4.2.1" in each]
    assert (f"the pages in {origin.url}/en/4.2/" in said(result)) == ("4.2" not in path)


async def test_nor_is_a_cached_page_that_came_from_another_version(client, origin, versions):
    await client.call_tool("web_fetch", {"url": f"{origin.url}/en/4.2/old-kettle.html"})
    assert NEWER not in quoted(await ask(client, f"{origin.url}/en/4.2/"))


async def test_a_version_that_forwards_to_another_is_an_error(client, origin, versions):
    old = origin.serve("/en/3.0/", moved("/en/5.0/"))
    error = await fail(client, "web_research", query="kettle", site=old)
    assert f"forwards to {origin.url}/en/5.0/, which is not version 3.0" in error["message"]
    assert "/en/5.0/" not in asked(origin)


async def test_pages_of_several_versions_come_with_a_warning(client, origin, versions):
    top = origin.serve("/en/", page("Versions", links=["4.2/", "5.0/"]))
    assert "several versions or languages (4.2, 5.0)" in said(await ask(client, top))


@pytest.mark.parametrize(
    ("start", "own", "other"),
    [("/", "a.html", "v2/a.html"), ("/index.en.html", "a.en.html", "a.de.html")],
)
async def test_the_edition_that_a_site_opens_with_is_preferred(client, origin, start, own, other):
    origin.serve(f"/{own}", answer())
    origin.serve(f"/{other}", page("Kettle", NEWER))
    result = await ask(client, origin.serve(start, page("Manual", links=[(other, "Kettle"), own])))
    assert FACT in quoted(result)
    assert NEWER not in quoted(result)


async def test_a_likely_page_that_leaves_the_version_is_named_each_time(client, origin, versions):
    for _ in range(2):
        result = await ask(client, f"{origin.host}/en/4.2/", "old kettle")
        assert f"leads out of the folder: {origin.url}/en/4.2/old-kettle.html" in said(result)


@pytest.mark.parametrize("path", ["/guide/install", "/guide/install/"])
async def test_a_page_that_looks_like_a_folder_stands_for_its_own(client, origin, path):
    start = origin.serve(path, page("Install", links=["/guide/heat/", "/blog/"]))
    origin.serve("/guide/heat/", answer())
    assert FACT in quoted(await ask(client, start))
    assert "/blog/" not in asked(origin)


async def test_a_folder_with_no_page_of_its_own_is_found_from_above(client, origin):
    origin.serve("/docs/", page("Manual", links=["ref/a.html", "other.html"]))
    origin.serve("/docs/ref/a.html", answer())
    assert FACT in quoted(await ask(client, f"{origin.url}/docs/ref/"))
    assert "/docs/other.html" not in asked(origin)


async def test_a_site_that_is_not_there_is_an_error(client, origin):
    error = await fail(client, "web_research", query="kettle", site=f"{origin.url}/docs/")
    assert (error["code"], error["details"]) == ("not_found", {"status": 404})


async def test_domains_narrow_a_site_too(client, origin, versions):
    top = origin.serve("/en/", page("Versions", links=["4.2/", "5.0/"]))
    result = await ask(client, top, include_domains=[f"{origin.host}/en/5.0"])
    assert NEWER in quoted(result)
    assert FACT not in quoted(result)


@pytest.mark.parametrize("site", ["django", "ftp://example.com/", "cargo:serde", "pypi:", "a b.c"])
async def test_what_is_no_site_is_refused_with_the_forms_that_are(client, site):
    error = await fail(client, "web_research", query="kettle", site=site)
    assert error["code"] == "tool_error"
    assert "'site'" in error["message"]


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("http://WWW.example.com/v1/a b.html#part", "https://example.com/v1/a%20b.html"),
        ("https://example.com/v1/x/../a?b=1#/route", "https://example.com/v1/a?b=1#/route"),
        ("https://example.com/v1", "https://example.com/v1"),
        ("https://example.com/v10/", None),
        ("https://example.com/v1/../v2/", None),
        ("https://example.com/v1/..%2Fv2/", None),
        ("https://example.com/v1/..\\v2/", None),
        ("https://example.com:8443/v1/", None),
        ("https://example.com@example.org/v1/", None),
        ("https://[/v1/", None),
        ("file:///v1/", None),
    ],
)
def test_an_address_is_in_a_folder_however_it_is_spelled(url, expected):
    assert address_in("https://example.com/v1/", url) == expected
