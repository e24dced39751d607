"""Ranges of releases."""

import re

import pytest

from refdesk.common.errors import RefdeskError
from refdesk.common.releases import version_of
from refdesk.gateway.reading.forms import find_section
from tests.gateway.reading.pages import FILLER, html_page
from tests.gateway.reading.test_source import read, selected
from tests.support.gateway import succeed

VERSIONS = ["1.10.1", "1.10.0", "1.10.0-rc.1", "1.9.0", "1.8.0"]
FORMS = [
    ("CHANGELOG.md", "## [v{0}] - 2024-01-02\n\n### Use Go 1.9.5\n\n### 1.8.5 users\n\n- n{0}\n\n"),
    ("changes.rst", "Version {0} (2024-01-02)\n----------------\n\n- n{0}\n\n"),
    ("NEWS", "* Noteworthy changes in release {0} (2024-01-02)\n\n  n{0}\n1.9.5 was bad.\n\n"),
    ("notes.txt", "kettle {0}:\n  - n{0}\n"),
    ("notes.md", "## 2024-01-02, Version {0} (LTS)\n\nn{0}\n\n"),
]


def changelog(versions=VERSIONS):
    return read("".join(f"## {x}\n\nn{x}\n\n" for x in versions), "a.md")


@pytest.mark.parametrize(("name", "form"), FORMS)
@pytest.mark.parametrize("step", [1, -1])
def test_a_range_leaves_out_its_first_bound_and_has_its_second(name, form, step):
    document = read("".join(map(form.format, VERSIONS[::step])), name)
    for asked in ("1.8.0..1.10.0", "v1.8 ... V1.10.0"):
        assert selected(document, asked) == "".join(map(form.format, VERSIONS[1:4][::step]))
        assert not find_section(document, asked).warnings


def test_versions_sort_as_they_are_released():
    names = ["1.0.dev1", "1.0a2", "1.0-beta.9", "1.0-beta.10", "1.0rc1", "1.0", "1.0a", "1.0.1"]
    assert sorted(set(names), key=version_of) == names


def test_a_bound_that_is_not_in_the_page_is_pointed_out():
    for asked, words in {
        "1.2.0..1.9.0": "oldest is 1.8.0",
        "1.9.0..2.0.0": "newest is 1.10.1",
        "1.8.5..1.9.0": "from 1.8.0 to 1.9.0",
        "1.9.0..1.8.0": "reversed",
    }.items():
        assert words in find_section(changelog(), asked).warnings[0]
    with pytest.raises(RefdeskError, match=r"from 1\.8\.0 to 1\.10\.1"):
        find_section(changelog(), "2.0..3.0")


async def test_backports_between_the_releases_are_left_out(client, origin):
    versions = ["1.4.3", "1.3.9", "1.4.2", "1.4.1"]
    body = "".join(f"<h2>{x}</h2><p>n{x} {FILLER}</p>" for x in versions)
    url = origin.serve("/", html_page(f"<h1>1.4 Changelog</h1>{body}"))
    page = await succeed(client, "web_fetch", url=f"{url}#1.4.1..1.4.3")
    assert re.findall(r"n(\d\S+)", page["text"]) == ["1.4.3", "1.4.2"]
    assert "between these releases" in page["warnings"][0]


def test_a_release_has_its_own_notes_whatever_the_ranks_of_the_headings():
    releases = [
        f"{'#' if x == '1.9.0' else '##'} v{x}\n\nn{x}\n\n## Fixes\n\n- f{x}\n\n" for x in VERSIONS
    ]
    document = read(f"# Log\n\n{''.join(releases)}## Licence\n\nFree.\n", "CHANGELOG.md")
    assert selected(document, "1.8.0..1.10.0") == "".join(releases[1:4])
    assert [selected(document, f"v{x}") for x in VERSIONS] == releases
