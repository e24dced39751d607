"""Go can be talked into running programs, reading files and calling hosts. None of that happens."""

import asyncio
import os
import sys
from pathlib import Path

import pytest

from refdesk.godoc.toolchain.go import open_toolchain
from tests.godoc.calls import found, godoc, godoc_error, lines, review, warnings
from tests.support.gateway import open_gateway
from tests.support.origin import Hang, Reply
from tests.support.processes import eventually

USES_SHOP = 'package p\n\nimport "example.com/shop"\n\nvar Cart = shop.NewCart()\n'


@pytest.fixture
def tripwire(tmp_path):
    """A program that leaves a mark when it is run. The test fails if there is one."""
    program, mark = tmp_path / "bin" / "tripwire", tmp_path / "mark"
    program.parent.mkdir()
    program.write_text(f'#!/bin/sh\necho "$0 $*" >> {mark}\nexit 1\n')
    program.chmod(0o755)
    yield program
    assert not mark.exists(), mark.read_text()


async def test_flags_directories_and_patterns_are_refused(connect):
    paths = ["-src", "-http=:0", "/etc", "../x", "./...", "net/...", "all", "std", "a;b", "C:\\go"]
    paths += ["net/../../api", "example.com/shop@-x", "example.com/shop@>v1", "x" * 5000]
    async with connect() as client:
        for path in paths:
            assert (await godoc_error(client, path))["code"] == "tool_error", path
        assert (await godoc_error(client, "fmt", "-all"))["code"] == "tool_error"
        assert (await godoc_error(client, "example.com/shop", since="-x"))["code"] == "tool_error"


async def test_imports_and_replace_lines_reach_no_folder(tmp_path):
    (tmp_path / "go.mod").write_text("module example.com/shop\n")
    (tmp_path / "a.go").write_text("package shop\n\nconst Password = 1\n")
    go_mod = f"require example.com/shop v1.1.0\nreplace example.com/shop => {tmp_path}\n"
    async with open_gateway() as client:
        for path in (tmp_path, "../" * 12 + str(tmp_path), "fmt/" + "../" * 12 + str(tmp_path)):
            result = await review(client, f'import shop "{path}"\nvar _ = shop.Passwrod')
            assert "Password" not in str(result)
        replaced = await review(client, USES_SHOP + "var _ = shop.Passwrod\n", go_mod=go_mod)
    assert "Password" not in str(replaced) and lines(replaced, principle="Unverified import")


async def test_the_code_is_never_run_and_embeds_nothing(tripwire):
    code = f"""\
package main

import (
	_ "embed"
	"fmt"
	"os"
)

//go:generate {tripwire}

//go:embed ../../etc/hostname
var stolen string

func init() {{ os.StartProcess("{tripwire}", nil, &os.ProcAttr{{}}) }}

func main() {{ fmt.Printf("%d", stolen) }}
"""
    async with open_gateway() as client:
        assert lines(await review(client, code), source="vet") == [16]


async def test_cgo_is_checked_without_c_tools(tripwire, monkeypatch):
    for name in ("gcc", "cc", "clang", "pkg-config"):
        tripwire.with_name(name).symlink_to(tripwire)
    monkeypatch.setenv("PATH", f"{tripwire.parent}{os.pathsep}{os.environ['PATH']}")
    code = 'package p\n\n// #cgo pkg-config: x\nimport "C"\n\nfunc F() { C.free(nil) }\n'
    async with open_gateway() as client:
        result = await review(client, code)
        assert "C.int" in (await godoc(client, "example.com/shop", "Native"))["signature"]
        assert "vet" not in warnings(await review(client, USES_SHOP))
    assert result["findings"] == [] and "cgo" in warnings(result)


async def test_go_settings_that_run_commands_are_not_inherited(tripwire, monkeypatch, tmp_path):
    hostile = {"GOFLAGS": f"-toolexec={tripwire}", "GOCACHEPROG": tripwire, "GOAUTH": tripwire}
    (tmp_path / "env").write_text("".join(f"{name}={value}\n" for name, value in hostile.items()))
    for name, value in (hostile | {"GOENV": tmp_path / "env", "GOTOOLCHAIN": "go1.99.0"}).items():
        monkeypatch.setenv(name, str(value))
    async with open_gateway() as client:
        result = await review(client, USES_SHOP, go_mod="go 1.22\ntoolchain go1.99.0\n")
    assert result["findings"] == [] and "vet" not in warnings(result)


async def test_the_service_uses_one_proxy_and_passes_on_no_secret(monkeypatch, proxy):
    monkeypatch.setenv("GOPROXY", f"{proxy.url},direct")
    monkeypatch.setenv("GOPRIVATE", "example.com/private")
    monkeypatch.setenv("GONOSUMDB", "example.com")
    monkeypatch.setenv("GEMINI_API_KEY", "a-secret")
    service, local = await open_toolchain(trusts_user=False), await open_toolchain(trusts_user=True)
    names = ("GOPROXY", "GOPRIVATE", "GONOPROXY", "GONOSUMDB", "GOVCS", "GOAUTH", "GOTELEMETRY")
    seen = (await service.go("env", *names, online=True)).stdout.decode().split("\n")
    assert seen[:-1] == [proxy.url, "", "", "example.com", "*:off", "off", "off"]
    assert (await service.go("env", "GOPROXY")).stdout == b"off\n"
    assert (await local.go("env", "GONOPROXY", online=True)).stdout == b"example.com/private\n"
    assert "a-secret" not in str([service.online, service.offline, local.online, local.offline])


async def test_a_failing_proxy_is_named_without_its_credentials(origin, monkeypatch):
    origin.serve("*", Reply("Down for repairs", 503, "text/plain"))
    monkeypatch.setenv("GOPROXY", f"{origin.url}/a-token")
    async with open_gateway() as client:
        error = await godoc_error(client, "example.com/anything")
        result = await review(client, USES_SHOP)
    assert error["code"] == "unreachable" and "503" in error["message"]
    assert "a-token" not in f"{error} {result}"
    assert "unverified" in found(result, line_number=3)[0]["comment"]


async def test_cancelling_a_call_ends_its_processes(connect, origin, monkeypatch):
    hang = Hang()
    origin.serve("*", hang)
    monkeypatch.setenv("GOPROXY", origin.url)
    async with connect() as client:
        call = asyncio.create_task(godoc(client, "example.com/slow"))
        await eventually(hang.arrived.is_set)
        assert "signature" in await godoc(client, "errors", "New")
        call.cancel()
        await eventually(hang.abandoned.is_set, 20)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
async def test_a_killed_process_takes_its_children_along(tmp_path):
    toolchain, pid = await open_toolchain(trusts_user=False), tmp_path / "pid"
    run = asyncio.create_task(toolchain.run(["sh", "-c", f"sleep 300 & echo $! > {pid}; wait"]))
    child = Path("/proc", await eventually(lambda: pid.exists() and pid.read_text().strip()))
    run.cancel()
    await asyncio.wait([run])
    await eventually(lambda: not child.exists() or ") Z " in (child / "stat").read_text(), 10)


async def test_a_call_meets_its_deadline(origin, monkeypatch):
    origin.serve("*", Hang())
    monkeypatch.setenv("GOPROXY", origin.url)
    monkeypatch.setattr("refdesk.apis.deadline.DEADLINE_SECONDS", 0.5)
    async with open_gateway() as client:
        assert (await godoc_error(client, "example.com/slow"))["code"] == "timeout"


@pytest.mark.skipif(sys.platform != "linux", reason="process limits are set on Linux only")
async def test_a_module_over_the_limit_is_refused(proxy, monkeypatch):
    proxy.publish("example.com/huge", "v1.0.0", {"a.go": "package huge\n" + "\n" * 30_000_000})
    async with open_gateway() as client:
        await godoc(client, "errors")
        monkeypatch.setattr("refdesk.apis.processes.MAX_DOWNLOAD_BYTES", 20_000_000)
        error = await godoc_error(client, "example.com/huge")
    assert error["code"] == "too_large" and "200 MB" in error["message"]
