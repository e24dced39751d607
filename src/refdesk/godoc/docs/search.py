"""Which Go symbols are searched, and how likely anyone is to want each."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping

from refdesk.apis.docs.search import Candidate, Weights
from refdesk.godoc.docs.locate import short_name
from refdesk.godoc.docs.popularity import EVERYDAY, SPECIALIST
from refdesk.godoc.packages.api import Package, Symbol, looks_standard

WEIGHTS = Weights(name=2, summary=1.2, context=1.2, owner=0.8, rest=0.3)
_KIND_WEIGHTS = {"func": 1, "method": 0.92, "type": 0.92, "var": 0.75, "const": 0.65, "field": 0.7}
_USE_WEIGHT = 0.4
LANGUAGE_NAME = re.compile(r"(?<!\S)go(?:lang)?(?=\s|\?|$)", re.IGNORECASE)


def candidates(
    packages: Iterable[tuple[Package, Mapping[str, float]]], home: str, owner: str
) -> Iterator[Candidate]:
    """Each package comes with how much its symbols are used, if that is known.

    `home` is the package that was named. An `owner` limits the search to its members.
    """
    for package, uses in packages:
        context = " ".join({short_name(package.path), package.name})
        about = package.doc.partition(". ")[0].partition("\n")[0]
        for symbol in package.symbols:
            if symbol.owner == owner if owner else _is_worth_listing(package, symbol):
                prior = _prior(package, symbol, home, uses.get(symbol.name, 0))
                yield Candidate(package.path, symbol, context, about, prior)


def _is_worth_listing(package: Package, symbol: Symbol) -> bool:
    """Leaves out copies of what the same package declares, and syscall's thousands of numbers."""
    is_copy = symbol.origin.startswith(f"{package.name}.") or (
        symbol.origin and not _is_alias(package, symbol)
    )
    return not is_copy and not (package.path == "syscall" and symbol.kind in ("const", "field"))


def _is_alias(package: Package, symbol: Symbol) -> bool:
    return " = " in package.by_name[symbol.owner].signature


def _prior(package: Package, symbol: Symbol, home: str, uses: float) -> float:
    prior = _KIND_WEIGHTS[symbol.kind] * (1 + _USE_WEIGHT * math.log1p(uses))
    # In a module, a call is the way in, and data is mostly its arguments. Generated data more so.
    if symbol.kind not in ("func", "method") and not looks_standard(package.path):
        prior *= 0.6 if symbol.generated else 0.85
    if symbol.deprecated or package.deprecated or symbol.constraint:
        prior *= 0.6
    if symbol.examples:
        prior *= 1.12
    if package.path == home or package.path in EVERYDAY:
        prior *= 1.15
    elif f"{package.path}/".startswith(SPECIALIST):
        prior *= 0.75
    return prior
