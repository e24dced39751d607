"""Real names to offer for one that does not exist."""

from collections.abc import Collection, Iterable

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from refdesk.godoc.packages.api import Package
from refdesk.godoc.packages.false_friends import FALSE_FRIENDS
from refdesk.godoc.packages.store import PackageStore
from refdesk.text.terms import parts_of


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
    found += misspelt(name, candidates, most_edits=min(3, len(name) // 3))
    found += _sharing_words(name, candidates)
    if not found:
        # ErrNoRows for ErrNotFound: of the same family, if nothing is nearer.
        family = [each for each in candidates if parts_of(each)[:1] == parts_of(name)[:1]]
        found = nearest(name, family, 3)
    return list(dict.fromkeys(found))


def misspelt(name: str, candidates: Iterable[str], most_edits: int) -> list[str]:
    """Those within `most_edits` slips of the keyboard, letter case aside, nearest first."""
    matches = process.extract(
        name,
        list(candidates),
        scorer=OSA.distance,
        processor=str.lower,
        score_cutoff=most_edits,
        limit=None,
    )
    matches.sort(
        key=lambda match: (match[1], OSA.distance(name, match[0]), -fuzz.ratio(name, match[0]))
    )
    return [match[0] for match in matches]


def nearest(name: str, candidates: Iterable[str], count: int) -> list[str]:
    """The last resort: alike in some way, however far."""
    matches = process.extract(
        name, list(candidates), scorer=fuzz.ratio, processor=str.lower, limit=count, score_cutoff=40
    )
    return [match[0] for match in matches]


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


def _sharing_words(name: str, candidates: Iterable[str]) -> list[str]:
    """ToUpper for ToUpperCase; NewRequestWithContext for NewRequestContext."""
    wanted = set(parts_of(name))
    shares = {}
    for candidate in candidates:
        words = set(parts_of(candidate))
        shares[candidate] = len(wanted & words) / max(1, len(wanted | words))
    alike = [candidate for candidate, share in shares.items() if share >= 0.5]
    return sorted(alike, key=lambda candidate: (-shares[candidate], -fuzz.ratio(name, candidate)))
