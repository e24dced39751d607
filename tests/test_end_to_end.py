"""Every tool through the official client, in each way that people install and run refdesk."""

import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from tests.support import searx
from tests.support.gateway import fail, succeed
from tests.support.origin import Origin, article
from tests.support.processes import REFDESK, environment, run_redis, run_service
from tests.support.tour import call_every_tool

ROOT = Path(__file__).parents[1]
UV = Path(sys.executable).with_name("uv")


@pytest.fixture(scope="module")
def site():
    with Origin() as site:
        site.serve("*", article())
        site.serve("/search", searx.searxng_reply([f"{site.url}/page/{n}" for n in range(5)]))
        yield site


@pytest.fixture
def settings(site, go_settings):
    return {"SEARXNG_URL": site.url, "REFDESK_PRIVATE_HOSTS": site.host, **go_settings}


def over_stdio(command, folder, settings):
    return StdioServerParameters(command=str(command), env=environment(**settings), cwd=folder)


@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_over_stdio(site, settings, tmp_path, mode):
    async with Client(over_stdio(*REFDESK, tmp_path, settings), mode=mode) as client:
        await call_every_tool(client, site.url, with_python=mode == "auto")


async def test_over_http_with_every_service_in_its_own_process(site, settings):
    with ExitStack() as stack:
        settings["REDIS_URL"] = stack.enter_context(run_redis()).url
        for service in ("extractor", "godoc", "pydoc"):
            server = stack.enter_context(run_service(service, **settings))
            settings[f"{service.upper()}_URL"] = server.url
        gateway = stack.enter_context(run_service("gateway", **settings))
        for mode in ("legacy", "auto"):
            async with Client(gateway.url + "/mcp", mode=mode) as client:
                await call_every_tool(client, site.url)


async def test_without_go_the_rest_works(site, tmp_path):
    settings = {"PATH": tmp_path, "REFDESK_PRIVATE_HOSTS": site.host}
    async with Client(over_stdio(*REFDESK, tmp_path, settings)) as client:
        assert "install" in (await fail(client, "godoc", package_path="fmt"))["message"].lower()
        await succeed(client, "web_fetch", url=site.url)


@pytest.fixture
def installed_wheel(tmp_path):
    def uv(*arguments):
        subprocess.run([UV, "--quiet", *arguments], cwd=tmp_path, check=True)

    uv("build", "--wheel", "--out-dir", "dist", ROOT)
    uv("venv", "--python", sys.executable, "venv")
    wheels = tmp_path.glob("dist/*.whl")
    uv("pip", "install", "--python", "venv", "-c", ROOT / "constraints.txt", *wheels)
    return tmp_path / "venv/bin/refdesk"


async def test_from_the_wheel_without_extras(site, settings, installed_wheel, tmp_path):
    async with Client(over_stdio(installed_wheel, tmp_path, settings)) as client:
        await call_every_tool(client, site.url, with_python=False)
        for error in (
            await fail(client, "pydoc", package_path="json"),
            await fail(client, "code_review", file_content="import os", filename="a.py"),
        ):
            assert "`python` extra" in error["message"]
