"""What a site publishes about itself leads to a page that no link does."""

import gzip
import json
import re

import pytest

from tests.gateway.research.site import sites
from tests.gateway.research.site.sites import FACT, answer, ask, asked, page, quoted, said, text
from tests.support.gateway import open_gateway, succeed
from tests.support.origin import Reply

MDBOOK_HEAD = '<script>const path_to_root = "";%s</script>'
RUSTDOC_HEAD = '<meta name="rustdoc-vars" data-root-path="../" data-current-crate="docs">'
JAVADOC_HEAD = '<script>var pathtoroot = "./";</script>'
ALL_PAGES = [(f"p{n}.html", "Kettle::boil" if n == 7 else f"Item{n}") for n in range(20)]
INDEXES = {
    "Sphinx": (sites.SPHINX_HEAD, "searchindex.js", sites.sphinx_index()),
    "older Sphinx": (sites.SPHINX_HEAD, "searchindex.js", sites.sphinx_index(quoted_keys=False)),
    "inventory": (sites.SPHINX_HEAD, "objects.inv", sites.inventory()),
    "MkDocs": (
        '<script>var base_url = ".";</script>',
        "search/search_index.json",
        sites.mkdocs_index(),
    ),
    "mdBook": (
        MDBOOK_HEAD % "",
        "searchindex.js",
        sites.mdbook_index("Object.assign(window.search, %s);"),
    ),
    "newer mdBook": (
        MDBOOK_HEAD % 'window.path_to_searchindex_js = "searchindex-0a1b.js";',
        "searchindex-0a1b.js",
        sites.mdbook_index("window.search = Object.assign(window.search, JSON.parse('%s'));"),
    ),
    "rustdoc": (RUSTDOC_HEAD, "all.html", page("All", links=ALL_PAGES)),
    "Javadoc": (JAVADOC_HEAD, "index-all.html", page("Index", links=ALL_PAGES)),
    "Doxygen": (
        '<meta name="generator" content="Doxygen 1.9">',
        "functions.html",
        page("All", links=ALL_PAGES),
    ),
    "llms.txt": (
        "",
        "llms.txt",
        text("# P\n" + "".join(f"- [Part]({x}): {y}\n" for x, y in ALL_PAGES)),
    ),
}


def serve_manual(origin, head, ending=".html"):
    for number in range(20):
        origin.serve(
            f"/docs/p{number}{ending}", answer() if number == 7 else page(f"Part {number}")
        )
    return origin.serve("/docs/", page("Manual", head=head))


def first_page_asked(origin):
    return next(path for path in asked(origin) if re.match(r"/docs/p\d", path))


@pytest.mark.parametrize("name", INDEXES)
async def test_an_index_names_the_page_to_read_first(origin, name):
    head, path, index = INDEXES[name]
    root = serve_manual(origin, head)
    origin.serve(f"/docs/{path}", index)
    async with open_gateway(REFDESK_PRIVATE_HOSTS=origin.host, MAX_REQUESTS_PER_HOST=1) as client:
        result = await ask(client, root, max_pages=1)
    assert first_page_asked(origin) == "/docs/p7.html"
    assert FACT in result["passages"][0]["text"]
    assert result["passages"][0]["url"] == f"{root}p7.html"


@pytest.mark.parametrize("mode", ["local", "remote"])
async def test_a_later_question_asks_only_for_new_pages(origin, mode):
    root = serve_manual(origin, sites.SPHINX_HEAD)
    origin.serve("/docs/searchindex.js", sites.sphinx_index())
    async with open_gateway(mode, REFDESK_PRIVATE_HOSTS=origin.host) as client:
        first = await ask(client, root, max_pages=1)
        assert asked(origin) == ["/robots.txt", "/docs/", "/docs/searchindex.js", "/docs/p7.html"]
        assert "warnings" not in first
        assert first["see_also"] == [{"title": "Part 3 , a:b", "url": f"{root}p3.html"}]
        origin.requests.clear()
        await ask(client, root, "descale_now")
        await ask(client, root, "arrays")
        passage = first["passages"][0]
        more = await succeed(client, "web_fetch", url=passage["url"], offset=passage["offset"])
    assert more["text"].startswith(passage["text"])
    assert asked(origin) == ["/docs/p4.html", "/docs/p5.html"]


async def test_a_likely_page_that_fails_is_said_to_be_missing(client, origin):
    root = serve_manual(origin, sites.SPHINX_HEAD)
    origin.serve("/docs/searchindex.js", sites.sphinx_index())
    origin.serve("/docs/p7.html", Reply("Down", 500))
    assert "1 of the likeliest pages could not be read" in said(await ask(client, root))


@pytest.mark.parametrize("module", ["", "tea.base"])
async def test_javadoc_without_one_index_page_lists_members_by_package(client, origin, module):
    root = origin.serve("/docs/", page("Manual", head=JAVADOC_HEAD))
    packages = [{"l": "All Packages"}, {"l": "org.tea"} | ({"m": module} if module else {})]
    origin.serve("/docs/package-search-index.js", text(f"x = {json.dumps(packages)};"))
    origin.serve("/docs/member-search-index.js", sites.javadoc_members("org.tea"))
    origin.serve(f"/docs/{module}/org/tea/p7.html".replace("//", "/"), answer())
    assert FACT in quoted(await ask(client, root))


async def test_what_an_index_leaves_out_is_named(client, origin):
    root = serve_manual(origin, "")
    links = [("api/", "Reference"), "p1.html", "genindex.html"]
    origin.serve("/docs/", page("Manual", links=links, head=sites.SPHINX_HEAD))
    origin.serve("/docs/searchindex.js", sites.sphinx_index())
    assert said(await ask(client, root)).endswith(f"of their own: {root}api/")


async def test_a_page_stands_for_its_folder_and_the_whole_manual_is_named(client, origin):
    head = sites.SPHINX_HEAD.replace("_static", "../_static")
    result = await ask(client, origin.serve("/docs/guide/heat.html", answer(head)))
    assert f"not the whole manual, which is at {origin.url}/docs/" in said(result)


async def test_docsify_is_read_from_its_markdown_files(client, origin):
    links = ["#/", "#/guide/heat?id=kettle"]
    root = origin.serve("/", page("Manual", links=links, head="<script>$docsify = {}</script>"))
    origin.serve("/guide/heat.md", text(f"# Heat\n\n{FACT}."))
    assert FACT in quoted(await ask(client, root))


async def test_sphinx_pages_may_be_folders(client, origin):
    root = serve_manual(origin, sites.SPHINX_HEAD + '<link rel="search" href="search/">', "/")
    origin.serve("/docs/searchindex.js", sites.sphinx_index())
    assert (await ask(client, root))["passages"][0]["url"] == f"{root}p7/"


async def test_a_sitemap_is_followed_through_its_index_and_its_loop(client, origin):
    root = origin.serve("/docs/", page("Manual"))
    wanted = origin.serve("/docs/boiling-a-kettle", answer())
    listed = sites.sitemap([f"{origin.url}/blog/kettle", wanted.replace("http:", "https:")])
    part = origin.serve(
        "/part.xml.gz", text(gzip.compress(listed.body.encode()), "application/gzip")
    )
    index = origin.serve("/maps.xml", sites.sitemap([f"{origin.url}/maps.xml", part], "sitemap"))
    origin.serve("/robots.txt", text(f"Sitemap: {index}"))
    assert FACT in quoted(await ask(client, root))
    assert asked(origin).count("/maps.xml") == 1
    assert "/blog/kettle" not in asked(origin)


async def test_a_site_that_answers_in_markdown_still_shows_its_generator(client, origin):
    root = serve_manual(origin, "")
    html, markdown = page("Manual", head=sites.SPHINX_HEAD), text("# Manual", "text/markdown")
    origin.serve("/docs/", lambda x: markdown if "markdown" in x.headers["accept"] else html)
    origin.serve("/docs/searchindex.js", sites.sphinx_index())
    assert FACT in quoted(await ask(client, root))


@pytest.mark.parametrize(
    ("index", "reason"),
    [
        (text('Search.setIndex({"docnames": [1], "titles": null})'), "not in the usual format"),
        (text("Search.setIndex({a:" + "[" * 100_000 + "})"), "not in the usual format"),
        (text(iter(lambda: b'{"docnames":' * 10_000, None)), "larger than the limit of 20 MB"),
        (Reply("Down", 500), "HTTP 500"),
    ],
    ids=["another shape", "deep", "endless", "failing"],
)
async def test_links_stand_in_for_an_index_that_cannot_be_used(client, origin, index, reason):
    root = serve_manual(origin, "")
    origin.serve("/docs/", page("Manual", links=["p7.html"], head=sites.SPHINX_HEAD))
    origin.serve("/docs/searchindex.js", index)
    result = await ask(client, root)
    assert FACT in quoted(result)
    assert f"Only part of the site was seen: {root}searchindex.js was not used." in said(result)
    assert reason in said(result)


async def test_an_index_that_failed_for_a_moment_is_read_by_the_next_call(client, origin):
    root = serve_manual(origin, sites.SPHINX_HEAD)
    origin.serve("/docs/searchindex.js", Reply("Down", 502))
    assert FACT not in quoted(await ask(client, root))
    origin.serve("/docs/searchindex.js", sites.sphinx_index())
    result = await ask(client, root)
    assert FACT in quoted(result)
    assert "Only part" not in said(result)


async def test_a_page_that_is_sent_for_every_address_is_not_taken_for_an_index(client, origin):
    root = origin.serve("/docs/", page("Manual", links=["a.html"]))
    origin.serve("/docs/a.html", answer())
    origin.serve("*", page("Home", "[Kettle](/docs/wrong.html)"))
    result = await ask(client, root)
    assert FACT in quoted(result)
    assert "warnings" not in result
    assert "/docs/wrong.html" not in asked(origin)
