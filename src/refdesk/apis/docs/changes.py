"""What happened to an API after a given version."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from refdesk.apis.docs.render import is_long, item, leading, section, span
from refdesk.apis.model import Symbol

# In the order in which they matter to code that already exists.
Kind = Literal["removed", "changed", "deprecated", "added"]
# The parts of a summary, which together fit one page.
_BREAKING_CHARS = 9000
_ADDED_CHARS = 5000
_PACKAGES_CHARS = 6000
_LONGEST_LINE_CHARS = 400


class Change(NamedTuple):
    kind: Kind
    name: str
    line: str


@dataclass
class PackageChanges:
    """`fate` is a sentence when the whole package came or went. `uses` is by symbol name."""

    path: str
    fate: str = ""
    changes: list[Change] = field(default_factory=list)
    uses: Mapping[str, float] = field(default_factory=dict)

    def add(self, kind: Kind, name: str, line: str) -> None:
        self.changes.append(Change(kind, name, line))

    def removed(self, symbol: Symbol) -> None:
        self.add("removed", symbol.name, f"- {symbol.name}: {span(symbol.signature)}")

    def deprecated(self, symbol: Symbol, when: str = "") -> None:
        line = f"- {symbol.name}{when and f' ({when})'}: {symbol.deprecated}"
        self.add("deprecated", symbol.name, line.removesuffix(": "))

    def added(self, symbol: Symbol) -> None:
        self.add("added", symbol.name, item(symbol, f"{symbol.name}:"))


def report(packages: Sequence[PackageChanges], unit: str = "package") -> list[str]:
    """Blocks of Markdown, in the order given. A long report begins with a summary.

    `unit` is what the language calls a package.
    """
    packages = [package for package in packages if package.fate or package.changes]
    sections = [_section(package) for package in packages]
    if is_long(sections):
        return [*_summary(packages, unit), *sections]
    return sections or ["The API has not changed."]


def _section(package: PackageChanges) -> str:
    parts = [
        f"### {kind.title()}\n\n" + "\n".join(lines)
        for kind in get_args(Kind)
        if (lines := [change.line for change in package.changes if change.kind == kind])
    ]
    return section(package.path, package.fate or "\n\n".join(parts))


def _summary(packages: Sequence[PackageChanges], unit: str) -> list[str]:
    changes = [(package, change) for package in packages for change in package.changes]
    changes.sort(key=lambda pair: -pair[0].uses.get(pair[1].name, 0))
    breaking = (_brief(*pair) for pair in changes if pair[1].kind != "added")
    added = (_brief(*pair) for pair in changes if pair[1].kind == "added")
    counts = [f"- {each.path}: {each.fate or _tally(each.changes)}" for each in packages]
    totals = _tally([change for _, change in changes]) or f"none outside whole {unit}s"
    guide = (
        f"{unit.title()}s that differ: {len(packages):,}. Names: {totals}. The whole answer is "
        "long, so the most used come first, and the full lists follow. To narrow it, give a "
        f"sub-{unit} as `package_path`, a type as `symbol_name`, or a later `since`."
    )
    return [
        section("Summary", guide),
        section(
            "Most used: removed, changed or deprecated",
            "\n".join(leading(breaking, _BREAKING_CHARS)),
        ),
        section("Most used: added", "\n".join(leading(added, _ADDED_CHARS))),
        section(f"Most used {unit}s", "\n".join(leading(counts, _PACKAGES_CHARS))),
    ]


def _brief(package: PackageChanges, change: Change) -> str:
    line = f"- {change.kind.title()} in {package.path}: {change.line.removeprefix('- ')}"
    if len(line) > _LONGEST_LINE_CHARS:
        return f"- {change.kind.title()} in {package.path}: {change.name or 'the whole package'}"
    return line


def _tally(changes: list[Change]) -> str:
    counts = Counter(change.kind for change in changes)
    return ", ".join(f"{counts[kind]:,} {kind}" for kind in get_args(Kind) if counts[kind])
