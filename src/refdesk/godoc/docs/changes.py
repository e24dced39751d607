"""What happened to a Go API after a given version."""

from refdesk.apis.docs.changes import PackageChanges
from refdesk.apis.docs.render import span
from refdesk.godoc.packages.api import Package, PackageEntry, Symbol


def standard_changes(package: Package, minor: int, only: str) -> PackageChanges:
    """Go's compatibility promise leaves nothing removed or changed."""
    found = PackageChanges(package.path)
    for symbol in _symbols(package, only):
        if symbol.deprecated_in > minor:
            found.deprecated(symbol, f"go1.{symbol.deprecated_in}")
        if symbol.added > minor and not _comes_with_owner(package, symbol):
            found.added(symbol)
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
            found.removed(symbol)
    for symbol in _symbols(new, only):
        before = old.by_name.get(symbol.name)
        if before is None:
            if not symbol.origin or symbol.owner in old.by_name:
                found.added(symbol)
            continue
        # A new major version changes the module's own import paths, and with them some shapes.
        if before.shape != symbol.shape and before.signature != symbol.signature:
            change = f"{span(before.signature)} is now {span(symbol.signature)}"
            found.add("changed", symbol.name, f"- {symbol.name}: {change}")
        if symbol.deprecated and not before.deprecated:
            found.deprecated(symbol)
    return found


def _symbols(package: Package, only: str) -> list[Symbol]:
    return [each for each in package.symbols if not only or only in (each.name, each.owner)]


def _comes_with_owner(package: Package, symbol: Symbol) -> bool:
    return bool(symbol.origin) and package.by_name[symbol.owner].added == symbol.added
