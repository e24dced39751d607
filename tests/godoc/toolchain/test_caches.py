import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from refdesk.godoc.toolchain.staticcheck import STATICCHECK
from tests.godoc.calls import go_health, godoc, godoc_error, lines, review, warnings
from tests.support.gateway import fail, open_gateway
from tests.support.goproxy import GoProxy
from tests.support.processes import eventually

_STAND_IN_STATICCHECK = """\
package main

import "os"

func main() {
	os.Stdout.WriteString(`{"code":"SA0000","location":{"line":3},"message":"Built."}`)
}
"""


def _go_alone():
    root = subprocess.run(["go", "env", "GOROOT"], capture_output=True, text=True, check=True)
    return str(Path(root.stdout.strip(), "bin"))


async def test_a_repeated_lookup_needs_neither_disk_nor_go(own_cache):
    async with open_gateway() as client:
        first = await godoc(client, "example.com/shop", "Cart")
        shutil.rmtree(own_cache)
        assert await godoc(client, "example.com/shop", "Cart") == first
        assert not own_cache.exists()


async def test_a_version_once_downloaded_is_answered_offline(monkeypatch):
    async with open_gateway() as client:
        await godoc(client, "example.com/shop/tax@v1.1.0")
    monkeypatch.setenv("GOPROXY", "off")
    async with open_gateway() as client:
        assert "func Rate()" in (await godoc(client, "example.com/shop/tax@v1.1.0"))["text"]


async def test_a_damaged_cache_is_a_miss(own_cache):
    async with open_gateway() as client:
        first = await godoc(client, "errors", "Join")
    damaged = [*own_cache.glob("index/*/*.json"), *own_cache.glob("bin/indexer-*")]
    for path in damaged:
        path.write_text('{"path":')
    async with open_gateway() as client:
        assert await godoc(client, "errors", "Join") == first
    assert len(damaged) >= 3


async def test_the_least_recently_used_module_is_evicted(own_cache, proxy):
    for name in ("stale", "fresh"):
        files = {"a.go": f"package {name}\n", "data.txt": "x" * 600_000}
        proxy.publish(f"example.com/{name}", "v1.0.0", files)
    modules = own_cache / "path/pkg/mod/example.com"
    async with open_gateway() as client:
        await godoc(client, "example.com/stale")
    os.utime(modules / "stale@v1.0.0", (0, 0))
    # The shared compiled packages must not count against this test's tiny limit.
    for name in ("build", "staticcheck"):
        (own_cache / name).unlink()
    async with open_gateway(REFDESK_GO_CACHE_MB=1) as client:
        await godoc(client, "example.com/fresh")
        await eventually(lambda: not (modules / "stale@v1.0.0").exists(), 20)
        assert (modules / "fresh@v1.0.0").exists()
        assert "package stale" in (await godoc(client, "example.com/stale"))["text"]


@pytest.mark.parametrize("on_path", ["none", "one that an older Go built"])
async def test_staticcheck_is_built_in_the_background(
    own_cache, installed, monkeypatch, tmp_path, on_path
):
    """What gets built here is a stand-in under staticcheck's name, so that no network is needed."""
    if on_path != "none":
        any_program = (installed.root / "bin" / "gofmt").read_bytes()
        (tmp_path / "staticcheck").write_bytes(re.sub(rb"go1\.\d\d", b"go1.20", any_program))
        (tmp_path / "staticcheck").chmod(0o755)
    proxy = GoProxy(tmp_path / "proxy")
    package, version = STATICCHECK.split("@")
    module = package.removesuffix("/cmd/staticcheck")
    proxy.publish(module, version, {"cmd/staticcheck/main.go": _STAND_IN_STATICCHECK})
    monkeypatch.setenv("GOPROXY", proxy.url)
    monkeypatch.setenv("PATH", f"{_go_alone()}{os.pathsep}{tmp_path}")
    async with open_gateway() as client:
        assert "staticcheck did not run: it is being built" in warnings(
            await review(client, "package p")
        )
        await eventually(lambda: list(own_cache.glob("bin/staticcheck-*")), 300)
        assert lines(await review(client, "package p"), source="staticcheck") == [1]


async def test_a_slow_analyzer_is_named_and_the_rest_answer(monkeypatch, tmp_path):
    slow = tmp_path / "staticcheck"
    slow.write_text("#!/bin/sh\nsleep 300\n")
    slow.chmod(0o755)
    code = "package p\n\nfunc F(x int) int {\n\tx = x\n\treturn x\n}\n"
    progress = []

    async def on_progress(done, total, message):
        progress.append(message)

    async with open_gateway() as client:
        await review(client, code)
        monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
        monkeypatch.setattr("refdesk.godoc.review.reviewer.CHECKS_SECONDS", 6)
        answer = await client.call_tool(
            "code_review", {"file_content": code}, progress_callback=on_progress
        )
    assert lines(answer.structured_content, source="vet") == [4]
    assert "staticcheck did not run" in warnings(answer.structured_content)
    assert progress


async def test_without_go_both_tools_say_what_to_install(connect, monkeypatch, tmp_path):
    assert (await go_health()).status == "ok"
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setitem(sys.modules, "go", None)
    async with connect() as client:
        errors = [
            await godoc_error(client, "fmt"),
            await fail(client, "code_review", file_content="x"),
        ]
    health = await go_health()
    assert all(
        error["code"] == "unavailable" and "go.dev/dl" in error["message"] for error in errors
    )
    assert health.status == "unset" and "go extra" in health.detail
