"""`refdesk godoc` and `refdesk review`, with the real Go."""

import json

import pytest

from tests.cli.running import TOKEN
from tests.godoc.calls import write
from tests.support.tour import INVENTED_API

RANGE_OVER_INT = "package p\n\nfunc Spin() {\n\tfor range 3 {\n\t}\n}\n"


def places_of_errors(done):
    return [line.split(": error: ")[0] for line in done.stdout.splitlines() if ": error: " in line]


def test_godoc_prints_a_symbol_or_the_nearest_real_one(refdesk):
    found = refdesk("godoc", "strings", "Cut")
    assert found.returncode == 0
    assert "func Cut(s, sep string)" in found.stdout
    missed = refdesk("godoc", "strings", "Contians")
    assert (missed.returncode, missed.stdout) == (1, "")
    assert "Contains" in missed.stderr


def test_review_names_file_and_line_and_exits_1_on_an_error(refdesk, tmp_path):
    (tmp_path / "bad.go").write_bytes(INVENTED_API.replace("\n", "\r\n").encode("utf-8-sig"))
    (tmp_path / "good.go").write_text(RANGE_OVER_INT)
    done = refdesk("review", "bad.go", "good.go", "-", stdin="\n" + INVENTED_API)
    assert done.returncode == 1
    assert places_of_errors(done) == ["bad.go:5", "-:6"]
    assert "HasPrefix" in done.stdout
    assert "good.go: The model review did not run" in done.stderr


def test_a_lesser_finding_is_printed_but_exits_0(refdesk):
    done = refdesk("review", "-", stdin="package p\n\nvar   Depth = 3\n")
    assert done.returncode == 0
    assert done.stdout.startswith("-:3: style: ")


def test_each_file_is_judged_by_its_nearest_go_mod(refdesk, tmp_path):
    (tmp_path / "go.mod").write_text("module example.com/new\n\ngo 1.24\n")
    (tmp_path / "old/deep").mkdir(parents=True)
    (tmp_path / "old/go.mod").write_text("module example.com/old\n\ngo 1.21\n")
    for name in ("a.go", "old/deep/b.go"):
        (tmp_path / name).write_text(RANGE_OVER_INT)
    assert places_of_errors(refdesk("review", "a.go", "old/deep/b.go")) == ["old/deep/b.go:4"]
    assert places_of_errors(
        refdesk("review", "../a.go", "-", cwd=tmp_path / "old", stdin=RANGE_OVER_INT)
    ) == ["-:4"]
    assert places_of_errors(refdesk("review", "a.go", "--go-mod", "old/go.mod")) == ["a.go:4"]


def test_json_is_a_line_for_each_file_and_a_refused_file_stops_no_other(refdesk, tmp_path):
    (tmp_path / "binary.go").write_text("\0")
    (tmp_path / "bad.go").write_text(INVENTED_API)
    done = refdesk("review", "--json", "binary.go", "bad.go")
    binary, bad = map(json.loads, done.stdout.splitlines())
    assert (binary["file"], binary["error"]["code"]) == ("binary.go", "tool_error")
    assert (bad["file"], bad["findings"][0]["line_number"]) == ("bad.go", 5)
    assert done.returncode == 2


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("gone.go", "gone.go: No such file"),
        ("empty", "has no Go files"),
        ("-", "stdin is empty"),
        ("wide.go", "wide.go:1: not UTF-8"),
    ],
)
def test_a_file_that_cannot_be_read_is_named(refdesk, tmp_path, name, complaint):
    (tmp_path / "wide.go").write_text(INVENTED_API, encoding="utf-16")
    (tmp_path / "empty").mkdir()
    done = refdesk("review", name)
    assert done.returncode == 2
    assert complaint in done.stderr


@pytest.fixture
def service(tmp_path):
    files = {
        "web/s.go": 'package web\n\nimport "net/http"\n\ntype Server struct{ C *http.Client }\n',
        "web/h.go": 'package web\n\nfunc (s *Server) F() { s.C.Fetch("x") }\n',
    }
    return write(tmp_path, files)


def test_files_outside_a_module_are_reviewed_as_their_package(refdesk, service):
    done = refdesk("review", "h.go", "s.go", cwd=service / "web")
    assert (done.returncode, places_of_errors(done)) == (1, ["h.go:3"])


@pytest.mark.parametrize("is_remote", [False, True])
def test_a_tree_is_reviewed_with_the_packages_that_it_imports(refdesk, service, gateway, is_remote):
    main = 'package main\n\nimport "example.com/app/web"\n\nfunc main() { web.Run() }\n'
    write(service, {"go.mod": "module example.com/app\n\ngo 1.24\n", "cmd/main.go": main})
    done = refdesk(
        "review", "./...", *(["--server", gateway.url] if is_remote else []), REFDESK_TOKEN=TOKEN
    )
    assert places_of_errors(done) == ["cmd/main.go:5", "web/h.go:3"]
