import functools
import gc
import json
import os
from contextlib import aclosing

import pytest
from hypothesis import HealthCheck, settings
from jsonschema import Draft202012Validator

from refdesk.extractor.pool.supervisor import WorkerPool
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


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Imports make many objects that last, and searching them for garbage slows every test."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.collect()
        gc.freeze()
        gc.enable()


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


@pytest.fixture(scope="session", autouse=True)
def _each_schema_is_checked_once():
    """Every client, and every `fail`, checks the tool's schema itself before checking the result.

    That takes far longer than most calls, and the same schema always gets the same verdict.
    """
    check, valid = Draft202012Validator.check_schema, set()

    def check_if_new(schema, **options):
        if (key := (json.dumps(schema), *options.items())) not in valid:
            check(schema, **options)
            valid.add(key)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Draft202012Validator, "check_schema", staticmethod(check_if_new))
        yield


@pytest.fixture(scope="module")
async def spare_workers():
    """A worker belongs to an event loop, so this also keeps one loop for the module's tests."""
    async with aclosing(WorkerPool(1)) as spare:
        yield spare


@pytest.fixture(autouse=True)
def reuse_workers(request, monkeypatch):
    """An extractor that a test opens starts no worker until it converts, and leaves it to the next.

    Starting one takes half a second. Tests of the pool itself override this fixture.
    """
    if "anyio_backend" not in request.fixturenames:
        return
    spare = request.getfixturevalue("spare_workers")

    class BorrowingPool(WorkerPool):
        async def warm_up(self):
            pass

        async def _start_worker(self):
            return spare._take_idle(is_large=False) or await super()._start_worker()

        async def aclose(self):
            spare._idle += self._idle
            self._idle.clear()
            await super().aclose()

    monkeypatch.setattr("refdesk.extractor.service.WorkerPool", BorrowingPool)


@pytest.fixture
def origin():
    with Origin() as server:
        yield server


@pytest.fixture(params=["local", "remote"])
def connect(request):
    """`async with connect(SETTING=value) as client`, once for each way to run the services."""
    from tests.support.gateway import open_gateway

    return functools.partial(open_gateway, request.param)
