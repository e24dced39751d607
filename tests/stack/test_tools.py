"""The tools answer, from the Compose stack and from the all-in-one image."""

import re

import httpx
import pytest

from tests.stack.compose import ROOT, SITE, TOKEN, connect, docker
from tests.stack.site import PYTHON_PACKAGE
from tests.support.gateway import fail, succeed
from tests.support.processes import eventually, free_port
from tests.support.tour import call_every_tool

CLEAN_GO = 'package p\n\nimport "net/http"\n\n// Client is shared.\nvar Client = &http.Client{}\n'


async def test_every_tool_answers_through_the_gateway(stack, client):
    review = await call_every_tool(client, SITE)
    assert review["model"]
    assert {one["status"] for one in stack.health().values()} == {"ok"}


async def test_every_check_is_ready_in_the_image(client):
    assert "warnings" not in await succeed(client, "code_review", file_content=CLEAN_GO)


async def test_a_python_package_is_read_from_the_index_and_code_checked_against_it(client):
    doc = await succeed(client, "pydoc", package_path=PYTHON_PACKAGE, symbol_name="dig")
    assert doc["version"] == "2.0" and "Makes a tunnel." in doc["text"]
    for question, name in (({"query": "make a tunnel"}, "dig"), ({"since": "1.0"}, "fill")):
        answer = await succeed(client, "pydoc", package_path=PYTHON_PACKAGE, **question)
        assert name in answer["text"]
    code = {"filename": "a.py", "file_content": "import burrow\n\nburrow.fill()\n"}
    for version, lines in (("1.0", []), ("2.0", [3])):
        versions = {"requirements": f"{PYTHON_PACKAGE}=={version}", "python_version": "3.12"}
        review = await succeed(client, "code_review", **code, **versions)
        errors = [each for each in review["findings"] if each["severity"] == "error"]
        assert [each["line_number"] for each in errors] == lines
        assert review["model"] and "warnings" not in review
    assert "'files'" in (await fail(client, "code_review", path="/app/..."))["message"]


def test_a_gateway_without_pydoc_url_works_and_says_what_python_needs(stack):
    with pytest.raises(AssertionError, match="PYDOC_URL"):
        stack.compose("exec", "-T", "--env=PYDOC_URL=", "gateway", "refdesk", "pydoc", "json")


def test_doctor_sees_through_both_language_services(stack):
    lines = stack.compose("exec", "-T", "gateway", "refdesk", "doctor").splitlines()
    working = {line.split()[1] for line in lines if line.startswith("ok")}
    assert working >= {"godoc", "Go", "pydoc", "Python", "Gemini"}


def test_the_extractor_image_is_compiled(stack):
    script = "from refdesk.extractor.convert.content import layout; print(layout.__file__)"
    assert stack.compose("exec", "-T", "extractor", "python", "-c", script).strip().endswith(".so")


def test_the_gateway_image_holds_the_model(stack):
    report = stack.compose("exec", "-T", "gateway", "refdesk", "prepare")
    assert report.split()[:2] == ["ok", "ranking"]


async def test_a_script_shell_is_rendered_through_the_proxy(stack, client):
    page = await succeed(client, "web_fetch", url=f"{SITE}/shell")
    assert page["via"] == "browser"
    assert "Scripted dig" in page["text"]
    assert 'refdesk_pages_fetched_total{via="browser"}' in stack.get("/metrics").text


@pytest.mark.parametrize("name", ["late", "chatty"])
async def test_the_browser_waits_for_scripts_but_not_for_ever(client, name):
    page = await succeed(client, "web_fetch", url=f"{SITE}/{name}", timeout_seconds=25)
    assert "dig tunnel number 3" in page["text"]


def test_the_image_has_the_go_that_its_dockerfile_names(stack):
    release = re.search(r"golang:([\d.]+)-", (ROOT / "services/godoc/Dockerfile").read_text())[1]
    assert f" go{release}." in stack.compose("exec", "-T", "godoc", "go", "version")


@pytest.fixture
def all_in_one(stack):
    port = free_port()
    settings = {
        "PORT": 9090,
        "REFDESK_TOKEN": TOKEN,
        "SEARXNG_URL": "http://searxng:8080",
        "REFDESK_PRIVATE_HOSTS": "site",
    }
    options = ["--detach", "--network=refdesk-test_search", f"--publish=127.0.0.1:{port}:9090"]
    options += [f"--env={name}={value}" for name, value in settings.items()]
    container = docker("run", *options, "localhost/refdesk-test/all-in-one").strip()
    yield container, f"http://127.0.0.1:{port}"
    docker("rm", "--force", container)


async def test_the_all_in_one_image_serves_on_its_port(all_in_one):
    container, url = all_in_one
    await eventually(lambda: "(healthy)" in docker("ps", "--filter", f"id={container}"))
    async with httpx.AsyncClient() as stranger:
        assert (await stranger.post(url + "/mcp")).status_code == 401
    async with connect(url) as client:
        await call_every_tool(client, SITE)
