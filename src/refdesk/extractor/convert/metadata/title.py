"""Find a page's own title, without the name of its site."""

import re
from itertools import islice

from turbohtml import Element

from refdesk.extractor.convert.metadata.declarations import Declarations
from refdesk.extractor.convert.tags import plain_text

_SEPARATOR = re.compile(r"(\s(?:[-–—·•»«/~]|::|--)\s|\s?[|｜]\s?)")
_WORD = re.compile(r"\w+")
_LONGEST_TITLE_CHARS = 400


def find_title(declared: Declarations, body: Element) -> str:
    """The visible headline if the page's declared titles bear it out, or else the first of them."""
    stated = [declared.meta("og:title", "twitter:title"), declared.title]
    stated += declared.linked_data("headline")[:1]
    stated = [" ".join(title[:_LONGEST_TITLE_CHARS].split()) for title in stated if title]
    site = _site_names(declared)
    titles = [_without_site(title, site) for title in stated]
    headlines = [plain_text(h1) for h1 in islice(body.iter_elements("h1"), 8)]
    headlines = [
        h for h in headlines if h and _key(h) not in site and len(h) < _LONGEST_TITLE_CHARS
    ]
    if not titles:
        return next(iter(headlines), "")
    agreements = {headline: _agreement(headline, titles) for headline in headlines}
    best = max(agreements, key=agreements.__getitem__, default="")
    if best and agreements[best] >= 0.3:
        return best
    return next((title for title in titles if _key(title) not in site), best or titles[0])


def _site_names(declared: Declarations) -> set[str]:
    host = re.sub(r"^\w+://(?:www\.)?|/.*", "", declared.url or declared.canonical)
    names = [declared.meta("og:site_name", "application-name"), host, *host.split(".")[-3:-1]]
    return {_key(name) for name in names + declared.linked_data("publisher")} - {""}


def _without_site(title: str, site: set[str]) -> str:
    pieces = _SEPARATOR.split(title)
    if len(pieces) > 1 and _key(pieces[0]) in site:
        return "".join(pieces[2:])
    for position in range(2, len(pieces), 2):
        is_short_ending = position == len(pieces) - 1 and len(pieces[position].split()) <= 4
        if is_short_ending or "|" in pieces[position - 1] or _key(pieces[position]) in site:
            return "".join(pieces[: position - 1]) or title
    return title


def _agreement(headline: str, titles: list[str]) -> float:
    """Pairs of letters are compared, since not every script puts spaces between words."""
    if headline in titles:
        return 1
    own = _letter_pairs(headline)
    return max(
        2 * len(own & other) / (len(own) + len(other)) for other in map(_letter_pairs, set(titles))
    )


def _letter_pairs(text: str) -> set[str]:
    key = _key(text)
    return {key[start : start + 2] for start in range(len(key) or 1)}


def _key(text: str) -> str:
    return "".join(_WORD.findall(text.casefold()))
