"""A set of pinned packages, and the scratch environment in which they are really run.

refdesk never sees that environment. What it gives is kept in the user's cache folder.
"""

import ast
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from functools import cache, cached_property
from pathlib import Path

from packaging.utils import canonicalize_name
from platformdirs import user_cache_path

from refdesk.pydoc.programs import PYTHON_VERSIONS

STANDARD = "std"
_HERE = Path(__file__).parent


class Material:
    """One folder's material.toml, requirements.txt and cases.txt."""

    def __init__(self, name):
        self.folder = _HERE / name
        self.settings = tomllib.loads((self.folder / "material.toml").read_text())
        self.modules = self.settings["modules"]
        self.requirements = self.folder / "requirements.txt"
        self.pins = dict(line.split("==") for line in self.requirements.read_text().split())
        self.python_version, self._interpreter = _newest_python()
        key = _digest(self.pins, self.python_version)
        self.cache = user_cache_path("refdesk") / "bench-python" / f"{name}-{key}"

    @cached_property
    def python(self):
        """The scratch environment's interpreter."""
        environment, marker = self.cache / "environment", self.cache / "installed"
        if not marker.exists():
            uv("venv", "--clear", "--python", self._interpreter, environment)
            wheels = ("--only-binary", ":all:", "--requirements", self.requirements)
            uv("pip", "install", "--python", environment, *wheels)
            marker.touch()
        return environment / "bin" / "python"

    def probe(self, task, argument):
        """Runs a function of probe.py in the scratch environment."""
        with tempfile.TemporaryDirectory() as folder:
            answer = Path(folder, "answer.json")
            command = [self.python, "-I", _HERE / "probe.py", task, answer]
            done = subprocess.run(
                command, input=json.dumps(argument), cwd=folder, capture_output=True, text=True
            )
            assert answer.exists(), done.stderr
            return json.loads(answer.read_text())

    def cached(self, name, inputs, compute):
        """`inputs` is all that the result depends on, besides the environment and probe.py."""
        path = self.cache / f"{name}-{_digest(inputs, (_HERE / 'probe.py').read_text())}.json"
        if not path.exists():
            result = json.dumps(compute())
            path.write_text(result)
        return json.loads(path.read_text())

    @cached_property
    def oracle(self):
        """For each package, what `probe.describe` says about its modules."""
        return self.cached("oracle", self.modules, lambda: self.probe("describe", self.modules))

    @cached_property
    def providers(self):
        """From each top-level import to its distributions. Standard modules have none."""
        return self.cached("providers", None, lambda: self.probe("providers", None))

    def package_path(self, package, module):
        version = self.python_version if package == STANDARD else self.pin(package)
        return f"{module}@{version}"

    def pin(self, distribution):
        return self.pins[canonicalize_name(distribution)]

    def review_arguments(self, filename, text):
        """Pins the distributions that the text imports."""
        names = sorted({name for top in imported(text) for name in self.providers.get(top, ())})
        return {
            "file_content": text,
            "filename": filename,
            "requirements": "\n".join(f"{name}=={self.pin(name)}" for name in names),
            "python_version": self.python_version,
        }


def imported(text):
    """The top-level modules of a file's absolute imports."""
    return {top for node in ast.walk(ast.parse(text)) for top in imported_by(node)}


def imported_by(node):
    if isinstance(node, ast.Import):
        return {alias.name.partition(".")[0] for alias in node.names}
    if isinstance(node, ast.ImportFrom) and not node.level:
        return {node.module.partition(".")[0]}
    return set()


def uv(*arguments):
    command = [Path(sys.executable).with_name("uv"), "--quiet", *arguments]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def _digest(*values):
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:12]


@cache
def _newest_python():
    """The newest that refdesk knows, on PATH or from pyenv."""
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    own_version = f"3.{sys.version_info.minor}"
    for version in reversed(PYTHON_VERSIONS):
        if version == own_version:
            break
        name = f"python{version}"
        for path in (*sorted(pyenv.glob(f"versions/{version}.*/bin/{name}")), shutil.which(name)):
            # pyenv leaves commands on PATH that only say which version to select.
            if path and subprocess.run([path, "-V"], capture_output=True).returncode == 0:
                return version, path
    return own_version, sys.executable
