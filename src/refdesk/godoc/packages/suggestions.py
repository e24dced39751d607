"""Real Go names to offer for one that does not exist."""

from collections.abc import Collection, Iterable

from refdesk.apis.suggestions import alike, misspelt, same_family
from refdesk.godoc.packages.api import Package
from refdesk.godoc.packages.false_friends import FALSE_FRIENDS
from refdesk.godoc.packages.store import PackageStore


async def suggest(
    store: PackageStore, package: str, owner: str, name: str, candidates: Collection[str]
) -> list[str]:
    """The best guesses first. Each is one of `candidates`, or else "import/path.Name"."""
    wrong = ".".join(filter(None, (package, owner, name))).lower()
    known = [meant.removeprefix(f"{package}.") for meant in FALSE_FRIENDS.get(wrong, ())]
    found = [meant.removeprefix(f"{owner}.") for meant in known]
    found += misspelt(name, candidates, most_edits=1)
    if not found and not owner and store.standard.holds(package):
        found += _namesakes(name, package, await store.standard_packages())[:2]
    found += alike(name, candidates)
    return list(dict.fromkeys(found or same_family(name, candidates)))


def _namesakes(name: str, home: str, packages: Iterable[Package]) -> list[str]:
    holders = [
        package.path
        for package in packages
        if (symbol := package.by_name.get(name))
        and package.path != home
        and not (symbol.deprecated or symbol.platforms)
    ]
    # A name that many packages use, such as New, says nothing about which was meant.
    if len(holders) > 4:
        return []
    return [
        f"{path}.{name}" for path in sorted(holders, key=lambda path: (path.count("/"), len(path)))
    ]
