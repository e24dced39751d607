import subprocess
from pathlib import Path

import pytest

from tests.support.processes import environment, require
from tests.support.small_web import gateway as gateway
from tests.support.small_web import web as web

HERE = Path(__file__).parent


@pytest.fixture
def node(tmp_path):
    """Runs a script of this folder, which must succeed, in a home folder of its own."""
    if not (HERE / "node_modules").is_dir():
        pytest.skip("the npm packages are not installed: run make test-clients")

    def run(script, *arguments, stdin="", **settings):
        done = subprocess.run(
            [require("node"), HERE / script, *arguments],
            input=stdin,
            cwd=tmp_path,
            env=environment(HOME=tmp_path, **settings),
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    return run
