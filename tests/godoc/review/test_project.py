"""Code among its real neighbours, for a server that runs inside the project."""

import uuid

import pytest

from tests.godoc.calls import found, places, review, review_files, review_path, warnings, write
from tests.support.gateway import fail, open_gateway

USES_TOKENS = """\
package auth

import "example.com/app/auth/internal/tok"

func Check() int { return tok.{}() + limit }
"""


@pytest.fixture
def project(tmp_path):
    files = {
        "go.mod": "module example.com/app\n\ngo 1.24\n",
        "auth/a.go": USES_TOKENS.replace("{}", "Nope"),
        "auth/limit.go": "package auth\n\nconst limit = 1\n",
        "auth/internal/tok/tok.go": "package tok\n\nfunc Next() int { return 1 }\n",
    }
    return write(tmp_path / "app", files)


def _contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


async def test_a_file_a_folder_and_a_tree_are_read_and_never_written(project):
    before = _contents(project)
    async with open_gateway(project_dir=project) as client:
        for path in ("auth/a.go", "auth", "./...", str(project / "auth"), "auth\\a.go"):
            result = await review_path(client, path)
            assert places(result) == places(result, severity="error") == ["auth/a.go:5"]
        neighbour = await review_path(client, "auth/limit.go")
    assert neighbour["findings"] == [] and "other files have errors" in warnings(neighbour)
    assert _contents(project) == before


async def test_text_with_a_filename_takes_the_place_of_that_file(project):
    mended = USES_TOKENS.replace("{}", "Next")
    async with open_gateway(project_dir=project) as client:
        result = await review(client, mended, filename="auth/a.go")
        twice = await review(client, mended, filename="auth/new.go")
        unnamed = await review(client, USES_TOKENS.replace("{}", "Nope"))
    assert result["findings"] == [] and "vet" not in warnings(result)
    assert "redeclared" in found(twice, severity="error")[0]["comment"]
    assert "Nope" in found(unnamed, severity="error")[0]["comment"]


async def test_an_embedded_file_must_exist(project):
    code = 'package app\n\nimport _ "embed"\n\n//go:embed {}\nvar Page string\n'
    write(project, {"page.go": code.replace("{}", "page.html"), "page.html": "<p>"})
    async with open_gateway(project_dir=project) as client:
        present = await review_path(client, "page.go")
        absent = await review(client, code.replace("{}", "gone.html"), filename="page.go")
    assert present["findings"] == [] and "vet" not in warnings(present)
    assert places(absent, severity="error") == ["page.go:5"]


async def test_what_only_a_build_would_refuse(project):
    def embedding(pattern, kind, imports='import "embed"\n\nvar _ embed.FS'):
        return f"package p\n\n{imports}\n\n//go:embed {pattern}\nvar X {kind}\n"

    files = {
        "unimported/a.go": embedding("a.go", "string", "\n\n"),
        "typed/a.go": embedding("a.go", "int"),
        "several/a.go": embedding("*.txt", "[]byte"),
        "several/a.txt": "",
        "several/b.txt": "",
        "hidden/a.go": embedding("dist", "embed.FS"),
        "hidden/all.go": embedding("all:dist", "embed.FS").replace("X", "Y"),
        "hidden/dist/.keep": "",
        "bodiless/a.go": "package p\n\nfunc F()\n",
        "assembled/a.go": "package p\n\nfunc F()\n",
        "assembled/a.s": "",
        "cmd/a.go": "package main\n",
        "importer/a.go": 'package p\n\nimport _ "example.com/app/cmd"\n',
    }
    async with open_gateway(project_dir=write(project, files)) as client:
        result = await review_path(client, "./...")
    assert places(result, severity="error") == [
        "auth/a.go:5",
        "bodiless/a.go:3",
        "hidden/a.go:7",
        "importer/a.go:3",
        "several/a.go:7",
        "typed/a.go:7",
        "unimported/a.go:7",
    ]
    assert places(result, severity="warning") == ["cmd/a.go:1"]


@pytest.mark.parametrize("module", ["app", "github.com/yourname/app", "."])
async def test_an_import_under_a_wrong_module_path_gets_the_right_one(project, module):
    code = f'package app\n\nimport _ "{module}/auth/internal/tok"\n'
    async with open_gateway(project_dir=project) as client:
        (error,) = found(await review(client, code, filename="a.go"), severity="error")
    assert "example.com/app/auth/internal/tok" in error["suggestion"]


async def test_a_go_mod_or_go_sum_that_go_would_refuse_is_named(project):
    with (project / "go.mod").open("a") as go_mod:
        go_mod.write("require example.com/base v1.0.0\nrequire example.com/shop v2.0.0\nneeds x\n")
    write(project, {"a.go": 'package app\n\nimport _ "example.com/base"\n'})
    async with open_gateway(project_dir=project) as client:
        said = warnings(await review_path(client, "."))
        write(project, {"go.sum": "example.com/base v1.0.0 h1:x=\n"})
        summed = warnings(await review_path(client, "."))
    assert "must be example.com/shop/v2" in said and "'needs x' is not understood" in said
    assert "go.sum lacks example.com/base" in said and "go.sum" not in summed


async def test_a_package_is_analysed_even_after_one_that_imports_it(project):
    # Compiled packages are kept between runs, and an earlier answer must not hide the fault.
    flawed = f'package lib\n\nfunc F(x int) {{ x = x }}\n\nconst Run = "{uuid.uuid4()}"\n'
    write(project, {"lib/a.go": flawed, "a.go": 'package app\n\nimport _ "example.com/app/lib"\n'})
    async with open_gateway(project_dir=project) as client:
        assert (await review_path(client, "."))["findings"] == []
        assert places(await review_path(client, "lib"), source="vet") == ["lib/a.go:3"]


async def test_a_folder_that_replaces_a_module_is_followed(project, tmp_path):
    fork = {"go.mod": "module example.com/base\n", "a.go": "package base\n\nfunc Forked() {}\n"}
    write(tmp_path / "fork", fork)
    with (project / "go.mod").open("a") as go_mod:
        go_mod.write("require example.com/base v1.0.0\nreplace example.com/base => ../fork\n")
    code = 'package app\n\nimport "example.com/base"\n\nvar _ = base.Forked\nvar _ base.Conn\n'
    async with open_gateway(project_dir=write(project, {"a.go": code})) as client:
        assert places(await review_path(client, "a.go")) == ["a.go:6"]


async def test_a_dependency_may_import_the_project(project, proxy):
    plugin = 'package back\n\nimport "example.com/app/kit"\n\nvar Size = kit.Size\n'
    proxy.publish(
        "example.com/back", "v1.0.0", {"a.go": plugin}, "require example.com/app v1.0.0\n"
    )
    proxy.publish("example.com/app", "v1.0.0", {"kit/a.go": "package kit\n\nconst Size = 1\n"})
    files = {
        "go.mod": "module example.com/app\n\ngo 1.24\n\nrequire example.com/back v1.0.0\n",
        "a.go": 'package app\n\nimport "example.com/back"\n\nvar Size int = back.Size\n',
    }
    write(project, files | {"kit/a.go": "package kit\n\nconst Size = 2\n"})
    async with open_gateway(project_dir=project) as client:
        inside = await review_path(client, ".")
    async with open_gateway() as client:
        sent = await review_files(client, files)
    assert inside["findings"] == sent["findings"] == [] and "vet" not in warnings(inside)
    assert "a dependency imports example.com/app/kit" in warnings(sent)


async def test_a_path_cannot_leave_the_project(project, tmp_path):
    outside = write(tmp_path / "outside", {"secret.go": "package auth\n\nvar _ int = hidden\n"})
    (project / "linked").symlink_to(outside)
    (project / "auth/linked.go").symlink_to(outside / "secret.go")
    async with open_gateway(project_dir=project) as client:
        for path in (
            "../outside",
            "auth/../../outside/...",
            str(outside),
            "linked",
            "auth/linked.go",
        ):
            assert "inside the project" in (await fail(client, "code_review", path=path))["message"]
        whole = await review_path(client, "./...")
        missing = await fail(client, "code_review", path="auth/gone.go")
    assert "hidden" not in str(whole) and "leaves the project" in warnings(whole)
    assert missing["code"] == "not_found"
