import pytest

from tests.pydoc.docs import kettles
from tests.support.gateway import fail, open_gateway, succeed
from tests.support.package_index import install, make_environment, write_files


async def ask(client, package_path, symbol_name="", **arguments):
    return await succeed(
        client, "pydoc", package_path=package_path, symbol_name=symbol_name, **arguments
    )


async def miss(client, package_path, symbol_name="", **arguments):
    return await fail(
        client, "pydoc", package_path=package_path, symbol_name=symbol_name, **arguments
    )


async def test_an_overview_has_the_readme_the_names_and_the_modules(client):
    doc = await ask(client, "Tea-Kettle")
    assert (doc["package"], doc["version"]) == ("kettle", "2.2")
    text = doc["text"]
    for part in ("import kettle", "Boils water.", "Tea for programs", "> Call `brew()` for tea."):
        assert part in text
    assert "def steep(leaves, cup)  # Deprecated" in text
    assert "- kettle.trays: What pots are carried on." in text
    assert "badge.svg" not in text
    assert "> # not a heading" in text


async def test_a_class_lists_what_it_inherits_from_a_dependency(client, index):
    text = (await ask(client, "tea-kettle@2.1", "Kettle"))["text"]
    assert "from kettle import Kettle" in text
    for member in ("def boil(", "def ring(", "litres", "Starts the current."):
        assert member in text
    assert "may be missing" not in text
    assert "spoons" not in index.names_asked


async def test_a_function_comes_with_its_overloads_deprecation_and_source(client):
    text = (await ask(client, "tea-kettle", "pour"))["text"]
    for part in ("def pour(amount: int) -> int", "def pour[T](amount: list[T]) -> T", "Fills a"):
        assert part in text
    assert (await ask(client, "tea-kettle", "steep"))["deprecated"] == "Use brew instead."
    doc = await ask(client, "tea-kettle@1.0", "Kettle.boil", source=True)
    assert doc["signature"].startswith("def boil(self, degrees=100")
    assert "kettle/core/vessels.py, line 18" in doc["text"]
    assert "return degrees" in doc["text"]


@pytest.mark.parametrize(
    ("package_path", "symbol_name"),
    [
        ("\ufeff TEA_KETTLE==1.1\r\n", " Kettle.boil() "),
        ("tea-kettle[copper] @ v1.1", "kettle.Kettle.boil"),
        ("tea-kettle>=1.1,<1.2", "kettle.boil"),
        ("tea-kettle.Kettle@1.1", "boil"),
        ("https://index.example/project/Tea-Kettle/1.1/", "def Kettle::BOIL(self)"),
    ],
)
async def test_a_name_may_be_typed_as_people_type_it(client, package_path, symbol_name):
    doc = await ask(client, package_path, symbol_name)
    assert doc["version"] == "1.1"
    assert doc["signature"].startswith("def boil(")


@pytest.mark.parametrize(
    "package_path", ["-e .", "../kettle", "https://example.com/a.whl", "x @ file:///a", "a.tar.gz"]
)
async def test_a_path_a_url_or_an_option_is_refused(client, index, package_path):
    asked = len(index.requests)
    assert (await miss(client, package_path))["code"] == "tool_error"
    assert len(index.requests) == asked


async def test_a_wrong_name_gets_real_ones_and_its_history(client):
    error = await miss(client, "tea-kettle", "Kettle.boill")
    assert error["code"] == "not_found"
    assert error["details"]["suggestions"][0] == "kettle.Kettle.boil"
    assert "removed" not in error["message"]
    error = await miss(client, "tea-kettle", "Kettle.whistle")
    assert error["details"]["suggestions"] == ["kettle.Kettle.ring"]
    message = error["message"]
    assert "removed in Tea-Kettle 2.0. In 1.3 it was deprecated" in message
    assert "Use ring instead." in message
    assert "added in Tea-Kettle 2.0." in (await miss(client, "tea-kettle@1.0", "pour"))["message"]
    method = await miss(client, "tea-kettle", "boil")
    assert "kettle.Kettle.boil" in method["details"]["suggestions"]
    moved = await miss(client, "tea-kettle", "descale")
    assert moved["details"]["suggestions"][0] == "kettle.care.descale"


async def test_a_query_finds_a_definition_once_under_its_shortest_name(client):
    text = (await ask(client, "tea-kettle", query="heat water until it bubbles"))["text"]
    assert text.split("\n- ")[1].startswith("kettle.Kettle.boil:")
    assert "core.vessels.Kettle.boil" not in text
    text = (await ask(client, "tea-kettle", "Urn", query="pour the water away"))["text"]
    assert text.split("\n- ")[1].startswith("kettle.Urn.empty:")
    assert "boil" not in text


async def test_since_puts_what_breaks_first_and_says_each_thing_once(client):
    text = (await ask(client, "tea-kettle", since="1.3"))["text"]
    wanted = [
        "### Removed",
        "- Timer\n",
        "- descale: see kettle.care.descale",
        "- Kettle.whistle",
        "Likewise Urn.whistle.",
        "### Changed",
        "- Kettle.boil: no longer takes `loud`; takes `lid` by keyword only; "
        "`degrees` defaults to `95`, not `100`.",
        "### Deprecated\n\n- steep: Use brew instead.",
        "### Added",
        "- Kettle.boil: also takes `slowly`.",
        "## kettle.saucers\n\nThis module was removed.",
        "## kettle.trays\n\nThis module is new.",
    ]
    places = [text.index(part) for part in wanted]
    assert places == sorted(places)
    # New annotations, the members of a removed class, a name that can still be imported, workings.
    for noise in ("- brew", "empty", "Timer.start", "strain", "reckon_flow"):
        assert noise not in text
    assert "Left out, as the workings of modules above them: kettle.core.making" in text
    inner = await ask(client, "tea-kettle.core.making@2.0", since="1.0")
    assert "- reckon_flow" in inner["text"]
    narrow = (await ask(client, "tea-kettle", "Urn", since="1.0"))["text"]
    assert "Urn.whistle" in narrow
    assert "boil" not in narrow
    assert "later than" in (await miss(client, "tea-kettle@1.0", since="2.0"))["message"]


async def test_a_cython_module_is_unpacked_with_its_parts(client, index):
    files = {"urns/__init__.py": "", "urns/lib.pyx": 'include "urn.pxi"', "urns/lib.so": ""}
    parts = {
        "urns/urn.pxi": "cdef class Urn:\n  pass",
        "urns/lib.pxd": "cdef class Urn:\n  cdef public int cups",
    }
    index.publish("urns", "1.0", files | parts)
    assert "cups" in (await ask(client, "urns.lib", "Urn"))["text"]


async def test_a_name_that_only_a_stub_lost_is_not_called_removed(client, index):
    stub = "class Dial:\n    def turn(self, by: int): ...\n"
    for version, text in (("1.0", f"{stub}    def tap(self): ...\n"), ("2.0", stub)):
        files = {
            "dials/__init__.py": "from ._c import Dial\n",
            "dials/_c.so": "",
            "dials/_c.pyi": text,
        }
        index.publish("dials", version, files)
    changes = (await ask(client, "dials", since="1.0"))["text"]
    assert "- Dial.tap [stub only]" in changes
    assert "may itself be unchanged" in changes
    message = (await miss(client, "dials", "Dial.tap"))["message"]
    assert "declares it up to 1.0" in message
    assert "removed" not in message


async def test_a_long_answer_names_every_member_on_its_first_page(client, index):
    method = '    def part_{}(self, first: int, second: str = "") -> None:\n        """{}."""\n'
    source = "class Large:\n" + "".join(method.format(n, "Long " * 20) for n in range(300))
    index.publish("large", "1.0", {"large.py": source})
    doc = await ask(client, "large", "Large")
    assert doc["truncated"]
    assert "Large has 300 members" in doc["text"]
    assert "part_299," in doc["text"]


async def test_the_standard_library_is_known_in_each_version(client, index):
    asked = len(index.requests)
    doc = await ask(client, "itertools", "batched")
    assert doc["added_in"] == "3.12"
    assert "Batch data into tuples" in doc["text"]
    assert "added in Python 3.12" in (await miss(client, "itertools@3.11", "batched"))["message"]
    assert "removed in Python 3.12" in (await miss(client, "distutils.core"))["message"]
    assert (await ask(client, "str.removeprefix"))["package"] == "builtins"
    assert (await ask(client, "from os.path import join"))["package"] == "os.path"
    assert "3.10 stands in for 3.8" in (await ask(client, "JSON@3.8"))["text"]
    changes = (await ask(client, "pathlib@3.12", since="3.11"))["text"]
    assert changes.index("- Path.link_to") < changes.index("- Path.walk")
    assert "- datetime.utcnow: Use" in (await ask(client, "datetime", since="3.11"))["text"]
    assert "by keyword only" not in (await ask(client, "hashlib", "md5", since="3.11"))["text"]
    matches = (await ask(client, "shutil", query="delete a directory tree"))["text"]
    assert matches.split("\n- ")[1].startswith("shutil.rmtree:")
    assert len(index.requests) == asked


async def test_a_project_gets_its_own_versions_and_its_latest_edits(index, tmp_path):
    write_files(tmp_path, {"pyproject.toml": "", "shop/__init__.py": "def sell(): ...\n"})
    install(make_environment(tmp_path / ".venv", "3.11"), "Tea-Kettle", "1.2", kettles.FIRST)
    async with open_gateway(project_dir=tmp_path) as client:
        doc = await ask(client, "kettle", "Kettle")
        assert doc["version"] == "1.2"
        assert "come from heating may be missing" in doc["text"]
        assert (await ask(client, "json"))["version"] == "3.11"
        assert "def sell()" in (await ask(client, "shop"))["text"]
        write_files(tmp_path, {"shop/__init__.py": "def sell(price): ...\n"})
        assert "def sell(price)" in (await ask(client, "shop"))["text"]
        assert (await miss(client, "shop", "buy"))["code"] == "not_found"
    assert "shop" not in index.names_asked


async def test_the_service_gives_the_same_answers_over_http(client):
    async with open_gateway("remote") as remote:
        assert await ask(remote, "tea-kettle", "pour") == await ask(client, "tea-kettle", "pour")
        assert await miss(remote, "tea-kettle", "por") == await miss(client, "tea-kettle", "por")
