"""Where a repository or a package keeps its documentation."""

import pytest

from refdesk.common.errors import RefdeskError
from refdesk.common.settings import Settings
from refdesk.common.sites import DocumentationRequest
from refdesk.extractor.service import open_extractor
from refdesk.extractor.sites import pypi
from tests.extractor.sites.kettle import KETTLE, SECRET
from tests.support.github import API_HOST
from tests.support.origin import Hang, Reply
from tests.support.registries import PACKAGES, PROJECTS

DOCS = "https://docs.example/"


@pytest.fixture(scope="module")
async def extractor(proxy):
    async with open_extractor(Settings.from_environment({"REFDESK_BROWSER": "none"})) as extractor:
        yield extractor


@pytest.fixture
def find(extractor, github, registries, web):
    async def find(site, seconds=10):
        """Gives the error if there is one."""
        web.requests.clear()
        try:
            request = DocumentationRequest(site=site, timeout_seconds=seconds)
            found = await extractor.documentation(request)
            counted = found.requests if found else 0
        except RefdeskError as error:
            found, counted = error, error.details["requests"]
        assert counted == len(web.requests) <= 6
        return found

    return find


def files(found):
    return [page.removeprefix(f"{KETTLE}/blob/") for page in found.pages]


async def test_an_ordinary_site_costs_no_request(find):
    for site in (DOCS, f"{KETTLE}/wiki", "https://github.com/features/tea", "npmx:lid", "http://["):
        assert await find(site) is None


@pytest.mark.parametrize("site", [KETTLE, f"{KETTLE}.git", "https://www.github.com/acme/pot/"])
async def test_a_repository_gives_its_readme_and_documents(find, site):
    found = await find(site)
    assert files(found) == [
        "main/README.md",
        "main/CHANGELOG.md",
        "main/docs/guide.md",
        "main/docs/my%20notes.mdx",
        "main/docs/api/index.rst",
        "main/examples/README.md",
        "main/packages/spout/README.md",
    ]
    assert found.warnings == ()


@pytest.mark.parametrize(
    ("place", "expected"),
    [
        ("tree/v1.0", ["v1.0/README.md"]),
        ("tree/release/2.x/docs", ["release/2.x/docs/old.md"]),
        ("blob/main/docs/api/index.rst", ["main/docs/api/index.rst"]),
        ("tree/main/examples/tea.py", ["main/examples/README.md"]),
        ("tree/main/tests/fixtures", ["main/tests/fixtures/sample.md"]),
    ],
)
async def test_only_the_files_at_that_ref_and_under_that_path_are_given(find, place, expected):
    assert files(await find(f"{KETTLE}/{place}")) == expected


async def test_a_list_that_was_cut_has_a_warning(find, github):
    github.repositories[0].refs["main"] |= {f"docs/z/{n}.md": "x" for n in range(5000)}
    found = await find(KETTLE)
    assert (len(found.pages), "5,000 of 5,007" in found.warnings[0]) == (5000, True)
    github.most_tree_entries = 10
    assert "only a part" in (await find(KETTLE)).warnings[0]
    found = await find(f"{KETTLE}/tree/main/packages")
    assert (files(found), found.warnings) == (["main/packages/spout/README.md"], ())


@pytest.mark.parametrize("fault", [Reply("Down", 500), Reply.json({}), Hang()])
async def test_without_the_api_the_readme_and_its_links_serve(find, web, fault):
    web.hosts[API_HOST] = fault
    found = await find(KETTLE, seconds=3)
    assert files(found) == [
        f"HEAD/{x}" for x in ("README.md", "CHANGELOG.md", "docs/guide.md", "docs/api/index.rst")
    ]
    assert "only its README" in found.warnings[0]


async def test_what_does_not_exist_is_not_found(find, registries):
    registries.add_package("lid", {"1.0.0": {}})
    for site in (SECRET, f"{KETTLE}/tree/main/a/b/c/d/e", "pypi:absent", "npm:Absent", "npm:lid@2"):
        assert (await find(site)).code == "not_found"
    assert (await find("pypi:")).code == "tool_error"


async def test_a_registry_that_is_down_is_named(find, web):
    web.hosts[pypi.HOST] = Reply("Down", 503)
    assert (await find("pypi:lid")).message.startswith("PyPI's API could not be used.")


async def test_a_package_gives_the_site_that_it_names(find, registries):
    urls = {"Homepage": "https://home.example", "Docs: Changelog": f"{DOCS}news", "Docs": DOCS}
    registries.add_project("Tea-Kettle", {"1.0": {}, "2.0": {"project_urls": urls}})
    registries.add_package("lid", {"1.0.0": {"homepage": f"{DOCS}#readme"}})
    for site in (" PyPI : tea_kettle[brew] ", f"{PROJECTS}/tea-kettle/", "NPM:Lid@latest"):
        found = await find(site)
        assert (found.url, found.pages, found.warnings) == (DOCS, (), ())
    for site in ("pypi:tea-kettle==1.0", "pypi:tea-kettle@1", f"{PACKAGES}/lid/v/1.0.0"):
        assert "may not be that of" in (await find(site)).warnings[0]


@pytest.mark.parametrize(
    "manifest",
    [
        {"repository": {"url": f"git+{KETTLE}.git", "directory": "./packages/spout/"}},
        {"repository": {"url": "git@github.com:acme/pot.git", "directory": "packages/spout"}},
        {"repository": {"url": "acme/kettle", "directory": "packages/spout"}, "homepage": KETTLE},
        {"homepage": f"{KETTLE}/tree/renamed/packages/spout#readme"},
    ],
)
async def test_a_package_without_a_site_gives_its_folder(find, registries, manifest):
    registries.add_package("@acme/spout", {"1.0.0": manifest})
    assert files(await find("npm:@acme/spout")) == ["main/packages/spout/README.md"]


async def test_a_version_is_read_at_its_tag_or_commit_or_else_has_a_warning(
    find, registries, github
):
    info = {"project_urls": {"Bug Tracker": f"{KETTLE}/issues"}}
    registries.add_project("kettle", {"1.0": info, "2.0": info})
    found = await find("pypi:kettle@1.0")
    assert (files(found), found.warnings) == (["v1.0/README.md"], ())
    found = await find("pypi:kettle@2.0")
    assert (files(found)[0], "may not be" in found.warnings[0]) == ("main/README.md", True)
    commit = "c" * 40
    github.repositories[0].refs[commit] = {"README.md": "Then"}
    manifest = {"repository": "github:acme/kettle", "gitHead": commit}
    registries.add_package("kettle", {"1.2.0": manifest, "2.0.0": {}})
    found = await find("npm:kettle@1")
    assert (files(found), found.warnings) == ([f"{commit}/README.md"], ())


async def test_a_package_that_names_nothing_readable_gives_its_own_page(find, registries):
    registries.add_project("lid", {"1.0": {"home_page": "UNKNOWN"}})
    registries.add_package("lid", {"1.0.0": {"repository": SECRET}})
    for site, page in (("pypi:lid", f"{PROJECTS}/lid/"), ("npm:lid", f"{PACKAGES}/lid")):
        found = await find(site)
        assert (found.pages, "own page" in found.warnings[0]) == ((page,), True)
