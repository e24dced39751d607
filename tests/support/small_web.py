"""Fixtures for tests that run refdesk as a process: articles, and a real searx that finds them."""

import subprocess
import sys
from typing import NamedTuple

import pytest

from tests.support import searx
from tests.support.origin import Origin, article
from tests.support.processes import (
    REFDESK,
    environment,
    free_port,
    require,
    run_server,
    run_service,
)


class SmallWeb(NamedTuple):
    """With `settings`, refdesk reaches this web and no other."""

    site: Origin
    settings: dict


@pytest.fixture(scope="session")
def web(pytestconfig, go_settings):
    require("searx-run")
    port = free_port()
    with Origin() as site:
        for number in range(15):
            site.serve(f"/page/{number}", article())
        engine_url = site.serve("/engine", searx.engine(site.url))
        command = [sys.executable, "-m", searx.__name__, "127.0.0.1", str(port), engine_url]
        with run_server(command, port, cwd=pytestconfig.rootpath) as search:
            settings = {
                "SEARXNG_URL": search.url,
                "REFDESK_PRIVATE_HOSTS": "127.0.0.1",
                **go_settings,
            }
            _build_go_tools(settings)
            yield SmallWeb(site, settings)


@pytest.fixture(scope="session")
def gateway(web):
    with run_service("gateway", **web.settings) as server:
        yield server


def _build_go_tools(settings):
    """A first call builds them, and on a busy machine it may run out of time doing so."""
    for _ in range(5):
        command = [*REFDESK, "godoc", "errors", "New", "--json"]
        done = subprocess.run(command, env=environment(**settings), capture_output=True)
        if b'"code": "timeout"' not in done.stdout:
            break
    assert done.returncode == 0, done
