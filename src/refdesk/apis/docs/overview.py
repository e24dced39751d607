"""The order of an overview's parts. A long one begins with a summary."""

from collections.abc import Iterable
from typing import NamedTuple

from refdesk.apis.docs.render import code, leading, section

# The parts of a summary, which together fit one page.
_COMMENT_CHARS = 8000
_NAMES_CHARS = 6000
_PACKAGES_CHARS = 4000
_README_CHARS = 8000


class Shortlists(NamedTuple):
    """How many names and sub-packages there are, and a line for each, the most used first."""

    name_count: int
    package_count: int
    names: Iterable[str]
    packages: Iterable[str]
    language: str


def arranged(
    comment: str,
    readme: list[str],
    names: str,
    below: str,
    unit: str,
    shortlists: Shortlists | None = None,
) -> list[str]:
    """Blocks of Markdown. `unit` is what the language calls a package."""
    index, packages = section("Index", names), section(f"Sub-{unit}s", below)
    if shortlists is None:
        return [comment, section("README", "\n".join(readme)), index, packages]
    # A part that is short enough stands for itself.
    later = []
    if len(index) > _NAMES_CHARS:
        later.append(index)
        lines = "\n".join(leading(shortlists.names, _NAMES_CHARS))
        index = section("Most used names", code(lines, shortlists.language))
    if len(packages) > _PACKAGES_CHARS:
        later.append(packages)
        lines = "\n".join(leading(shortlists.packages, _PACKAGES_CHARS))
        packages = section(f"Most used sub-{unit}s", lines)
    start = leading(readme, _README_CHARS)
    first = [_guide(shortlists, unit), index, packages, section("README", "\n".join(start))]
    if rest := readme[len(start) :]:
        first.append("The rest of the README comes later in this answer.")
        later.append(section("README, continued", "\n".join(rest)))
    if len(comment) > _COMMENT_CHARS:
        return [*first, section("Overview", comment), *later]
    return [comment, *first, *later]


def _guide(shortlists: Shortlists, unit: str) -> str:
    return section(
        "Summary",
        f"Names: {shortlists.name_count:,}. Sub-{unit}s: {shortlists.package_count:,}. The whole "
        "answer is long, so the most used come first, and the full lists follow. To narrow it, "
        f"give `query` (a purpose), `symbol_name`, or a sub-{unit} as `package_path`.",
    )
