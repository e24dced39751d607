"""Says which part of a site an answer has not seen."""

from collections.abc import Iterable

from refdesk.gateway.research.site.scope import editions_in
from refdesk.gateway.research.site.site_map import SiteMap

_MOST_NAMED = 3


def gaps_in(
    site: SiteMap, read_urls: Iterable[str], forbidden: int, delay_seconds: float
) -> list[str]:
    gaps = [f"Only part of the site was seen: {gap}" for gap in site.files.values() if gap][
        :_MOST_NAMED
    ]
    unread = len(site.entries.keys() - site.read)
    if unread and not site.has_text_index:
        gaps.append(
            f"Only part of the site was seen: the text of {len(site.entries) - unread:,} of its "
            f"{len(site.entries):,} known pages, chosen by their names and links. "
            "Asking again may read more."
        )
    elif len(site.entries) == 1:
        gaps.append(f"Only one page was found in {site.folder}")
    if site.is_cut or (site.pending and not site.has_text_index):
        gaps.append(
            "The site lists more than was taken in. A folder of it, as 'site', may do better."
        )
    if forbidden:
        gaps.append(
            f"The site's robots.txt keeps crawlers from {forbidden} of the likeliest pages."
        )
    if delay_seconds >= 1:
        gaps.append(
            f"The site's robots.txt asks for {delay_seconds:g} s between requests. "
            "Raise timeout_seconds to read more pages."
        )
    editions = {"/".join(editions_in(url, site.folder)) for url in read_urls} - {""}
    if len(editions) > 1 and not site.has_text_index:
        names = ", ".join(sorted(editions)[:_MOST_NAMED])
        gaps.append(
            f"The pages may be of several versions or languages ({names}). Give one as 'site'."
        )
    return gaps
