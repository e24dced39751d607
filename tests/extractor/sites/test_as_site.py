"""A repository or a package as the `site` of `web_research`."""

import pytest

from tests.extractor.sites.kettle import KETTLE
from tests.gateway.research.site.sites import FACT, answer, ask, moved, page, quoted, said
from tests.support.gateway import fail, open_gateway
from tests.support.github import API_HOST
from tests.support.origin import Origin, Reply

QUERY = "should I fill it first"


@pytest.mark.parametrize("site", [KETTLE, "github.com/acme/kettle/tree/main/docs"])
async def test_a_repository_is_answered_from_its_documents(client, github, site):
    result = await ask(client, site, QUERY)
    best = result["passages"][0]
    assert best["url"] == f"{KETTLE}/blob/main/docs/guide.md"
    assert "Fill it first." in best["text"]
    assert "Only part" not in said(result)


async def test_another_ref_has_its_own_documents(client, github):
    result = await ask(client, f"{KETTLE}/tree/v1.0", QUERY)
    assert [x["url"] for x in result["sources"]] == [f"{KETTLE}/blob/v1.0/README.md"]


async def test_without_the_api_the_readme_leads_to_the_documents(client, github, web):
    web.hosts[API_HOST] = Reply("Down", 503)
    result = await ask(client, KETTLE, QUERY)
    assert "Fill it first." in quoted(result)
    assert "README" in said(result)


async def test_a_package_is_answered_from_the_site_that_it_names(registries, web):
    pages = {"/": moved("/en/stable/"), "/en/stable/": page("Manual", links=["heat.html"])}
    pages["/en/stable/heat.html"] = answer()
    web.hosts["docs.example"] = lambda x: pages.get(x.path) or Reply("Not here", 404)
    urls = {"Documentation": "https://docs.example"}
    registries.add_project("tea-kettle", {"1.0": {"project_urls": urls}})
    # The embedded search would ask public engines about a public site.
    with Origin() as engine:
        async with open_gateway(SEARXNG_URL=engine.url) as client:
            result = await ask(client, " PyPI: Tea_Kettle")
    assert result["passages"][0]["url"] == "https://docs.example/en/stable/heat.html"
    assert "site:docs.example/en/stable" in engine.requests_for("/search")[0].query["q"]


async def test_a_package_without_a_site_is_answered_from_its_own_page(client, registries):
    registries.add_package("lid", {"1.0.0": {}}, readme=f"# Lid\n\n{FACT}.")
    assert FACT in quoted(await ask(client, "npm:lid"))


async def test_an_unknown_package_is_an_error(client, registries):
    error = await fail(client, "web_research", query=QUERY, site="pypi:absent")
    assert error["code"] == "not_found"
    assert "requests" not in error.get("details", {})
