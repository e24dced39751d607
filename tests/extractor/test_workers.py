"""A worker that crashes or hangs costs its own page and no other."""

import asyncio
import os
import signal
from pathlib import Path

import pytest

from refdesk.extractor import workers
from tests.support.gateway import fail, succeed
from tests.support.origin import article
from tests.support.processes import eventually


@pytest.fixture
def sabotage(monkeypatch):
    """Sends a signal to the real worker as it is handed a page that names that signal."""
    exchange, victims = workers._exchange, []

    async def exchange_with_fault(worker, job, body):
        if (name := job["url"].rpartition("/")[2]).startswith("SIG"):
            victims.append(worker)
            os.kill(worker.pid, signal.Signals[name])
        return await exchange(worker, job, body)

    monkeypatch.setattr(workers, "_exchange", exchange_with_fault)
    return victims


@pytest.mark.parametrize(
    ("fault", "code"), [("SIGSEGV", "unsupported_content"), ("SIGSTOP", "timeout")]
)
async def test_a_fault_in_every_worker_fails_only_their_pages(
    client, origin, sabotage, fault, code
):
    origin.serve("*", article())
    doomed = [
        asyncio.create_task(
            fail(client, "web_fetch", url=f"{origin.url}/{n}/{fault}", timeout_seconds=6)
        )
        for n in range(2)
    ]
    await eventually(lambda: len(sabotage) == 2)
    urls = [f"{origin.url}/{n}" for n in range(10)]
    assert (await succeed(client, "web_fetch", urls=urls))["success_count"] == 10
    if fault == "SIGSTOP":
        assert not any(call.done() for call in doomed)
    assert [error["code"] for error in await asyncio.gather(*doomed)] == [code] * 2
    await eventually(lambda: all(worker.returncode is not None for worker in sabotage), 10)


async def test_a_worker_inherits_no_secret(monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", "hunter2")
    worker = await workers._spawn()
    inherited = await eventually(Path(f"/proc/{worker.pid}/environ").read_bytes)
    await worker.communicate(b"")
    assert b"OPENBLAS_NUM_THREADS" in inherited
    assert b"hunter2" not in inherited
