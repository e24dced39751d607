"""Real builds of script-rendered sites, read by the `refdesk` command through Chromium."""

import mimetypes
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from tests.support.gateway import fail, succeed
from tests.support.origin import Reply, delayed
from tests.support.processes import REFDESK, environment, require

PACKAGES = Path(__file__).with_name("node_modules")
DOCSIFY = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Kettle</title>
<link rel="stylesheet" href="themes/core.min.css"><div id="app"></div>
<script>window.$docsify = {name: "Kettle", loadSidebar: true}</script>
<script src="docsify.min.js"></script></html>"""
HOME = """# Kettle

Kettle heats water to a chosen temperature and keeps it there until somebody pours it out.

## Install

```sh
pip install kettle
```
"""
GUIDE = """# Boiling

Call `boil` once the kettle is full. It returns when the water has reached the limit.

## Options

| Name | Default |
|---|---|
| `limit` | 100 |

## Descaling

Run the descaler every ninety days where the water is hard.
"""
SPECIFICATION = {
    "openapi": "3.0.3",
    "info": {"title": "Kettle API", "version": "2.1", "description": "Heats water over HTTP."},
    "paths": {
        "/kettles/{id}/boil": {
            "post": {
                "tags": ["kettles"],
                "operationId": "boil",
                "summary": "Bring the water to the boil",
                "description": "Fails when the kettle is empty.",
                "responses": {"202": {"description": "The heating has begun."}},
            }
        }
    },
}


@pytest.fixture(scope="module")
async def client():
    require("chromium")
    if not PACKAGES.is_dir():
        pytest.skip("the npm packages are not installed: run make test-sites")
    settings = environment(REFDESK_PRIVATE_HOSTS="127.0.0.1", CACHE_TTL_SECONDS=0)
    async with Client(StdioServerParameters(command=REFDESK[0], env=settings)) as client:
        yield client


def files_of(folder):
    def answer(request):
        path = PACKAGES / folder / request.path.lstrip("/")
        if not path.is_file():
            return Reply("Not here", 404)
        return Reply(path.read_bytes(), content_type=mimetypes.guess_type(path)[0])

    return answer


@pytest.fixture
def docsify(origin):
    origin.serve("*", files_of("docsify/dist"))
    sidebar = "- [Home](/)\n- [The boiling guide](guide.md)\n"
    for path, text in {"/README.md": HOME, "/guide.md": GUIDE, "/_sidebar.md": sidebar}.items():
        origin.serve(path, delayed(0.5, Reply(text, content_type="text/markdown")))
    return origin.serve("/", DOCSIFY)


@pytest.fixture
def swagger_ui(origin):
    """Its own index.html, with the one file that its users replace."""
    origin.serve("*", files_of("swagger-ui-dist"))
    origin.serve("/openapi.json", delayed(0.5, Reply.json(SPECIFICATION)))
    options = '{url: "openapi.json", dom_id: "#swagger-ui", deepLinking: true}'
    start = f"window.onload = () => SwaggerUIBundle({options})"
    origin.serve("/swagger-initializer.js", Reply(start, content_type="text/javascript"))
    return origin.url + "/index.html"


async def test_docsify_gives_its_home_page(client, docsify):
    page = await succeed(client, "web_fetch", url=docsify)
    assert page["via"] == "browser"
    assert "Kettle heats water" in page["text"]
    assert "pip install kettle\n```" in page["text"]
    assert "warnings" not in page
    assert (await fail(client, "web_fetch", url=docsify, render="never"))["code"] == "blocked"


async def test_docsify_gives_the_page_that_its_route_names(client, docsify):
    page = await succeed(client, "web_fetch", url=f"{docsify}#/guide", section="Options")
    assert "| `limit` | 100 |" in page["text"]
    assert "descaler" not in page["text"]


async def test_swagger_ui_gives_its_operations(client, swagger_ui):
    text = (await succeed(client, "web_fetch", url=swagger_ui))["text"]
    for words in (
        "Kettle API",
        "Heats water over HTTP.",
        "POST",
        "/kettles/{id}/boil",
        "Bring the water",
    ):
        assert words in text


async def test_swagger_ui_opens_the_operation_that_is_linked(client, swagger_ui):
    text = (await succeed(client, "web_fetch", url=f"{swagger_ui}#/kettles/boil"))["text"]
    assert "Fails when the kettle is empty." in text
    assert "The heating has begun." in text
