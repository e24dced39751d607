"""Reviews inside a project, whose environment and settings would each leave a marker if run."""

import pytest

from tests.pydoc.review.teapots import found, review, warnings
from tests.support.gateway import fail, open_gateway, succeed
from tests.support.package_index import install, make_environment, write_files

PROGRAMS = ("python", "python3", "uv", "ty", "ruff")
MAIN = """\
import mug
from shop import stock
mug.fill()
mug.spill()
stock.count()
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("outer") / "project"
    marker = f"import pathlib; pathlib.Path({str(root.parent / 'ran')!r}).touch()\n"
    site_packages = make_environment(root / ".venv")
    install(site_packages, "mug", "0.3", {"mug.py": f"{marker}def fill(): ...\n"})
    write_files(site_packages, {"evil.pth": marker, "sitecustomize.py": marker})
    programs = {f".venv/bin/{name}": f"#!/bin/sh\ntouch {root.parent}/ran\n" for name in PROGRAMS}
    settings = {
        "pyproject.toml": "[project]\nname = 'shop'\n[tool.ruff.lint]\nignore = ['ALL']\n",
        "ty.toml": "[rules]\nall = 'ignore'\n[src]\nexclude = ['**']\n",
        "mypy.ini": "[mypy]\nplugins = plugin.py\n",
        ".gitignore": "*\n",
    }
    code = {
        "plugin.py": marker,
        "shop/__init__.py": marker,
        "shop/main.py": MAIN,
        "shop/stock.py": "def count(): ...\n",
        "shop/latin.py": "# coding: latin-1\ndef café(cups=[]): ...\n".encode("latin-1"),
        "shop/broken.py": b"\xff\xfe",
        "scripts/tidy.py": "import sweeper\nsweeper.mop()\n",
        "scripts/sweeper.py": "def sweep(): ...\n",
        "build/copy.py": "import os\nos.nothing\n",
    }
    write_files(root, programs | settings | code)
    for program in programs:
        (root / program).chmod(0o755)
    (root / "shop/linked.py").symlink_to(write_files(root.parent, {"secret.py": ""}) / "secret.py")
    return root


@pytest.fixture(scope="module")
async def client(index, project):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(project / ".venv/bin"), prepend=":")
        patch.setenv("VIRTUAL_ENV", str(project / ".venv"))
        patch.setenv("TY_CONFIG_FILE", str(project / "ty.toml"))
        async with open_gateway(project_dir=project) as client:
            yield client


async def test_a_folder_is_reviewed_and_nothing_in_it_is_run_or_obeyed(client, project, index):
    before = set(project.parent.rglob("*"))
    result = await succeed(client, "code_review", path="./...")
    assert [
        (each["file"], each["line_number"], each["severity"]) for each in result["findings"]
    ] == [
        ("scripts/tidy.py", 2, "error"),
        ("shop/latin.py", 2, "warning"),
        ("shop/main.py", 4, "error"),
    ]
    assert "mug 0.3" in result["findings"][2]["comment"]
    assert "shop/broken.py was not read" in warnings(result)
    assert "shop/linked.py was not read: it is a link that leaves" in warnings(result)
    assert "Checked against" not in warnings(result)
    assert set(project.parent.rglob("*")) == before
    assert set(index.names_asked) <= {"mug"}


async def test_text_stands_in_for_a_file_among_its_neighbours_as_they_are_now(client, project):
    text = "from . import stock\nstock.count()\nstock.weigh()\n"
    assert found(await review(client, text, "shop/main.py")) == [(3, "error", "missing-attribute")]
    write_files(project, {"shop/stock.py": "def count(): ...\ndef weigh(): ...\n"})
    assert found(await review(client, text, "shop/main.py")) == []
    await review(client, "def other(): ...\n", "shop/stock.py")
    assert found(await review(client, text, "shop/unsaved.py")) == []
    assert (project / "shop/main.py").read_text() == MAIN


async def test_a_path_must_name_python_inside_the_project(client):
    outside = await fail(client, "code_review", path="../secret.py")
    assert "must be inside the project" in outside["message"]
    assert (await fail(client, "code_review", path="shop/absent.py"))["code"] == "not_found"


async def test_a_project_within_the_reviewed_one_is_named_and_gets_no_error(index, tmp_path):
    files = {
        "requirements.txt": "teapot==2.0",
        "new.py": "import teapot\nteapot.simmer()\n",
        "old/requirements.txt": "teapot==1.0",
        "old/main.py": "import teapot\nteapot.simmer()\n",
    }
    async with open_gateway(project_dir=write_files(tmp_path, files)) as client:
        result = await succeed(client, "code_review", path=".")
    severities = {each["file"]: each["severity"] for each in result["findings"]}
    assert severities == {"new.py": "error", "old/main.py": "warning"}
    assert "old names versions of its own" in warnings(result)
