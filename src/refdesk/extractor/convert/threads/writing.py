"""Rewrite the posts in the page as plain HTML, each under a heading."""

import re
from collections import defaultdict
from collections.abc import Container
from itertools import islice, takewhile

from turbohtml import Element, Node, Text

from refdesk.extractor.convert.content.threads import CERTAIN
from refdesk.extractor.convert.declared_text import clean
from refdesk.extractor.convert.tags import BLOCKS, HEADINGS
from refdesk.extractor.convert.threads.gaps import folded_notices
from refdesk.extractor.convert.threads.post import Post, above, holders_of
from refdesk.extractor.convert.threads.prose import SIGNATURES
from refdesk.extractor.convert.threads.quotes import shorten_quotations

# The writer would indent the posts inside these, or put each on one line.
_LAYOUT = frozenset({"table", "tbody", "tr", "td", "ul", "ol", "li", "dl", "dd", "blockquote"})
_NOT_WRITTEN = re.compile(
    r"user|author|profile|poster|edit|like|react|menu|modal|popover|tooltip",
    re.I,
)
_SHORTEST_STRAY_CHARS = 100
_LONGEST_NAME_CHARS = 100
_MOST_ANCHORS = 12


def head_posts(posts: list[Post]) -> None:
    """Start each post with its heading, and remove nothing."""
    _clear_layout(posts)
    for post in (post for post in posts if post.role != "Comment"):
        demote([*_headings_in(post.body), *_in_frame(post, HEADINGS - {"h1"})])
        titles = _in_frame(post, {"h1"})
        for element in reversed([*titles, *_head(post)]):
            post.box.insert(0, element)


def rebuild_posts(posts: list[Post]) -> None:
    """Leave of each post its heading, its text and its comments. Nested replies are unnested."""
    _clear_layout(posts)
    written = {text for post in posts for node in post.body for text in node.stripped_strings}
    shorten_quotations(posts)
    boxes = {post.box for post in posts}
    outermost = {x: [x.box, *filter(boxes.__contains__, above(x.box))][-1] for x in posts}
    contents = {post: _content(post, written) for post in posts}
    comments: dict[Post | None, list[Element]] = defaultdict(list)
    for post in posts:
        demote(_headings_in(contents[post]))
        if post.role == "Comment":
            comments[_commented(post)].append(_comment(post, contents[post]))
    replacements: dict[Element, list[Element]] = defaultdict(list)
    for post in posts:
        replacements[outermost[post]] += _in_frame(post, {"h1"})
        if post.role != "Comment":
            replacements[outermost[post]].append(_article(post, contents[post], comments[post]))
    for box, elements in replacements.items():
        box.clear()
        box.extend(elements)
    _lift_title(list(replacements))


def _lift_title(boxes: list[Element]) -> None:
    """Markup for search engines may put the opening post above the thread's title."""
    between = takewhile(lambda node: node not in boxes[1:2], boxes[0].following)
    titles = (node for node in between if isinstance(node, Element) and node.tag == "h1")
    if boxes[1:] and (title := next(titles, None)):
        boxes[0].insert(0, title)


def _article(post: Post, content: list[Node], comments: list[Element]) -> Element:
    notices = [_paragraph(f"Not on this page: {notice}.") for notice in folded_notices(post)]
    parts = [*_head(post), *content, *([Element("ul", None, comments)] if comments else [])]
    return Element("article", {CERTAIN: ""}, [*parts, *notices])


def _clear_layout(posts: list[Post]) -> None:
    boxes = [post.box for post in posts if post.role != "Comment"]
    # Some forums put a post's whole text in a <blockquote> with a class.
    texts = [x for post in posts for x in post.body if isinstance(x, Element) and [x] == post.body]
    for element in [*holders_of(boxes), *boxes, *(x for x in texts if x.tag == "td" or x.attrs)]:
        if element.tag in _LAYOUT:
            element.tag = "div"


def _content(post: Post, written: set[str]) -> list[Node]:
    """The body, and any code, attachment or long text that the frame holds beside it."""
    shared = set(post.wrappers())
    strays: dict[Node, None] = {}
    for node in post.frame:
        if isinstance(node, Text):
            text = node.data.strip()
            is_stray = len(text) >= _SHORTEST_STRAY_CHARS and text not in written
        else:
            is_stray = node.tag == "pre" or "attach" in (node.attr("class") or "").lower()
        if is_stray and node not in shared:
            around = list(above(node, shared))
            names = " ".join(x.attr("class") or "" for x in around)
            is_settled = any(x in strays or x.matches(f"{SIGNATURES}, aside") for x in around)
            if not is_settled and not _NOT_WRITTEN.search(names):
                block = next((x for x in around if x.tag in BLOCKS), node)
                strays[block if isinstance(node, Text) else node] = None
    return [*post.body, *(Element("div", None, [stray]) for stray in strays)]


def _commented(comment: Post) -> Post | None:
    post = comment.parent
    while post and post.role == "Comment":
        post = post.parent
    return post


def _comment(post: Post, content: list[Node]) -> Element:
    first = content[0]
    is_line = isinstance(first, Element) and first.tag in ("div", "p") and len(content) == 1
    if (
        isinstance(first, Element)
        and is_line
        and not any(x.tag in BLOCKS for x in first.select("*"))
    ):
        first.tag = "span"
    byline = "".join(part.text for part in _byline(post))
    anchor = {"id": name} if (name := post.box.attr("id")) else None
    return Element("li", anchor, [Text(f"{byline}: "), *content])


def _head(post: Post) -> list[Element]:
    first, *others = _anchors(post) or [""]
    anchors = [Element("a", {"id": name}) for name in others]
    head = [Element("h2", {"id": first} if first else None, [*anchors, *_byline(post)])]
    if post.parent and post.parent.author:
        head.append(_paragraph(f"In reply to {_name(post.parent)}."))
    return head


def _paragraph(text: str) -> Element:
    return Element("p", None, [Text(text)])


def _byline(post: Post) -> list[Node]:
    """The author and the date are marked up so that the page's metadata can be read from them."""
    parts: list[Node] = [Text(post.role)]
    if post.author:
        parts += [Text(" by "), Element("span", {"class": "author"}, [Text(_name(post))])]
    if post.date:
        parts += [Text(", "), Element("time", None, [Text(post.date)])]
    marks = [f"score {post.score}"] * (post.score is not None) + ["accepted"] * post.is_accepted
    return [*parts, Text(f" ({', '.join(marks)})")] if marks else parts


def _name(post: Post) -> str:
    return " ".join(clean(post.author[:_LONGEST_NAME_CHARS]).split())


def _anchors(post: Post) -> list[str]:
    """The ids of the boxes around the text, and of the empty targets in the frame."""
    targets = [element for element in _in_frame(post, {"a", "span"}) if not len(element)]
    names = (x.attr("id") or x.attr("name") for x in [*post.wrappers(), *targets])
    return list(islice(dict.fromkeys(filter(None, names)), _MOST_ANCHORS))


def _in_frame(post: Post, tags: Container[str]) -> list[Element]:
    return [node for node in post.frame if isinstance(node, Element) and node.tag in tags]


def _headings_in(nodes: list[Node]) -> list[Element]:
    parts = [node for node in nodes if isinstance(node, Element)]
    inside = [heading for part in parts for heading in part.select("h1, h2, h3, h4, h5, h6")]
    return [part for part in parts if part.tag in HEADINGS] + inside


def demote(headings: list[Element]) -> None:
    """Rank `headings` below a post's, in the same order among themselves."""
    steps = max(3 - min((int(heading.tag[1]) for heading in headings), default=3), 0)
    for heading in headings:
        heading.tag = f"h{min(int(heading.tag[1]) + steps, 6)}"
