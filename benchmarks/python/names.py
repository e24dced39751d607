"""Compares the names on `pydoc`'s pages with those that exist at run time."""

import random
import re
from collections import Counter

from benchmarks.client import in_pairs, share
from benchmarks.python.client import look_up

# Past this many unlisted names in a package, a sample of them stands for the rest.
_MOST_ASKED = 25
_INDEX = re.compile(r"^## Index\n+(`{3,})\w*\n(.*?)^\1", re.MULTILINE | re.DOTALL)
_DECLARATION = re.compile(
    r"(?:@\S+ )*(?:(?:async )?(def|class|import|module|type) )?(?:\w+\.)*(\w+)"
)
_ITEM = re.compile(r"^- `+ ?(.*)", re.MULTILINE)
_INHERITED = re.compile(r"^- From [^:\n]+: (.*)", re.MULTILINE)


def prepare(material):
    return material.oracle


def _declared(signatures):
    """From each name to its keyword, which a variable lacks."""
    return {match[2]: match[1] for line in signatures if (match := _DECLARATION.match(line))}


def _in_index(text):
    index = _INDEX.search(text)
    return _declared(index[2].splitlines()) if index else {}


def _members(text):
    inherited = re.findall(r"`(\w+)`", " ".join(_INHERITED.findall(text)))
    return dict.fromkeys(inherited) | _declared(_ITEM.findall(text))


async def _listed(client, package_path, entries):
    """The names in a module's index, and on the page of each class that it has at run time."""
    listed = _in_index(await look_up(client, package_path))
    for owner in (name for name, entry in entries.items() if entry["is_class"]):
        members = _members(await look_up(client, package_path, owner))
        listed |= {f"{owner}.{name}": keyword for name, keyword in members.items()}
    return listed


async def _package(client, material, package, details):
    """Its counts, and the listed names that are to be looked for at run time."""
    counts, unlisted, claimed = Counter(), [], []
    for module, entries in material.oracle[package].items():
        package_path = material.package_path(package, module)
        listed = await _listed(client, package_path, entries)
        unlisted += [(package_path, name) for name in entries if name not in listed]
        counts["names"] += len(entries)
        # An instance's attributes are not on its class, so of the members only methods count.
        claimed += [
            f"{module}:{name}"
            for name, keyword in listed.items()
            if "." not in name or keyword == "def"
        ]
    asked = sorted(random.Random(package).sample(unlisted, min(len(unlisted), _MOST_ASKED)))
    lost = [each for each in asked if not await look_up(client, *each)]
    counts["listed"] = counts["names"] - len(unlisted)
    counts["found"] = counts["names"] - (
        round(len(unlisted) * len(lost) / len(asked)) if lost else 0
    )
    if details:
        for each in asked:
            print(f"    {'not found' if each in lost else 'found, not listed'}: {' '.join(each)}")
    sampled = (
        f", from {len(asked)} of the {len(unlisted)} unlisted" if asked != sorted(unlisted) else ""
    )
    print(f"  {package}: {_summary(counts)}{sampled}")
    return counts, claimed


def _summary(counts):
    listed, found = (share(counts[each], counts["names"]) for each in ("listed", "found"))
    return f"listed {listed}; listed or found by name {found}"


async def measure(client, material, details):
    results = await in_pairs(
        lambda package: _package(client, material, package, details), material.oracle
    )
    packages = [counts for counts, _ in results]
    print(f"Public names: {_summary(sum(packages, Counter()))}")
    listed, found = (
        sum(counts[each] / counts["names"] for counts in packages) / len(packages)
        for each in ("listed", "found")
    )
    print(f"The mean of the packages' shares: listed {listed:.1%}; listed or found {found:.1%}")
    claimed = [path for _, paths in results for path in paths]
    absent = material.probe("absent", claimed)
    print(f"Listed module names and methods absent at run time: {share(len(absent), len(claimed))}")
    if details:
        print(f"    {' '.join(absent)}")
