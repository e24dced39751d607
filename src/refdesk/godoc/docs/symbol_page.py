"""The documentation of one symbol and, for a type, of all that goes with it."""

import re

from refdesk.apis.docs.render import item, leading, section, source_section, span
from refdesk.godoc.docs import render
from refdesk.godoc.docs.locate import Place
from refdesk.godoc.docs.popularity import most_used, symbol_uses
from refdesk.godoc.docs.render import code
from refdesk.godoc.packages.api import Package, Symbol, Usage

_MOST_USED_CHARS = 8000


def symbol_page(place: Place, package: Package, symbol: Symbol, usage: Usage | None = None) -> str:
    """With `usage`, a type's most used members come first. The whole text follows them."""
    others = package.symbols if symbol.kind == "type" else ()
    members = [each for each in others if each.owner == symbol.name]
    related = [each for each in others if each.yields == symbol.name]
    shown = _in_definition(symbol, members)
    dated = [each for each in members if each.name in shown and each.added > symbol.added]
    listed = [each for each in members if each.name not in shown]
    constructors = [each for each in related if each.kind == "func"]
    groups = {
        "Constants and variables": [each for each in related if each.kind != "func"],
        "Constructors": constructors,
        "Fields": [each for each in listed if each.kind == "field"],
        "Methods": [each for each in listed if each.kind == "method"],
    }
    later = ", ".join(f"{each.name} ({each.added_in})" for each in dated)
    declaration, summary = symbol.definition or symbol.signature, []
    if usage is not None and (members or related):
        # A definition alone can fill several pages.
        declaration = symbol.signature
        summary = [
            _summary(symbol, constructors, members, symbol_uses(usage, package)),
            section("Definition", symbol.definition and code(symbol.definition)),
        ]
    how = "" if package.is_command or not symbol.is_exported else f'import "{package.path}"\n\n'
    return render.page(
        f"{package.name}.{symbol.name}",
        place,
        code(how + declaration),
        symbol.deprecated and f"**Deprecated:** {symbol.deprecated}",
        package.deprecated and f"**The package is deprecated:** {package.deprecated}",
        f"Added in {symbol.added_in}." if symbol.added else "",
        render.availability(symbol.platforms, symbol.constraint),
        symbol.origin and f"{symbol.owner} gets this {symbol.kind} from {symbol.origin}.",
        symbol.doc,
        render.PARTIAL if package.is_partial and symbol.kind == "type" else "",
        source_section(symbol, "go"),
        section("Implementers in this package", ", ".join(map(span, symbol.implementers))),
        *summary,
        later and f"Added later: {later}.",
        *(section(title, "\n".join(map(item, group))) for title, group in groups.items()),
        *render.examples(symbol.examples),
        render.link(place, symbol.name if symbol.is_exported else ""),
    )


def _in_definition(symbol: Symbol, members: list[Symbol]) -> set[str]:
    words = set(re.findall(r"\w+", re.sub(r"//.*", "", symbol.definition)))
    is_interface = symbol.signature.endswith(" interface")
    return {
        each.name
        for each in members
        if each.own_name in words and not each.origin and (is_interface or each.kind == "field")
    }


def _summary(
    symbol: Symbol, constructors: list[Symbol], members: list[Symbol], uses: dict[str, float]
) -> str:
    ranked = most_used(constructors, uses)[:5] + most_used(members, uses)
    lines = leading(map(item, ranked), _MOST_USED_CHARS)
    guide = (
        f"{symbol.name} has {len(members):,} fields and methods. The whole answer is long, so the "
        "most used come first, and the full lists follow. To narrow it, add `query` (a purpose), "
        f"or give `symbol_name` as {symbol.name}.Member."
    )
    return section("Most used", "\n".join([guide, "", *lines]))
