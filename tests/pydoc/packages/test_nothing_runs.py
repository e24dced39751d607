"""No code of a package or of a project runs. Each trap would leave a marker of its own name."""

import os
import subprocess
import sys

import pytest

from tests.support.gateway import fail, open_gateway, succeed
from tests.support.package_index import PackageIndex, install, make_environment, write_files

CODE = "import {0}\n\n{0}.boil()\n{0}.freeze()\n"
# Modules that our child processes import, or that Python itself does as it starts.
SHADOWS = ("json", "pydantic", "tree_sitter", "refdesk/__init__", "sitecustomize", "usercustomize")
PROGRAMS = ("python", "python3", "ty", "ruff")
# Sets off each trap in Python as an installer, an interpreter or a plugin's host would.
SET_OFF = """
import configparser, importlib, importlib.metadata, os, runpy, site, sys, tomllib
site_packages, source, project = sys.argv[1:]
site.addsitedir(site_packages)
site.execsitecustomize()
import kettle
for entry in importlib.metadata.entry_points(group="pytest11"):
    entry.load()
sys.path += [source, project]
runpy.run_path(f"{source}/setup.py")
with open(f"{source}/pyproject.toml", "rb") as file:
    importlib.import_module(tomllib.load(file)["build-system"]["build-backend"])
(settings := configparser.ConfigParser()).read(f"{project}/mypy.ini")
importlib.import_module(settings["mypy"]["plugins"])
for name in os.listdir(project):
    if name.endswith(".py") or name in ("refdesk", "tea"):
        path = f"{project}/{name}"
        runpy.run_path(path if name.endswith(".py") else f"{path}/__init__.py")
"""


class Traps:
    def __init__(self, folder):
        self.markers = folder / "markers"
        self.markers.mkdir()
        self.project = folder / "project"

    @property
    def fired(self):
        return {path.name for path in self.markers.iterdir()}

    def line(self, name):
        return f"import os; os.close(os.open({str(self.markers / name)!r}, os.O_CREAT))\n"

    def module(self):
        return f'{self.line("import")}def boil() -> None:\n    """Heats the water."""\n'

    def wheel(self, name):
        return {
            f"{name}/__init__.py": self.module(),
            f"{name}/plugin.py": self.line("entry point"),
            f"{name}-1.0.dist-info/entry_points.txt": f"[pytest11]\n{name} = {name}.plugin\n",
            f"{name}.pth": self.line("pth"),
            "sitecustomize.py": self.line("sitecustomize"),
        }

    def source(self, name):
        return {
            f"{name}/__init__.py": self.module(),
            "setup.py": self.line("setup.py"),
            "backend.py": self.line("backend"),
            "pyproject.toml": '[build-system]\nrequires = []\nbuild-backend = "backend"\n'
            'backend-path = ["."]\n',
        }

    def make_project(self):
        """Gives its site-packages."""
        files = self.source("tea") | {f"{name}.py": self.line("shadow") for name in SHADOWS}
        files |= {
            "conftest.py": self.line("conftest.py"),
            "checker_plugin.py": self.line("mypy plugin"),
            "mypy.ini": "[mypy]\nplugins = checker_plugin\n",
            "ty.toml": '[environment]\npython = ".venv/bin/python"\n[rules]\nall = "ignore"\n',
            "requirements.txt": "-e .\nspout==1.0\n",
            "main.py": "import spout\nimport tea\n" + CODE.format("kettle"),
        }
        site_packages = make_environment(write_files(self.project, files) / ".venv")
        install(site_packages, "kettle", "1.0", self.wheel("kettle"))
        for name in PROGRAMS:
            script = f"#!/bin/sh\n: > '{self.markers / name}'\n"
            write_files(self.project, {f".venv/bin/{name}": script})
            (self.project / ".venv/bin" / name).chmod(0o755)
        return site_packages


@pytest.fixture
def traps(tmp_path):
    return Traps(tmp_path)


def test_the_traps_fire_when_their_code_is_run(traps, tmp_path):
    site_packages = traps.make_project()
    (traps.project / "main.py").unlink()
    source = write_files(tmp_path / "source", traps.source("spout"))

    arguments = [site_packages, source, traps.project]
    subprocess.run([sys.executable, "-I", "-S", "-c", SET_OFF, *arguments], check=True)
    for name in PROGRAMS:
        subprocess.run([traps.project / ".venv/bin" / name], check=True)

    in_packages = {"import", "entry point", "pth", "sitecustomize", "setup.py", "backend"}
    assert traps.fired == {*in_packages, "shadow", "conftest.py", "mypy plugin", *PROGRAMS}


async def test_lookups_and_reviews_set_off_no_trap(traps, tmp_path, monkeypatch):
    """The server works inside the project, with its environment active."""
    traps.make_project()
    with PackageIndex() as index, index.as_default(), monkeypatch.context() as patch:
        index.publish("urn", "1.0", traps.wheel("urn"), requires=["spout"])
        index.publish_source("spout", "0.9", traps.source("spout"))
        index.publish_source("spout", "1.0", traps.source("spout"))
        patch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        patch.setenv("VIRTUAL_ENV", str(traps.project / ".venv"))
        patch.setenv("PATH", str(traps.project / ".venv/bin"), prepend=os.pathsep)
        patch.chdir(traps.project)
        async with open_gateway(project_dir=traps.project) as client:
            # From the index as a wheel and as source, from the environment, and the project's own.
            for name in ("urn", "spout", "kettle", "tea"):
                answer = await succeed(
                    client, "pydoc", package_path=name, symbol_name="boil", source=True
                )
                assert "Heats the water." in str(answer)
            await succeed(client, "pydoc", package_path="spout", since="0.9")
            sent = "import spout\n" + CODE.format("urn")
            for arguments in ({"path": "main.py"}, {"file_content": sent, "filename": "sent.py"}):
                review = await succeed(client, "code_review", **arguments)
                errors = [each for each in review["findings"] if each["severity"] == "error"]
                assert ["freeze" in each["comment"] for each in errors] == [True], review
            local = f"spout @ {traps.project.as_uri()}"
            error = await fail(client, "code_review", **arguments, requirements=local)
            assert "is refused" in error["message"]

    assert traps.fired == set()
    assert "tea" not in index.names_asked
