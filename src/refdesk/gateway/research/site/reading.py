"""Finds and reads the pages of one site that are likeliest to answer a question."""

import asyncio
from contextlib import closing

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.folders import page_key
from refdesk.common.listing import Entry
from refdesk.gateway.backends import Backends
from refdesk.gateway.research.gathering import Gathering, Outcome
from refdesk.gateway.research.inquiry import Found, Inquiry
from refdesk.gateway.research.site.allowance import Spent
from refdesk.gateway.research.site.crawler import Crawler
from refdesk.gateway.research.site.discovery import open_site
from refdesk.gateway.research.site.exploration import explore
from refdesk.gateway.research.site.gaps import gaps_in
from refdesk.gateway.research.site.memory import Memory
from refdesk.gateway.research.site.ranker import Ranker
from refdesk.gateway.research.site.robots import Robots
from refdesk.gateway.research.site.suggestions import may_tell_engine, suggested_pages
from refdesk.gateway.research.site.visits import Visits

_MOST_CANDIDATES = 30
# A first question has already waited for the site. Half as many gists lose 2 answers in 100.
_FIRST_GISTS, _LATER_GISTS = 48, 96


async def read_site(backends: Backends, inquiry: Inquiry, name: str) -> Found:
    """`name` is the `site` argument."""
    reach = await backends.extractor.reach()
    memory = Memory(backends.cache, backends.settings.cache_ttl_seconds, reach.digest)
    crawler = Crawler(backends.extractor, backends.pages, memory, inquiry.options, inquiry.deadline)
    try:
        async with asyncio.timeout_at(inquiry.deadline):
            site, notes, first = await open_site(name, crawler, memory, inquiry.report)
            robots = Robots("") if site.is_listed_by_api else await crawler.robots(site.folder)
    except TimeoutError:
        message = f"The site did not answer within {inquiry.seconds:g} s. Raise timeout_seconds."
        raise RefdeskError(Code.TIMEOUT, message) from None
    suggested, has_searxng = [], bool(backends.settings.searxng_url)
    if not site.is_listed_by_api and may_tell_engine(site.folder, robots.is_private, has_searxng):
        suggested = await suggested_pages(backends.search, inquiry, site.folder)
        site.add(suggested)
    ranker = Ranker(site, inquiry, robots, backends.reader, [page_key(x.url) for x in suggested])
    with closing(Visits(site, crawler, first)) as visits:
        ranked = await explore(site, inquiry, crawler, visits, ranker)
        matching = [page.entry for page in ranked[:_MOST_CANDIDATES] if page.score]
        await inquiry.report(f"Reading the best of {len(site.entries)} pages")
        outcomes = await _gather(inquiry, visits, matching or [page.entry for page in ranked[:1]])
        await visits.learn()
    gists = _LATER_GISTS if site.is_explored else _FIRST_GISTS
    if not (site.has_text_index and site.is_explored) or visits.has_learned:
        site.is_explored = True
        await memory.put(site, site.folder, site.seconds_left(memory.ttl_seconds))
    warnings = [*notes, *gaps_in(site, outcomes, ranker.left_out, robots.delay_seconds)]
    if not outcomes:
        warnings.append(f"No page of {site.folder} could be read for this question.")
    if inquiry.filters.time_range:
        warnings.append("time_range does not narrow the pages of a site.")
    titles = {visits.address_of(entry.url): entry.title for entry in matching}
    return Found(outcomes, dict.fromkeys(outcomes, "") | titles, warnings, gists)


async def _gather(inquiry: Inquiry, visits: Visits, entries: list[Entry]) -> dict[str, Outcome]:
    """A page that there was no request left for is not a failure, and goes to `see_also`."""
    gathering = Gathering(visits.open, inquiry.query, [x.url for x in entries], inquiry.wanted)
    outcomes: dict[str, Outcome] = {}
    for url, outcome in (await gathering.run(inquiry.deadline, inquiry.report)).items():
        if not isinstance(outcome, Spent):
            outcomes.setdefault(visits.address_of(url), outcome)
    return outcomes
