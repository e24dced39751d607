"""After launch, a child of low priority gets the tools of the project's languages ready."""

import os
from contextlib import asynccontextmanager

import pytest
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from tests.cli.running import on_terminal, run_refdesk
from tests.support.gateway import succeed
from tests.support.goproxy import GoProxy
from tests.support.origin import Hang
from tests.support.package_index import PackageIndex, write_files
from tests.support.processes import REFDESK, descendants, environment, eventually, is_running

GO_PROJECT = {
    "go.mod": "module example.com/app\n\ngo 1.24\n\nrequire example.com/pot v1.0.0\n",
    "main.go": 'package main\n\nimport "example.com/pot"\n\nfunc main() { pot.Boil() }\n',
}
PYTHON_PROJECT = {
    "pyproject.toml": '[project]\nname = "app"\nversion = "1"\ndependencies = ["pot", "unused"]\n',
    "app.py": "import pot\nimport our_secret\n\npot.boil()\n",
}


@pytest.fixture
def launch(tmp_path):
    @asynccontextmanager
    async def launch(files, **settings):
        """Gives the client, and a function that reads the server's log."""
        project, log = tmp_path / "project", tmp_path / "log"
        project.mkdir(exist_ok=True)
        write_files(project, files)
        usual = {"REFDESK_WARM_UP": "", "XDG_CACHE_HOME": tmp_path / "cache"}
        server = StdioServerParameters(
            command=REFDESK[0], env=environment(**usual | settings), cwd=project
        )
        with log.open("w") as errors:
            async with Client(stdio_client(server, errors)) as client:
                await client.list_tools()
                yield client, log.read_text

    return launch


@pytest.fixture
def go(fill_go_cache, tmp_path):
    proxy = GoProxy(tmp_path / "proxy")
    proxy.publish("example.com/pot", "v1.0.0", {"pot.go": "package pot\n\nfunc Boil() {}\n"})
    fill_go_cache(tmp_path / "cache")
    modules = tmp_path / "users-modules"
    return {"GOPROXY": proxy.url, "GOSUMDB": "off", "GOENV": "off", "GOMODCACHE": modules}


def warm_ups():
    return [pid for pid, words in descendants(os.getpid()).items() if "cli.warm_up" in words]


async def test_a_go_project_gets_its_tools_and_its_modules_once(launch, go, tmp_path):
    async with launch(GO_PROJECT, **go) as (_, log):
        await eventually(lambda: "warm-up" in log(), 300)
        assert "warm-up finished" in log()
    assert list(tmp_path.glob("cache/refdesk/go/bin/indexer-*"))
    async with launch({}, **go | {"GOPROXY": "off"}) as (client, log):
        review = await succeed(client, "code_review", path=".")
        assert not warm_ups() and "warm-up" not in log()
    assert review["findings"] == []
    assert [x for x in review["warnings"] if "did not run" in x and "model" not in x] == []


async def test_it_has_the_lowest_priority_and_holds_up_neither_a_call_nor_the_exit(launch, origin):
    origin.serve("/simple/pot/", Hang())
    index = PackageIndex()
    with index, index.as_default():
        async with launch(PYTHON_PROJECT, PIP_INDEX_URL=f"{origin.url}/simple/") as (client, _):
            await eventually(lambda: origin.requests)
            (child,) = warm_ups()
            assert os.getpriority(os.PRIO_PROCESS, child) == 19
            assert "indent" in (await succeed(client, "pydoc", package_path="json.dumps"))["text"]
    await eventually(lambda: not is_running(child), 10)


async def test_nothing_starts_outside_a_project_or_when_it_is_not_wanted(launch, tmp_path):
    remote = dict.fromkeys(("GODOC_URL", "PYDOC_URL"), "http://127.0.0.1:1")
    both = GO_PROJECT | PYTHON_PROJECT
    for files, settings in (({}, {}), (both, {"REFDESK_WARM_UP": " Off "}), (both, remote)):
        async with launch(files, **settings) as (client, _):
            # The services have started by the time that any call is answered.
            await client.call_tool("web_fetch", {})
            assert not warm_ups()
    assert not (tmp_path / "cache").exists()


def test_prepare_downloads_only_what_is_required_and_imported(tmp_path, monkeypatch):
    project, cache = tmp_path / "app", tmp_path / "cache"
    write_files(project, PYTHON_PROJECT)
    settings = {"XDG_CACHE_HOME": cache, "GODOC_URL": "http://127.0.0.1:1"}
    monkeypatch.chdir(project)
    with PackageIndex() as index, index.as_default():
        for name in ("pot", "unused", "our-secret"):
            index.publish(name, "1.0", {f"{name.replace('-', '_')}.py": "def boil(): ...\n"})
        screen = on_terminal("prepare", **settings)
    assert set(index.names_asked) == {"pot"}
    assert "Reading the standard library (3 of 3)" in screen
    # What has been read is used again, and a damaged part of it is read anew.
    first, *others = sorted(cache.glob("refdesk/python/standard/*.json"))
    first.write_text('{"modules":')
    times = [each.stat().st_mtime_ns for each in others]
    found = run_refdesk("pydoc", "std", "--query", "copy a file", cwd=project, **settings)
    assert "shutil.copy" in found.stdout
    assert others and times == [each.stat().st_mtime_ns for each in others]
    assert len(list(first.parent.iterdir())) == len(others) + 1
