"""What the readers of threads find, and the walks over a page that they share."""

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from turbohtml import Element, Node, Text

Role = Literal["Question", "Answer", "Comment", "Post", "Reply"]

NEVER_SHOWN = frozenset({"script", "style", "template", "svg", "select", "textarea"})
_DIGITS = re.compile(r"\d+")


@dataclass(eq=False)
class Post:
    """`box` holds the post with its byline and buttons, and `body` is what its author wrote."""

    box: Element
    body: list[Node]
    role: Role = "Reply"
    author: str = ""
    date: str = ""
    score: int | None = None
    is_accepted: bool = False
    # What a comment is on, or what a reply answers.
    parent: "Post | None" = None
    # The rest of the box, without the posts that are nested in it, in document order.
    frame: list[Element | Text] = field(default_factory=list)

    def wrappers(self) -> list[Element]:
        """The box, and the elements inside it that lead to the text, from the outside in."""
        return [self.box, *reversed(list(above(self.body[0], {self.box})))]


def kind_of(element: Element) -> str:
    """What the elements that one line of a template makes have in common."""
    return _kind(element.tag, (element.attr("class") or element.attr("id") or "")[:80])


@lru_cache(maxsize=4096)
def _kind(tag: str, names: str) -> str:
    name = "".join(names.split()[:1])
    return f"{tag}.{_DIGITS.sub('', name) or '0' * bool(name)}"


def set_frames(posts: list[Post]) -> None:
    boxes = {post.box for post in posts}
    for post in posts:
        post.frame = list(nodes_in(post.box, boxes, set(post.body)))


def nodes_in(
    root: Element, boxes: Container[Node] = (), body: Container[Node] = ()
) -> Iterator[Element | Text]:
    """The elements and the visible text below `root`, without entering `boxes` or `body`."""
    pending = list(root)[::-1]
    while pending:
        node = pending.pop()
        if type(node) is Text:
            if not node.data.isspace() and node not in body:
                yield node
        elif type(node) is Element and node.tag not in NEVER_SHOWN:  # noqa: SIM102
            if node not in boxes and node not in body:
                yield node
                pending += list(node)[::-1]


def above(node: Node, top: Container[Node] = ()) -> Iterator[Element]:
    """The elements around `node`, from the inside out, up to but without any in `top`."""
    for element in node.ancestors:
        if type(element) is not Element or element in top:
            return
        yield element


def holders_of(nodes: Iterable[Node]) -> dict[Element, None]:
    """Every element that has one of `nodes` inside it, as an ordered set."""
    holders: dict[Element, None] = {}
    for node in nodes:
        holders.update(dict.fromkeys(reversed(list(above(node, holders)))))
    return holders


def widest_without(element: Element, others: Container[Node]) -> Element:
    """The outermost box around `element` that is not among `others`."""
    return [element, *above(element, others)][-1]


def whole_number(text: object) -> int | None:
    digits = str(text).strip().replace(",", "").replace("\u2212", "-")
    unsigned = digits[1:] if digits.startswith(("+", "-")) else digits
    return int(digits) if unsigned.isdecimal() and len(digits) < 10 else None
