"""Says which part of a site an answer has not seen."""

from collections.abc import Iterator, Mapping
from itertools import islice

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.urls import named
from refdesk.gateway.research.gathering import Outcome
from refdesk.gateway.research.site.ranker import LeftOut
from refdesk.gateway.research.site.scope import editions_in
from refdesk.gateway.research.site.site_map import SiteMap

_MOST_NAMED = 3
_PART = "Only part of the site was seen:"


def gaps_in(
    site: SiteMap, outcomes: Mapping[str, Outcome], left_out: LeftOut, delay_seconds: float
) -> Iterator[str]:
    yield from _unseen(site, left_out.unread)
    if count := len(left_out.forbidden):
        yield f"The site's robots.txt keeps crawlers from {count} of the likeliest pages."
    if left_out.lost:
        yield f"A likely page is missing, or leads out of the folder: {named(*left_out.lost)}"
    if delay_seconds >= 1:
        asks = f"The site's robots.txt asks for {delay_seconds:g} s between requests."
        yield f"{asks} Raise timeout_seconds to read more pages."
    errors = {url: x.code for url, x in outcomes.items() if isinstance(x, RefdeskError)}
    failed = sum(code not in (Code.SKIPPED, Code.TIMEOUT) for code in errors.values())
    if failed and len(errors) < len(outcomes):
        yield f"{failed} of the likeliest pages could not be read; 'sources' says why."
    editions = {"/".join(editions_in(url, site.folder)) for url in outcomes.keys() - errors}
    own = {"", "/".join(editions_in(site.home, site.folder))}
    if (others := sorted(editions - own)) and not site.has_text_index:
        names = ", ".join(others[:_MOST_NAMED])
        yield f"Pages may be of several versions or languages ({names}). Give one as 'site'."


def _unseen(site: SiteMap, unread: int) -> Iterator[str]:
    yield from islice((f"{_PART} {gap}" for gap in site.files.values() if gap), _MOST_NAMED)
    if site.unindexed:
        lacks = "its index lacks pages that may need a 'site' of their own"
        yield f"{_PART} {lacks}: {named(*site.unindexed)}"
    if unread and not site.has_text_index:
        seen = f"the text of {len(site.read):,} of its {len(site.read) + unread:,} known pages"
        yield f"{_PART} {seen}, chosen by their names and links. Asking again may read more."
    elif len(site.entries) == 1 and not site.is_listed_by_api:
        yield f"Only one page was found in {named(site.folder)}"
    if site.is_cut or (site.pending and not site.has_text_index):
        yield f"{_PART} it lists more than was taken in. A folder of it, as 'site', may do better."
