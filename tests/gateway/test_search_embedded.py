"""`searxng_web_search` without SearXNG, with ddgs replaced."""

from unittest import mock

import pytest
from ddgs.ddgs import DDGS
from ddgs.exceptions import DDGSException, TimeoutException

from tests.support.gateway import fail, open_gateway, succeed

TOOL = "searxng_web_search"


@pytest.fixture
def ddgs(monkeypatch):
    replacement = mock.create_autospec(DDGS, instance=True)
    monkeypatch.setattr("ddgs.DDGS", lambda: replacement)
    return replacement


async def test_ddgs_searches_with_the_filters_it_has(ddgs):
    ddgs.text.return_value = [{"title": "Go", "href": "https://go.dev/", "body": "A language"}]
    filters = {"language": "ja", "time_range": "month", "engines": ["brave", "github"]}
    async with open_gateway() as client:
        found = await succeed(client, TOOL, query="go", num_results=1, **filters)
    hit = {"title": "Go", "url": "https://go.dev/", "snippet": "A language", "engine": "brave"}
    assert found["results"] == [hit]
    assert "github" in found["warnings"][0]
    asked = ddgs.text.call_args.kwargs
    assert (asked["region"], asked["timelimit"], asked["backend"]) == ("jp-ja", "m", "brave")


async def test_nothing_found_is_not_a_failure(ddgs):
    ddgs.text.side_effect = DDGSException("No results found.")
    async with open_gateway() as client:
        assert (await succeed(client, TOOL, query="go"))["results"] == []


async def test_a_failure_points_to_searxng(ddgs):
    ddgs.text.side_effect = TimeoutException("timed out")
    async with open_gateway() as client:
        assert "SEARXNG_URL" in (await fail(client, TOOL, query="go"))["message"]
