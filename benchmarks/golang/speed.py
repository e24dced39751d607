"""Times each tool beside its peer, turn by turn, so that both meet the same load."""

import asyncio
import os
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

from benchmarks.golang.client import call, go, open_server
from refdesk.godoc.background import Background
from refdesk.godoc.toolchain.go import open_toolchain
from refdesk.godoc.toolchain.staticcheck import Staticcheck

_HANDLER = """
func handle{number}(w http.ResponseWriter, r *http.Request) {{
	ctx, cancel := context.WithTimeout(r.Context(), time.Second)
	defer cancel()
	var names []string
	if err := json.NewDecoder(r.Body).Decode(&names); err != nil {{
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}}
	for i := 0; i < len(names) && ctx.Err() == nil; i++ {{
		fmt.Fprintln(w, strings.ToUpper(names[i]))
	}}
}}
"""
_IMPORTS = ("context", "encoding/json", "fmt", "net/http", "strings", "time")


def _unseen_file():
    """About 200 lines, different each time, so that no tool can answer from its cache."""
    imports = "".join(f'\t"{path}"\n' for path in _IMPORTS)
    handlers = "".join(_HANDLER.format(number=number) for number in range(15))
    return f'package web\n\nimport (\n{imports})\n\nconst build = "{uuid.uuid4()}"\n{handlers}'


async def _medians_ms(rounds, *actions):
    times = [[] for _ in actions]
    for _ in range(rounds + 1):
        for action, taken in zip(actions, times, strict=True):
            started = time.perf_counter()
            await action()
            taken.append(time.perf_counter() - started)
    return [statistics.median(taken[1:]) * 1000 for taken in times]


async def _lookups(client):
    async def lookup():
        result = await call(client, "godoc", package_path="net/http", symbol_name="Client.Do")
        assert result["success"]

    async with open_server(
        sys.executable, str(Path(__file__).parents[1] / "speed" / "bare_server.py")
    ) as empty:
        ours, bare = await _medians_ms(500, lookup, lambda: call(empty, "empty"))
    (peer,) = await _medians_ms(10, lambda: asyncio.to_thread(go, "doc", "net/http", "Client.Do"))
    print(
        f"Repeated lookup: {ours:.2f} ms, {ours / bare:.2f} times an empty tool ({bare:.2f} ms) "
        f"and {ours / peer:.3f} times go doc ({peer:.0f} ms)"
    )


async def _reviews(client):
    toolchain = await open_toolchain(trusts_user=False)
    staticcheck = Staticcheck(toolchain, Background())
    await staticcheck.skip_if_outdated()
    if staticcheck.find() is None:
        await staticcheck.build()
    # The peers share our warm caches, and otherwise have Go's defaults.
    shared = ("GOCACHE", "STATICCHECK_CACHE", "CGO_ENABLED", "GOTOOLCHAIN", "PATH")
    environment = os.environ | {name: toolchain.offline[name] for name in shared}
    commands = (["go", "vet"], [staticcheck.find()], ["go", "fix", "-diff"])
    warnings = []

    async def review():
        warnings[:] = (await call(client, "code_review", file_content=_unseen_file()))["warnings"]

    def one_after_another(folder):
        (folder / "go.mod").write_text(f"module web\ngo 1.{toolchain.minor}\n")
        (folder / "web.go").write_text(_unseen_file())
        for command in commands:
            subprocess.run([*command, "."], cwd=folder, env=environment, capture_output=True)

    with tempfile.TemporaryDirectory() as name:
        ours, peers = await _medians_ms(
            20, review, lambda: asyncio.to_thread(one_after_another, Path(name))
        )
    assert all("model" in warning for warning in warnings), warnings
    print(
        f"Warm review of {_unseen_file().count(chr(10))} lines: {ours:.0f} ms, "
        f"{ours / peers:.2f} times vet, staticcheck and go fix in turn ({peers:.0f} ms)"
    )


async def measure(client, tuning):
    await _lookups(client)
    await _reviews(client)
