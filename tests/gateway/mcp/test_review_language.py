"""Which service gets a review. Both are mocks here, each of which answers with its own name."""

import json

import pytest

from tests.support.gateway import fail, open_gateway, succeed
from tests.support.origin import Origin, Reply
from tests.support.package_index import write_files

PROJECT = {
    "go.mod": "module example.com/app\n",
    "pyproject.toml": "",
    "both/a.go": "",
    "both/a.py": "",
    "go/a.go": "",
    "go/.venv/a.py": "",
    "go/env/pyvenv.cfg": "",
    "go/env/a.py": "",
    "go/build/lib/a.py": "",
    "python/deep/A.PYI": "",
    "above/a.py": "",
    "above/tool/a.go": "",
    "named.py/a.go": "",
}
PYTHON_LEFT, GO_LEFT = "the Python files were not reviewed", "the Go files were not reviewed"


def files(*names, context=()):
    return [{"path": name, "content": "x", "context": name in context} for name in names]


@pytest.fixture(scope="module")
def services():
    with Origin() as go, Origin() as python:
        go.serve("/review", Reply.json({"findings": [], "model": "Go"}))
        python.serve("/review", Reply.json({"findings": [], "model": "Python"}))
        yield python, {"GODOC_URL": go.url, "PYDOC_URL": python.url, "EXTRACTOR_URL": go.url}


@pytest.fixture(scope="module")
async def client(services, tmp_path_factory):
    folder = write_files(tmp_path_factory.mktemp("above"), {"outside/a.py": ""})
    project = write_files(folder / "project", PROJECT)
    async with open_gateway(project_dir=project, **services[1]) as client:
        yield client


@pytest.mark.parametrize(
    ("arguments", "language", "warning"),
    [
        ({"file_content": "x := 1"}, "Go", ""),
        ({"file_content": "s := `\nimport os\ndef f():\n`"}, "Go", ""),
        ({"file_content": 'import f "fmt"\n/*\nclass A:\n*/'}, "Go", ""),
        ({"file_content": "x = 1", "filename": ' "Pkg\\A.PY" '}, "Python", ""),
        ({"file_content": "x = 1", "filename": "a.pyi", "go_version": "1.22"}, "Python", "ignored"),
        ({"file_content": "x", "filename": "a.go", "requirements": "rich"}, "Go", "ignored"),
        ({"file_content": "x = 1", "requirements": "rich"}, "Python", ""),
        ({"file_content": "x = 1", "requirements": [], "python_version": " "}, "Go", ""),
        ({"file_content": "package p", "python_version": "3.12"}, "Go", "ignored"),
        ({"files": files("a.py", "pyproject.toml")}, "Python", ""),
        ({"files": files("a.py", "a.go", context=["a.go"])}, "Python", ""),
        ({"files": files("a.py", "a.go")}, "Go", PYTHON_LEFT),
        ({"files": files("a.py", "a.go"), "python_version": "3.12"}, "Python", GO_LEFT),
        ({"files": files("a.go"), "python_version": "3.12"}, "Go", "ignored"),
        ({"path": "./..."}, "Go", PYTHON_LEFT),
        ({"path": "both"}, "Go", PYTHON_LEFT),
        ({"path": "both", "requirements": "rich"}, "Python", GO_LEFT),
        ({"path": "both/a.py"}, "Python", ""),
        ({"path": "go/..."}, "Go", ""),
        ({"path": "python"}, "Python", ""),
        ({"path": "above"}, "Python", GO_LEFT),
        ({"path": "named.py"}, "Go", ""),
        ({"path": "../outside"}, "Go", ""),
        ({"path": "x" * 5000}, "Go", ""),
    ],
)
async def test_the_language_is_chosen(client, arguments, language, warning):
    result = await succeed(client, "code_review", **arguments)
    assert result["model"] == language
    assert [warning in each for each in result.get("warnings", ())] == [True] * bool(warning)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"file_content": "\ufeff# Uses `os`.\r\nimport os\r\n"}, "'filename'"),
        ({"file_content": "```\nasync def f():\n    pass\n```"}, "'filename'"),
        ({"file_content": "x", "filename": "a.rs"}, "Only Go and Python"),
        ({"files": files("a.rs")}, ".go, .py or .pyi"),
        ({"file_content": "x", "requirements": ["rich", 1]}, "must be a string"),
    ],
)
async def test_what_is_neither_is_refused(client, arguments, cause):
    error = await fail(client, "code_review", **arguments)
    assert error["code"] == "tool_error" and cause in error["message"]


async def test_python_arguments_are_taken_as_clients_send_them(client, services):
    for version, meant in ((3.10, "3.10"), (3.12, "3.12")):
        given = {"requirements": ["rich==14.0", "click"], "python_version": version}
        await succeed(client, "code_review", file_content="x = 1", **given)
        sent = json.loads(services[0].requests[-1].body)
        assert (sent["requirements"], sent["python_version"]) == ("rich==14.0\nclick", meant)


async def test_without_a_project_a_path_points_to_files(services):
    async with open_gateway(**services[1]) as client:
        error = await fail(client, "code_review", path="a.py")
    assert error["code"] == "tool_error" and "'files'" in error["message"]
