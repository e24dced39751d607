"""The versions with which code is checked, and the folder that merges them."""

import threading

import pytest

from refdesk.common.errors import RefdeskError
from refdesk.pydoc.packages.model import Environment, Project
from refdesk.pydoc.packages.requirements import parse_requirements
from tests.pydoc.packages.asking import find, versions
from tests.support.package_index import install, make_environment, write_files


def publish(index, name, version, *requires, **fields):
    index.publish(name, version, {f"{name}/__init__.py": ""}, requires=requires, **fields)


def requiring(text):
    return Project(requirements=parse_requirements(text))


async def test_dependencies_follow_markers_extras_and_the_version_of_python(index, packages):
    old, windows = "old; python_version < '3.11'", "windows; sys_platform == 'win32'"
    publish(index, "app", "1.0", "core[tls]>=1", old, windows, "x; extra == 'x'", "u @ file:///u")
    publish(index, "core", "0.1")
    publish(index, "core", "1.0", "tls; extra == 'tls'", "app", requires_python=">=3.8,<3.12")
    publish(index, "core", "2.0", requires_python=">=3.13")
    publish(index, "core", "1.1", yanked=True)
    publish(index, "core", "1.2b1")
    publish(index, "tls", "1.0")
    publish(index, "x", "1.0")

    found = await packages.resolve(["app.run", "invented"], Project(), "3.12")

    assert versions(found) == {"app": "1.0", "core": "1.0", "tls": "1.0"}
    assert found.failures.keys() == {"invented", "u"}
    assert set(index.names_asked) == {"app", "core", "tls", "invented"}
    pinned = await packages.resolve(["app"], requiring("App[x]\ncore==2.0"), "3.12")
    assert versions(pinned) == {"app": "1.0", "core": "2.0", "x": "1.0"}


async def test_a_conflict_is_settled_by_an_older_release_or_else_noted(index, packages):
    for number in range(1, 9):
        publish(index, "core", f"{number}.0")
        publish(index, "app", f"{number}.0", f"core=={number}.*")
    publish(index, "plugin", "1.0", "core<4")

    free = await packages.resolve(["app", "core", "plugin"], Project(), "3.12")
    pinned = await packages.resolve(["app"], requiring("core==5.0"), "3.12")
    stuck = await packages.resolve(["app"], requiring("core==5.0\napp==8.0"), "3.12")

    assert (versions(free), free.notes) == ({"app": "3.0", "core": "3.0", "plugin": "1.0"}, ())
    assert (versions(pinned), pinned.notes) == ({"app": "5.0", "core": "5.0"}, ())
    assert stuck.notes == ("app 8.0 requires core==8.*, but was checked with core 5.0.",)
    index.requests.clear()
    assert await packages.resolve(["app"], requiring("core==5.0"), "3.12") == pinned
    assert not index.requests


async def test_a_required_distribution_goes_before_a_namesake(index, packages):
    publish(index, "slug", "9.0")
    index.publish("python-slug", "1.0", {"slug.py": ""})
    index.publish("unalike", "1.0", {"hidden.py": ""})
    index.publish("bundle", "1.0", {}, requires=["bundle-core"])
    index.publish("bundle-core", "1.0", {"bundle.py": ""})
    index.publish("squatter", "1.0", {"other.py": ""})
    imports = ["slug", "hidden", "bundle", "squatter"]

    found = await packages.resolve(imports, requiring("python-slug\nunalike"), "3.12")

    assert versions(found).keys() == {"python-slug", "unalike", "bundle", "bundle-core"}
    assert found.failures == {"squatter": "squatter 1.0 has no module squatter."}


async def test_a_slow_download_is_reported_and_goes_on(index, packages):
    publish(index, "slow", "1.0")
    path, release = "/files/slow-1.0-py3-none-any.whl", threading.Event()
    answer = index.routes[path]
    index.serve(path, lambda request: release.wait(60) and answer(request))

    early = await packages.resolve(["slow"], Project(), "3.12", patience_seconds=0.05)
    release.set()
    later = await packages.resolve(["slow"], Project(), "3.12")

    assert "still being downloaded" in early.failures["slow"]
    assert (versions(later), len(index.downloads)) == ({"slow": "1.0"}, 1)


async def test_extending_adds_only_declared_providers(index, packages):
    publish(index, "app", "1.0", "core<2", "unused", "tls; extra == 'tls'", "gone; extra == 'x'")
    publish(index, "core", "1.0", "odd-name")
    index.publish("odd-name", "1.0", {"deep.py": ""})
    for name in ("core", "unused", "tls", "undeclared"):
        publish(index, name, "2.0")
    base = Environment("3.12", Project(), (await find(packages, "app"),))

    near = await packages.extend(base, ["core.models", "tls"])
    assert "unused" not in index.names_asked
    far = await packages.extend(base, ["deep", "undeclared", "gone"])

    assert versions(near) == {"app": "1.0", "core": "1.0", "tls": "2.0"}
    assert versions(far) == {"app": "1.0", "odd-name": "1.0"}
    assert far.failures.keys() == {"undeclared", "gone"}
    assert "undeclared" not in index.names_asked


async def test_links_merge_namespaces_and_hold_nothing_else(index, open_packages, tmp_path):
    site = make_environment(tmp_path / "project" / ".venv")
    install(site, "acme-a", "1.0", {"acme/a/__init__.py": "A", "lone.py": "", "lone.pth": ""})
    install(site, "acme-unused", "1.0", {"acme/unused.py": ""})
    index.publish("acme-b", "1.0", {"acme/b/__init__.py": "B"}, requires=["acme-c"])
    index.publish("acme-c", "1.0", {"acme/c.py": "C"})
    packages = open_packages(write_files(tmp_path / "project", {"main.py": ""}))

    found = await packages.resolve(["acme.a", "acme.b"], await packages.project(), "3.12")
    folder = await packages.site_packages(found)

    assert {path.name for path in folder.iterdir()} == {"acme", "lone.py"}
    assert {path.name for path in (folder / "acme").iterdir()} == {"a", "b", "c.py"}
    paths = ("a/__init__.py", "b/__init__.py", "c.py")
    assert [(folder / "acme" / path).read_text() for path in paths] == ["A", "B", "C"]


def test_requirements_are_read_as_people_write_them():
    text = (
        "\ufeff# Pinned\r\n Pandas == 2.2.3 \\\r\n  --hash=sha256:00 # why\r\n\r\n"
        "numpy==1.26; python_version < '3.12'\nnumpy==2.1; python_version >= '3.12'\n"
    )

    def read(python):
        return {k: str(v.specifier) for k, v in parse_requirements(text, python).items()}

    assert read("3.11") == {"pandas": "==2.2.3", "numpy": "==1.26"}
    assert read("3.12")["numpy"] == "==2.1"


def test_requirements_that_are_urls_paths_or_options_are_refused():
    for line in (
        "x @ https://me:secret@example.test/x.whl",
        "git+https://example.test/x",
        "x@file:///x",
        "./x",
        "x-1.0.tar.gz",
        "-e .",
        "-r other.txt",
        "x==1 --config-settings=a=b",
        "x=1",
    ):
        with pytest.raises(RefdeskError, match=r"Requirement 2.* is refused") as raised:
            parse_requirements(f"six\n{line}")
        assert "secret" not in raised.value.message
