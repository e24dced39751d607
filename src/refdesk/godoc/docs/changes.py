"""What happened to an API after a given version."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from refdesk.godoc.docs.render import is_long, item, leading, section, span
from refdesk.godoc.packages.api import Package, PackageEntry, Symbol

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


def report(packages: Sequence[PackageChanges]) -> list[str]:
    """Blocks of Markdown, in the order given. A long report begins with a summary."""
    packages = [package for package in packages if package.fate or package.changes]
    sections = [_section(package) for package in packages]
    if is_long(sections):
        return [*_summary(packages), *sections]
    return sections or ["The API has not changed."]


def standard_changes(package: Package, minor: int, only: str) -> PackageChanges:
    """Go's compatibility promise leaves nothing removed or changed."""
    found = PackageChanges(package.path)
    for symbol in _symbols(package, only):
        if symbol.deprecated_in > minor:
            when = f" (go1.{symbol.deprecated_in})"
            found.add("deprecated", symbol.name, _deprecation(symbol, when))
        if symbol.added > minor and not _comes_with_owner(package, symbol):
            found.add("added", symbol.name, _entry(symbol))
    return found


def removed_package(entry: PackageEntry) -> PackageChanges:
    return PackageChanges(entry.path, "This package was removed.")


def new_package(entry: PackageEntry) -> PackageChanges:
    return PackageChanges(entry.path, f"This package is new. {entry.summary}".strip())


def compare(old: Package, new: Package, only: str) -> PackageChanges:
    found = PackageChanges(new.path)
    if new.deprecated and not old.deprecated:
        found.add("deprecated", "", f"- The whole package: {new.deprecated}")
    for symbol in _symbols(old, only):
        # The members of a type that is gone go without saying.
        if symbol.name not in new.by_name and (not symbol.owner or symbol.owner in new.by_name):
            found.add("removed", symbol.name, f"- {symbol.name}: {span(symbol.signature)}")
    for symbol in _symbols(new, only):
        before = old.by_name.get(symbol.name)
        if before is None:
            if not symbol.origin or symbol.owner in old.by_name:
                found.add("added", symbol.name, _entry(symbol))
            continue
        # A new major version changes the module's own import paths, and with them some shapes.
        if before.shape != symbol.shape and before.signature != symbol.signature:
            change = f"{span(before.signature)} is now {span(symbol.signature)}"
            found.add("changed", symbol.name, f"- {symbol.name}: {change}")
        if symbol.deprecated and not before.deprecated:
            found.add("deprecated", symbol.name, _deprecation(symbol))
    return found


def _section(package: PackageChanges) -> str:
    parts = [
        f"### {kind.title()}\n\n" + "\n".join(lines)
        for kind in get_args(Kind)
        if (lines := [change.line for change in package.changes if change.kind == kind])
    ]
    return section(package.path, package.fate or "\n\n".join(parts))


def _summary(packages: Sequence[PackageChanges]) -> list[str]:
    changes = [(package, change) for package in packages for change in package.changes]
    changes.sort(key=lambda pair: -pair[0].uses.get(pair[1].name, 0))
    breaking = (_brief(*pair) for pair in changes if pair[1].kind != "added")
    added = (_brief(*pair) for pair in changes if pair[1].kind == "added")
    counts = [f"- {each.path}: {each.fate or _tally(each.changes)}" for each in packages]
    totals = _tally([change for _, change in changes]) or "none outside whole packages"
    guide = (
        f"Packages that differ: {len(packages):,}. Names: {totals}. The whole answer is long, so "
        "the most used come first, and the full lists follow. To narrow it, give a sub-package as "
        "`package_path`, a type as `symbol_name`, or a later `since`."
    )
    return [
        section("Summary", guide),
        section(
            "Most used: removed, changed or deprecated",
            "\n".join(leading(breaking, _BREAKING_CHARS)),
        ),
        section("Most used: added", "\n".join(leading(added, _ADDED_CHARS))),
        section("Most used packages", "\n".join(leading(counts, _PACKAGES_CHARS))),
    ]


def _brief(package: PackageChanges, change: Change) -> str:
    line = f"- {change.kind.title()} in {package.path}: {change.line.removeprefix('- ')}"
    if len(line) > _LONGEST_LINE_CHARS:
        return f"- {change.kind.title()} in {package.path}: {change.name or 'the whole package'}"
    return line


def _tally(changes: list[Change]) -> str:
    counts = Counter(change.kind for change in changes)
    return ", ".join(f"{counts[kind]:,} {kind}" for kind in get_args(Kind) if counts[kind])


def _symbols(package: Package, only: str) -> list[Symbol]:
    return [each for each in package.symbols if not only or only in (each.name, each.owner)]


def _comes_with_owner(package: Package, symbol: Symbol) -> bool:
    return bool(symbol.origin) and package.by_name[symbol.owner].added == symbol.added


def _entry(symbol: Symbol) -> str:
    return item(symbol, f"{symbol.name}:")


def _deprecation(symbol: Symbol, when: str = "") -> str:
    return f"- {symbol.name}{when}: {symbol.deprecated}".removesuffix(": ")
