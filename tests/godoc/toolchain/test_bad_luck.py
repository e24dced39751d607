"""A cache that is taken away, code that explodes, and a server that is killed."""

import asyncio
import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from refdesk.godoc.toolchain.indexer import Indexer
from tests.godoc.calls import (
    godoc,
    godoc_error,
    lines,
    replace_linter,
    review,
    review_files,
    warnings,
)
from tests.support.gateway import fail, open_gateway
from tests.support.origin import Hang
from tests.support.processes import (
    REFDESK,
    environment,
    eventually,
    free_port,
    require,
    run_server,
    wait_until,
)

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it needs /proc or namespaces")
SELF_ASSIGNED = "package p\n\nfunc F(x int) int {\n\tx = x\n\treturn x\n}\n"


@pytest.fixture
async def built(cache):
    """Ask for this before `own_cache`, which then has the indexer."""
    async with open_gateway() as client:
        await godoc(client, "errors")


async def test_a_deleted_cache_is_rebuilt(built, own_cache, monkeypatch):
    async with open_gateway() as client:
        await godoc(client, "example.com/base")
        compiled = (own_cache / "build").resolve()
        shutil.rmtree(own_cache.parent)
        # Only to spare the minute that compiling the standard library again would take.
        start = asyncio.create_subprocess_exec

        def start_with_compiled_packages(*command, env, **options):
            return start(*command, env={**env, "GOCACHE": str(compiled)}, **options)

        monkeypatch.setattr("asyncio.create_subprocess_exec", start_with_compiled_packages)
        assert lines(await review(client, SELF_ASSIGNED), source="vet") == [4]
        assert "signature" in await godoc(client, "example.com/base", "Conn.Ping")
    assert next(own_cache.glob("home/**/telemetry/mode")).read_text().startswith("off")


async def test_modules_deleted_during_a_call_are_not_taken_for_empty(built, own_cache, monkeypatch):
    ask, deletions = Indexer.ask, ["index", "packages"]

    async def ask_after_a_deletion(self, command, reply, **request):
        if command in deletions and "example.com/base" in str(request):
            deletions.clear()
            shutil.rmtree(own_cache / "path")
        return await ask(self, command, reply, **request)

    monkeypatch.setattr(Indexer, "ask", ask_after_a_deletion)
    async with open_gateway() as client:
        assert "signature" in await godoc(client, "example.com/base", "Conn.Ping")
    assert not deletions


@linux_only
async def test_a_full_or_read_only_cache_is_named_until_it_is_mended(built, cache, tmp_path):
    """The real service, with its cache on a small disk that only it can see."""
    disk, port = tmp_path / "disk", free_port()
    disk.mkdir()
    script = 'mount -t tmpfs -o size=64m none "$XDG_CACHE_HOME" && exec "$@"'
    command = [require("unshare"), "--map-root-user", "--mount", "sh", "-c", script, "sh"]
    command += [*REFDESK, "serve", "godoc", "--host", "127.0.0.1", "--port", str(port)]
    with run_server(command, port, environment(XDG_CACHE_HOME=disk)) as server:
        inside = Path(f"/proc/{server.process.pid}/root{disk}")
        shutil.copytree(cache / "bin", inside / "refdesk/go/bin", symlinks=True)
        async with open_gateway(GODOC_URL=server.url) as client:
            await godoc(client, "errors")
            for spoil, mend, cause in (
                ("cat /dev/zero > $0/filler; true", "rm $0/filler", "No space left"),
                ("mount -o remount,ro $0", "mount -o remount,rw $0", "Read-only file system"),
            ):
                _in_namespace(server, spoil, disk)
                result = await review(client, 'import "errors"\n\nvar Err = errors.New("x")\n')
                error = await godoc_error(client, "example.com/base")
                health = _health(server)
                for said in (warnings(result), error["message"], health["detail"]):
                    assert cause in said and "XDG_CACHE_HOME" in said and "not in std" not in said
                assert (error["code"], health["status"]) == ("unavailable", "down")
                assert "signature" in await godoc(client, "io", "Copy")
                _in_namespace(server, mend, disk)
                assert _health(server)["status"] == "ok"
            assert "signature" in await godoc(client, "example.com/base", "Conn")
        assert {path.suffix for path in (inside / "refdesk").glob("go/index/*/*")} == {".json"}


def _in_namespace(server, script, argument):
    enter = ["nsenter", "-t", str(server.process.pid), "-U", "-m", "--preserve-credentials"]
    subprocess.run([*enter, "sh", "-c", script, argument], check=True)


def _health(server):
    return httpx.get(f"{server.url}/status", trust_env=False, timeout=60).json()


async def test_a_generic_type_that_explodes_is_named(connect, built, monkeypatch):
    monkeypatch.setattr("refdesk.godoc.review.type_check._TYPE_CHECK_SECONDS", 0.3)
    monkeypatch.setattr("refdesk.godoc.review.reviewer.CHECKS_SECONDS", 45)
    code = "type P[A, B any] struct{}\ntype T0 = int\n"
    code += "".join(f"type T{n + 1} = P[T{n}, T{n}]\n" for n in range(50))
    async with connect() as client:
        error = await fail(client, "code_review", file_content=code)
        assert "signature" in await godoc(client, "errors", "New")
    assert error["code"] == "too_large" and "generic type" in error["message"]


async def test_code_that_only_the_compiler_cannot_finish_is_named(built, monkeypatch):
    monkeypatch.setattr("refdesk.godoc.review.reviewer.CHECKS_SECONDS", 6)
    nested = "T[" * 40 + "int" + "]" * 40
    files = {
        "p/p.go": f"package p\n\ntype T[P any] struct{{ a, b P }}\n\nvar X {nested}\n",
        "q/q.go": 'package q\n\nimport _ "example.com/app/p"\n',
    }
    async with open_gateway() as client:
        result = await review_files(client, files)
    assert "generic type" in warnings(result) and "still being compiled" not in warnings(result)


def _start_review(temporary):
    temporary.mkdir()
    server = subprocess.Popen(
        REFDESK,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        env=environment(TMPDIR=temporary),
        cwd=temporary.parent,
        bufsize=0,
    )
    hello = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "t", "version": "1"},
    }
    call = {"name": "code_review", "arguments": {"file_content": "package p\n"}}
    for message in (
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": call},
    ):
        server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
    return server


def _has_ended(pid):
    try:
        return ") Z " in Path("/proc", pid, "stat").read_text()
    except OSError:
        return True


@linux_only
@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
async def test_a_reviews_processes_and_folders_end_with_the_server(
    built, own_cache, tmp_path, ending
):
    pids = tmp_path / "pids"
    # More output than a pipe holds, so that the server is waiting on it by the time it is killed.
    script = f"mktemp -d\nhead -c 1000000 /dev/zero\nsleep 100 &\necho $$ $! > {pids}\nwait\n"
    replace_linter(own_cache, script)
    with _start_review(tmp_path / "temporary") as server:
        family = wait_until(lambda: pids.exists() and pids.read_text().split())
        assert list((tmp_path / "temporary").iterdir())
        server.send_signal(ending)
        server.wait(30)
    wait_until(lambda: all(map(_has_ended, family)), 20)
    wait_until(lambda: not list((tmp_path / "temporary").iterdir()), 20)


async def test_a_killed_build_leaves_no_draft_in_the_cache(
    built, own_cache, linter_program, origin, monkeypatch, tmp_path
):
    origin.serve("*", hang := Hang())
    monkeypatch.setenv("GOPROXY", origin.url)
    (own_cache / "bin" / linter_program.name).unlink()

    def drafts():
        return [entry for entry in (own_cache / "bin").iterdir() if entry.is_dir()]

    with _start_review(tmp_path / "temporary") as server:
        await eventually(hang.arrived.is_set)
        assert drafts()
        # On a busy machine, go can connect before the server has named it to the janitor.
        await asyncio.sleep(1)
        server.kill()
    await eventually(hang.abandoned.is_set, 20)
    await eventually(lambda: not drafts(), 20)
