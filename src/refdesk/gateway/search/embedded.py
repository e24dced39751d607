"""Searches from this process with the ddgs library, for when there is no SearXNG."""

import asyncio

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.health import Health
from refdesk.gateway.search.models import Hit, ProviderPage, SearchFilters

# ddgs wants "country-language". Other languages share their code with their main country.
_MAIN_COUNTRY = {
    "ar": "xa", "cs": "cz", "da": "dk", "el": "gr", "en": "us", "et": "ee", "fa": "ir",
    "he": "il", "hi": "in", "ja": "jp", "ko": "kr", "nb": "no", "sl": "si", "sv": "se",
    "uk": "ua", "vi": "vn", "zh": "cn",
}  # fmt: skip
# ddgs asks one more engine for each ten results, and drops whatever is over this number.
_RESULTS_PER_PAGE = 30


class EmbeddedSearch:
    name = "The embedded search"

    async def search(self, text: str, filters: SearchFilters, page: int) -> ProviderPage:
        return await asyncio.to_thread(_search, text, filters, page)

    async def health(self) -> Health:
        return Health(status="unset", detail="SEARXNG_URL is unset, so the ddgs library searches.")


def _search(text: str, filters: SearchFilters, page: int) -> ProviderPage:
    import ddgs
    from ddgs.engines import ENGINES
    from ddgs.exceptions import DDGSException

    category = "news" if "news" in filters.categories else "text"
    engines = [name for name in filters.engines if name in ENGINES[category]]
    ignored = [name for name in filters.engines if name not in engines]
    ignored += [name for name in filters.categories if name not in ("general", "news")]
    try:
        found = getattr(ddgs.DDGS(), category)(
            text,
            region=_region(filters.language),
            safesearch="off",
            timelimit=filters.time_range[0] if filters.time_range else None,
            max_results=_RESULTS_PER_PAGE,
            page=page,
            backend=",".join(engines) or "auto",
        )
    except DDGSException as error:
        # ddgs has no other sign of an empty result than this wording.
        if not str(error).startswith("No results found"):
            raise RefdeskError(
                Code.UNAVAILABLE,
                f"The embedded search (ddgs) failed: {str(error)[:300]}. Check the network and "
                "try again, or set SEARXNG_URL to a SearXNG server.",
            ) from error
        found = []
    hits = [
        Hit(
            title=item.get("title") or "",
            url=item.get("href") or item.get("url") or "",
            snippet=item.get("body") or "",
            engine=engines[0] if len(engines) == 1 else "ddgs",
            published=item.get("date") or None,
        )
        for item in found
    ]
    remarks = [f"Ignored without SEARXNG_URL: {', '.join(ignored)}."] if ignored else []
    return ProviderPage(hits=hits, remarks=remarks)


def _region(language: str) -> str:
    code, _, country = language.lower().partition("-")
    if code in ("all", "auto"):
        return "us-en"
    country = "uk" if country == "gb" else country
    return f"{country or _MAIN_COUNTRY.get(code, code)}-{code}"
