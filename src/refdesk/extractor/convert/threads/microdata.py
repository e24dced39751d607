"""Read the posts that a page marks with schema.org's attributes."""

from collections import defaultdict

from turbohtml import Element

from refdesk.extractor.convert.metadata.dates import parse_date
from refdesk.extractor.convert.tags import plain_text
from refdesk.extractor.convert.threads.post import (
    Post,
    Role,
    above,
    holders_of,
    whole_number,
    widest_without,
)

_ROLES: dict[str, Role] = {
    "Question": "Question",
    "Answer": "Answer",
    "DiscussionForumPosting": "Post",
    "SocialMediaPosting": "Post",
    "Comment": "Reply",
}
_SCOPE = "[itemscope], [itemtype]"


class Items:
    """A page's items, each with its own properties and not those of the items inside it."""

    def __init__(self, body: Element) -> None:
        self._properties: dict[Element, dict[str, list[Element]]] = defaultdict(dict)
        for element in body.select("[itemprop]"):
            if element.parent and (item := element.parent.closest(_SCOPE)):
                for name in (element.attr("itemprop") or "").split():
                    self._properties[item].setdefault(name, []).append(element)
        self.roles = {x: _ROLES[_type(x)] for x in self._properties if _type(x) in _ROLES}

    def elements(self, item: Element, *names: str) -> list[Element]:
        own = self._properties.get(item, {})
        return [element for name in names for element in own.get(name, ())]

    def value(self, item: Element, *names: str) -> str:
        return next(filter(None, map(_value, self.elements(item, *names))), "")

    def text_of(self, item: Element) -> list[Element]:
        found = self.elements(item, "text") or self.elements(item, "articleBody")
        return [element for element in found[:1] if element.tag != "meta"]

    def describe(self, post: Post, item: Element) -> None:
        """Give `post` whatever `item` says of it."""
        for author in self.elements(item, "author", "creator")[:1]:
            named = author.select_one("[itemprop~=name]") or author.select_one("a") or author
            post.author = _value(named)
        post.date = parse_date(self.value(item, "datePublished", "dateCreated"))
        post.is_accepted = "acceptedAnswer" in (item.attr("itemprop") or "")
        if (votes := whole_number(self.value(item, "upvoteCount"))) is not None:
            post.score = votes - abs(whole_number(self.value(item, "downvoteCount")) or 0)
        for counter in self.elements(item, "interactionStatistic"):
            if post.score is None and self.value(counter, "interactionType").endswith(
                "/LikeAction"
            ):
                post.score = whole_number(self.value(counter, "userInteractionCount")) or None


def marked_posts(body: Element, items: Items) -> list[Post]:
    """Empty unless the opening post is marked too."""
    item_of = {text: item for item in items.roles for text in items.text_of(item)}
    posts: dict[Element, Post] = {}
    for text in body.select("[itemprop~=text], [itemprop~=articleBody]") if item_of else ():
        if (item := item_of.get(text)) and not any(x in item_of for x in above(text)):
            posts[item] = Post(item, [text], items.roles[item])
            items.describe(posts[item], item)
    openers = [post for post in posts.values() if post.role in ("Question", "Post")]
    # An FAQ or a list of topics has many questions.
    if not openers or sum(post.role == "Question" for post in openers) > 1:
        return []
    for item, post in posts.items():
        outer = next((posts[x] for x in above(item) if x in posts), None)
        if outer and post.role == "Reply" and outer.role != "Post":
            post.parent = outer
            post.role = "Reply" if outer.role == "Reply" else "Comment"
    _narrow(openers[0], [post for post in posts.values() if post.role != "Comment"])
    return list(posts.values())


def _narrow(opener: Post, posts: list[Post]) -> None:
    """The opening item is often the whole page, with the replies and the sidebar."""
    (text,) = opener.body
    assert isinstance(text, Element)
    shared = holders_of([opener.box, *(post.box for post in posts if post is not opener)])
    if opener.box.select_one("h1"):
        shared |= holders_of(opener.box.select("h1"))
    opener.box = widest_without(text, shared)
    if opener.box == text:
        opener.body = [text.wrap_children(Element("div"))]


def _type(item: Element) -> str:
    return (item.attr("itemtype") or "").strip().rpartition("/")[2]


def _value(element: Element) -> str:
    address = element.attr("href") if element.tag == "link" else None
    return element.attr("content") or element.attr("datetime") or address or plain_text(element)
