"""What happened to an API after a given version."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from refdesk.godoc.docs.render import item, section, span
from refdesk.godoc.packages.api import Package, Symbol


@dataclass
class _Changes:
    """Markdown lines, in the order in which they matter to code that already exists."""

    removed: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    deprecated: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)

    def under(self, title: str) -> str:
        parts = [
            f"### {kind.title()}\n\n" + "\n".join(lines)
            for kind, lines in vars(self).items()
            if lines
        ]
        return section(title, "\n\n".join(parts))


def standard_changes(packages: Sequence[Package], minor: int, only: str) -> list[str]:
    """Go's compatibility promise leaves nothing removed or changed."""
    sections = []
    for package in packages:
        changes = _Changes()
        for symbol in _symbols(package, only):
            if symbol.deprecated_in > minor:
                changes.deprecated.append(_deprecation(symbol, f" (go1.{symbol.deprecated_in})"))
            if symbol.added > minor and not _comes_with_owner(package, symbol):
                changes.added.append(_entry(symbol))
        sections.append(changes.under(package.path))
    return [text for text in sections if text]


def module_changes(old: dict[str, Package], new: dict[str, Package], only: str) -> list[str]:
    """Both are keyed by the path within the module, which a new major version keeps."""
    sections = []
    for key in sorted(old.keys() | new.keys()):
        if key not in new:
            sections.append(section(old[key].path, "This package was removed."))
        elif key not in old:
            summary = new[key].doc.partition("\n")[0]
            sections.append(section(new[key].path, f"This package is new. {summary}".strip()))
        else:
            sections.append(_compare(old[key], new[key], only).under(new[key].path))
    return [text for text in sections if text]


def _compare(old: Package, new: Package, only: str) -> _Changes:
    changes = _Changes()
    if new.deprecated and not old.deprecated:
        changes.deprecated.append(f"- The whole package: {new.deprecated}")
    for symbol in _symbols(old, only):
        # The members of a type that is gone go without saying.
        if symbol.name not in new.by_name and (not symbol.owner or symbol.owner in new.by_name):
            changes.removed.append(f"- {symbol.name}: {span(symbol.signature)}")
    for symbol in _symbols(new, only):
        before = old.by_name.get(symbol.name)
        if before is None:
            if not symbol.origin or symbol.owner in old.by_name:
                changes.added.append(_entry(symbol))
            continue
        if before.shape != symbol.shape:
            change = f"{span(before.signature)} is now {span(symbol.signature)}"
            changes.changed.append(f"- {symbol.name}: {change}")
        if symbol.deprecated and not before.deprecated:
            changes.deprecated.append(_deprecation(symbol))
    return changes


def _symbols(package: Package, only: str) -> list[Symbol]:
    return [each for each in package.symbols if not only or only in (each.name, each.owner)]


def _comes_with_owner(package: Package, symbol: Symbol) -> bool:
    return bool(symbol.origin) and package.by_name[symbol.owner].added == symbol.added


def _entry(symbol: Symbol) -> str:
    return item(symbol, f"{symbol.name}:")


def _deprecation(symbol: Symbol, when: str = "") -> str:
    return f"- {symbol.name}{when}: {symbol.deprecated}".removesuffix(": ")
