"""A worker that crashes or hangs costs its own page and no other."""

import asyncio
import os
import signal
from pathlib import Path

import pytest

from refdesk.common.errors import RefdeskError
from refdesk.common.pages import PageRequest
from refdesk.common.settings import Settings
from refdesk.extractor.pool import supervisor
from refdesk.extractor.service import open_extractor
from tests.support.gateway import fail, succeed
from tests.support.origin import article
from tests.support.processes import eventually


@pytest.fixture
def reuse_workers():
    """Here each pool starts and ends its own workers."""


@pytest.fixture
def sabotage(monkeypatch):
    """Sends a signal to the real worker as it is handed a page that names that signal."""
    exchange, victims = supervisor._exchange, []

    async def exchange_with_fault(worker, job, body):
        if (name := job["url"].rpartition("/")[2]).startswith("SIG"):
            victims.append(worker)
            os.kill(worker.pid, signal.Signals[name])
        return await exchange(worker, job, body)

    monkeypatch.setattr(supervisor, "_exchange", exchange_with_fault)
    return victims


@pytest.mark.parametrize(
    ("fault", "seconds", "code"),
    [("SIGSEGV", 30, "unsupported_content"), ("SIGSTOP", 1, "timeout")],
)
async def test_a_fault_fails_its_page_and_ends_its_worker(
    client, origin, sabotage, fault, seconds, code
):
    origin.serve("*", article())
    error = await fail(client, "web_fetch", url=f"{origin.url}/{fault}", timeout_seconds=seconds)
    assert error["code"] == code
    await succeed(client, "web_fetch", url=origin.url)
    await eventually(lambda: sabotage[0].returncode is not None, 10)


async def test_pages_are_served_while_every_worker_hangs(client, origin, sabotage):
    origin.serve("*", article())
    urls = [f"{origin.url}/{number}/SIGSTOP" for number in range(2)]
    stuck = asyncio.create_task(succeed(client, "web_fetch", urls=urls, timeout_seconds=120))
    await eventually(lambda: len(sabotage) == 2)
    urls = [f"{origin.url}/{number}" for number in range(10)]
    assert (await succeed(client, "web_fetch", urls=urls))["success_count"] == 10
    assert not stuck.done()
    stuck.cancel()
    await eventually(lambda: all(worker.returncode is not None for worker in sabotage), 10)


async def test_the_extractor_is_down_while_its_workers_convert_nothing(origin, monkeypatch):
    exchange = supervisor._exchange

    async def exchange_with_a_dying_worker(worker, job, body):
        worker.kill()
        await worker.wait()
        return await exchange(worker, job, body)

    request = PageRequest(
        url=origin.serve("/", article()), timeout_seconds=30, browser_timeout_seconds=30
    )
    settings = Settings.from_environment({"REFDESK_PRIVATE_HOSTS": origin.host})
    async with open_extractor(settings) as extractor:
        with monkeypatch.context() as patch:
            patch.setattr(supervisor, "_exchange", exchange_with_a_dying_worker)
            with pytest.raises(RefdeskError):
                await extractor.fetch(request)
            assert (await extractor.status()).extractor.status == "down"
        assert (await extractor.status()).extractor.status == "ok"


async def test_a_worker_that_had_a_large_page_serves_the_next_and_is_then_replaced(
    client, origin, monkeypatch
):
    exchange, used = supervisor._exchange, []
    monkeypatch.setattr(supervisor, "_SWOLLEN_SECONDS", 3)
    monkeypatch.setattr(supervisor, "_LARGE_BODY_BYTES", 100)
    monkeypatch.setattr(
        supervisor, "_exchange", lambda w, *job: used.append(w) or exchange(w, *job)
    )
    for _ in range(2):
        await succeed(client, "web_fetch", url=origin.serve("/", article()))
    assert used[0] is used[1]
    await eventually(lambda: used[0].returncode is not None, 15)


async def test_a_worker_inherits_no_secret(monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", "hunter2")
    worker = await supervisor._spawn()
    inherited = await eventually(Path(f"/proc/{worker.pid}/environ").read_bytes)
    await worker.communicate(b"")
    assert b"OPENBLAS_NUM_THREADS" in inherited
    assert b"hunter2" not in inherited
