"""`refdesk review` for Python: what it sends, and what it prints."""

import pytest

from refdesk.cli.client import reviews
from refdesk.cli.client.reading import UnreadableFile
from refdesk.cli.parser import parse
from refdesk.common.settings import Settings
from tests.cli.running import TOKEN, run_refdesk
from tests.cli.test_go_commands import places_of_errors
from tests.support.package_index import write_files

PROJECT = {
    "pyproject.toml": '[project]\nname = "shop"\nversion = "1"\n',
    "src/shop/__init__.py": "",
    "src/shop/web/__init__.py": "",
    "src/shop/web/views.py": "from ..store import (  # Both (really).\r\n    cart,\r\n)\r\n\r\n"
    "cart.empty()\r\n",
    "src/shop/store/__init__.py": "",
    "src/shop/store/cart.py": "import shop.prices\n\nTOTAL = shop.prices.FREE\n",
    "src/shop/prices.py": "FREE = 0\n",
    "src/shop/unused.py": "",
}


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(write_files(tmp_path, PROJECT))
    return tmp_path


def calls(command):
    options = parse(["review", *command.split()])
    return [reviews.arguments(Settings(), options, each) for each in reviews.subjects(options)]


@pytest.mark.parametrize("is_remote", [False, True])
def test_a_folder_is_reviewed_among_the_projects_modules(project, gateway, web, is_remote):
    server = ["--server", gateway.url] if is_remote else []
    # Without Go, a review that built its analyzers or asked its service would fail.
    settings = web.settings | {"PATH": "/nowhere", "REFDESK_TOKEN": TOKEN}
    done = run_refdesk("review", "web/...", *server, cwd=project / "src/shop", **settings)
    assert (done.returncode, places_of_errors(done)) == (1, ["web/views.py:5"]), done


def test_a_server_is_sent_what_is_imported_and_what_names_versions(project):
    write_files(project, {"uv.lock": "", "more.txt": "\ufeffclick==8.1.7\r\n"})
    flags = "--server http://127.0.0.1:1 --requirements more.txt --requirements rich<14"
    (sent,) = calls(f"src/shop/web/views.py {flags}")
    context = {file["path"] for file in sent["files"] if file.get("context")}
    assert context == {*PROJECT, "uv.lock"} - {"src/shop/web/views.py", "src/shop/unused.py"}
    assert sent["requirements"].split() == ["click==8.1.7", "rich<14"]


def test_a_tree_with_go_is_go_unless_a_flag_asks_for_python(project, capsys):
    write_files(project, {"go.mod": "module example.com/a\n", "tool/a.go": "package a\n"})
    assert calls("./...") == [{"path": str(project / "tool")}]
    assert "--python-version" in capsys.readouterr().err
    assert [call["path"] for call in calls("./... --python-version 3.12")] == [str(project)]
    assert "Go files are not reviewed" in capsys.readouterr().err


def test_a_tree_that_is_too_large_is_reviewed_in_parts(project):
    write_files(project, {f"big/{part}/m{n}.py": "" for part in "ab" for n in range(251)})
    assert [call["path"] for call in calls("big")] == [str(project / "big" / x) for x in "ab"]


def test_files_are_read_in_the_encoding_that_they_declare(project):
    write_files(project, {"old.py": b"# coding: latin-1\nA = '\xe9'\n", "bad.py": b"A = '\xe9'\n"})
    (sent,) = calls("old.py --server http://127.0.0.1:1")
    assert "é" in sent["files"][0]["content"]
    with pytest.raises(UnreadableFile, match=r"bad\.py: not UTF-8"):
        calls("bad.py --server http://127.0.0.1:1")
