"""One call of every tool, for each way in which refdesk is installed or run."""

from tests.support.gateway import succeed

INVENTED_API = """package p

import "strings"

func isFlag(word string) bool { return strings.StartsWith(word, "-") }
"""
INVENTED_PYTHON = 'import json\n\nprint(json.load_s("[]"))\n'


async def call_every_tool(client, site_url, with_python=True):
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

    if with_python:
        await call_python_tools(client)

    review = await succeed(client, "code_review", file_content=INVENTED_API)
    (error,) = [finding for finding in review["findings"] if finding["severity"] == "error"]
    assert error["line_number"] == 5
    assert "HasPrefix" in error["comment"] + error["suggestion"]
    return review


async def call_python_tools(client):
    doc = await succeed(client, "pydoc", package_path="json", symbol_name="loads")
    assert "object_hook" in doc["signature"]

    review = await succeed(client, "code_review", file_content=INVENTED_PYTHON, filename="a.py")
    (error,) = [finding for finding in review["findings"] if finding["severity"] == "error"]
    assert error["line_number"] == 3
    assert "loads" in error["comment"] + error["suggestion"]
    return review
