"""The one kind of cache that a language keeps in memory, and the limits of what is kept there."""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from cachetools import TTLCache

K = TypeVar("K")
V = TypeVar("V")


class Limit(NamedTuple):
    size: int
    seconds: float = math.inf


# What a proxy or an index said, or follows from it, goes out of date with the next release.
RELEASE_LISTS = Limit(1000, seconds=600)
ADVISORIES = Limit(1000, RELEASE_LISTS.seconds)
DEPENDENCY_GRAPHS = Limit(200, RELEASE_LISTS.seconds)
ANSWER_CHARS = Limit(16_000_000, RELEASE_LISTS.seconds)
# What was read from the source of a published version never does.
PACKAGE_LISTS = Limit(64)
PACKAGE_SYMBOLS = Limit(80_000)
SEARCHED_SYMBOLS = Limit(200_000)


class MemoryCache(TTLCache[K, V]):
    """Drops the least recently used first. An entry above the whole limit displaces all others."""

    def __init__(self, limit: Limit, size_of: Callable[[V], int] = lambda _: 1) -> None:
        super().__init__(*limit, getsizeof=lambda value: min(size_of(value), limit.size))
