"""Give each post of a thread a heading with its author, date, score and accepted mark."""

from turbohtml import Element, Text

from refdesk.extractor.convert.content.genre import Genre, genre_of
from refdesk.extractor.convert.metadata.declarations import Declarations
from refdesk.extractor.convert.threads.discourse import read_topic
from refdesk.extractor.convert.threads.finding import visible_posts
from refdesk.extractor.convert.threads.gaps import gap_warnings, stated_total
from refdesk.extractor.convert.threads.linked_data import (
    add_declared_parts,
    declared_posts,
    place_in_page,
)
from refdesk.extractor.convert.threads.microdata import Items
from refdesk.extractor.convert.threads.post import Post
from refdesk.extractor.convert.threads.writing import head_posts, rebuild_posts

_FROM_DATA = (
    "Some posts come from the page's JSON-LD data, where text may be cut short or have lost its "
    'formatting. render: "always" may give them whole.'
)


def shape_thread(body: Element, declared: Declarations, posts_only: bool) -> tuple[str, ...]:
    """A post's heading takes the place of its byline, profile, signature and buttons.

    Without `posts_only` they stay. This must run before `normalise`, which removes the data that
    it reads. Returns warnings about the parts of the thread that the page lacks.
    """
    genre = genre_of(declared, body)
    if not _may_be_thread(genre, declared):
        return ()
    topic, items = read_topic(body), Items(body)
    listed = declared_posts(declared)
    total = topic.total if topic else stated_total(declared, items)
    posts = [] if topic and posts_only else visible_posts(body, genre, items)
    add_declared_parts(posts, listed)
    unseen = []
    if topic and not posts:
        posts = unseen = topic.posts
    elif not posts and listed:
        posts, unseen = place_in_page(listed, body, total)
    # Replies that were not recognised would read as part of the opening post.
    if not posts or (len(posts) == 1 and total > 1 and not unseen):
        return ()
    _name_question_and_answers(posts)
    second_page = f"{declared.canonical}?page=2" if topic and posts[0].role != "Reply" else ""
    warnings = gap_warnings(body, declared.url or declared.canonical, posts, total, second_page)
    if topic and unseen:
        if posts_only:
            body.clear()
        body.append(Element("h1", None, [Text(topic.title)]))
    elif unseen:
        warnings += (_FROM_DATA,)
    body.extend([post.box for post in unseen])
    (rebuild_posts if posts_only else head_posts)(posts)
    return warnings


def _may_be_thread(genre: Genre, declared: Declarations) -> bool:
    """Spares most pages the search. Forums often call their pages articles too."""
    if genre.thread:
        return genre.thread + 1 >= genre.article + 2 * genre.product
    return not any(genre) and (not declared.types or "Question" in declared.types)


def _name_question_and_answers(posts: list[Post]) -> None:
    """Markup may call the one a question and the others comments, or the other way round."""
    if any(post.role in ("Question", "Answer") for post in posts):
        for post in posts:
            if post.role == "Post":
                post.role = "Question"
            elif post.role == "Reply" and not post.parent:
                post.role = "Answer"
