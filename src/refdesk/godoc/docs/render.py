"""Markdown for a package and for a symbol."""

import re
from collections import defaultdict
from collections.abc import Iterable

from refdesk.godoc.docs.locate import Place
from refdesk.godoc.packages.api import Example, Package, Symbol

PARTIAL = "A dependency could not be downloaded, so promoted fields and methods may be missing."
_KIND_ORDER = ("const", "var", "func", "type", "field", "method")


def page(title: str, place: Place, *blocks: str) -> str:
    module = place.module
    source = (
        f"{module.path} {module.version}" if module.path else f"Standard library, {module.version}"
    )
    notes = [f"> {' '.join(note.split())}" for note in (*place.notes, place.doubt) if note]
    return "\n\n".join(filter(None, [f"# {title}", source, *notes, *blocks])) + "\n"


def package_page(place: Place, package: Package | None) -> str:
    below = [
        f"- {entry.path}: {entry.summary}".removesuffix(": ")
        for entry in place.entries
        if entry.path != place.path and (entry.is_public or place.module.is_editable)
    ]
    packages = section("Sub-packages", "\n".join(below))
    if package is None:
        return page(place.path, place, "This directory is not itself a package.", packages)
    return page(
        f"package {package.name}",
        place,
        code(f'import "{package.path}"'),
        package.deprecated and f"**Deprecated:** {package.deprecated}",
        _platforms(package.platforms),
        package.doc,
        section("Index", _index(package)),
        packages,
        *_examples(package.examples),
        _link(place, ""),
    )


def symbol_page(place: Place, package: Package, symbol: Symbol) -> str:
    others = package.symbols if symbol.kind == "type" else ()
    members = [each for each in others if each.owner == symbol.name]
    related = [each for each in others if each.yields == symbol.name]
    in_definition = set(re.findall(r"\w+", re.sub(r"//.*", "", symbol.definition)))
    is_interface = symbol.signature.endswith(" interface")
    shown = {
        each.name
        for each in members
        if each.name.rpartition(".")[2] in in_definition
        and not each.origin
        and (is_interface or each.kind == "field")
    }
    dated = [each for each in members if each.name in shown and each.added > symbol.added]
    listed = [each for each in members if each.name not in shown]
    groups = {
        "Constants and variables": [each for each in related if each.kind != "func"],
        "Constructors": [each for each in related if each.kind == "func"],
        "Fields": [each for each in listed if each.kind == "field"],
        "Methods": [each for each in listed if each.kind == "method"],
    }
    later = ", ".join(f"{each.name} ({each.added_in})" for each in dated)
    return page(
        f"{package.name}.{symbol.name}",
        place,
        code(f'import "{package.path}"\n\n{symbol.definition or symbol.signature}'),
        symbol.deprecated and f"**Deprecated:** {symbol.deprecated}",
        package.deprecated and f"**The package is deprecated:** {package.deprecated}",
        f"Added in {symbol.added_in}." if symbol.added else "",
        _platforms(symbol.platforms),
        symbol.origin and f"{symbol.owner} gets this {symbol.kind} from {symbol.origin}.",
        symbol.doc,
        PARTIAL if package.is_partial and symbol.kind == "type" else "",
        later and f"Added later: {later}.",
        *(section(title, "\n".join(map(item, group))) for title, group in groups.items()),
        *_examples(symbol.examples),
        _link(place, symbol.name),
    )


def item(symbol: Symbol, label: str = "") -> str:
    """One line of a list: the signature, what it is for, and any remarks."""
    remarks = _remarks(symbol)
    parts = [label, span(symbol.signature), symbol.summary, remarks and f"({remarks})"]
    return "- " + " ".join(filter(None, parts))


def section(title: str, body: str) -> str:
    return body and f"## {title}\n\n{body}"


def span(text: str) -> str:
    return f"`` {text} ``" if "`" in text else f"`{text}`"


def code(text: str) -> str:
    fence = "```"
    while fence in text:
        fence += "`"
    return f"{fence}go\n{text}\n{fence}"


def _index(package: Package) -> str:
    """Each type is followed by its values, constructors and own methods."""
    under: defaultdict[str, list[Symbol]] = defaultdict(list)
    for symbol in sorted(package.symbols, key=lambda symbol: _KIND_ORDER.index(symbol.kind)):
        if symbol.kind != "field" and not symbol.origin:
            under[symbol.owner or symbol.yields].append(symbol)
    lines = []
    for symbol in under[""]:
        lines.append(_index_line(symbol))
        lines += [f"    {_index_line(each)}" for each in under[symbol.name]]
    return code("\n".join(lines)) if lines else ""


def _index_line(symbol: Symbol) -> str:
    remarks = _remarks(symbol)
    return f"{symbol.signature} // {remarks}" if remarks else symbol.signature


def _remarks(symbol: Symbol) -> str:
    remarks = [
        symbol.deprecated and "Deprecated",
        symbol.added_in,
        symbol.origin and f"from {symbol.origin}",
        _platform_remark(symbol.platforms),
    ]
    return "; ".join(filter(None, remarks))


def _platform_remark(platforms: tuple[str, ...]) -> str:
    if len(platforms) > 3:
        return "some platforms"
    return f"{', '.join(platforms)} only" if platforms else ""


def _platforms(platforms: tuple[str, ...]) -> str:
    names = [name.replace("windows", "Windows").replace("linux", "Linux") for name in platforms]
    return f"Platforms: {', '.join(names)} only." if names else ""


def _examples(examples: Iterable[Example]) -> list[str]:
    return [
        section(f"Example ({example.name})" if example.name else "Example", code(example.code))
        for example in examples
    ]


def _link(place: Place, anchor: str) -> str:
    module = place.module
    if module.is_editable:
        return ""
    if module.path:
        address = f"{module.path}@{module.version}{place.path.removeprefix(module.path)}"
    else:
        address = place.path
    return f"https://pkg.go.dev/{address}#{anchor}".removesuffix("#")
