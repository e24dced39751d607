"""Keep documentation whole: a missing signature or note costs more than a stray line."""

import re

import numpy as np

from refdesk.extractor.convert.content.choice import Choice
from refdesk.extractor.convert.content.cues import BIT
from refdesk.extractor.convert.content.features import TAG_CODES
from refdesk.extractor.convert.content.geometry import Array
from refdesk.extractor.convert.reference import IS_REFERENCE
from refdesk.extractor.convert.tags import HEADINGS

# Where documentation generators put a page's own text.
_MANUAL_BODIES = (
    "div.body[role=main], .rst-content [itemprop=articleBody], article.bd-article, "
    "#furo-main-content, .md-content__inner, .theme-doc-markdown, .vp-doc, .sl-markdown-content, "
    "#apicontent, .rustdoc #main-content, #mdbook-content main, #content.content > main, "
    "article.doc, .td-content, article.markdown-body, .Documentation-content, "
    "body > :is(.book, .part, .chapter, .appendix, .preface, .refentry, .sect1, .reference), "
    "#docContent, body:is(.article, .book, .manpage) > #content, #doc-content .contents, "
    "#body-wrapper > #main, body > div:is(.section, .subsection, [class$=-level-extent])"
)
# The same for a page that is known to describe an API, where these names are not too common.
_REFERENCE_BODIES = (
    "main, [role=main], #main-content, .headertitle, body > .header:has(.title), .contents, "
    ".contentContainer, .col-content, #firstHeading, #mw-content-text, body > #content"
)
_LEAST_CODE_SHARE = 0.15
_TITLES = HEADINGS | {"dt"}
_CALL = re.compile(r"\w\((?!s\))|\w \(\)|_\w+ \(|\w::\w")
_CODE_NAME = re.compile(r"[A-Za-z][._:]+[A-Za-z(]|^[a-z]+_?[A-Z][a-z]")
_FEWEST_ENTRIES = 3
_FURNITURE_CUES = ("nav", "footer", "share", "signup", "promo", "trail", "actions", "overlay")


def keep_manual_whole(choice: Choice) -> None:
    """Keep all of a manual's body but its furniture, and nothing outside a known generator's."""
    page = choice.geometry
    kept_prose = page.prose[choice.keep].sum()
    is_reference = choice.layout.boxes[0].element.attr(IS_REFERENCE) is not None
    inside = _known_body(choice, is_reference)
    if page.prose[inside].sum() > 0.5 * kept_prose:
        choice.keep[:] = inside & (choice.keep | ~_is_furniture(choice))
    elif is_reference:
        choice.keep[~_is_furniture(choice) & ~_is_readers_comment(choice)] = True
    elif len(entries := _entries(choice)) or _reads_like_a_manual(choice):
        is_own = _between_ends(choice) | _around(choice, entries)
        if len(entries):
            _add_opening(choice, is_own)
        choice.keep[is_own & ~_is_furniture(choice) & ~_is_readers_comment(choice)] = True


def _known_body(choice: Choice, is_reference: bool) -> Array:
    page, boxes = choice.geometry, choice.layout.boxes
    if is_reference:
        bodies = set(boxes[0].element.select(f"{_MANUAL_BODIES}, {_REFERENCE_BODIES}"))
        return choice.blocks_of(np.array([box.element in bodies for box in boxes]))
    # The selector is slow, and a manual's body is never a small box.
    is_body = page.box_prose > 0.1 * page.prose[choice.keep].sum()
    is_body[is_body] = [boxes[n].element.matches(_MANUAL_BODIES) for n in np.flatnonzero(is_body)]
    return choice.blocks_of(is_body)


def _has_code(choice: Choice) -> Array:
    has_code: Array = (choice.columns["code"] > 0) | (choice.columns["tag"] == TAG_CODES["pre"])
    return has_code


def _reads_like_a_manual(choice: Choice) -> bool:
    genre = choice.genre
    if genre.thread or genre.product:
        return False
    least = _LEAST_CODE_SHARE / 5 if genre.manual else _LEAST_CODE_SHARE
    return bool(_has_code(choice)[choice.keep].mean() >= least) if choice.keep.any() else False


def _entries(choice: Choice) -> Array:
    """The blocks that begin an entry, if there are enough of them to make a reference page."""
    layout, has_code = choice.layout, choice.columns["code"] > 0.5
    boxes = (layout.boxes[number] for number in layout.tagged(_TITLES))
    titles = [box.start for box in boxes if box.end > box.start]
    starts = {n for n in titles if has_code[n] or _names_a_call(layout.blocks[n].text)}
    starts.update(
        following
        for filler, _, following in layout.fillers
        if filler.tag == "a" and (name := filler.attr("name")) and _CODE_NAME.search(name)
    )
    is_reference = len(starts) >= _FEWEST_ENTRIES and not choice.genre.thread
    return np.array(sorted(starts) if is_reference else [], int).clip(max=len(has_code) - 1)


def _names_a_call(title: str) -> bool:
    return ("(" in title or "::" in title) and _CALL.search(title) is not None


def _around(choice: Choice, entries: Array) -> Array:
    """The rest of the smallest box that holds the headline and all of `entries`."""
    page = choice.geometry
    if not len(entries):
        return np.zeros(page.count, bool)
    first = min(choice.headline(), entries[0])
    root = np.flatnonzero((page.start <= first) & (entries[-1] < page.end))[-1]
    span: Array = (first <= page.index) & (page.index < page.end[root])
    span &= ~choice.within("aside", "contents", share=0.3)
    return span


def _add_opening(choice: Choice, is_own: Array) -> None:
    """Without an <h1>, the title and the introduction may stand before all that was found."""
    first = int(is_own.argmax())
    if not (choice.columns["tag"][is_own] == TAG_CODES["h1"]).any():
        is_likely = (choice.probability > 0.1) & (choice.geometry.link_density < 0.5)
        while first > 0 and is_likely[first - 1]:
            first -= 1
            is_own[first] = True


def _between_ends(choice: Choice) -> Array:
    """From the first kept block to the last, and the sections that carry on in the same way."""
    page = choice.geometry
    if not choice.keep.any():
        return choice.keep
    kept = page.per_box(page.size * choice.keep)
    headline = choice.headline()
    holds_headline = (page.start <= headline) & (headline < page.end)
    root = np.flatnonzero((kept >= 0.9 * kept[0]) & holds_headline)[-1]
    in_root = (page.start[root] <= page.index) & (page.index < page.end[root])
    is_alike = page.per_path(page.size * choice.keep) > 0.3 * page.per_path(page.size)
    has_code = _has_code(choice) & (page.link_density < 0.5)
    places = np.flatnonzero(in_root & (choice.keep | is_alike | has_code & (page.index > headline)))
    span: Array = (places[0] <= page.index) & (page.index <= places[-1])
    return span


def _is_furniture(choice: Choice) -> Array:
    """A name is not enough, since the entry for a method `next` or `subscribe` has that id."""
    page = choice.geometry
    is_named = page.cues & sum(BIT[cue] for cue in _FURNITURE_CUES) > 0
    size = page.box_size
    is_small = page.box_prose < 0.1 * page.total_prose
    is_links = (page.box_unlinked < 0.5 * size) & (size < 0.5 * size[0])
    is_links &= page.per_box(_has_code(choice) & (page.link_density < 0.5)) == 0
    is_plain = page.per_box(_has_code(choice) | (choice.probability > 0.25)) == 0
    in_furniture = choice.blocks_of(is_named & (is_links | is_small & is_plain))
    furniture: Array = in_furniture & (choice.probability < 0.25)
    return furniture


def _is_readers_comment(choice: Choice) -> Array:
    """Tools also call an entry's description a comment, but give it no author or date."""
    page, columns = choice.geometry, choice.columns
    is_byline = choice.within("author", "profile", "date") | columns["inline_author"]
    is_signed = page.per_box(is_byline | columns["inline_date"]) > 0
    is_named = (page.cues & BIT["comment"] > 0) & (page.start > choice.headline())
    is_last = page.per_box(choice.keep)[0] == np.append(0, np.cumsum(choice.keep))[page.start]
    return choice.blocks_of(is_named & (is_signed | is_last & (page.end - page.start > 3)))
