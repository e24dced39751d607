import json

import pytest

from tests.godoc.calls import found, lines, review, warnings
from tests.support.gateway import fail, open_gateway

FLAWED = """\
package p

import "fmt"

func Show(value interface{}, ok bool) {
	if ok == true {
		fmt.Printf("%d", "text")
	}
	fmt.Println( value)
}
"""


async def test_every_check_reports_at_its_line(connect):
    async with connect() as client:
        answer = await client.call_tool("code_review", {"file_content": FLAWED})
    result = answer.structured_content
    summary = [
        (each["line_number"], each["source"], each["severity"]) for each in result["findings"]
    ]
    assert summary == [
        (5, "modernize", "style"),
        (6, "staticcheck", "style"),
        (7, "vet", "warning"),
        (9, "gofmt", "style"),
    ]
    assert "func Show(value any, ok bool) {" in result["findings"][0]["suggestion"]
    assert result["warnings"] == ["The model review did not run: GEMINI_API_KEY is not set."]
    assert json.loads(answer.content[0].text) == result["findings"]
    assert answer.content[1].text == result["warnings"][0]


async def test_line_ends_a_bom_and_a_code_fence_change_nothing():
    async with open_gateway() as client:
        clean = (await review(client, FLAWED))["findings"]
        for saved in (
            "\ufeff" + FLAWED.replace("\n", "\r\n"),
            FLAWED.replace("\n", "\r"),
            FLAWED[:-1],
        ):
            assert (await review(client, saved))["findings"] == clean
        fenced = await review(client, f"```go\n{FLAWED}```\n")
    assert lines(fenced) == [finding["line_number"] + 1 for finding in clean]


@pytest.mark.parametrize(
    ("code", "line", "real"),
    [
        ('x := 1\nok := strings.StartsWith("a", "b")', 2, "HasPrefix"),
        ('data, err := io.ReadFile("a")\nreturn data, err', 1, "os.ReadFile"),
        ("c := http.Client{\n\tTimout: 1,\n}", 2, "Timeout"),
        ("func f(t *testing.T) {\n\tt.Fatlaf(other(t))\n}", 2, "Fatalf"),
        ('import "slices"\n\nevens := slices.Filter(all, isEven)', 3, "DeleteFunc"),
        ("func (s *server) f() {\n\ts.log(unknown, time.Now().Fromat())\n}", 2, "Format"),
        ('package p\nimport "net/htp"', 2, "net/http"),
        ('package p\n\nvar _ = strings.ToUpper("a")', 3, 'import "strings"'),
        ('import "example.com/shop"\nshop.NewCart().Pnig()', 2, "Ping"),
        ('package p\nimport "example.com/go-odd.v3"\nvar _ = peculiar.Doo', 3, "Do"),
    ],
)
async def test_an_invented_name_is_an_error_with_the_real_one(code, line, real):
    async with open_gateway() as client:
        (error,) = found(await review(client, code), severity="error")
    assert (error["line_number"], error["source"]) == (line, "compiler")
    assert real in error["suggestion"]


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ('package p\n\nfunc f() int {\n\treturn "a"\n}', 4),
        ('package p\n\nimport "os"\n', 3),
        ("package p\n\nfunc f() {\n\tx := 1\n}", 4),
        ('x := helper()\nstrings.Repeat("a")', 2),
        ("package p\n\ntype T struct{}\n\nvar _ = T{Name: 1}", 5),
        ("x := 1\nif x > {\n}", 2),
        ("func f() {\n", 1),
        ('package p\n//line other.go:900\nvar _ int = "a"', 3),
    ],
)
async def test_other_compile_errors_keep_the_callers_line(code, line):
    async with open_gateway() as client:
        result = await review(client, code)
    assert lines(result, severity="error") == [line]
    assert "vet, staticcheck, modernize, lint did not run" in warnings(result)


async def test_a_rewrite_that_go_fix_declines_is_no_finding():
    code = 'package p\n\nimport "io/ioutil"\n\nvar _, _ = ioutil.ReadFile("x")\nvar _ interface{}\n'
    async with open_gateway() as client:
        result = await review(client, code, go_version="1.22")
    assert lines(result, source="modernize") == [6]


async def test_what_another_file_may_declare_is_not_an_error():
    code = """\
package p

import (
	"io"
	"sort"
)

type list struct{ base }

type file struct{}

var _ io.Closer = file{}

func (s *server) run(f file, l list) error {
	count := helper(limit)
	sort.Sort(l)
	log.Verbose(count)
	return f.flush()
}

func inAssembly() int

func never() int { panic(errNever) }

func sum[N number](all []N) N {
	if all[0].valid() && all[0] < all[1] {
		return all[1]
	}
	return 0
}
"""
    async with open_gateway() as client:
        result = await review(client, code)
    assert result["findings"] == []
    assert all(name in warnings(result) for name in ("helper", "server", "file.flush"))


async def test_a_name_that_other_packages_take_softens_to_a_warning():
    async with open_gateway() as client:
        guessed = await review(client, 'err = errors.Wrap(err, "x")\nfmt.Println(user.Name)')
        stated = await review(client, 'import "errors"\nerr = errors.Wrap(err, "x")')
        chosen = await review(client, "n := rand.IntN(3)")
    assert lines(guessed, source="compiler") == lines(guessed, severity="warning") == [1]
    assert "fmt.Errorf" in found(stated, severity="error")[0]["suggestion"]
    assert found(chosen, source="compiler") == []


async def test_a_fragment_is_analysed_with_its_own_line_numbers():
    code = 'name := "a"\n\ntext := fmt.Sprintf("%d", name)\n\nfunc helper() {}\n'
    async with open_gateway() as client:
        result = await review(client, code)
    assert lines(result, source="vet") == [3]
    assert found(result, severity="error") == []


async def test_a_fragments_suggestions_show_only_its_own_text():
    async with open_gateway() as client:
        (finding,) = (await review(client, "func F(a interface{}) { fmt.Print(a) }"))["findings"]
    assert finding["suggestion"].endswith(": func F(a any) { fmt.Print(a) }")


async def test_the_go_version_decides_what_is_too_new():
    code = "var wg sync.WaitGroup\nwg.Go(func() {})\nwg.Wait()\n"
    async with open_gateway() as client:
        assert (await review(client, code, go_version="1.25"))["findings"] == []
        (stated,) = (await review(client, code, go_version="go1.24.3"))["findings"]
        (implied,) = (await review(client, code, go_mod="module m\n\ngo 1.22\n"))["findings"]
        syntax = await review(client, "for range 3 {\n}", go_version="1.21")
        future = await review(client, "strings.NotYet()", go_version="1.99")
    assert "needs Go 1.25" in stated["comment"] and stated["line_number"] == 2
    assert (stated["severity"], implied["severity"]) == ("error", "warning")
    assert "go1.22" in found(syntax, severity="error")[0]["comment"]
    assert lines(future, severity="warning") == [1] and "older than the code's" in warnings(future)


async def test_a_captured_loop_variable_matters_only_before_go_1_22():
    code = "for _, n := range []int{1} {\n\tgo func() {\n\t\tprintln(n)\n\t}()\n}\n"
    async with open_gateway() as client:
        for version, expected in (("1.20", [3]), ("1.21", [3]), ("1.22", [])):
            assert lines(await review(client, code, go_version=version)) == expected


async def test_go_mod_chooses_the_versions_of_direct_and_indirect_modules():
    code = 'package p\n\nimport "example.com/shop"\n\nfunc F(c *shop.Cart) { c.Reset() }\n'
    requires = "require example.com/shop v1.1.0\nrequire example.com/private v1.0.0\n"
    async with open_gateway() as client:
        (old,) = found(await review(client, code, go_mod=requires), severity="error")
        new = await review(client, code, go_mod=requires + "require example.com/base v1.1.0\n")
    assert "example.com/shop v1.1.0" in old["comment"]
    assert new["findings"] == [] and "vet" not in warnings(new)


async def test_uses_of_a_module_that_cannot_be_had_are_unverified():
    code = """\
package p

import (
	"example.com/go-json"
	"example.com/go-nope/v2"
	"example.com/shop"
)

var _, _, _ = nope.Anything, json.Fast, shop.Unpublished
"""
    async with open_gateway() as client:
        result = await review(client, code, go_mod="module example.com/shop\ngo 1.22\n")
    assert lines(result) == lines(result, severity="warning") == [4, 5, 6]
    assert all("unverified" in finding["comment"] for finding in result["findings"])


@pytest.mark.parametrize("constraint", ["", "//go:build windows"])
async def test_code_for_another_platform_is_checked_for_that_one(constraint):
    code = f'{constraint}\n\npackage p\n\nimport "syscall"\n\n'
    code += "var _ = syscall.CreateFile\nvar _ = syscall.CloseHnadle\n"
    async with open_gateway() as client:
        result = await review(client, code)
    assert lines(result, severity="error") == [8]
    assert "CloseHandle" in found(result, severity="error")[0]["suggestion"]
    assert "windows" in warnings(result)


async def test_a_deprecated_use_is_reported_even_when_the_analyzers_cannot_run():
    async with open_gateway() as client:
        (finding,) = (await review(client, "ioutil.ReadAll(body)"))["findings"]
    assert finding["severity"] == "warning" and "io.ReadAll" in finding["suggestion"]


async def test_a_flood_of_findings_is_cut_and_says_so():
    async with open_gateway() as client:
        result = await review(client, "strings.Contians()\n" * 20_000)
    assert len(result["findings"]) == 100 and "Only the 100" in warnings(result)


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        ({"file_content": "x" * 600_000}, "too_large", "500 KB"),
        ({"file_content": " \n"}, "tool_error", "file_content"),
        ({"file_content": "cmd/main.go"}, "tool_error", "file's name"),
        ({"file_content": "p\0a\0"}, "tool_error", "UTF-16"),
        ({"go_version": "newest"}, "tool_error", "1.22"),
        ({"go_mod": "./go.mod"}, "tool_error", "text of a go.mod"),
        ({"model_name": "../files"}, "tool_error", "model_name"),
    ],
)
async def test_bad_input_is_refused_with_its_cause(connect, arguments, code, cause):
    async with connect() as client:
        error = await fail(client, "code_review", **{"file_content": "package p", **arguments})
    assert error["code"] == code and cause in error["message"]
