"""How long the first calls in a project take, with nothing in any cache."""

import asyncio
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.client import call, open_refdesk
from benchmarks.speed.meters import seconds
from benchmarks.speed.readers import Site

_ROUNDS = 3
_GO_PROJECT = {
    "go.mod": "module example.com/hello\n\ngo 1.24\n",
    "main.go": 'package main\n\nimport (\n\t"log"\n\t"net/http"\n)\n\n'
    'func main() { log.Fatal(http.ListenAndServe(":8080", nil)) }\n',
}
_PYTHON_PROJECT = {
    "pyproject.toml": '[project]\nname = "hello"\nversion = "1"\ndependencies = ["fastapi"]\n',
    "app.py": "import os\n\nimport fastapi\n\napp = fastapi.FastAPI(title=os.make_title())\n",
}
# Each call, by the second after launch at which it is sent unless an earlier one is still running.
_GO_CALLS = {
    10: ("godoc", {"package_path": "net/http", "symbol_name": "Client.Do"}),
    60: ("code_review", {"path": "."}),
}
_PYTHON_CALLS = {
    10: ("code_review", {"path": "."}),
    25: ("pydoc", {"package_path": "std", "query": "copy a file"}),
}


async def first_calls(site: Site, peers: Path) -> None:
    go_at_once = {0: _GO_CALLS[10]}
    for title, files, calls, has_built in (
        ("Go", _GO_PROJECT, _GO_CALLS, False),
        ("Go", _GO_PROJECT, go_at_once, False),
        ("Go, after a build of the user's own", _GO_PROJECT, go_at_once, True),
        ("Python", _PYTHON_PROJECT, _PYTHON_CALLS, False),
    ):
        times: dict[str, list[list[float]]] = {"on": [], "off": []}
        for _ in range(_ROUNDS):
            for warm_up, rounds in times.items():
                rounds.append(await _time_calls(files, calls, warm_up, has_built))
        for number, (second, (tool, _)) in enumerate(calls.items()):
            on, off = (statistics.median(x[number] for x in rounds) for rounds in times.values())
            print(
                f"{title}: {tool} at {second} s takes {on:.1f} s; without the warm-up {off:.1f} s"
            )


async def _time_calls(files, calls, warm_up: str, has_built: bool) -> list[float]:
    with tempfile.TemporaryDirectory() as project, tempfile.TemporaryDirectory() as cache:
        for name, text in files.items():
            Path(project, name).write_text(text)  # noqa: ASYNC240
        variables = {"XDG_CACHE_HOME": cache, "GOCACHE": f"{cache}/go-build"}
        if has_built:
            command = ["env", f"GOCACHE={cache}/go-build", "go", "build"]
            await asyncio.to_thread(subprocess.run, command, cwd=project, check=True)
        launched, times = time.perf_counter(), []
        async with open_refdesk(project, variables | {"REFDESK_WARM_UP": warm_up}) as client:
            await client.list_tools()
            for second, (tool, arguments) in calls.items():
                # Without the warm-up, nothing happens once the services have loaded.
                due = second if warm_up == "on" else min(second, 2)
                await asyncio.sleep(launched + due - time.perf_counter())
                times.append(await seconds(lambda t=tool, a=arguments: _succeed(client, t, a)))
        return times


async def _succeed(client, tool: str, arguments: dict[str, str]) -> None:
    result = await call(client, tool, **arguments)
    assert result["success"], result
