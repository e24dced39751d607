import functools
import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support.go_cache import fill_go_cache as fill_go_cache
from tests.support.go_cache import go_settings as go_settings
from tests.support.go_cache import linter_program as linter_program
from tests.support.origin import Origin
from tests.support.processes import is_setting

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

for name in filter(is_setting, list(os.environ)):
    del os.environ[name]


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nA skipped test fails CI.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def _ddgs_never_connects(monkeypatch):
    def refuse(*arguments, **options):
        pytest.fail("this test would search the real web")

    monkeypatch.setattr("ddgs.http_client.HttpClient.request", refuse)


@pytest.fixture
def origin():
    with Origin() as server:
        yield server


@pytest.fixture(params=["local", "remote"])
def connect(request):
    """`async with connect(SETTING=value) as client`, once for each way to run the services."""
    from tests.support.gateway import open_gateway

    return functools.partial(open_gateway, request.param)
