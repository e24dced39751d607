"""Finding pages by their links, and how the crawl behaves."""

import time

import pytest

from tests.gateway.research.site.sites import (
    FACT,
    QUERY,
    answer,
    ask,
    asked,
    moved,
    page,
    quoted,
    said,
    sitemap,
    text,
)
from tests.support.byparr import Byparr, solved
from tests.support.gateway import fail, open_gateway
from tests.support.origin import Hang, Origin, Reply
from tests.support.processes import eventually, run_redis
from tests.support.searx import searxng_reply

MANY = [(f"p{n}.html", f"Topic {n}") for n in range(200)]


def serve_many(origin, *links):
    origin.serve("*", lambda x: page(x.path) if x.path.endswith(".html") else Reply("No", 404))
    return origin.serve("/docs/", page("Manual", links=[*MANY, *links]))


async def test_the_likeliest_link_is_followed_and_the_rest_is_said_to_be_unseen(client, origin):
    root = serve_many(origin, ("drinks.html", "Hot drinks"))
    origin.serve("/docs/drinks.html", page("Drinks", links=[("k.html", "Using the kettle")]))
    origin.serve("/docs/k.html", answer())
    result = await ask(client, root)
    assert FACT in quoted(result)
    assert "of its 203 known pages" in said(result)


async def test_an_index_of_terms_names_a_page_by_the_term_beside_the_link(client, origin):
    root = serve_many(origin, ("terms.html", "Index"))
    rows = "".join(f'<dt>word{n}, <a href="q{n}.html">A section</a></dt>' for n in range(300))
    origin.serve("/docs/terms.html", f"<dl>{rows}</dl>")
    origin.serve("/docs/q250.html", page("Limits", "The setting word250 is nine at most."))
    assert "nine at most" in quoted(await ask(client, root, "word250"))


async def test_later_questions_cost_few_requests_on_any_gateway(origin):
    root = serve_many(origin)
    origin.serve("/docs/p3.html", answer())
    with run_redis() as redis:
        settings = {"REFDESK_PRIVATE_HOSTS": origin.host, "REDIS_URL": redis.url}
        async with open_gateway(**settings) as one, open_gateway(**settings) as other:
            await ask(one, root, "teapot")
            assert 20 < len(origin.requests) <= 40
            origin.requests.clear()
            assert FACT in quoted(await ask(other, root))
            assert len(origin.requests) <= 10
            assert not {"/robots.txt", "/docs/", "/docs/p3.html"} & set(asked(origin))
        async with open_gateway(REDIS_URL=redis.url) as outsider:
            error = await fail(outsider, "web_research", query=QUERY, site=root)
    assert error["code"] == "address_refused"


async def test_redirects_and_second_tries_count_towards_the_forty_requests(client, origin):
    def wasteful(request):
        if "markdown" in request.headers["accept"]:
            return Reply(status=406)
        return page("Kettle") if "xxxx" in request.path else moved(f"{request.path}x")

    root = origin.serve("/docs/", page("Manual", links=[(x, "Kettle") for x, _ in MANY]))
    origin.serve("*", wasteful)
    await ask(client, root)
    assert 20 < len(origin.requests) <= 40


async def test_the_browser_reads_only_as_many_pages_as_forty_requests_allow(origin):
    rendered = []

    def render(url, _):
        rendered.append(url)
        return solved(url, page(f"Kettle at {url}", FACT))

    root = origin.serve("/docs/", page("Manual", links=[(x, "Kettle") for x, _ in MANY[:6]]))
    for path, _ in MANY[:6]:
        origin.serve(f"/docs/{path}", '<div id="root"></div><script src="/app.js"></script>')
    with Byparr() as byparr:
        byparr.render = render
        async with open_gateway(REFDESK_PRIVATE_HOSTS=origin.host, BYPARR_URL=byparr.url) as client:
            result = await ask(client, root)
    assert FACT in quoted(result)
    assert len(rendered) == 2
    assert "Only part of the site was seen" in said(result)


async def test_an_endless_calendar_does_not_take_the_place_of_pages(client, origin):
    def day(request):
        number = int(request.query["day"])
        return page(f"Day {number}", links=[f"?day={number * 30 + n}" for n in range(1, 31)])

    root = origin.serve("/docs/", page("Manual", links=["calendar?day=0", "a.html"]))
    origin.serve("/docs/calendar", day)
    origin.serve("/docs/a.html", page("A", links=["b.html", "a.html", "./"]))
    origin.serve("/docs/b.html", page("B", links=["deep/down/c.html"]))
    origin.serve("/docs/deep/down/c.html", answer())
    assert FACT in quoted(await ask(client, root))
    assert len(origin.requests) <= 40


async def test_robots_txt_is_obeyed_even_through_a_redirect(client, origin):
    rules = (
        "\ufeffuser-agent: *\r\ndisallow: /\r\n\r\nUser-Agent: RefDesk\r\nDisallow: /*/secret\r\n"
    )
    origin.serve("/robots.txt", text(rules))
    links = [("secret.html", "Kettle"), ("door.html", "Kettle"), "open.html"]
    root = origin.serve("/docs/", page("Manual", links=links))
    origin.serve("/docs/door.html", moved("secret-two.html"))
    origin.serve("/docs/open.html", answer())
    result = await ask(client, root)
    assert FACT in quoted(result)
    assert not [path for path in asked(origin) if "secret" in path]
    assert "robots.txt keeps crawlers from 1 of the likeliest pages" in said(result)


@pytest.mark.parametrize("robots", [text("User-agent: *\nDisallow: /"), Reply("Down", 503)])
async def test_a_site_that_may_not_be_crawled_is_left_alone(client, origin, robots):
    origin.serve("/robots.txt", robots)
    error = await fail(client, "web_research", query=QUERY, site=serve_many(origin))
    assert "robots.txt" in error["message"]
    assert asked(origin) == ["/robots.txt"]


async def test_a_crawl_delay_is_kept(client, origin):
    times = []
    origin.serve("/robots.txt", text("User-agent: *\nCrawl-delay: 1"))
    origin.serve("/docs/", lambda _: times.append(time.monotonic()) or page("Manual", links=MANY))
    origin.serve("*", lambda _: times.append(time.monotonic()) or answer())
    result = await ask(client, f"{origin.url}/docs/", timeout_seconds=2)
    assert len(times) == 2
    assert "asks for 1 s between requests" in said(result)


@pytest.mark.parametrize(("refused", "most_pages"), [(".html", 12), (".xml", 0)])
async def test_a_site_that_says_too_many_requests_gets_no_more(client, origin, refused, most_pages):
    root = serve_many(origin)
    origin.serve("*", lambda x: Reply("Slow down", 429 if x.path.endswith(refused) else 404))
    assert "Only part of the site was seen" in said(await ask(client, root))
    assert len([path for path in asked(origin) if path.endswith(".html")]) <= most_pages


async def test_addresses_that_a_site_names_pass_the_guard(client, origin):
    with Origin() as inside:
        origin.serve("/robots.txt", text(f"Sitemap: {inside.url}/map.xml"))
        origin.serve("/docs/sitemap.xml", sitemap([f"{inside.url}/more.xml"], "sitemap"))
        origin.serve("/docs/llms.txt", moved(f"{inside.url}/llms.txt"))
        origin.serve("/docs/a.html", moved(f"{inside.url}/docs/a.html"))
        root = origin.serve("/docs/", page("Manual", links=["a.html", f"{inside.url}/docs/b.html"]))
        assert "REFDESK_PRIVATE_HOSTS" in said(await ask(client, root))
        assert not inside.requests


async def test_a_page_that_hangs_holds_up_neither_the_crawl_nor_the_answer(client, origin):
    hang, steps = Hang(), []

    async def on_progress(done, total, message):
        steps.append(message)

    root = origin.serve("/docs/", page("Manual", links=[("slow.html", "Kettle"), "a.html"]))
    origin.serve("/docs/slow.html", hang)
    origin.serve("/docs/a.html", page("A", links=["b.html"]))
    origin.serve("/docs/b.html", answer())
    arguments = {"query": QUERY, "site": root, "timeout_seconds": 3}
    result = await client.call_tool("web_research", arguments, progress_callback=on_progress)
    assert FACT in quoted(result.structured_content)
    assert f"missing from the answer: {root}slow.html" in said(result.structured_content)
    assert "Read 2 of 4 known pages" in steps
    await eventually(hang.abandoned.is_set)


@pytest.mark.parametrize("works", [True, False])
async def test_the_search_engine_adds_pages_but_is_not_needed(origin, works):
    root = origin.serve("/docs/", page("Manual", "A kettle boils.", links=["a.html"]))
    found = [origin.serve("/blog/k.html", answer()), origin.serve("/docs/k.html", answer())]
    with Origin() as engine:
        engine.serve("/search", searxng_reply(found) if works else Reply("Down", 500))
        async with open_gateway(
            REFDESK_PRIVATE_HOSTS=origin.host, SEARXNG_URL=engine.url
        ) as client:
            result = await ask(client, root)
    assert result["passages"]
    assert (FACT in quoted(result)) == works
    assert "/blog/k.html" not in asked(origin)


@pytest.mark.parametrize("private_hosts", ["127.0.0.2", "127.0.0.0/8"])
async def test_the_search_engine_is_not_told_of_a_private_site(private_hosts):
    with Origin("127.0.0.2") as origin, Origin() as engine:
        async with open_gateway(
            REFDESK_PRIVATE_HOSTS=private_hosts, SEARXNG_URL=engine.url
        ) as client:
            assert FACT in quoted(await ask(client, origin.serve("/", answer())))
    assert not engine.requests_for("/search")
