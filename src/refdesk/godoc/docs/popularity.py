"""Guesses at what a caller wants, mostly from how much a module uses each of its own names."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from refdesk.godoc.packages.api import Package, Symbol, Usage

# A word with two humps, such as PutObject, is a name and not English.
_NAME_IN_COMMENT = re.compile(r"\b[A-Z]+[a-z]+[A-Z]\w*")
_COMMENT_WEIGHT = 0.5
_METHOD_WEIGHT = 0.1

# Across the whole standard library, a question is most often about these packages...
EVERYDAY = frozenset(
    """bufio context encoding/json errors fmt io maps math net/http net/url os os/exec
    path/filepath regexp slices strconv strings sync time""".split()  # noqa: SIM905
)
# ...and seldom about these, unless it uses their own terms.
SPECIALIST = (
    "database/sql/driver/",
    "debug/",
    "go/",
    "image/color/",
    "math/big/",
    "math/cmplx/",
    "net/rpc/",
    "net/textproto/",
    "reflect/",
    "regexp/syntax/",
    "syscall/",
    "text/template/parse/",
)


def package_uses(usage: Usage, path: str) -> int:
    return usage.names.get(path, {}).get("", 0)


def symbol_uses(usage: Usage, package: Package) -> dict[str, float]:
    """By symbol name: mentions in other packages, tests, examples, Markdown and comments."""
    in_code = usage.names.get(package.path, {})
    in_comments = _comment_mentions(package)
    uses = {}
    for symbol in package.symbols:
        name = symbol.own_name
        count = _COMMENT_WEIGHT * in_comments[name]
        if symbol.owner:
            count += in_code.get(f".{name}", 0) + usage.prose.get(f".{name}", 0)
        else:
            count += in_code.get(name, 0) + usage.prose.get(f"{package.name}.{name}", 0)
        uses[symbol.name] = count
    # A member's count is of a spelling. Its namesakes share it, and a much used type gets most.
    members = [(symbol, 1 + uses[symbol.owner]) for symbol in package.symbols if symbol.owner]
    totals: defaultdict[str, float] = defaultdict(float)
    for symbol, claim in members:
        totals[symbol.own_name] += claim
    for symbol, claim in members:
        uses[symbol.name] *= math.sqrt(claim / totals[symbol.own_name])
    return uses


def most_used(symbols: Iterable[Symbol], uses: dict[str, float]) -> list[Symbol]:
    """Leaves out what is deprecated."""
    current = (symbol for symbol in symbols if not symbol.deprecated)
    return sorted(current, key=lambda symbol: -uses[symbol.name])


def entry_points(usage: Usage, package: Package) -> list[Symbol]:
    """Where a reader should start, best first, with one of each method that types share.

    A generated client may have no tests or examples, so a type and its constructors also count
    for the number of the type's methods.
    """
    uses = symbol_uses(usage, package)
    methods = Counter(each.owner for each in package.symbols if each.kind == "method")
    for symbol in package.symbols:
        if symbol.kind in ("type", "func"):
            uses[symbol.name] += _METHOD_WEIGHT * methods[symbol.yields or symbol.name]
    listed = [each for each in package.symbols if each.kind != "field" and not each.origin]
    distinct: dict[str, Symbol] = {}
    # Of equals, the method of the most used type stands for the rest.
    for symbol in most_used(sorted(listed, key=lambda each: -uses.get(each.owner, 0)), uses):
        distinct.setdefault(f".{symbol.own_name}" if symbol.owner else symbol.name, symbol)
    return list(distinct.values())


def _comment_mentions(package: Package) -> Counter[str]:
    """A comment that is copied to many symbols counts once, and so does a type with its members."""
    comments = {symbol.doc: symbol for symbol in package.symbols}
    mentions = {
        (symbol.owner if symbol.kind == "field" else symbol.name, name)
        for comment, symbol in comments.items()
        for name in _NAME_IN_COMMENT.findall(comment)
        if name not in symbol.name
    }
    return Counter(name for _, name in mentions)
