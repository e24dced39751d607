"""Write posts that came from an API as any other thread is written."""

from turbohtml import Element

from refdesk.extractor.convert.apis.markup import element
from refdesk.extractor.convert.threads.post import Post, Role
from refdesk.extractor.convert.threads.writing import rebuild_posts


def new_post(role: Role, body: Element, *anchors: str) -> Post:
    """The writer takes a post's anchors from the boxes around its text."""
    box = body
    for anchor in reversed(anchors):
        box = element("div", box, anchor=anchor)
    return Post(box, [body], role)


def thread(posts: list[Post]) -> Element:
    root = element("div", *(post.box for post in posts if post.role != "Comment"))
    rebuild_posts(posts)
    return root
