"""Which index is asked, with what, and what its failures mean."""

import base64

import pytest

from refdesk.common.errors import Code
from refdesk.common.registries import PYPI_HOST
from refdesk.pydoc.packages.index_settings import read_index_settings
from refdesk.pydoc.packages.model import Indexes
from tests.pydoc.packages.asking import find, refusal
from tests.support.origin import Reply
from tests.support.package_index import PackageIndex, wheel_files, write_files, zipped

KETTLE = {"kettle.py": ""}


@pytest.fixture
def other():
    with PackageIndex() as server:
        server.publish("kettle", "0.5", KETTLE)
        yield server


async def test_each_setting_names_an_index_that_wins(index, other, open_packages, tmp_path):
    index.publish("kettle", "1.0", KETTLE)
    url, home = other.index_url, tmp_path / "home"
    files = {
        "named.conf": f"\ufeff[global]\r\nextra_index_url =\r\n  {url}\r\n",
        "pip/pip.conf": f"[install]\nextra-index-url = {url}",
        "uv/uv.toml": f'[[index]]\nurl = "{url}"',
    }
    write_files(home / ".config", files)
    names = ("PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "UV_DEFAULT_INDEX", "UV_INDEX_URL")
    for variables in [
        *({name: f" {url} "} for name in (*names, "UV_EXTRA_INDEX_URL")),
        {"UV_INDEX": f"internal={url}", "UV_DEFAULT_INDEX": ""},
        {"PIP_CONFIG_FILE": home / ".config/named.conf"},
        {"PIP_CONFIG_FILE": ""},
        {"UV_NO_CONFIG": ""},
    ]:
        assert await open_packages(**variables).releases("kettle") == ["0.5"], variables
    assert not index.requests


def test_the_public_index_comes_last_and_never_after_a_private_default(index):
    def hosts(**variables):
        settings = read_index_settings(index.variables | variables)
        return [each.url.split("/")[2] for each in settings.indexes_for("kettle", Indexes())]

    assert hosts() == [index.host]
    assert hosts(PIP_INDEX_URL="") == [PYPI_HOST]
    assert hosts(PIP_EXTRA_INDEX_URL=f"https://{PYPI_HOST}/simple/") == [index.host, PYPI_HOST]


async def test_a_project_names_indexes_of_its_own(index, other, open_packages, tmp_path):
    index.publish("kettle", "1.0", KETTLE)
    index.publish("spout", "1.0", {"spout.py": ""})
    other.publish("spout", "0.5", {"spout.py": ""})
    entry = f'name = "own"\nurl = "{other.index_url}"\n'
    uv, poetry = f"[[tool.uv.index]]\n{entry}", f"[[tool.poetry.source]]\n{entry}"
    for number, (text, spout) in enumerate(
        [
            (uv, "0.5"),
            (f"{uv}default = true", "0.5"),
            (f'{uv}explicit = true\n[tool.uv.sources]\nKettle = {{index = "own"}}', "1.0"),
            (poetry, "0.5"),
            (
                f'{poetry}priority = "explicit"\n[tool.poetry.dependencies.kettle]\nsource = "own"',
                "1.0",
            ),
        ]
    ):
        packages = open_packages(write_files(tmp_path / f"{number}", {"pyproject.toml": text}))

        assert await packages.releases("kettle") == ["0.5"], text
        assert await packages.releases("spout") == [spout], text
    broken = open_packages(write_files(tmp_path / "broken", {"pyproject.toml": f"{uv}oops"}))
    assert (await refusal(broken, "kettle")).code == Code.UNAVAILABLE
    assert "kettle" not in index.names_asked


async def test_folders_of_wheels_add_releases_and_work_alone(index, open_packages, tmp_path):
    index.publish("kettle", "1.0", KETTLE)
    wheel = {"kettle-0.9-py3-none-any.whl": zipped(wheel_files("kettle", "0.9", KETTLE))}
    links = f"{write_files(tmp_path / 'wheels', wheel)} {tmp_path / 'absent'}"
    alone = open_packages(PIP_FIND_LINKS=links, PIP_NO_INDEX="1")

    assert (await find(alone, "kettle")).version == "0.9"
    assert "PIP_NO_INDEX" in (await refusal(alone, "spout")).message
    assert not index.requests
    assert await open_packages(PIP_FIND_LINKS=links).releases("kettle") == ["0.9", "1.0"]


@pytest.mark.parametrize("place", ["url", "netrc"])
async def test_credentials_go_only_to_their_index(index, other, open_packages, tmp_path, place):
    content = zipped(wheel_files("kettle", "1.0", KETTLE))
    entry = index.publish_file("kettle", "kettle-1.0-py3-none-any.whl", content)
    entry["url"] = other.serve("/elsewhere", Reply(content))
    index.publish("spout", "1.0", {"spout.py": ""})
    index.serve("/simple/locked/", Reply(status=401))
    if place == "url":
        packages = open_packages(PIP_INDEX_URL=f"http://me:s%40cret@{index.host}/simple")
    else:
        write_files(tmp_path / "home", {".netrc": "machine 127.0.0.1 login me password s@cret"})
        packages = open_packages()

    await find(packages, "kettle")
    await find(packages, "spout")
    error = await refusal(packages, "locked")

    login = f"Basic {base64.b64encode(b'me:s@cret').decode()}"
    assert {request.headers["authorization"] for request in index.requests} == {login}
    assert [request.headers["authorization"] for request in other.requests] == [None]
    assert "credentials" in error.message
    assert "cret" not in error.message


async def test_a_broken_index_is_never_taken_for_an_absent_name(index, other, open_packages):
    packages = open_packages(PIP_INDEX_URL=other.index_url, PIP_EXTRA_INDEX_URL=index.index_url)
    for reply, code in [
        (Reply(status=503), Code.UNAVAILABLE),
        (Reply(status=403), Code.UNAVAILABLE),
        (Reply("<form>Sign in</form>"), Code.UNAVAILABLE),
        (Reply.json({"files": [7]}), Code.UNAVAILABLE),
        (Reply(status=302, headers={"location": "/simple/kettle/"}), Code.UNREACHABLE),
    ]:
        index.serve("/simple/kettle/", reply)

        assert (await refusal(packages, "kettle")).code == code
    assert not other.requests


async def test_bad_settings_are_named_without_their_values(open_packages, tmp_path):
    write_files(tmp_path, {"pip.conf": "index-url = http://me:secret@127.0.0.1"})
    for variables, named in [
        ({"PIP_CONFIG_FILE": tmp_path / "pip.conf"}, "pip.conf"),
        ({"PIP_INDEX_URL": "http://me:secret@127.0.0.1:port/"}, "PIP_INDEX_URL"),
        ({"PIP_CERT": tmp_path / "absent.pem"}, "PIP_CERT"),
    ]:
        error = await refusal(open_packages(**variables), "kettle")

        assert (error.code, named in error.message) == (Code.UNAVAILABLE, True)
        assert "secret" not in error.message


async def test_a_proxy_is_used(index, other, open_packages, monkeypatch):
    monkeypatch.setenv("http_proxy", other.url)
    for name in ("NO_PROXY", "no_proxy", "HTTPS_PROXY", "SSL_CERT_FILE"):
        monkeypatch.setenv(name, "")

    assert await open_packages().releases("kettle") == ["0.5"]
    assert other.requests[0].target == f"{index.index_url}kettle/"


async def test_a_page_cannot_name_a_local_file_or_be_endless(
    index, packages, tmp_path, monkeypatch
):
    name = "kettle-1.0-py3-none-any.whl"
    write_files(tmp_path, {name: (content := zipped(wheel_files("kettle", "1.0", KETTLE)))})
    index.publish_file("kettle", name, content)["url"] = (tmp_path / name).as_uri()
    index.serve("/simple/endless/", Reply(iter(lambda: b" " * 10_000, None)))
    monkeypatch.setattr("refdesk.pydoc.packages.catalog._MAX_PAGE_BYTES", 100_000)

    assert (await refusal(packages, "kettle")).code == Code.NOT_FOUND
    assert (await refusal(packages, "endless")).code == Code.TOO_LARGE


async def test_an_exact_version_in_the_cache_needs_no_index(index, other, open_packages):
    index.publish("google-cloud-kettle", "1.0.0", {"google/cloud/kettle/__init__.py": ""})
    index.publish("kettle", "0.5", {"kettle.py": "# Another of the same name and version."})
    first = open_packages()
    names = {"kettle.boil": "0.5", "google.cloud.kettle.boil": "1.0.0"}
    found = {name: await find(first, name) for name in names}
    index.routes = {"*": Reply("Down", 503)}
    later = open_packages()

    assert {name: await find(later, name, version) for name, version in names.items()} == found
    assert (await refusal(later, "kettle")).code == Code.UNAVAILABLE
    elsewhere = await find(open_packages(PIP_INDEX_URL=other.index_url), "kettle", "0.5")
    assert (elsewhere.root / "kettle.py").read_text() == ""
