"""Amend the classifier's choice where a word count cannot see the damage."""

import re

import numpy as np

from refdesk.extractor.convert.content.choice import Choice
from refdesk.extractor.convert.content.cues import BIT
from refdesk.extractor.convert.content.features import TAG_CODES
from refdesk.extractor.convert.markdown import tables
from refdesk.extractor.convert.tags import ADMONITION, HEADINGS, NOTE_LABEL, NOTE_REFERENCE

_SHORT_PAGE_CHARS = 1200
_SHORTEST_ARTICLE_CHARS = 300
_LONGEST_NOTICE_CHARS = 1000
_NOTICES = ", ".join(
    f":is([id*={subject} i], [class*={subject} i]):is([id*={form} i], [class*={form} i])"
    for subject in ("cookie", "consent", "gdpr")
    for form in ("banner", "bar", "notice", "popup")
)
_LONGEST_CREDIT_CHARS = 150
_CREDIT = re.compile(
    r"©|^\W*(?:photo|foto|image|picture|illustration|credit)\w*(?: credit)?(?::| by | courtesy)",
    re.I,
)
_STRUCTURES = frozenset({"table", "ul", "ol", "dl", ADMONITION})
_LEADERS = HEADINGS | {"dt", "summary", "caption"}


def keep_short_page_whole(choice: Choice) -> None:
    """A few lines give the classifier nothing to compare, so only marked furniture is left out."""
    page = choice.geometry
    if page.size.sum() > _SHORT_PAGE_CHARS:
        return
    is_furniture = choice.within("furniture", "comment", "promo", "trail", share=0.9)
    is_menu = (page.link_density > 0.8) & (page.per_path(page.link_density) > 2.5)
    is_menu |= (page.link_density > 0.5) & choice.within("header")
    if page.size[~is_furniture & is_menu].sum() < 0.3 * page.size.sum():
        choice.keep[~is_furniture & ~is_menu] = True


def keep_titled_article(choice: Choice) -> None:
    """An article may be opened in a pop-up, over a longer stream of other stories."""
    page, columns, headline = choice.geometry, choice.columns, choice.headline()
    is_title = (
        columns["tag"][headline] == TAG_CODES["h1"] and columns["title_share"][headline] > 0.5
    )
    if not is_title or columns["copies"][headline] > 1:
        return
    is_pop_up = (page.cues & BIT["overlay"] > 0) & (page.start <= headline) & (headline < page.end)
    is_pop_up &= page.box_prose > _SHORTEST_ARTICLE_CHARS
    is_pop_up &= page.per_box(page.size * choice.keep) < 0.5 * choice.kept_size()
    if is_pop_up.any():
        inside = choice.blocks_of(is_pop_up)
        choice.keep[:] = inside & (choice.keep | (page.link_density < 0.5))


def drop_consent_notices(choice: Choice) -> None:
    """A page about cookies has such class names too, but around its title or after it."""
    page = choice.geometry
    size = page.box_size
    is_notice = (page.cues & BIT["consent"] > 0) & (size < _LONGEST_NOTICE_CHARS)
    is_notice &= (page.end <= choice.headline()) | (page.end == page.count) & (page.start > 0)
    for number in np.flatnonzero(is_notice & (page.per_box(choice.keep) > 0)):
        box = choice.layout.boxes[number]
        if box.element.matches(_NOTICES):
            choice.keep[box.start : box.end] = False


def drop_related_boxes(choice: Choice) -> None:
    """A box of links to other stories often stands in the middle of an article's text."""
    page = choice.geometry
    size = page.box_size
    is_box = (page.cues & BIT["related"] > 0) & (page.end - page.start > 1)
    is_box &= (page.box_unlinked < 0.4 * size) & (size < 0.15 * choice.kept_size())
    choice.keep[choice.blocks_of(is_box)] = False


def drop_credits(choice: Choice) -> None:
    """A picture's credit is no part of its caption."""
    is_caption = choice.within("caption") | choice.columns["inline_caption"]
    for index in np.flatnonzero(choice.keep & is_caption):
        block = choice.layout.blocks[index]
        box = choice.layout.boxes[block.box]
        is_named = block.box and "credit" in f"{box.tag} {box.element.attr('class')}".lower()
        if block.size < _LONGEST_CREDIT_CHARS and (is_named or _CREDIT.search(block.text)):
            choice.keep[index] = False


def keep_structures_whole(choice: Choice) -> None:
    """A data table, list or admonition stays or goes as one."""
    page, keep = choice.geometry, choice.keep
    kept_share = page.per_box(page.size * keep) / np.maximum(page.box_size, 1)
    is_enclosed = choice.between_kept(2)
    for index in reversed(choice.layout.tagged(_STRUCTURES)):
        box, share = choice.layout.boxes[index], kept_share[index]
        blocks = slice(box.start, box.end)
        if share == 1:
            continue
        if box.tag == "table":
            if share > 0 and tables.holds_data(box.element, tables.rows_of(box.element)):
                keep[blocks] = share > 0.2
        elif box.tag in ("ul", "ol", "dl"):
            if share > 0.5 and not box.element.select_one("li div div, li article"):
                keep[blocks] = True
        elif box.tag == ADMONITION:
            keep[blocks] = (
                share > 0 or is_enclosed[box.start] or _follows_kept_sibling(choice, index)
            )


def _follows_kept_sibling(choice: Choice, index: int) -> bool:
    box = choice.layout.boxes[index]
    return bool(box.start > choice.layout.boxes[box.parent].start and choice.keep[box.start - 1])


def keep_enclosed_code(choice: Choice) -> None:
    """Keep code that stands among kept text."""
    page, keep = choice.geometry, choice.keep
    is_code = choice.columns["tag"] == TAG_CODES["pre"]
    if not is_code.any():
        return
    share = page.per_box(page.size * keep * ~is_code) / (page.per_box(page.size * ~is_code) + 1)
    is_among_kept = (share[page.ancestors[0]] > 0.5) | (share[page.ancestors[1]] > 0.7)
    keep |= is_code & (is_among_kept | choice.between_kept(2)) & ~choice.within("comment", "aside")


def keep_enclosed_prose(choice: Choice) -> None:
    """A paragraph that is set just like the kept ones on both sides of it is one of them."""
    page, keep = choice.geometry, choice.keep
    is_alike = page.per_path(page.size * keep) > 0.8 * page.per_path(page.size)
    is_prose = (page.link_density < 0.5) & (choice.columns["ending"] > 0)
    is_doubted = choice.within("furniture", "comment", "promo", "caption", share=0.3)
    keep |= is_alike & is_prose & ~is_doubted & choice.between_kept(1) & (choice.probability > 0.1)


def keep_cited_notes(choice: Choice) -> None:
    layout = choice.layout
    if layout.boxes[0].element.find(NOTE_REFERENCE) is None:
        return
    cited = {
        node.data
        for index in np.flatnonzero(choice.keep)
        for node in layout.blocks[index].nodes
        if getattr(node.parent, "tag", "") == NOTE_REFERENCE
    }
    for box in layout.boxes:
        if box.element.attr(NOTE_LABEL) in cited:
            choice.keep[box.start : box.end] = True


def keep_headings(choice: Choice) -> None:
    """Keep the headline, and whatever names the kept text that follows it."""
    page, keep, layout = choice.geometry, choice.keep, choice.layout
    headline = choice.headline()
    # A thread repeats its subject above every reply.
    is_repeated = (choice.columns["since_first_copy"] > 0) & (choice.genre.thread > 0)
    may_lead = ~(choice.within("furniture", "comment") | is_repeated)
    # A heading's own class may only say how it scrolls, as `anchorWithStickyNavbar` does.
    kept_share = page.per_box(page.size * keep) / np.maximum(page.box_size, 1)
    is_misnamed = (page.cues[page.box] & BIT["nav"] > 0) & (page.index > headline)
    may_lead |= is_misnamed & (kept_share[page.ancestors[0]] > 0.5)
    keep[headline] |= choice.columns["title_share"][headline] > 0.9 and (
        layout.boxes[page.box[headline]].tag in HEADINGS
    )
    for number in sorted(layout.tagged(_LEADERS) + layout.tab_labels, reverse=True):
        box = layout.boxes[number]
        if box.end < page.count and keep[box.end] and may_lead[box.start]:
            shares_a_box = box.end < page.end[page.ancestors[0][box.start]]
            keep[box.start : box.end] |= shares_a_box or box.tag == "h1"
