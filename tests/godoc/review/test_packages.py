"""Whole packages, sent as `files`."""

import pytest

from tests.godoc.calls import found, lines, places, review, review_files, warnings
from tests.support.gateway import fail, open_gateway, succeed
from tests.support.gemini import findings_reply

GO_MOD = "module example.com/app\n\ngo 1.24\n"
SERVER = 'package app\n\nimport "net/http"\n\ntype Server struct{ C *http.Client }\n'
HANDLER = 'package app\n\nfunc (s *Server) F() { s.C.Fetch("x") }\n'
TOKENS = "package tok\n\nfunc Next() int { return 1 }\n"


async def test_an_error_that_only_a_sibling_shows(connect):
    async with connect() as client:
        result = await review_files(client, {"h.go": HANDLER, "s.go": SERVER})
    assert places(result) == places(result, severity="error") == ["h.go:3"]


async def test_an_unknown_name_is_an_error_with_the_real_one():
    files = {
        "a.go": "package app\n\nfunc A() int { return loadConfg() }\n",
        "b.go": "package app\n\nfunc loadConfig() int { return 1 }\n",
        "c.go": "package app\n\nvar C = strings.ToUpper\n",
    }
    async with open_gateway() as client:
        result = await review_files(client, files)
    misspelt, unimported = found(result, severity="error")
    assert "loadConfig" in misspelt["suggestion"] and "strings" in unimported["suggestion"]
    assert "Unverified" not in warnings(result)


@pytest.mark.parametrize(
    "code",
    [
        "type ID int\nfunc F(a ID, b int) bool { return a == b }",
        "var _ = 1\nfunc F(w http.ResponseWriter) { http.Redirect(w, msg) }",
        'var _ = helper()\nfunc F() error { return "invalid type" }',
    ],
)
async def test_what_no_other_file_could_mend_is_an_error_in_a_lone_one(code):
    async with open_gateway() as client:
        assert lines(await review(client, code), severity="error") == [2]


async def test_files_as_people_name_and_save_them():
    saved = {
        ".\\web\\h.GO": "\ufeff" + HANDLER.replace("\n", "\r\n"),
        " web//s.go ": SERVER,
        "README.md": "# App\n",
    }
    async with open_gateway() as client:
        assert places(await review_files(client, saved)) == ["web/h.go:3"]


async def test_packages_import_one_another_by_gos_rules():
    def importing(name, path, use="Next"):
        return f'package {name}\n\nimport p "example.com/app/{path}"\n\nvar Next = p.{use}\n'

    files = {
        "auth/internal/tok/tok.go": TOKENS,
        "auth/a.go": importing("auth", "auth/internal/tok", "Nope"),
        "web/web.go": importing("web", "auth/internal/tok"),
        "x/x.go": importing("x", "y"),
        "y/y.go": importing("y", "x"),
    }
    async with open_gateway() as client:
        result = await review_files(client, files | {"go.mod": GO_MOD})
        implied = await review_files(client, files)
    said = {each["file"]: each["comment"] for each in found(result, severity="error")}
    assert "Nope" in said["auth/a.go"] and "internal" in said["web/web.go"]
    assert "cycle" in said["y/y.go"]
    assert places(implied, severity="error") == places(result, severity="error")


async def test_a_package_that_was_not_sent_is_unverified_and_context_is_not_reviewed():
    code = 'package app\n\nimport "example.com/app/tok"\n\nvar N = tok.Nope()\n'
    files = [{"path": "a.go", "content": code}, {"path": "go.mod", "content": GO_MOD}]
    context = {"path": "tok/tok.go", "content": TOKENS + "var   Ugly int\n", "context": True}
    async with open_gateway() as client:
        alone = await succeed(client, "code_review", files=files)
        together = await succeed(client, "code_review", files=[*files, context])
    assert places(alone) == places(alone, principle="Unverified import") == ["a.go:3"]
    assert places(together) == places(together, severity="error") == ["a.go:5"]


async def test_tests_tags_and_platforms_are_each_checked_as_they_are_built():
    files = {
        "go.mod": GO_MOD,
        "a.go": "package app\n\nfunc Run() string { return name() }\n",
        "a_other.go": '//go:build !windows\n\npackage app\n\nfunc name() string { return "" }\n',
        "a_windows.go": "package app\n\nfunc name() string { return 1 }\n",
        "a_test.go": "package app\n\nvar Name = name\n",
        "b_test.go": 'package app_test\n\nimport "example.com/app"\n\nvar _ = app.Name\n',
        "slow.go": "//go:build slow\n\npackage app\n\nfunc Slow(x int) { x = x }\n",
        "gen.go": "//go:build ignore\n\npackage main\n\nfunc main() {}\n",
    }
    async with open_gateway() as client:
        result = await review_files(client, files)
    assert places(result, severity="error") == ["a_windows.go:3"]
    assert places(result, source="vet") == ["slow.go:5"]


async def test_a_helper_named_like_a_test_does_not_stop_the_analyzers():
    code = 'package p\n\nimport "testing"\n\n'
    code += "func TestServer(t *testing.T, addr string) { addr = addr }\n"
    async with open_gateway() as client:
        lone = await review(client, code)
        named = await review_files(client, {"helper.go": code})
        as_test = await review_files(client, {"helper_test.go": code})
    for result in (lone, named):
        assert lines(result, source="vet") == [5] and "vet" not in warnings(result)
    assert "wrong signature" in found(as_test, severity="error")[0]["comment"]


async def test_a_broken_package_does_not_stop_the_analyzers_on_another():
    files = {
        "a/a.go": "package a\n\nvar A int = b\n",
        "b/b.go": "package b\n\nfunc B(x int) { x = x }\n",
    }
    async with open_gateway() as client:
        result = await review_files(client, files)
    assert places(result, source="vet") == ["b/b.go:3"]
    assert "did not run on a/a.go: its package does not compile" in warnings(result)


async def test_the_model_sees_the_package_and_its_findings_keep_their_file(gemini):
    remarks = [{"file": name, "line_number": 3} for name in ("h.go", "s.go", "invented.go")]
    gemini.replies = [findings_reply(*remarks)]
    files = [
        {"path": "web/h.go", "content": "package app\n\nfunc (s *Server) F() {}\n"},
        {"path": "web/s.go", "content": SERVER, "context": True},
    ]
    async with open_gateway(**gemini.settings) as client:
        result = await succeed(client, "code_review", files=files)
    prompt = gemini.requests[0]["contents"][0]["parts"][0]["text"]
    assert 'File "web/s.go" (context)' in prompt and "type Server struct" in prompt
    assert places(result, source="model") == ["web/h.go:3"]


async def test_files_past_the_models_size_are_named(gemini):
    gemini.replies = [findings_reply()]
    files = {f"{name}.go": "package p\n\n" + f"// {'x' * 996}\n" * 400 for name in "abcdefghijkl"}
    async with open_gateway("remote", **gemini.settings) as client:
        result = await review_files(client, files)
    assert "so it did not see b.go, c.go" in warnings(result)


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        ({"files": [{"path": "../a.go", "content": ""}]}, "tool_error", "module's root"),
        ({"files": [{"path": "/a.go", "content": ""}]}, "tool_error", "module's root"),
        ({"files": [{"path": "a.go", "content": ""}] * 2}, "tool_error", "twice"),
        ({"files": [{"path": "a.rs", "content": ""}]}, "tool_error", "no Go file"),
        ({"files": [{"path": "a.go", "content": "x" * 5_300_000}]}, "too_large", "5 MB"),
        ({"file_content": "package p", "path": "a.go"}, "tool_error", "only one"),
        ({"file_content": "package p", "filename": "a.rs"}, "tool_error", "Only Go"),
        ({"path": "a.go"}, "tool_error", "only over stdio"),
    ],
)
async def test_bad_input_is_refused_with_its_cause(connect, arguments, code, cause):
    async with connect() as client:
        error = await fail(client, "code_review", **arguments)
    assert error["code"] == code and cause in error["message"]
