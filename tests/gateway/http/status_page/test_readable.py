"""The status page in Chromium: the Readable view of each tool's result."""

import re

import pytest
from playwright.async_api import expect

from tests.gateway.http.status_page.driving import outcome, run_tool
from tests.support.origin import Reply, article
from tests.support.tour import INVENTED_API

FIELD_NAME = re.compile(r"^(success|tool|url|text|findings|results)$|[a-z]_[a-z]|\[\]", re.M)
MANUAL = """<title>Kettle</title><main><h1>Kettle</h1>
<p>Call <code>boil(*args)</code> to <b>heat</b> the <a href="/water">water</a> for 2*3 minutes.</p>
<h2>Options</h2><ul><li>Keep the lid shut while it boils.</li></ul>
<table><tr><th>Option<th>Meaning<tr><td>heat<td>low | high</table>
<pre># **not** a heading\n  kettle.boil()</pre></main>"""


@pytest.fixture(autouse=True)
async def _open(page, gateway):
    await page.goto(gateway.url)


async def readable(page, tool, **arguments):
    await run_tool(page, tool, **arguments)
    text = await page.inner_text("#result")
    assert not FIELD_NAME.search(text)
    return text


async def test_an_entry_of_see_also_opens_its_place(page, origin):
    pumps = "".join(f"# Pump {n}\n\nIt has a valve. {'It hums. ' * 30}\n\n" for n in range(60))
    url = origin.serve("/pumps.md", Reply(pumps, content_type="text/markdown"))
    assert "See also" in await readable(page, "web_fetch", url=url, query="valve")
    entry = page.locator("#result").get_by_role("button", name="Pump").first
    offset = pumps.index(f"# {await entry.inner_text()}\n")
    await entry.click()
    assert f"Starts at character {offset:,}" in await outcome(page)


async def test_research_has_its_sources_above_its_passages(page, web):
    text = await readable(page, "web_research", query="how are tunnels kept dry")
    assert text.index(f"{web.site.url}/page/0") < text.index("Passages") < text.index("keep it dry")
    await page.get_by_role("button", name="Read on").first.click()
    assert "Failed" not in await outcome(page)
    assert (await page.input_value("[name=url]")).startswith(web.site.url)
    assert "keep it dry" in await page.inner_text("#result")


async def test_research_in_a_site_offers_its_other_pages(page, origin):
    origin.serve("/v1/", "".join(f'<p><a href="{n}.html">Tunnel {n}</a></p>' for n in range(12)))
    for number in range(12):
        origin.serve(f"/v1/{number}.html", article(f"Gophers{number}"))
    text = await readable(page, "web_research", query="tunnel", site=f"{origin.url}/v1/")
    assert text.index("keep it dry") < text.index("See also")
    await page.get_by_role("button", name="Read Gophers").last.click()
    assert "Failed" not in await outcome(page)
    assert (await page.input_value("[name=url]")).startswith(f"{origin.url}/v1/")


async def test_a_finding_shows_its_line_of_the_code_that_was_sent(page):
    assert "HasPrefix" in await readable(page, "code_review", file_content=INVENTED_API)
    assert "1 error" in await outcome(page)
    await page.fill("[name=file_content]", "package edited")
    marked = await page.locator("#result mark > *").all_text_contents()
    assert marked == ["5", INVENTED_API.splitlines()[4]]


async def test_a_clean_review_says_so_with_the_checks_that_did_not_run(page):
    assert "found nothing" in await readable(page, "code_review", file_content="package p\n")
    said = await outcome(page)
    assert "No findings" in said
    assert "GEMINI_API_KEY is not set" in said


async def test_documentation_is_laid_out(page):
    assert "```" not in await readable(page, "godoc", package_path="strings", symbol_name="Cut")
    assert "func Cut(s, sep string)" in await page.inner_text("#result pre")
    await run_tool(page, "pydoc", package_path="json", symbol_name="loads")
    assert "Documentation of json" in await outcome(page)
    text = await page.inner_text("#result")
    assert "```" not in text and "use a custom JSONDecoder subclass" in text
    # Unlike that docstring, this one has no snake_case of its own to be taken for a field's name.
    assert "```" not in await readable(page, "pydoc", package_path="math", symbol_name="sqrt")


async def test_a_page_is_laid_out(page, origin):
    text = await readable(page, "web_fetch", url=origin.serve("/", MANUAL))
    result = page.locator("#result")
    assert "Call boil(*args) to heat the water for 2*3 minutes." in text
    assert await result.get_by_role("heading").all_text_contents() == ["Kettle", "Options"]
    assert await result.locator("td").all_text_contents() == ["heat", "low | high"]
    assert await result.locator("pre").text_content() == "# **not** a heading\n  kettle.boil()"
    water = result.get_by_role("link", name="water")
    assert await water.get_attribute("href") == f"{origin.url}/water"


async def test_a_missing_section_offers_the_nearest(page, origin):
    await run_tool(page, "web_fetch", url=origin.serve("/", MANUAL), section="Warranty")
    await page.get_by_role("button", name="Options", exact=True).click()
    assert "The whole section" in await outcome(page)
    await expect(page.locator("#result h4")).to_have_text("Options")


async def test_a_source_file_is_not_read_as_markdown(page, origin):
    source = '# A comment\nmatch(r"\\.", `x`, *a*, **b**)'
    url = origin.serve("/a.py", Reply(source, content_type="text/plain"))
    await run_tool(page, "web_fetch", url=url)
    assert source in await page.text_content("#result")


async def test_only_web_addresses_become_links_and_nothing_is_loaded(page, origin):
    text = f"# Links\n\n[a](javascript:alert) [b](data:text/html,b) ![c]({origin.url}/c) <b>d</b>"
    url = origin.serve("/a.md", Reply(text, content_type="text/markdown"))
    await run_tool(page, "web_fetch", url=url)
    links = await page.locator("#result a").evaluate_all("links => links.map(link => link.href)")
    assert links == [url, f"{origin.url}/c"]
    assert "<b>d</b>" in await page.inner_text("#result")
    assert origin.requests_for("/c") == []
