"""What `web_fetch` does about a page that is not the one that was asked for."""

import pytest

from tests.extractor.obstacles.pages import APP, PROSE, refresh, site
from tests.support.byparr import Byparr, not_reached, solved
from tests.support.gateway import fail, open_gateway, succeed
from tests.support.origin import Origin, Reply, article

TOOL = "web_fetch"
SPARSE = f'<h1>Packages</h1><div id="listing"></div>{APP}'
POINTERS = [
    "<script>location.replace('{}')</script>",
    '<frameset><frame src="{}"></frameset>',
    '<iframe src="{}"></iframe>',
    '<rapi-doc spec-url="{}"></rapi-doc>',
]


@pytest.fixture(scope="module")
def stand_in():
    with Byparr() as server:
        yield server


@pytest.fixture
def byparr(stand_in):
    stand_in.render = lambda url, _: solved(url, article("Rendered"))
    return stand_in


@pytest.fixture(scope="module")
async def desk(stand_in):
    """Unlike `client`, it has a browser and a cache."""
    async with open_gateway(REFDESK_PRIVATE_HOSTS="127.0.0.1", BYPARR_URL=stand_in.url) as client:
        yield client


async def test_a_shell_among_menus_needs_the_browser(desk, byparr, origin):
    url = origin.serve("/menus", site(f"<main>Loading…</main>{APP}"))
    assert (await fail(desk, TOOL, url=url, render="never"))["code"] == "blocked"
    assert "Rendered dig" in (await succeed(desk, TOOL, url=url))["text"]


async def test_a_possible_shell_without_a_browser_has_a_warning(client, origin):
    page = await succeed(client, TOOL, url=origin.serve("/", SPARSE))
    assert page["text"] == "# Packages"
    assert "BYPARR_URL" in page["warnings"][0]


async def test_a_possible_shell_keeps_its_text_until_a_browser_does_better(desk, byparr, origin):
    url = origin.serve("/sparse", SPARSE)
    unrendered = await succeed(desk, TOOL, url=url, render="never")
    assert "without render: never" in unrendered["warnings"][0]
    render, byparr.render = byparr.render, lambda *_: not_reached("NS_ERROR_NET_RESET")
    failed = await succeed(desk, TOOL, url=url)
    assert failed["text"] == "# Packages"
    assert "NS_ERROR_NET_RESET" in failed["warnings"][0]
    byparr.render = render
    assert "Rendered dig" in (await succeed(desk, TOOL, url=url))["text"]


async def test_a_route_needs_the_browser_even_if_the_page_has_text(desk, byparr, origin):
    url = origin.serve("/routed", site(PROSE * 9 + APP))
    page = await succeed(desk, TOOL, url=f"{url}#/lids", render="never")
    assert "#route" in page["warnings"][0]
    page = await succeed(desk, TOOL, url=f"{url}#/lids")
    assert (page["via"], page["final_url"]) == ("browser", f"{url}#/lids")
    assert (await succeed(desk, TOOL, url=f"{url}#tag/lids"))["via"] == "direct"


async def test_a_page_with_text_is_not_served_for_its_routes(desk, byparr, origin):
    url = origin.serve("/landing", site(PROSE * 9 + APP))
    batch = await succeed(desk, TOOL, urls=[url, f"{url}#/lids"])
    assert [page["via"] for page in batch["results"]] == ["direct", "browser"]
    assert (await succeed(desk, TOOL, url=f"{url}#/spouts"))["via"] == "browser"


async def test_a_redirects_route_reaches_the_browser(desk, byparr, origin):
    app = origin.serve("/app", f'<div id="app"></div>{APP}')
    url = origin.serve("/lids", Reply(status=301, headers={"location": "/app#/lids"}))
    assert (await succeed(desk, TOOL, url=url))["final_url"] == f"{app}#/lids"


async def test_a_header_forwards_only_if_it_does_so_at_once(client, origin):
    final_url = origin.serve("/new", article())
    for delay in (0, 300):
        reply = Reply(article(), headers={"refresh": f"{delay}; URL=/new"})
        url = origin.serve(f"/{delay}", reply)
        assert (await succeed(client, TOOL, url=url))["final_url"] == (url if delay else final_url)


async def test_a_forward_to_a_place_names_the_place(client, origin):
    final_url = origin.serve("/all", article())
    page = await succeed(client, TOOL, url=origin.serve("/", refresh("0; url=all#lid")))
    assert page["final_url"] == final_url
    assert f"{final_url}#lid" in page["warnings"][0]


async def test_the_main_frame_is_read_and_the_others_are_named(desk, byparr, origin):
    frames = '<frameset cols="1*,3*"><frame src="toc"><frame src="text"></frameset>'
    url, final_url = origin.serve("/frames", frames), origin.serve("/text", article())
    byparr.render = lambda at, _: solved(at, frames if at == url else article())
    for render in ("auto", "always"):
        page = await succeed(desk, TOOL, url=url, render=render)
        assert page["final_url"] == final_url
        assert "Gophers dig" in page["text"]
        assert f"{origin.url}/toc" in page["warnings"][0]


async def test_an_api_viewer_gives_its_specification_or_says_where_that_is(client, origin):
    origin.serve("/api.json", Reply.json({"openapi": "3.1.0", "paths": {"/lids": {}}}))
    viewer = origin.serve("/", "<script>SwaggerUIBundle({url: '/api.json'})</script>")
    assert "/lids" in (await succeed(client, TOOL, url=viewer))["text"]
    origin.serve("/", '<div id="swagger-ui"></div><script src="swagger-initializer.js"></script>')
    error = await fail(client, TOOL, url=viewer)
    assert f"{origin.url}/swagger-initializer.js" in error["message"]


async def test_every_pointer_passes_the_guard_and_the_redirect_limit(origin):
    with Origin() as forbidden:
        urls = []
        for number, pointer in enumerate(POINTERS):
            urls.append(origin.serve(f"/out{number}", pointer.format(forbidden.url)))
            urls.append(origin.serve(f"/ping{number}", pointer.format(f"/pong{number}")))
            origin.serve(f"/pong{number}", pointer.format(f"/ping{number}"))
        async with open_gateway(REFDESK_PRIVATE_HOSTS=origin.host) as client:
            results = (await succeed(client, TOOL, urls=urls))["results"]
    codes = [result["error"]["code"] for result in results]
    assert codes == ["address_refused", "http_error"] * len(POINTERS)
    assert forbidden.requests == []


async def test_a_wall_has_a_warning_and_is_not_cached(desk, origin):
    url = origin.serve("/wall", site('<form>Password: <input type="password"></form>'))
    assert "sign in" in (await succeed(desk, TOOL, url=url))["warnings"][0]
    origin.serve("/wall", article())
    assert "warnings" not in await succeed(desk, TOOL, url=url)


async def test_a_deep_url_that_ends_at_the_home_page_has_a_warning(client, origin):
    origin.serve("/", article())
    url = origin.serve("/guide/lids", Reply(status=301, headers={"location": "/"}))
    assert "may be gone" in (await succeed(client, TOOL, url=url))["warnings"][0]


@pytest.mark.parametrize(
    "answer",
    [
        lambda url, _: solved(url, '<body id="t" class="neterror">No</body>'),
        lambda url, _: solved(url, '<div id="main-frame-error">No</div>'),
        lambda *_: solved("about:neterror?e=netReset", "<p>No</p>"),
    ],
)
async def test_the_browsers_own_error_page_is_a_failure(desk, byparr, origin, answer):
    byparr.render = answer
    error = await fail(desk, TOOL, url=f"{origin.url}/down", render="always")
    assert error["code"] == "unreachable"
