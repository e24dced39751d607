"""Times each tool beside its peer, turn by turn, so that both meet the same load."""

import asyncio
import statistics
import tempfile
import time
import uuid
from pathlib import Path

from benchmarks.client import call, open_empty_server, open_refdesk
from benchmarks.golang import golangci
from benchmarks.golang.client import go, review
from benchmarks.golang.corpus import downloaded, writable_copy
from refdesk.common.go_folders import go_files

_EDITED = (
    ("github.com/spf13/afero@v1.15.0", "mem"),
    ("github.com/gorilla/websocket@v1.5.3", "."),
    ("github.com/go-chi/chi/v5@v5.5.0", "middleware"),
    ("github.com/jackc/pgx/v5@v5.13.0", "pgxpool"),
)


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

    async with open_empty_server() as empty:
        ours, bare = await _medians_ms(500, lookup, lambda: call(empty, "empty"))
    (peer,) = await _medians_ms(10, lambda: asyncio.to_thread(go, "doc", "net/http", "Client.Do"))
    print(
        f"Repeated lookup: {ours:.2f} ms, {ours / bare:.2f} times an empty tool ({bare:.2f} ms) "
        f"and {ours / peer:.3f} times go doc ({peer:.0f} ms)"
    )


async def _review_after_an_edit(module, inner):
    """Each tool reads the package from the disk, after an edit that it has not seen."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = writable_copy(downloaded(module), Path(scratch)) / inner
        file = next(each for each in go_files(folder) if not each.name.endswith("_test.go"))
        text = file.read_text()

        def edit():
            file.write_text(f'{text}\nconst Edit = "{uuid.uuid4()}"\n')

        async def ours():
            edit()
            result = await review(client, path=".")
            # golangci-lint too leaves out the files of other builds.
            gaps = [each for each in result["warnings"] if " did not run on " not in each]
            assert all("model" in gap for gap in gaps), gaps

        async def theirs():
            edit()
            await asyncio.to_thread(golangci.run, folder)

        async with open_refdesk(folder) as client:
            own, peer = await _medians_ms(9, ours, theirs)
    print(
        f"Warm review of {module.partition('@')[0]}/{inner}: {own:.0f} ms, "
        f"{own / peer:.2f} times golangci-lint ({peer:.0f} ms)"
    )


async def measure(client, tuning):
    await _lookups(client)
    for module, inner in _EDITED:
        await _review_after_an_edit(module, inner)
