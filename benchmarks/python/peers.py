"""Plain ty and mypy, given the scratch environment."""

import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path

from refdesk.pydoc.programs import find_program

# ty's rules on whether an import, a member or an argument exists.
API_RULES = (
    "import-not-found",
    "missing-argument",
    "missing-attribute",
    "missing-module-member",
    "no-matching-overload",
    "too-many-positional-arguments",
    "unknown-argument",
)
UNFINISHED = "unfinished"
# As long as a review gives it.
_TY_SECONDS = 45


def run_ty(material, folder):
    """Each finding's path, line and rule. ty never finishes some files, so each has a limit."""
    command = [find_program("ty"), "check", "--exit-zero", "--output-format", "gitlab"]
    command += ["--python", material.python.parents[1], "--python-version", material.python_version]

    def check(name):
        try:
            done = subprocess.run(
                [*command, name], cwd=folder, capture_output=True, check=True, timeout=_TY_SECONDS
            )
        except subprocess.TimeoutExpired:
            return [(name, 0, UNFINISHED)]
        return [
            (place["path"], place["positions"]["begin"]["line"], finding["check_name"])
            for finding in json.loads(done.stdout)
            for place in [finding["location"]]
        ]

    with ThreadPoolExecutor(2) as pool:
        names = (each.name for each in Path(folder).iterdir())
        return [finding for found in pool.map(check, names) for finding in found]


def run_mypy(material, folder):
    """It is told to check unannotated functions too. That a package has no types is no finding."""
    command = [sys.executable, "-m", "mypy", "--output", "json", "--check-untyped-defs"]
    command += ["--disable-error-code", "import-untyped", "--explicit-package-bases"]
    command += ["--python-executable", material.python, "--python-version", material.python_version]
    done = subprocess.run([*command, "."], cwd=folder, capture_output=True, text=True)
    assert done.returncode < 2, done.stdout + done.stderr
    findings = map(json.loads, filter(None, done.stdout.splitlines()))
    return [
        (finding["file"], finding["line"], finding["code"])
        for finding in findings
        if finding["severity"] == "error"
    ]


def findings(material, peer, files):
    """For each pair of a name and a text, its findings' lines and rules. Each file is alone."""

    def check():
        found = [[] for _ in files]
        with tempfile.TemporaryDirectory() as folder:
            for number, (name, text) in enumerate(files):
                path = Path(folder, f"file_{number}", name)
                path.parent.mkdir(parents=True)
                path.write_text(text)
            for path, line, rule in {"ty": run_ty, "mypy": run_mypy}[peer](material, folder):
                found[int(Path(path).parts[0].removeprefix("file_"))].append((line, rule))
        return found

    return material.cached(peer, (files, version(peer), Path(__file__).read_text()), check)
