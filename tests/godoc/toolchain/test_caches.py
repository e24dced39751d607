import asyncio
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from refdesk.godoc.toolchain import indexer
from tests.godoc.calls import go_health, godoc, godoc_error, lines, replace_linter, review, warnings
from tests.support.gateway import fail, open_gateway
from tests.support.processes import eventually

_HANDS_OVER = """\
package main

import (
	"os"
	"syscall"
)

func main() { panic(syscall.Exec(`LINTER`, os.Args, os.Environ())) }
"""
FLAWED = 'package p\n\nimport "os"\n\nfunc F(x int) {\n\tx = x\n\tos.Chdir("/")\n}\n'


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
    (own_cache / "build").unlink()
    async with open_gateway(REFDESK_GO_CACHE_MB=1) as client:
        await godoc(client, "example.com/fresh")
        await eventually(lambda: not (modules / "stale@v1.0.0").exists(), 20)
        assert (modules / "fresh@v1.0.0").exists()
        assert "package stale" in (await godoc(client, "example.com/stale"))["text"]


async def test_gos_own_vet_stands_in_while_the_linter_is_built(
    own_cache, linter_program, monkeypatch, tmp_path
):
    """To spare the minute that it takes, what gets built hands over to the real one."""
    (tmp_path / "go.mod").write_text("module refdesk/linter\n\ngo 1.24\n")
    (tmp_path / "main.go").write_text(_HANDS_OVER.replace("LINTER", str(linter_program)))
    monkeypatch.setattr("refdesk.godoc.toolchain.linter.SOURCE", tmp_path)
    (own_cache / "bin" / linter_program.name).unlink()
    async with open_gateway() as client:
        first = await review(client, FLAWED)
        await eventually(lambda: list(own_cache.glob("bin/linter-*")), 300)
        second = await review(client, FLAWED)
    assert "staticcheck, lint did not run: they are being built" in warnings(first)
    assert lines(first) == lines(first, source="vet") == lines(second, source="vet") == [6]
    assert lines(second, source="lint") == [7]


async def test_a_linter_that_cannot_be_built_says_why(own_cache, linter_program):
    (own_cache / "bin" / linter_program.name).unlink()
    async with open_gateway() as client:
        for _ in range(50):
            if "being built" not in warnings(result := await review(client, FLAWED)):
                break
    assert "lint did not run: building them failed" in warnings(result)
    assert lines(result, source="vet") == [6]


async def test_slow_analyzers_are_named_and_the_rest_answer(own_cache, monkeypatch):
    progress = []

    async def on_progress(done, total, message):
        progress.append(message)

    async with open_gateway() as client:
        await review(client, FLAWED)
        replace_linter(own_cache, "sleep 300")
        monkeypatch.setattr("refdesk.godoc.review.reviewer.CHECKS_SECONDS", 6)
        answer = await client.call_tool(
            "code_review", {"file_content": FLAWED + "var  X int\n"}, progress_callback=on_progress
        )
    assert lines(answer.structured_content, source="gofmt")
    assert "vet, staticcheck, modernize, lint did not run" in warnings(answer.structured_content)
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


@pytest.mark.parametrize("is_local", [True, False])
async def test_only_a_local_server_builds_the_indexer_in_the_users_cache(
    is_local, own_cache, monkeypatch, pytestconfig, tmp_path
):
    users_cache = pytestconfig.cache.mkdir("users-go-builds")
    monkeypatch.setenv("GOCACHE", str(users_cache))
    await asyncio.to_thread(subprocess.run, ["go", "build", "fmt"], cwd=tmp_path, check=True)
    for program in own_cache.glob("bin/indexer-*"):
        program.unlink()
    async with open_gateway(project_dir=tmp_path if is_local else None) as client:
        await godoc(client, "errors", "Join")
    (program,) = own_cache.glob("bin/indexer-*")
    # Only builds in refdesk's own cache leave their source's folder out.
    assert (bytes(Path(indexer.__file__).parents[1]) in program.read_bytes()) == is_local
    assert program.name.endswith("-quick") != is_local
