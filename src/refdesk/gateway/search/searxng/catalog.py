"""The engines and categories that a SearXNG has, and where a search departs from what was asked.

SearXNG silently drops names that it does not know, and engines that cannot apply a filter.
"""

from collections.abc import Iterable
from difflib import get_close_matches

from pydantic import BaseModel

from refdesk.gateway.search.models import ProviderPage, SearchFilters
from refdesk.gateway.search.text import MAX_LABEL_CHARS, plain

_MAX_NAMES = 40
_USUAL_CATEGORIES = {"general", "it"}


class Engine(BaseModel):
    name: str
    categories: list[str] = []
    shortcut: str = ""
    enabled: bool = True
    paging: bool = True
    time_range_support: bool = True


class Catalog(BaseModel):
    """The reply to `/config`."""

    categories: list[str]
    engines: list[Engine]

    def chosen(self, filters: SearchFilters) -> list[Engine]:
        """The engines that SearXNG picks: the named ones, and those enabled in the categories."""
        named = [engine for engine in self.engines if engine.name in filters.engines]
        categories = set(filters.categories) & set(self.categories)
        if not named and not categories:
            categories = {"general"}
        return [
            engine
            for engine in self.engines
            if engine.name in filters.engines
            or (engine.enabled and categories.intersection(engine.categories))
        ]


def failed_engines(page: ProviderPage) -> set[str]:
    return {failure.partition(": ")[0] for failure in page.failures}


def remarks(catalog: Catalog | None, filters: SearchFilters, page: ProviderPage) -> list[str]:
    """Without a catalog, they say what the page itself shows."""
    heard = {*(page.answered or ()), *failed_engines(page), *(hit.engine for hit in page.hits)}
    unheard = [name for name in dict.fromkeys(filters.engines) if name not in heard]
    if not catalog:
        return _remarks_without_catalog(filters, page, unheard)
    known = {engine.name for engine in catalog.engines}
    unknown_engines = [name for name in unheard if name not in known]
    unknown_categories = [name for name in filters.categories if name not in catalog.categories]
    found = []
    if unknown_engines:
        found.append(_unknown_engines(catalog, unknown_engines))
    if unknown_categories:
        found.append(
            f"SearXNG has no category {_names(unknown_categories)}. "
            f"Its categories: {_names(sorted(catalog.categories))}."
        )
    unknown = {*unknown_engines, *unknown_categories}
    if unknown and unknown.issuperset(filters.engines + filters.categories):
        found.append("SearXNG used its default engines instead.")
    chosen = catalog.chosen(filters)
    timeless = [one.name for one in chosen if filters.time_range and not one.time_range_support]
    if timeless:
        found.append(
            f"Skipped, as they cannot filter by time: {_names(timeless)}. "
            "Leave out time_range to search them."
        )
    if not chosen and not heard:
        found.append("SearXNG has no enabled engine for this search. Name one in engines.")
    if page.answered is not None:
        found += _not_asked([name for name in unheard if name in known and name not in timeless])
    return found


def _remarks_without_catalog(
    filters: SearchFilters, page: ProviderPage, unheard: list[str]
) -> list[str]:
    found = []
    none_heard = bool(unheard) and set(unheard) == set(filters.engines)
    if none_heard and page.hits and not filters.categories:
        found.append("SearXNG knows none of those engines, so it used its default ones.")
    elif page.answered is not None:
        found += _not_asked(unheard)
    if filters.time_range:
        found.append("Engines that cannot filter by time were skipped; try no time_range.")
    return found


def _not_asked(names: list[str]) -> list[str]:
    message = (
        f"SearXNG did not ask {_names(names)}. It skips an engine that is not running, "
        "or that has no such page or filter."
    )
    return [message] if names else []


def _unknown_engines(catalog: Catalog, unknown: list[str]) -> str:
    by_spelling = {engine.shortcut: engine.name for engine in catalog.engines}
    by_spelling |= {engine.name: engine.name for engine in catalog.engines}
    likely = [
        by_spelling[match]
        for name in unknown
        for match in get_close_matches(name[:MAX_LABEL_CHARS], by_spelling, n=1, cutoff=0.8)
    ]
    enabled = [engine for engine in catalog.engines if engine.enabled]
    enabled.sort(key=lambda one: (_USUAL_CATEGORIES.isdisjoint(one.categories), one.name))
    guess = f" Did you mean {_names(likely)}?" if likely else ""
    return (
        f"SearXNG has no engine {_names(unknown)}.{guess} "
        f"Its enabled engines: {_names(engine.name for engine in enabled)}."
    )


def _names(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    shown = ", ".join(plain(name, MAX_LABEL_CHARS) for name in distinct[:_MAX_NAMES])
    more = len(distinct) - _MAX_NAMES
    return f"{shown} and {more} more" if more > 0 else shown
