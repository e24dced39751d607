"""READMEs, commands, implementers, source, unexported names and names behind build tags."""

import pytest

from tests.godoc.calls import godoc, godoc_error
from tests.support.gateway import open_gateway

_KETTLE = """\
package kettle

type Heater interface{ Heat(degrees int) error }

type Coil struct{}

func (*Coil) Heat(degrees int) error { return warm(degrees) }

type Flame int

func (Flame) Heat(int) error { return nil }

type Sun struct{}

func (Sun) Heat() {}

// warm does the work.
func warm(degrees int) error {
	return nil // Slowly.
}

func Boil() {}

func boil() {}
"""

_COMMAND = """\
package main

import "flag"

const usage = "brew [flags] leaves"

var cups = flag.Int("cups", 2, "how many to make")

func main() {}
"""


@pytest.fixture(scope="module", autouse=True)
def _published(proxy):
    files = {
        "kettle.go": _KETTLE,
        "README.md": "# Kettle\r\n[![CI](ci.svg)](ci)\r\nFill it first.\r\n```go\r\nunclosed(",
        "live.go": "//go:build integration\n\npackage kettle\n\n// Plug uses mains.\nfunc Plug()\n",
        "gen.go": "//go:build ignore\n\npackage kettle\n\nfunc Generate() {}\n",
        "lab/lab.go": "//go:build lab\n\npackage lab\n\nfunc Try() {}\n",
        "cmd/brew/main.go": _COMMAND,
    }
    proxy.publish("example.com/kettle", "v1.0.0", files)


async def test_an_overview_quotes_the_readme_and_lists_commands():
    async with open_gateway() as client:
        text = (await godoc(client, "example.com/kettle"))["text"]
    assert "## README\n\n> # Kettle\n> Fill it first.\n> ```go\n> unclosed(\n\n## Index" in text
    assert "## Commands\n\n- example.com/kettle/cmd/brew" in text


async def test_a_readme_that_is_a_link_is_not_followed(tmp_path):
    (tmp_path / "secret").write_text("hush")
    project = tmp_path / "app"
    project.mkdir()
    (project / "go.mod").write_text("module myapp\n")
    (project / "a.go").write_text("package app\n")
    (project / "README.md").symlink_to(tmp_path / "secret")
    async with open_gateway(project_dir=project) as client:
        assert "hush" not in (await godoc(client, "myapp"))["text"]


async def test_a_command_has_its_usage_and_no_import_line():
    async with open_gateway() as client:
        text = (await godoc(client, "example.com/kettle/cmd/brew"))["text"]
    assert "go install example.com/kettle/cmd/brew@v1.0.0" in text and "import " not in text
    assert "brew [flags] leaves\n--cups  how many to make (default 2)" in text
    assert "> Fill it first." in text


async def test_an_interface_names_its_implementers():
    async with open_gateway() as client:
        text = (await godoc(client, "example.com/kettle", "Heater"))["text"]
    assert "## Implementers in this package\n\n`*Coil`, `Flame`\n" in text


async def test_source_is_added_only_on_request(connect):
    async with connect() as client:
        plain = await godoc(client, "example.com/kettle", "Coil.Heat")
        with_source = await godoc(client, "example.com/kettle", "Coil.Heat", source=True)
        package = await godoc(client, "example.com/kettle", source=True)
    assert "return warm" not in plain["text"]
    assert "example.com/kettle/kettle.go, line 7:" in with_source["text"]
    assert "error { return warm(degrees) }" in with_source["text"]
    assert "'source' needs a 'symbol_name'" in package["text"]


async def test_an_unexported_name_is_found_only_when_asked_for_exactly():
    async with open_gateway() as client:
        plain = (await godoc(client, "example.com/kettle", "warm"))["text"]
        with_source = (await godoc(client, "example.com/kettle", "warm", source=True))["text"]
        twin = (await godoc(client, "example.com/kettle", "boil"))["text"]
        false_friend = (await godoc(client, "net/url", "escape"))["text"]
        error = await godoc_error(client, "example.com/kettle", "Warm")
        overview = (await godoc(client, "example.com/kettle"))["text"]
    assert "warm is unexported" in plain and "warm does the work." in plain
    assert "// Slowly." in with_source and "// Slowly." not in plain
    assert "Did you mean the exported Boil?" in twin
    assert "Did you mean the exported net/url.QueryEscape?" in false_friend
    assert error["code"] == "not_found" and "warm" not in overview


async def test_a_name_behind_a_build_tag_comes_with_its_constraint():
    async with open_gateway() as client:
        plug = (await godoc(client, "example.com/kettle", "Plug"))["text"]
        lab = (await godoc(client, "example.com/kettle/lab"))["text"]
        overview = (await godoc(client, "example.com/kettle"))["text"]
    assert "`//go:build integration`" in plug and "Plug uses mains." in plug
    assert "`//go:build lab`" in lab and "func Try()" in lab
    assert "func Plug() // go:build integration" in overview and "Generate" not in overview


async def test_an_experiment_of_the_standard_library_is_documented(installed):
    async with open_gateway() as client:
        text = (await godoc(client, "encoding/json/v2", "Marshal"))["text"]
        short = await godoc(client, "json", "Valid")
    assert "func Marshal(in any, opts ...Options)" in text
    # A later Go may have the experiment on by default.
    assert "GOEXPERIMENT=jsonv2" in text or installed.minor > 26
    assert short["package"] == "encoding/json"
