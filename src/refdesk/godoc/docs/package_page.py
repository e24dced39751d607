"""The overview of a package, a command or a folder of packages."""

from collections import defaultdict

from refdesk.apis.docs.overview import Shortlists, arranged
from refdesk.apis.docs.render import remarks, section
from refdesk.godoc.docs import render
from refdesk.godoc.docs.locate import Place, short_name
from refdesk.godoc.docs.popularity import entry_points
from refdesk.godoc.docs.render import code
from refdesk.godoc.docs.scope import by_use, listed_entries, newest_versions
from refdesk.godoc.packages.api import Package, PackageEntry, Symbol, Usage

_KIND_ORDER = ("const", "var", "func", "type", "field", "method")


def package_page(
    place: Place, package: Package | None, readme: list[str], usage: Usage | None = None
) -> str:
    """With `usage`, a summary comes first. The whole text follows it."""
    below = [entry for entry in listed_entries(place) if entry.path != place.path]
    commands = [entry for entry in place.entries if _is_tool(entry, place)]
    body = arranged(
        package.doc if package else "",
        readme,
        _index(package) if package else "",
        "\n".join(map(_entry_line, below)),
        "package",
        None if usage is None else _shortlists(place, package, below, usage),
    )
    return render.page(
        _title(place, package),
        place,
        *(_heading(place, package) if package else ["This directory is not itself a package."]),
        *body,
        section("Commands", "\n".join(map(_entry_line, commands))),
        *render.examples(package.examples if package else ()),
        render.link(place, "") if package else "",
    )


def _title(place: Place, package: Package | None) -> str:
    if package is None:
        return place.path
    return f"command {short_name(place.path)}" if package.is_command else f"package {package.name}"


def _heading(place: Place, package: Package) -> list[str]:
    if not package.is_command:
        how = code(f'import "{package.path}"')
    elif place.module.is_editable:
        how = code(f"go run {package.path}", "sh")
    else:
        how = code(f"go install {package.path}@{place.module.version}", "sh")
    return [
        how,
        package.deprecated and f"**Deprecated:** {package.deprecated}",
        render.availability(package.platforms, package.constraint),
        package.usage and f"Usage, as far as its source shows:\n\n{code(package.usage, 'text')}",
    ]


def _is_tool(entry: PackageEntry, place: Place) -> bool:
    """A project's own commands are among its sub-packages."""
    folders = entry.path.removeprefix(place.path).split("/")
    is_aside = any(folder == "internal" or "example" in folder for folder in folders)
    return (
        entry.name == "main"
        and entry.path != place.path
        and not (is_aside or place.module.is_editable)
    )


def _shortlists(
    place: Place, package: Package | None, below: list[PackageEntry], usage: Usage
) -> Shortlists:
    count, names = 0, []
    if package:
        count = sum(symbol.kind != "field" for symbol in package.symbols)
        names = [_index_line(symbol, package) for symbol in entry_points(usage, package)]
    ranked = by_use(newest_versions(below, place.path), usage, place.path)
    return Shortlists(count, len(below), names, map(_entry_line, ranked), "go")


def _entry_line(entry: PackageEntry) -> str:
    constraint = entry.constraint and f" (go:build {entry.constraint})"
    return f"- {entry.path}{constraint}: {entry.summary}".removesuffix(": ")


def _index(package: Package) -> str:
    """Each type is followed by its values, constructors and own methods."""
    under: defaultdict[str, list[Symbol]] = defaultdict(list)
    for symbol in sorted(package.symbols, key=lambda symbol: _KIND_ORDER.index(symbol.kind)):
        if symbol.kind != "field" and not symbol.origin:
            under[symbol.owner or symbol.yields].append(symbol)
    lines = []
    for symbol in under[""]:
        lines.append(_index_line(symbol, package))
        lines += [f"    {_index_line(each, package)}" for each in under[symbol.name]]
    return code("\n".join(lines)) if lines else ""


def _index_line(symbol: Symbol, package: Package) -> str:
    notes = remarks(symbol, known=f"go:build {package.constraint}")
    return f"{symbol.signature} // {notes}" if notes else symbol.signature
