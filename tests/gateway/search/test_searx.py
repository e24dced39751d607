"""`searxng_web_search` against a real searx."""

import sys

import pytest

from tests.support import searx
from tests.support.gateway import open_gateway, succeed
from tests.support.origin import Origin
from tests.support.processes import free_port, require, run_server


@pytest.fixture(scope="module")
async def client(pytestconfig):
    require("searx-run")
    port = free_port()
    with Origin() as engine:
        engine_url = engine.serve("/engine", searx.engine("https://site.example"))
        command = [sys.executable, "-m", searx.__name__, "127.0.0.1", str(port), engine_url]
        with run_server(command, port, cwd=pytestconfig.rootpath) as server:
            async with open_gateway(SEARXNG_URL=server.url) as client:
                yield client


async def test_results_come_from_several_pages(client):
    found = await succeed(client, "searxng_web_search", query="go", num_results=12, language="EN")
    assert [hit["title"] for hit in found["results"]] == [f"Page {n}" for n in range(12)]
    assert found["results"][0]["engine"] == "loopback"


@pytest.mark.parametrize(
    "query", ["css :not selector", "rust !Send", "!!g x", "i <3 go", '"css :not selector" x']
)
async def test_every_word_reaches_the_engine(client, query):
    found = await succeed(client, "searxng_web_search", query=query, num_results=1)
    assert found["results"][0]["snippet"].replace('"', "") == "About " + query.replace('"', "")


@pytest.mark.parametrize("query", ["md5 collision", "go user agent header", "ip"])
async def test_plugins_leave_a_query_to_the_engines(client, query):
    found = await succeed(client, "searxng_web_search", query=query, num_results=1)
    assert found["results"][0]["snippet"] == f"About {query}"
    assert "answers" not in found


async def test_names_are_checked_against_its_config(client):
    found = await succeed(client, "searxng_web_search", query="go", engines="loopback,lopback")
    assert found["results"]
    assert found["warnings"] == [
        "SearXNG has no engine lopback. Did you mean loopback? Its enabled engines: loopback."
    ]
