"""Finds a symbol by its name as typed, or the real names nearest to it."""

from refdesk.apis.suggestions import misspelt, nearest, not_found
from refdesk.godoc.docs.locate import Place
from refdesk.godoc.docs.render import PARTIAL
from refdesk.godoc.packages.api import Package, Symbol, is_exported
from refdesk.godoc.packages.false_friends import FALSE_FRIENDS
from refdesk.godoc.packages.store import PackageStore
from refdesk.godoc.packages.suggestions import suggest

_MAX_SUGGESTIONS = 5
_MAX_PACKAGES_SEARCHED = 40


async def find_symbol(
    store: PackageStore, place: Place, exported_only: bool = False
) -> tuple[Package, Symbol]:
    """For an unexported name, the package holds only that name's own type and members."""
    name = place.symbol
    suggestions = []
    caveat = ""
    if place.is_package:
        (package,) = await store.packages(place.module, [place.path])
        qualifier, _, unqualified = name.partition(".")
        spellings = [name, unqualified] if qualifier.lower() == package.name.lower() else [name]
        # An exact spelling goes first: time.Unix is not the method Time.Unix.
        for spelling in spellings:
            if spelling in package.by_name:
                return package, package.by_name[spelling]
        if not (exported_only or is_exported(spellings[-1] or name)):
            for spelling in filter(None, spellings):
                part = await store.with_source(place.module, place.path, spelling)
                if spelling in part.by_name:
                    return part, part.by_name[spelling]
        for spelling in map(str.lower, spellings):
            matches = [each for each in package.symbols if each.name.lower() == spelling]
            if len(matches) == 1:
                return package, matches[0]
        caveat = f" {PARTIAL}" if package.is_partial else ""
        for spelling in filter(None, reversed(spellings)):
            suggestions += await _in_package(store, package, spelling)
        name = spellings[-1] or name
    if place.module.path or not place.is_package:
        suggestions = await _in_packages_below(store, place, name) + suggestions
    raise not_found(
        f"{place.path} {place.module.version} has no {name}.{caveat}",
        list(dict.fromkeys(suggestions))[:_MAX_SUGGESTIONS],
        "Use 'query' to search by purpose, or leave out 'symbol_name' for the index.",
        # The name may be in a later version, of which the notes tell.
        " ".join(filter(None, (*place.notes, place.doubt))),
    )


async def unexported_note(store: PackageStore, place: Place, symbol: Symbol) -> str:
    """Names what is exported under a like name, since a caller may have meant that."""
    (package,) = await store.packages(place.module, [place.path])
    twins = [name for name in package.by_name if name.lower() == symbol.name.lower()]
    twins += FALSE_FRIENDS.get(f"{package.path}.{symbol.name}".lower(), [])
    note = f"{symbol.name} is unexported, so only its own package can use it."
    return f"{note} Did you mean the exported {twins[0]}?" if twins else note


async def _in_package(store: PackageStore, package: Package, name: str) -> list[str]:
    typed_owner, _, member = name.rpartition(".")
    top_level = [symbol.name for symbol in package.symbols if not symbol.owner]
    namesakes = [
        symbol.name
        for symbol in package.symbols
        if symbol.name.lower().rpartition(".")[2] == member.lower() and not symbol.origin
    ]
    owners = misspelt(typed_owner, top_level, 2) if typed_owner else [""]
    if not owners:
        return namesakes or nearest(name, package.by_name, 3)
    owner = owners[0]
    names = {
        symbol.name.rpartition(".")[2]: symbol.name
        for symbol in package.symbols
        if symbol.owner == owner
    }
    guesses = await suggest(store, package.path, owner, member, names)
    guesses = [names.get(guess, guess) for guess in guesses]
    found = guesses[:2] + namesakes + guesses[2:]
    return found or [names[guess] for guess in nearest(member, names, 3)]


async def _in_packages_below(store: PackageStore, place: Place, name: str) -> list[str]:
    """People name a module when they mean one of its packages."""
    below = [entry.path for entry in place.entries if entry.is_public and entry.path != place.path]
    if len(below) > _MAX_PACKAGES_SEARCHED:
        return []
    packages = await store.packages(place.module, below)
    return [
        f"{package.path}.{spelling}"
        for package in packages
        if (spelling := name.removeprefix(f"{package.name}.")) in package.by_name
    ][:2]
