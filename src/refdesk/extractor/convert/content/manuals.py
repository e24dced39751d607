"""Keep documentation whole: a missing signature or section costs more than a stray line."""

import numpy as np

from refdesk.extractor.convert.content.choice import Choice
from refdesk.extractor.convert.content.features import TAG_CODES
from refdesk.extractor.convert.content.geometry import Array

# Where documentation generators put a page's own text.
_MANUAL_BODIES = (
    "div.body[role=main], .rst-content [itemprop=articleBody], article.bd-article, "
    "#furo-main-content, .md-content__inner, .theme-doc-markdown, .vp-doc, .sl-markdown-content, "
    "#apicontent, .rustdoc #main-content, #mdbook-content main, #content.content > main, "
    "article.doc, .td-content, article.markdown-body, .Documentation-content, "
    "body > :is(.book, .part, .chapter, .appendix, .preface, .refentry, .sect1, .reference), "
    "#docContent, body:is(.article, .book, .manpage) > #content, #doc-content .contents"
)
_LEAST_CODE_SHARE = 0.15


def keep_manual_whole(choice: Choice) -> None:
    """Keep all of a manual's body but its furniture, and nothing outside a known generator's."""
    page, layout = choice.geometry, choice.layout
    kept_prose = page.prose[choice.keep].sum()
    # The selector is slow, and a manual's body is never a small box.
    is_body = page.per_box(page.prose) > 0.1 * kept_prose
    is_body[is_body] = [
        layout.boxes[number].element.matches(_MANUAL_BODIES) for number in np.flatnonzero(is_body)
    ]
    inside = choice.blocks_of(is_body)
    if page.prose[inside].sum() > 0.5 * kept_prose:
        choice.keep[:] = inside & (choice.keep | ~_is_furniture(choice))
    elif _reads_like_a_manual(choice):
        choice.keep[_between_ends(choice) & ~_is_furniture(choice)] = True


def _reads_like_a_manual(choice: Choice) -> bool:
    genre, columns = choice.genre, choice.columns
    if genre.thread or genre.product:
        return False
    has_code = (columns["code"] > 0) | (columns["tag"] == TAG_CODES["pre"])
    least = _LEAST_CODE_SHARE / 5 if genre.manual else _LEAST_CODE_SHARE
    return bool(has_code[choice.keep].mean() >= least) if choice.keep.any() else False


def _between_ends(choice: Choice) -> Array:
    """From the first kept block to the last, and the sections that carry on in the same way."""
    page = choice.geometry
    kept = page.per_box(page.size * choice.keep)
    headline = choice.headline()
    holds_headline = (page.start <= headline) & (headline < page.end)
    root = np.flatnonzero((kept >= 0.9 * kept[0]) & holds_headline)[-1]
    in_root = (page.start[root] <= page.index) & (page.index < page.end[root])
    is_alike = page.per_path(page.size * choice.keep) > 0.3 * page.per_path(page.size)
    has_code = (choice.columns["code"] > 0) & (page.link_density < 0.5)
    places = np.flatnonzero(in_root & (choice.keep | is_alike | has_code & (page.index > headline)))
    span: Array = (places[0] <= page.index) & (page.index <= places[-1])
    return span & ~choice.within("comment")


def _is_furniture(choice: Choice) -> Array:
    is_plain = (choice.columns["code"] == 0) & (choice.columns["tag"] != TAG_CODES["pre"])
    cues = ("nav", "footer", "share", "signup", "promo", "trail", "actions", "overlay")
    furniture: Array = choice.within(*cues, share=0.1) & is_plain & (choice.probability < 0.25)
    return furniture
