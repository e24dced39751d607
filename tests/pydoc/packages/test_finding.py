"""From a name and a version to a distribution."""

import pytest

from refdesk.common.errors import Code
from tests.pydoc.packages.asking import files_in, find, refusal
from tests.support.package_index import PackageIndex

KETTLE = {"kettle/__init__.py": ""}


@pytest.mark.parametrize("speaks_json", [True, False])
async def test_a_version_is_chosen_as_it_was_asked_for(open_packages, speaks_json):
    with PackageIndex(speaks_json) as index:
        for version in ("1.9", "1.9.1", "2.2.0", "2.2.3", "2.10.0", "3.0rc1"):
            index.publish("Kettle", version, KETTLE, summary="Boils.", readme="# Kettle")
        index.publish("Kettle", "2.11.0", KETTLE, yanked="It leaks")
        index.publish("beta", "0.4b0", {"beta.py": ""})
        packages = open_packages(PIP_INDEX_URL=index.index_url)
        expected = {"": "2.10.0", "Latest": "2.10.0", " v2.2.0 ": "2.2.0", "2.2": "2.2.3"}
        expected |= {"1.9": "1.9", "2": "2.10.0", ">=2,<2.5": "2.2.3", "3.0rc1": "3.0rc1"}

        assert {v: (await find(packages, "kettle", v)).version for v in expected} == expected
        assert await packages.releases("KETTLE") == ["1.9", "1.9.1", "2.2.0", "2.2.3", "2.10.0"]
        yanked = await find(packages, "kettle", "2.11.0")
        assert yanked.notes == ("kettle 2.11.0 was yanked: It leaks.",)
        latest = await find(packages, "kettle")
        assert (latest.name, latest.summary, latest.readme) == ("Kettle", "Boils.", "# Kettle")
        assert (await find(packages, "beta")).version == "0.4b0"
        absent = await refusal(packages, "kettle", "2.2.1")
        assert absent.code == Code.NOT_FOUND
        assert "2.2.0, 2.2.3" in absent.message


async def test_imports_and_distributions_are_both_found_by_name(index, packages):
    index.publish("PyYAML", "6.0", {"yaml/__init__.py": "", "_yaml/__init__.py": ""})
    index.publish("yaml", "9.0", {"yaml.py": "# A stranger's."})
    index.publish("ruamel.yaml", "0.18", {"ruamel/yaml/__init__.py": ""})
    index.publish("google", "3.0", {"googlesearch/__init__.py": ""})
    index.publish("google-cloud-storage", "2.0", {"google/cloud/storage/__init__.py": ""})
    index.publish("acme", "1.0", {"other.py": ""})
    shared = "__path__ = __import__('pkgutil').extend_path(__path__, __name__)"
    index.publish("acme.tools", "1.0", {"acme/__init__.py": shared, "acme/tools.py": ""})
    index.publish("bundle", "1.0", {}, requires=["PyYAML"])
    expected = {
        "yaml": ("yaml", "_yaml"),
        "YAML.safe_load": ("yaml", "_yaml"),
        "pyyaml": ("yaml", "_yaml"),
        "PyYAML.safe_load": ("yaml", "_yaml"),
        "ruamel.yaml.YAML": ("ruamel.yaml",),
        "ruamel-yaml": ("ruamel.yaml",),
        "google.cloud.storage.blob.Blob": ("google.cloud.storage",),
        "acme.tools": ("acme.tools",),
        "bundle": (),
    }

    assert {name: (await find(packages, name)).modules for name in expected} == expected
    assert (await refusal(packages, "yaml", "9.0")).code == Code.NOT_FOUND
    assert not {"yaml", "google"} & set(index.names_asked)
    assert (await refusal(packages, "reqeusts")).details == {"suggestions": ["requests"]}


async def test_what_is_no_name_or_version_is_refused_before_any_request(index, packages):
    for name in ("../kettle", "kettle/x", "--index-url", "a b", "", "k" * 400, "a?b", "a..b"):
        assert (await refusal(packages, name)).code == Code.TOOL_ERROR
    for version in ("../1", "1 2", "newest", "1." * 200, "@ file:///x"):
        assert (await refusal(packages, "kettle", version)).code == Code.TOOL_ERROR
    assert (await refusal(packages, "kéttle")).code == Code.NOT_FOUND
    assert not index.requests


async def test_the_most_usual_wheel_is_taken_and_only_its_source_kept(index, packages):
    files = KETTLE | {
        "kettle/_fast.cpython-312-x86_64-linux-gnu.so": b"\x7fELF",
        "kettle/_fast.pyi": "",
        "kettle/py.typed": "",
        "kettle/data.bin": "data",
        "kettle.pth": "import os",
        "kettle-1.0.data/purelib/spout.py": "",
        "kettle-1.0.data/scripts/boil.py": "",
    }
    for tag in ("cp312-cp312-win_amd64", "cp39-cp39-manylinux1_x86_64", "py2-none-any"):
        index.publish("kettle", "1.0", files, tag=tag)
    index.publish("kettle", "1.0", files, tag="cp312-cp312-manylinux_2_17_x86_64")
    index.publish_source("kettle", "1.0", KETTLE)

    found = await find(packages, "kettle")

    assert index.downloads == ["kettle-1.0-cp312-cp312-manylinux_2_17_x86_64.whl"]
    assert found.modules == ("kettle", "spout")
    compiled = "kettle/_fast.cpython-312-x86_64-linux-gnu.so"
    kept = {*KETTLE, compiled, "kettle/_fast.pyi", "kettle/py.typed", "spout.py"}
    assert files_in(found.root) == kept | {"kettle-1.0.dist-info/METADATA"}
    assert (found.root / compiled).read_bytes() == b""


async def test_a_source_archive_is_arranged_as_its_build_would_have(index, packages):
    beside = {"tests/__init__.py": "", "docs/conf.py": "", "setup.py": "print 'Python 2'"}
    layouts = {
        "flat": {"flat/__init__.py": "", "flat.egg-info/requires.txt": "six\n[tls]\nidna>=2\n"},
        "single": {"single.py": ""},
        "nested": {
            "src/nested/__init__.py": "",
            "pyproject.toml": '[project]\nname = "nested"\ndependencies = ["six>=1"]',
        },
        "library": {"lib/library/__init__.py": ""},
        "named": {"code/named.py": "", "setup.cfg": "[options]\npackage_dir =\n  =code"},
        "mapped": {
            "impl/__init__.py": "",
            "release.py": "",
            "setup.py": "NEEDS = ['six']\nsetup(packages=['mapped'], install_requires=NEEDS,\n"
            "package_dir={'mapped': 'impl', 'up': '../..'}, description='\\ud800')",
        },
    }
    found = {}
    for name, files in layouts.items():
        index.publish_source(name, "1.0", beside | files)
        found[name] = await find(packages, name)

        assert (found[name].modules, found[name].is_unbuilt) == ((name,), True)
        assert not {"setup.py", "docs/conf.py", "tests/__init__.py"} & files_in(found[name].root)
    assert found["flat"].requires == ("six", "idna>=2; extra == 'tls'")
    assert (found["nested"].requires, found["mapped"].requires) == (("six>=1",), ("six",))
