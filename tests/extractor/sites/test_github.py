import pytest

from refdesk.extractor.sites.github.addresses import direct_url
from tests.extractor.sites.kettle import KETTLE
from tests.support.gateway import fail, succeed
from tests.support.github import API_HOST, WEB_HOST, post, release

TOOL = "web_fetch"


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        (
            "https://github.com/golang/go/blob/master/src/io/io.go?plain=1",
            "https://raw.githubusercontent.com/golang/go/master/src/io/io.go",
        ),
        ("https://github.com/golang/go/tree/master/src", None),
        ("https://github.com.example/golang/go/blob/master/README.md", None),
    ],
)
def test_a_github_file_page_becomes_the_file(url, expected):
    assert direct_url(url) == (expected or url)


async def test_a_repository_is_its_readme_and_its_files(client, github, web):
    github.repositories[0].archived = True
    page = await succeed(client, TOOL, url=KETTLE)
    for part in (
        "# acme/kettle\n\nBoils \\<b>water\\</b> \\*fast\\*\n\n- Archived: yes",
        "## README\n\n### Kettle\n",
        f"[the guide]({KETTLE}/blob/main/docs/guide.md)",
        f"[the root]({KETTLE}/blob/main/CHANGELOG.md)",
        f"[usage]({KETTLE}#usage)",
        f"![Logo]({KETTLE}/raw/main/art/logo.png)",
        "```python\nkettle.boil()\n```",
        f"- [docs/]({KETTLE}/tree/main/docs)",
        "- lid (submodule)",
    ):
        assert part in page["text"]
    assert (page["metadata"]["title"], page.get("warnings")) == ("acme/kettle", None)
    assert len(web.requests) == len(web.asked_of(API_HOST)) == 3


async def test_a_repository_is_read_in_parts_like_any_page(client, github):
    usage = await succeed(client, TOOL, url=f"{KETTLE}?tab=readme-ov-file#usage")
    assert usage["text"].strip() == "#### Usage\n\n```python\nkettle.boil()\n```"
    files = await succeed(client, TOOL, url=KETTLE, section="Files", preserve_links=False)
    assert files["text"].startswith("## Files\n\n- .github/\n- docs/\n")
    assert "vinegar" in (await succeed(client, TOOL, url=KETTLE, query="descaling"))["text"]


async def test_a_renamed_repository_is_followed(client, github):
    for rest in ("", "/issues/7"):
        page = await succeed(client, TOOL, url=f"https://github.com/acme/pot{rest}")
        assert page["final_url"] == KETTLE + rest


async def test_a_folder_is_listed_at_a_ref_that_may_have_slashes(client, github):
    page = await succeed(client, TOOL, url=f"{KETTLE}/tree/release/2.x/docs")
    assert page["text"] == (
        "# acme/kettle/docs at release/2.x\n\n## Files\n\n"
        f"- [old.md]({KETTLE}/blob/release/2.x/docs/old.md)"
    )
    root = await succeed(client, TOOL, url=f"{KETTLE}/tree/release/2.x")
    assert f"[Old]({KETTLE}/blob/release/2.x/docs/old.md)" in root["text"]


async def test_a_readmes_links_to_files_and_folders_can_be_read(client, github, web):
    file = await succeed(client, TOOL, url=f"{KETTLE}/blob/main/docs/guide.md")
    assert file["text"] == "# Guide\n\nFill it first."
    assert (await fail(client, TOOL, url=f"{KETTLE}/blob/main/no.md"))["code"] == "not_found"
    assert web.asked_of(API_HOST) == []
    folder = await succeed(client, TOOL, url=f"{KETTLE}/blob/main/examples")
    assert f"Run [this]({KETTLE}/blob/main/examples/tea.py)." in folder["text"]


async def test_a_folder_too_large_for_the_api_has_a_warning(client, github):
    github.repositories[0].refs["main"] |= {f"big/{n}.c": "x" for n in range(1001)}
    page = await succeed(client, TOOL, url=f"{KETTLE}/tree/main/big")
    assert "only the first 1,000 entries" in page["warnings"][0]


async def test_an_issue_is_a_thread(client, github):
    page = await succeed(client, TOOL, url=f"{KETTLE}/issues/7")
    assert page["text"] == (
        "# Leaks \\<b>when\\</b> \\*full\\* (#7)\n\n"
        "- Issue: closed as not planned on 2024-01-09\n- Labels: bug, urgent\n\n"
        "## Post by asker, 2024-01-03\n\nIt leaks.\n\n### Steps\n\n```python\npour()\n```\n\n"
        "## Reply by builder, 2024-01-04 (score 12)\n\nTighten the lid.\n\n"
        "## Reply, 2024-01-05\n\nHidden on GitHub (off-topic).\n\nSame here."
    )
    assert (page["metadata"]["author"], page["metadata"]["date"]) == ("asker", "2024-01-03")
    comment = await succeed(client, TOOL, url=f"{KETTLE}/pull/7#issuecomment-501")
    assert comment["text"].strip().endswith("(score 12)\n\nTighten the lid.")
    assert "leaks" not in comment["text"]


@pytest.mark.parametrize("kind", ["pull", "issues"])
async def test_a_pull_request_has_its_reviews_in_order(client, github, kind):
    page = await succeed(client, TOOL, url=f"{KETTLE}/{kind}/8", preserve_links=False)
    assert page["text"] == (
        "# Heat faster (#8)\n\n- Pull request: merged on 2024-01-09\n"
        "- Branch: builder:heat into acme:main\n- Merge commit: abc123\n"
        "- Files: 2 changed, +3 -1, in the diff\n\n"
        "## Post by builder, 2024-01-03\n\n"
        "## Reply by mason, 2024-01-04\n\nOn `boil.py`, line 9:\n\n"
        "```diff\n@@ -1 +1 @@\n-cold\n+hot\n```\n\nWhy?\n\n"
        "## Reply by builder, 2024-01-09\n\nIn reply to mason.\n\nFor tea.\n\n"
        "## Reply by mason, 2024-01-05\n\nReview: changes requested.\n\nToo **hot**.\n\n"
        "## Reply by asker, 2024-01-08\n\nThanks."
    )
    assert page["final_url"] == f"{KETTLE}/pull/8"


async def test_a_long_thread_says_what_is_left_out(client, github, web):
    github.repositories[0].threads[7].comments = [post(n, "asker", f"No. {n}") for n in range(520)]
    page = await succeed(client, TOOL, url=f"{KETTLE}/issues/7#issuecomment-499")
    assert page["text"].endswith("No. 499")
    assert "only 500 of the 520 comments" in page["warnings"][0]
    assert "/issues/7/comments?per_page=100&page=6" in page["warnings"][1]
    assert len(web.requests) == 6


async def test_releases_are_a_changelog(client, github):
    url = f"{KETTLE}/releases"
    assert (
        "## v3.0.0-rc1 (2024-02-01, pre-release)" in (await succeed(client, TOOL, url=url))["text"]
    )
    between = await succeed(client, TOOL, url=url, section="2.0.0..2.1.0")
    assert between["text"].strip() == (
        "## v2.1.0 (2024-02-01)\n\n- Title: Dry\n\n### Fixes\n\nNo leak."
    )
    latest = await succeed(client, TOOL, url=f"{url}/latest")
    assert (latest["final_url"], "kettle.zip" in latest["text"]) == (f"{url}/tag/v2.1.0", True)
    assert "## lid/v1.0.0" in (await succeed(client, TOOL, url=f"{url}/tag/lid%2Fv1.0.0"))["text"]


async def test_older_releases_are_on_the_page_that_the_warning_names(client, github):
    github.repositories[0].releases = [release(f"v1.{n}", "Notes.") for n in range(35, 0, -1)]
    first = await succeed(client, TOOL, url=f"{KETTLE}/releases")
    assert f"{KETTLE}/releases?page=4" in first["warnings"][0]
    rest = await succeed(client, TOOL, url=f"{KETTLE}/releases?page=4")
    assert (first["text"] + rest["text"]).count("## v1.") == 35
    assert "## v1.1 " in rest["text"]


async def test_what_the_api_does_not_know_is_left_to_the_page(client, github, web):
    error = await fail(client, TOOL, url=f"{KETTLE}/issues/99")
    assert (error["code"], len(web.asked_of(WEB_HOST))) == ("not_found", 1)
