"""Replies are the content of a thread, and no part of an article."""

import re

import numpy as np

from refdesk.extractor.convert.content.choice import Choice
from refdesk.extractor.convert.content.cues import BIT
from refdesk.extractor.convert.content.geometry import Array

# Marks an <article> that an earlier step knows to be content, such as a rebuilt post.
CERTAIN = "data-certain-content"

_SHORTEST_ARTICLE_CHARS = 300
_LONGEST_BYLINE_CHARS = 80
_USER_ADDRESS = re.compile(r"/(?:u|users?|members?|people|profile)[/?]|memberlist")


def settle_replies(choice: Choice) -> None:
    """Keep a thread's replies, and drop an article's comments."""
    articles = (choice.layout.boxes[number] for number in choice.layout.tagged(["article"]))
    if certain := [box for box in articles if box.element.attr(CERTAIN) is not None]:
        for box in certain:
            choice.keep[box.start : box.end] = True
    elif _is_thread(choice):
        _keep_every_reply(choice)
        _keep_authors(choice)
    else:
        _drop_comments(choice)


def _is_thread(choice: Choice) -> bool:
    genre, page = choice.genre, choice.geometry
    if genre.thread or genre.article or genre.product:
        return genre.thread >= max(genre.article, genre.product)
    in_posts = choice.within("message", "post", share=0.9)
    if page.prose[in_posts].sum() < 0.5 * page.total_prose:
        return False
    return bool((in_posts & _is_byline(choice)).sum() > 1)


def _is_byline(choice: Choice) -> Array:
    page = choice.geometry
    is_named: Array = choice.within("author", share=0.2) | choice.columns["inline_author"]
    is_named |= (page.cues[page.box] & BIT["profile"] > 0) & (page.size < 30)
    for index in np.flatnonzero((page.link_density > 0) & (page.size < 40)):
        block = choice.layout.blocks[index]
        links = (node.parent.closest("a") for node in block.nodes[:3] if node.parent)
        is_named[index] |= any(_USER_ADDRESS.search(a.attr("href") or "") for a in links if a)
    is_named &= page.size <= _LONGEST_BYLINE_CHARS
    return is_named


def _keep_every_reply(choice: Choice) -> None:
    """Replies share their markup, so the verdict on some of them holds for all."""
    page, columns = choice.geometry, choice.columns
    size = page.per_path(page.size)
    is_text = (columns["path_block_size"] > 40) & (columns["path_link_density"] < 0.4)
    is_text &= page.per_path(page.size * (columns["copies"] > 1)) < 0.3 * size
    is_likely = page.per_path(page.size * choice.probability) > 0.2 * size
    is_likely |= page.per_path(page.size * choice.keep) > 0.3 * size
    is_likely |= choice.within("message") & (columns["path_prose_share"] > 0.15)
    choice.keep[is_text & is_likely & ~choice.within("signature", "furniture", share=0.3)] = True


def _keep_authors(choice: Choice) -> None:
    """Keep the first name in the smallest box that also holds kept text."""
    page = choice.geometry
    is_byline = _is_byline(choice) & ~choice.within("furniture", share=0.3)
    has_text = page.per_box(choice.keep & ~is_byline & (page.size > 15)) > 0
    posts = page.nearest_above(has_text)[page.box]
    named: set[int] = {0}
    for index in np.flatnonzero(is_byline & (page.size > 1)):
        if posts[index] not in named:
            named.add(posts[index])
            choice.keep[index] = True


def _drop_comments(choice: Choice) -> None:
    page, columns = choice.geometry, choice.columns
    after_headline = columns["blocks_from_headline"] > 0
    has_cue = page.cues & BIT["comment"] > 0
    # A post's own wrapper may say `has-comments`, but it starts before the text does.
    is_likely = choice.probability > 0.25
    text_before = np.concatenate(([0], np.cumsum(page.prose * is_likely * after_headline)))
    is_comment = choice.blocks_of(has_cue & (text_before[page.start] > _SHORTEST_ARTICLE_CHARS))
    if is_comment.any() and (
        choice.genre.article or choice.within("body", "article", share=2).any()
    ):
        if page.size[choice.keep & is_comment].sum() > page.size[choice.keep & ~is_comment].sum():
            choice.keep[is_likely] = True
        choice.keep[is_comment] = False
