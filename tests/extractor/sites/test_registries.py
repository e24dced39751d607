import pytest

from refdesk.extractor.sites import npm
from tests.extractor.sites.kettle import BOT_CHECK, KETTLE
from tests.support.gateway import fail, succeed
from tests.support.registries import PACKAGES, PROJECTS

TOOL = "web_fetch"
RST = "======\nKettle\n======\n\nIt boils.\n\nUsage\n-----\n\n::\n\n    boil()\n"


@pytest.fixture(autouse=True)
def _packages(registries, web):
    web.hosts[npm.WEB_HOST] = BOT_CHECK
    latest = {
        "summary": "Boils <i>water</i>",
        "description": "# Kettle\n\nSee [docs](https://docs.example/) and [this](local.md).",
        "description_content_type": "text/markdown",
        "requires_python": ">=3.9",
        "requires_dist": ["lid>=2", 'tea; extra == "brew"', 'cup; os_name == "nt"'],
        "project_urls": {"Source": KETTLE},
    }
    yanked = {"description": RST, "yanked_reason": "It leaks"}
    registries.add_project("Tea.Kettle", {"1.9": yanked, "1.10rc1": {}, "1.10": latest})
    manifest = {
        "dependencies": {"lid": "^2"},
        "peerDependencies": {"cup": "*"},
        "peerDependenciesMeta": {"cup": {"optional": True}},
        "repository": {"url": "git+ssh://git@github.com/acme/kettle.git", "directory": "spout"},
    }
    # Old packages have all sorts of things in these fields.
    old = {"deprecated": "Use 2", "engines": ["node"], "license": {"type": "MIT"}, "bugs": 3}
    versions = {"1.0.0": old, "1.1.0": old, "2.0.0": manifest}
    registries.add_package("@acme/spout", versions, readme="# Spout\n\n[Guide](guide.md)")


async def test_a_project_on_pypi(client):
    page = await succeed(client, TOOL, url=f"{PROJECTS}/tea_kettle")
    assert page["text"] == (
        "# Tea.Kettle 1.10\n\nBoils \\<i>water\\</i>\n\n"
        f"- Released: 2024-01-04\n- Requires Python: `>=3.9`\n- Source: `{KETTLE}`\n\n"
        '## Requirements\n\n- `lid>=2`\n- `cup; os_name == "nt"`\n- With the extra brew: `tea`\n\n'
        "## Description\n\n### Kettle\n\nSee [docs](https://docs.example/) and this.\n\n"
        "## Versions\n\n- 1.10 (2024-01-04)\n- 1.10rc1 (2024-01-04)\n"
        "- 1.9 (2024-01-04), yanked: It leaks\n\n## Files\n\n- Tea.Kettle-1.10.tar.gz"
    )
    history = await succeed(client, TOOL, url=f"{PROJECTS}/tea-kettle/#history")
    assert history["text"].startswith("## Versions")


async def test_a_yanked_version_has_its_own_description_and_a_warning(client):
    page = await succeed(client, TOOL, url=f"{PROJECTS}/tea-kettle/1.9/")
    assert page["text"].startswith("# Tea.Kettle 1.9\n\n**This version was yanked.** It leaks")
    assert "- Latest version: 1.10" in page["text"]
    assert "### Kettle\n\n```rst\nIt boils.\n```\n\n#### Usage\n\n```rst\n::\n" in page["text"]
    assert "yanked" in page["warnings"][0]


async def test_a_package_on_npm(client):
    page = await succeed(client, TOOL, url=f"{PACKAGES}/@acme/spout?activeTab=readme")
    for part in (
        "# @acme/spout 2.0.0\n",
        f"- Repository: `{KETTLE}`\n- Folder: `spout`",
        "### Dependencies\n\n- `lid@^2`\n\n### Peer dependencies\n\n- `cup@*` (optional)",
        f"## README\n\n### Spout\n\n[Guide]({KETTLE}/blob/HEAD/spout/guide.md)",
        "- 1.1.0 (2024-01-04), deprecated: Use 2\n- 1.0.0 (2024-01-04), deprecated, as above",
    ):
        assert part in page["text"]
    assert "warnings" not in page


async def test_an_old_version_says_that_it_is_deprecated_and_whose_readme_it_has(client):
    page = await succeed(client, TOOL, url=f"{PACKAGES}/%40acme%2Fspout/v/1.0.0")
    assert "**This version is deprecated.** Use 2" in page["text"]
    assert "- License: MIT" in page["text"]
    assert ["deprecated" in page["warnings"][0], "1.0.0" in page["warnings"][1]] == [True, True]


@pytest.mark.parametrize(
    ("url", "message"),
    [
        (f"{PACKAGES}/absent", "npm has no public package absent"),
        (f"{PACKAGES}/@acme/spout/v/3", "Its newest are 2.0.0, 1.1.0, 1.0.0."),
        (f"{PROJECTS}/absent/", "PyPI has no project absent"),
        (f"{PROJECTS}/tea-kettle/7.0/", "Tea.Kettle has no version 7.0"),
    ],
    ids=["package", "package's version", "project", "project's version"],
)
async def test_what_a_registry_lacks_is_not_found(client, url, message):
    error = await fail(client, TOOL, url=url)
    assert (error["code"], message in error["message"]) == ("not_found", True)


async def test_a_package_may_be_larger_than_any_page(client, registries):
    nightly = {f"1.0.0-dev.{n}": {"description": "x" * 11_000} for n in range(1000)}
    registries.add_package("large", nightly | {"1.0.0": {}})
    page = await succeed(client, TOOL, url=f"{PACKAGES}/large")
    assert "Not listed: 980 older pre-releases." in page["text"]
    assert "no README" in page["warnings"][0]
