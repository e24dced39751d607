import functools

import pytest

from tests.cli.running import TOKEN, run_refdesk
from tests.support.processes import run_service
from tests.support.small_web import web as web


@pytest.fixture(scope="session")
def gateway(web):
    with run_service("gateway", REFDESK_TOKEN=TOKEN, **web.settings) as server:
        yield server


@pytest.fixture
def refdesk(web, tmp_path):
    """Runs the command in `tmp_path`, with every service in its own process."""
    return functools.partial(run_refdesk, cwd=tmp_path, **web.settings)
