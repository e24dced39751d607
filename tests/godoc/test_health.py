"""What /readyz and the status page are told about Go."""

import asyncio
import json
import shutil
import sys

import httpx
import pytest

from refdesk.common.errors import RefdeskError
from refdesk.common.language_service import DocRequest, ReviewRequest
from refdesk.common.settings import Settings
from refdesk.godoc.app import create_app
from refdesk.godoc.service import open_go_service
from tests.support.gateway import serve_app


@pytest.fixture
async def service(cache):
    async with open_go_service(Settings(), None) as service:
        yield service


@pytest.fixture
def put_go(installed, monkeypatch, tmp_path):
    """Makes a script the only go on PATH. `$GO` in it is the real one."""
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setitem(sys.modules, "go", None)

    def put(script):
        (tmp_path / "draft").write_text(f"#!/bin/sh\nGO={installed.root}/bin/go\n{script}\n")
        (tmp_path / "draft").chmod(0o755)
        (tmp_path / "draft").replace(tmp_path / "go")

    return put


async def poll(service, status):
    async with asyncio.timeout(60):
        while (health := await service.health()).status != status:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    return health


def _says(**settings):
    return f"echo '{json.dumps(settings)}'"


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (_says(GOVERSION="go1.19.8"), "go1.19.8 is too old"),
        (_says(GOVERSION="go1.99.0", GOROOT="/nonexistent"), "incomplete"),
        ("echo 'cannot find GOROOT' >&2; exit 2", "cannot find GOROOT"),
        ("echo Hello", "env` failed"),
    ],
)
async def test_a_bad_go_is_down_until_it_is_replaced(service, put_go, script, cause):
    await poll(service, "unset")
    put_go(script)
    health = await poll(service, "down")
    with pytest.raises(RefdeskError, match=cause):
        await service.document(DocRequest(package_path="errors"))
    assert cause in health.detail and "go.dev/dl" in health.detail
    put_go('exec $GO "$@"')
    await poll(service, "ok")
    assert await service.document(DocRequest(package_path="errors"))


async def test_calls_that_fail_for_our_own_reasons_are_down_until_mended(service, own_cache):
    """Go cannot build the indexer while a file stands where its cache should be."""
    shutil.rmtree(own_cache / "bin", ignore_errors=True)
    compiled = (own_cache / "build").resolve()
    (own_cache / "build").unlink()
    (own_cache / "build").mkdir()
    (own_cache / "build" / "00").touch()
    with pytest.raises(RefdeskError, match="Building the indexer failed"):
        await service.document(DocRequest(package_path="errors"))
    health = await service.health()
    assert health.status == "down" and str(own_cache) in health.detail
    (own_cache / "build").rename(own_cache / "spoiled")
    (own_cache / "build").symlink_to(compiled)
    await poll(service, "ok")


async def test_bad_input_is_no_fault_and_polls_start_no_process(service, put_go, tmp_path):
    put_go(f'echo >> {tmp_path}/runs; exec $GO "$@"')
    for call in (
        service.document(DocRequest(package_path="example.com/absent")),
        service.document(DocRequest(package_path="-x")),
        service.review(ReviewRequest(file_content=" ")),
    ):
        with pytest.raises(RefdeskError):
            await call
    runs = (tmp_path / "runs").read_text()
    assert {(await service.health()).status for _ in range(20)} == {"ok"}
    assert len((tmp_path / "runs").read_text()) <= len(runs) + 1


async def test_a_service_of_its_own_is_down_without_go(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setitem(sys.modules, "go", None)
    async with serve_app(create_app(Settings())) as url, httpx.AsyncClient() as client:
        health = (await client.get(f"{url}/status")).json()
    assert health["status"] == "down" and "go.dev/dl" in health["detail"]
