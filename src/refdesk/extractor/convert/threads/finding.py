"""Find the posts that a page shows, and decide whether they make it a thread."""

import re

from turbohtml import Element, Node

from refdesk.extractor.convert.content.genre import Genre
from refdesk.extractor.convert.threads.boxes import Boxes
from refdesk.extractor.convert.threads.bylines import author_marks, complete
from refdesk.extractor.convert.threads.microdata import Items, marked_posts
from refdesk.extractor.convert.threads.post import Post, above, holders_of, kind_of, set_frames

_REPLY_CLASS = re.compile(r"comment|comtr|reply", re.I)
_ANSWERS = ".answer, .question, [itemtype$='/Answer'], [itemtype$='/Question']"
_POST_NAMES = ", ".join(
    f":is(div, li, tr, table, article, section):is([class*={word} i], [id*={word} i])"
    for word in ("post", "message", "msg", "comment", "comtr", "answer", "reply", "email")
)
_COMMENT_TEXT = "[class*=copy], [class*=text], [class*=content], [class*=body]"
_TITLES = ":is(h2, h3, h4, [class*=title]) a[href], a[href] :is(h2, h3, h4)"
_SHORTEST_ARTICLE_CHARS = 300


def visible_posts(body: Element, genre: Genre, items: Items) -> list[Post]:
    """Comments follow the other posts or stand among them. The rest are in the page's order."""
    marked = marked_posts(body, items) if items.roles else []
    if not genre.thread and not all(post.author for post in marked[:2]):
        # The questions and answers of an FAQ have no authors.
        return []
    marks = author_marks(body)
    comments = _unmarked_comments(body, marks, items) if marks else []
    if sum(post.role != "Comment" for post in marked) > 1:
        posts = marked
    else:
        boxes = {comment.box for comment in comments}
        others = {x: name for x, name in marks.items() if not boxes or boxes.isdisjoint(above(x))}
        posts = _repeated_posts(body, genre, items, others) or (marked if genre.thread else [])
    by_box = {post.box: post for post in posts}
    for comment in comments:
        comment.parent = next((by_box[x] for x in above(comment.box) if x in by_box), None)
    comments = [x for x in comments if x.parent and x.box not in by_box]
    if posts is marked or comments:
        set_frames(posts + comments)
        for role in dict.fromkeys(post.role for post in posts + comments):
            complete([post for post in posts + comments if post.role == role], marks)
    return posts + comments


def _unmarked_comments(body: Element, marks: dict[Element, str], items: Items) -> list[Post]:
    """Comments on a question or an answer that have only a class to show what they are."""
    boxes = [x for x in body.select(".comment") if x not in items.roles and x.closest(_ANSWERS)]
    named = holders_of(marks) | marks if boxes else {}
    comments = []
    for box in (box for box in boxes if box in named and not box.select_one(".comment")):
        text: list[Node] = [x for x in box.select(_COMMENT_TEXT) if x not in named]
        text = text[:1] or [x for x in box if x not in named and getattr(x, "tag", "") != "time"]
        comments += [Post(box, text, "Comment")] if text else []
    return comments


def _repeated_posts(
    body: Element, genre: Genre, items: Items, marks: dict[Element, str]
) -> list[Post]:
    # Without a sign from its address or its markup, a page must at least call its boxes posts.
    if sum(bool(genre.thread or mark.closest(_POST_NAMES)) for mark in marks) < 2:
        return []
    boxes = Boxes(body, marks)
    posts = boxes.repeated_posts()
    if (
        not posts
        or _are_teasers(posts, marks, genre)
        or not _fill_the_page(body, boxes, posts, genre)
    ):
        return []
    set_frames(posts)
    for post in posts:
        post.role = "Answer" if post.box.has_class("answer") else "Reply"
        if item := next((x for x in post.wrappers() if x in items.roles), None):
            items.describe(post, item)
            post.role = items.roles[item]
    complete(posts, marks)
    if 2 * sum(bool(post.author) for post in posts) <= len(posts):
        return []
    first = posts[0]
    if opener := _opener(boxes, first, marks):
        return [opener, *posts]
    is_reply = _REPLY_CLASS.search(kind_of(first.box)) or any(post.parent for post in posts)
    if first.role == "Reply" and not is_reply and items.roles.keys().isdisjoint(first.wrappers()):
        first.role = "Post"
    return posts


def _opener(boxes: Boxes, first: Post, marks: dict[Element, str]) -> Post | None:
    opener = boxes.opener(first)
    if opener is None:
        return None
    set_frames([opener])
    complete([opener], marks)
    # A thread's header repeats the byline of its first post.
    if not opener.author or (opener.author, opener.date) == (first.author, first.date):
        return None
    # Its box may also hold the title and the link that the thread is about, which are to stay.
    names = {"id": name} if (name := opener.box.attr("id")) else None
    if opener.date or not first.date:
        if not opener.box.has_class("question") or opener.box not in above(opener.body[0]):
            opener.box, opener.frame = opener.body[0].wrap(Element("div", names)), []
        return opener
    return None


def _are_teasers(posts: list[Post], marks: dict[Element, str], genre: Genre) -> bool:
    """In a list of articles or topics, each box has a title of its own that leads elsewhere."""
    found = (post.box.select_one(_TITLES if genre.thread else "h2, h3, h4") for post in posts)
    bylines = holders_of(marks) | marks
    texts = (x.text for x in found if x and x not in bylines and "#" not in (x.attr("href") or ""))
    titles = {text for text in map(str.strip, texts) if not text.startswith("Re:")}
    titles -= set(marks.values())
    return len(titles) > max(0.6 * len(posts), 1)


def _fill_the_page(body: Element, boxes: Boxes, posts: list[Post], genre: Genre) -> bool:
    """Unless the page claims to be a thread, no article may stand before its posts."""
    share = sum(map(boxes.size, posts)) / max(boxes.prose[body], 1)
    if genre.thread > genre.article or posts[0].box.has_class("answer"):
        return share > 0.05
    around = [posts[0].box, *above(posts[0].box)]
    earlier = sum(boxes.prose[node] for box in around for node in box.previous_siblings)
    return share > 0.5 and (genre.thread > 0 or earlier < _SHORTEST_ARTICLE_CHARS)
