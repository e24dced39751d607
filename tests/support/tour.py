"""One call of every tool, for each way in which refdesk is installed or run."""

from tests.support.gateway import succeed

INVENTED_API = """package p

import "strings"

func isFlag(word string) bool { return strings.StartsWith(word, "-") }
"""


async def call_every_tool(client, site_url):
    """The search engine must be `searx.engine(site_url)`, and the site must serve articles."""
    found = await succeed(client, "searxng_web_search", query="tunnels", num_results=3)
    urls = [hit["url"] for hit in found["results"]]
    assert urls == [f"{site_url}/page/{number}" for number in range(3)]

    page = await succeed(client, "web_fetch", url=urls[0])
    assert "dig tunnel number 3" in page["text"]
    assert (await succeed(client, "web_fetch", url=urls[0]))["cached"]

    research = await succeed(client, "web_research", query="how are tunnels kept dry")
    assert "keep it dry" in research["passages"][0]["text"]

    doc = await succeed(client, "godoc", package_path="strings", symbol_name="Cut")
    assert doc["signature"].startswith("func Cut(s, sep string)")

    review = await succeed(client, "code_review", file_content=INVENTED_API)
    (error,) = [finding for finding in review["findings"] if finding["severity"] == "error"]
    assert error["line_number"] == 5
    assert "HasPrefix" in error["comment"] + error["suggestion"]
    return review
