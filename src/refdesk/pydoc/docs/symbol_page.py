"""The documentation of one symbol and, for a class or an object, of its members."""

from collections import defaultdict
from collections.abc import Sequence

from refdesk.apis.docs.render import code, is_long, item, section, source_section, span
from refdesk.pydoc.docs.locate import Place
from refdesk.pydoc.reader.api import Lookup, Symbol

_LONGEST_DECLARATION_CHARS = 4000
_GROUPS = {
    "Classes": ("type",),
    "Attributes": ("field", "var", "const"),
    "Methods": ("method", "func"),
}


def symbol_page(place: Place, found: Lookup, symbol: Symbol) -> str:
    is_built_in = place.path.startswith("builtins.")
    plain = [
        each for each in found.members if each.home.startswith("builtins.") and not is_built_in
    ]
    plain_names = {each.name for each in plain}
    members = [each for each in found.members if each.name not in plain_names]
    lists = [
        section(title, "\n".join(item(each) for each in members if each.kind in kinds))
        for title, kinds in _GROUPS.items()
    ]
    lists.append(section("From built-in types", _by_origin(plain)))
    how = "" if is_built_in else f"from {found.module} import {symbol.name.partition('.')[0]}\n\n"
    declaration = symbol.definition or symbol.signature
    # Dozens of overloads would bury the docstring.
    if len(declaration) > _LONGEST_DECLARATION_CHARS:
        lists.insert(0, section("Definition", code(declaration, "python")))
        declaration = f"{symbol.signature}\n# All of its signatures are under Definition, below."
    head = [
        code(how + declaration, "python"),
        symbol.deprecated and f"**Deprecated:** {symbol.deprecated}",
        symbol.added and f"Added in {symbol.added}.",
        f"Platforms: {', '.join(symbol.platforms)} only." if symbol.platforms else "",
        _provenance(place.path, symbol),
        symbol.doc,
        source_section(symbol, "python"),
    ]
    names = _names(symbol, members) if members and is_long([*head, *lists]) else ""
    return place.page(place.path, *head[:-1], names, head[-1], *lists)


def status_notes(path: str, symbol: Symbol) -> list[str]:
    if symbol.is_type_only and symbol.owner:
        return [f"{path} is declared only for type checkers: it may not exist at run time."]
    if symbol.is_type_only:
        return [f"{path} exists only for type checkers: importing it fails at run time."]
    if not symbol.is_public and not symbol.own_name.endswith("__"):
        return [f"{path} can be reached, but is not among the names that its module offers."]
    return []


def _provenance(path: str, symbol: Symbol) -> str:
    if symbol.origin:
        return f"{symbol.owner} inherits this from {symbol.origin}."
    return f"Defined as {symbol.home}." if symbol.home not in ("", path) else ""


def _by_origin(members: Sequence[Symbol]) -> str:
    names = defaultdict(list)
    for member in members:
        names[member.home.split(".")[1]].append(span(member.own_name))
    return "\n".join(f"- From {origin}: {', '.join(each)}" for origin, each in names.items())


def _names(symbol: Symbol, members: Sequence[Symbol]) -> str:
    """All that exists fits the first page, though the signatures do not."""
    names = sorted(each.own_name + " (deprecated)" * bool(each.deprecated) for each in members)
    guide = (
        f"{symbol.name} has {len(members):,} members. The whole answer is long, so their names "
        "come first, and the signatures follow. To narrow it, add `query` (a purpose), or give "
        f"`symbol_name` as {symbol.name}.member."
    )
    return section("Members", f"{guide}\n\n{', '.join(names)}")
