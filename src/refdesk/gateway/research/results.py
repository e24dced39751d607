"""Searches the web, and reads the best results."""

import asyncio
from functools import partial

from refdesk.common.errors import Code, RefdeskError
from refdesk.gateway.backends import Backends
from refdesk.gateway.research.gathering import Gathering
from refdesk.gateway.research.inquiry import Found, Inquiry

_SPARE_RESULTS = 5


async def read_results(backends: Backends, inquiry: Inquiry) -> Found:
    await inquiry.report("Searching")
    try:
        async with asyncio.timeout_at(inquiry.deadline):
            found = await backends.search.search(inquiry.filters, inquiry.wanted + _SPARE_RESULTS)
    except TimeoutError:
        message = f"The search did not answer within {inquiry.seconds:g} s. Raise timeout_seconds."
        raise RefdeskError(Code.TIMEOUT, message) from None
    titles: dict[str, str] = {}
    for hit in found.results:
        # A fragment would confine a later `web_fetch` to one section.
        titles.setdefault(hit.url.partition("#")[0], hit.title)
    await inquiry.report(f"Reading the best of {len(titles)} results")
    open_page = partial(backends.pages.open, options=inquiry.options)
    gathering = Gathering(open_page, inquiry.query, list(titles), inquiry.wanted)
    outcomes = await gathering.run(inquiry.deadline, inquiry.report)
    warnings = list(found.warnings or ())
    if not titles:
        warnings.append("The search found nothing. Try other words or fewer filters.")
    return Found(outcomes, titles, warnings)
