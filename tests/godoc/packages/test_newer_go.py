"""Code for a Go that may be newer than the installed one. These hold whichever that is."""

import pytest

from tests.godoc.calls import found, godoc, godoc_error, lines, review, warnings
from tests.support.gateway import open_gateway

GO_1_27 = """\
package p

import "strings"

type Box[T any] struct{ Value T }

func (b Box[T]) Map[U any](f func(T) U) Box[U] { return Box[U]{f(b.Value)} }

func Folder(b Box[string]) Box[string] {
	return b.Map(func(path string) string {
		folder, _, _ := strings.CutLast(path, "/")
		return folder
	})
}
"""


async def test_go_1_27_code_has_no_error(installed):
    async with open_gateway() as client:
        result = await review(client, GO_1_27, go_version="1.27")
        too_new = await review(client, GO_1_27, go_version="1.26")
    assert found(result, severity="error") == []
    assert (result["findings"] == []) == (installed.minor >= 27)
    assert 7 in lines(too_new, severity="error")


async def test_go_1_27_names_are_documented_or_in_doubt(installed):
    async with open_gateway() as client:
        if installed.minor >= 27:
            method = await godoc(client, "math/rand/v2", "Rand.N")
            assert method["signature"].startswith("func (r *Rand) N[Int ")
            assert (await godoc(client, "strings", "CutLast"))["added_in"] == "go1.27"
        else:
            error = await godoc_error(client, "strings@go1.27", "CutLast")
            assert "asks for Go 1.27" in error["message"]


MIXED = """\
package p

import (
	"example.com/shop"
	"net/http3"
	"strings"; "bufio"
	"sync"
)

var _ sync.Mutex

var _ = strings.NotYet
var _ = new(bufio.ReadWriter).NotYet
var _ = http3.Serve
var _ int = "text"
var _ = shop.Invented
var _ = shop.Cart{Invented: 1}
var _ = strings.Repeat("a")
"""
MODULE = "module m\nrequire example.com/shop v1.1.0\n"
MENDABLE, WRONG = [5, 12, 13], [15, 16, 17, 18]


@pytest.mark.parametrize(
    ("asker", "arguments", "files"),
    [
        ("go_version", {"go_version": "1.99"}, {}),
        ("go_mod", {"go_mod": f"{MODULE}go 1.99.1\n"}, {}),
        ("go_mod", {"go_mod": f"{MODULE}go 1.22\r\ntoolchain go1.99.0-corp\r\n"}, {}),
        ("your project", {}, {"go.mod": f"{MODULE}go 1.99\n"}),
        ("your project", {}, {"go.mod": MODULE, "go.work": "toolchain go1.99.0\nuse .\n"}),
        ("the build constraint", {"first": "//go:build go1.99 && !plan9\n\n"}, {}),
        ("example.com/future", {"also": "example.com/future"}, {}),
    ],
)
async def test_only_what_a_newer_go_could_mend_is_a_doubt(tmp_path, asker, arguments, files):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    arguments = dict(arguments)
    first, also = arguments.pop("first", ""), arguments.pop("also", "io")
    code = MIXED.replace('"sync"', f'"sync"; _ "{also}"')
    async with open_gateway(project_dir=tmp_path) as client:
        result = await review(client, first + code, **arguments)
    shift = first.count("\n")
    assert [line - shift for line in lines(result, severity="error")] == WRONG
    assert [line - shift for line in lines(result, severity="warning")] == MENDABLE
    for text in (warnings(result), *(f["comment"] for f in found(result, severity="warning"))):
        assert f"{asker} asks for Go 1.99" in text


async def test_nothing_is_in_doubt_when_the_caller_names_an_installed_go(tmp_path):
    (tmp_path / "go.mod").write_text("module m\ngo 1.99\n")
    async with open_gateway(project_dir=tmp_path) as client:
        for arguments in ({"go_version": "1.22"}, {"go_mod": "module other\ngo 1.22\n"}):
            result = await review(client, MIXED, **arguments)
            assert lines(result, severity="error") == sorted(MENDABLE + WRONG)


@pytest.mark.parametrize(
    ("code", "version", "severity"),
    [
        ("x := f()?", "1.99", "error"),
        ("func f() {", "1.99", "error"),
        ("x := match y {}", "1.99", "warning"),
        ("x := match y {}", "1.27", "error"),
    ],
)
async def test_bad_syntax_is_a_doubt_only_if_a_release_could_allow_it(code, version, severity):
    async with open_gateway() as client:
        (finding,) = (await review(client, code, go_version=version))["findings"]
    assert finding["severity"] == severity


METHODS = "".join(f"func (b Box) Get{n}[T cmp.Ordered]() int {{ return 0 }}\n" for n in range(12))
BOX = f'package box\n\nimport "cmp"\n\ntype Box struct{{ Size int }}\n\n{METHODS}'


async def test_go_1_27_features_hide_no_real_error():
    code = f"""{BOX}
type Crate struct{{ Box }}

var Size = Crate{{Size: 1}}.Get11[string]() + 1
var Name string = 1
"""
    async with open_gateway() as client:
        result = await review(client, code, go_version="1.27")
    assert lines(result, severity="error") == [code.count("\n")]


async def test_a_dependencys_generic_methods_are_read(proxy):
    proxy.publish("example.com/box", "v1.0.0", {"box.go": BOX}, "go 1.27\n")
    code = 'import "example.com/box"\n\nvar n int = box.Box{}.Get11[string]()\nbox.Box{}.Get12()'
    async with open_gateway() as client:
        method = await godoc(client, "example.com/box", "Box.Get11")
        result = await review(client, code)
    assert method["signature"] == "func (b Box) Get11[T cmp.Ordered]() int"
    assert lines(result, source="compiler") == lines(result, severity="error") == [4]


async def test_godoc_says_when_a_missing_name_may_be_newer(tmp_path):
    async with open_gateway(project_dir=tmp_path) as client:
        plain = await godoc_error(client, "strings", "NotYet")
        asked = await godoc_error(client, "strings@go1.99", "NotYet")
        changes = await godoc(client, "sync", since="1.98")
        (tmp_path / "go.mod").write_text("module m\ngo 1.22\ntoolchain go1.99.0\n")
        answers = [
            (await godoc_error(client, "strings", "NotYet"))["message"],
            (await godoc_error(client, "net/http3"))["message"],
            (await godoc(client, "strings"))["text"],
        ]
        other = await godoc_error(client, "example.com/shop", "NotYet")
    assert "asks for" not in plain["message"] + other["message"]
    assert "This call asks for Go 1.99" in asked["message"]
    assert "are not known here" in changes["text"]
    assert all("Your project asks for Go 1.99" in answer for answer in answers)
