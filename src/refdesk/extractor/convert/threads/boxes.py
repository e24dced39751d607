"""Find the posts of a thread that has no markup for them: repeated boxes, each with a byline."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from itertools import islice, takewhile
from math import sqrt

from turbohtml import Element, Node

from refdesk.extractor.convert.threads.post import (
    Post,
    above,
    holders_of,
    kind_of,
    whole_number,
    widest_without,
)
from refdesk.extractor.convert.threads.prose import NOT_PROSE, SIGNATURES, measure_prose

# These are pieces of a post's text, unless a class or an id makes them more.
_PIECES = frozenset({"p.", "span.", "ul.", "ol.", "li.", "code.", "blockquote.", "pre."})
_TEXT = re.compile(r"(?:question|post|topic|thread).{0,3}(?:body|text|content)", re.I)
_MOST_KINDS_TRIED = 6
# An inner kind of box must be this much better than an outer one, which holds more of the byline.
_MARGIN = 1.1
# A box with less prose is a byline or a notice.
_SHORTEST_TEXT_CHARS = 40


class Boxes:
    """`marks` are the elements that name a user."""

    def __init__(self, body: Element, marks: Iterable[Element]) -> None:
        self._body = body
        self._holders = holders_of(marks)
        self._marks: Counter[Node] = Counter(list(marks))
        for element in [*marks, *reversed(self._holders)]:
            if element.parent:
                self._marks[element.parent] += self._marks[element]
        self._signatures = set(body.select(SIGNATURES))
        self.prose = measure_prose(body, self._signatures)

    def size(self, post: Post) -> int:
        return sum(self.prose[node] for node in post.body)

    def repeated_posts(self) -> list[Post]:
        """The square roots favour many posts over a few wrappers of them all."""
        kinds: dict[str, list[Element]] = defaultdict(list)
        for holder in self._holders:
            kinds[kind_of(holder)].append(holder)
        candidates = []
        for boxes in (boxes for boxes in kinds.values() if len(boxes) > 1):
            prose, marks = _own(boxes, self.prose), _own(boxes, self._marks)
            named = {box: max(prose[box], 0) for box in boxes if marks[box] > 0}
            # Boxes without a class may come from different parts of the template.
            trust = 0.5 if kind_of(boxes[0]).endswith(".") else 1
            candidates.append((trust * sum(map(sqrt, named.values())), named))
        candidates.sort(key=lambda candidate: -candidate[0])
        best: list[Post] = []
        to_beat = 0.0
        for promise, named in candidates[:_MOST_KINDS_TRIED]:
            posts = self._posts_in(named) if promise > to_beat else []
            worth = sum(sqrt(self.size(post)) for post in posts if post.box in named)
            if len(posts) > 1 and worth > to_beat:
                best, to_beat = posts, _MARGIN * worth
        _link_replies(best)
        _widen(best)
        return best

    def _posts_in(self, named: dict[Element, int]) -> list[Post]:
        """`named` has the prose of each box of one kind that names a user."""
        boxes = self._boxes_like(named)
        nested = boxes | holders_of(boxes)
        # Most of a box is buttons and badges, which need no look while it has enough prose.
        is_full = {box: named.get(box, 0) > 4 * _SHORTEST_TEXT_CHARS for box in boxes}
        parts = {box: self._parts(box, boxes, nested, is_full[box]) for box in boxes}
        usual = self._usual_part([parts[box] for box in named], sum(named.values()))
        texts = {
            box: parts[box].get(usual) or self._parts(box, boxes, nested, False).get(usual, box)
            for box in boxes
        }
        has_byline = 2 * sum(texts[box] in self._holders for box in named) > len(named)
        posts = []
        for box, text in texts.items():
            is_bare = has_byline or text == box
            post = Post(box, self.without_byline(text, nested) if is_bare else [text])
            # Events and advertisements have a post's box too, but not its part for the text.
            is_odd = bool(usual) and text == box
            is_written = box in named and self.size(post) >= 2 * _SHORTEST_TEXT_CHARS
            if post.body and (is_written or not is_odd):
                posts.append(post)
        return posts

    def _boxes_like(self, named: dict[Element, int]) -> dict[Element, None]:
        """A guest's post names nobody, and a moderator's may have a class of its own."""
        first = next(iter(named))
        kind, parents = kind_of(first), {box.parent for box in named}
        wrappers = holders_of(named)
        return dict.fromkeys(
            box
            for box in self._body.iter_elements(first.tag)
            if (box.parent in parents and self._marks[box] and box not in wrappers)
            or box in named
            or (kind_of(box) == kind and not kind.endswith("."))
        )

    def _parts(
        self, box: Element, boxes: Container[Node], nested: Container[Node], prose_only: bool
    ) -> dict[str, Element]:
        """The fullest element of each kind in `box`, from the outside in."""
        kinds: dict[str, list[Element]] = defaultdict(list)
        pending = list(box)[::-1]
        while pending:
            node = pending.pop()
            if type(node) is not Element or (prose_only and node not in self.prose):
                continue
            if node in boxes or node in self._signatures or node.tag in NOT_PROSE:
                continue
            pending += list(node)[::-1]
            if node not in nested:
                kind = kind_of(node)
                if kind.endswith(".") and kind not in _PIECES:
                    kind += "".join(map(kind_of, islice(above(node), 1)))
                kinds[kind].append(node)
        return {
            kind: max(parts, key=lambda part: (self.prose[part], part not in self._holders))
            for kind, parts in kinds.items()
            if kind not in _PIECES
        }

    def _usual_part(self, parts: list[dict[str, Element]], prose: int) -> str:
        """The innermost kind that nearly every post has, with nearly all of their prose."""
        totals: Counter[str] = Counter()
        for own in parts:
            totals.update({kind: self.prose[part] for kind, part in own.items()})
        enough = max(0.85 * max(totals.values(), default=0), 0.5 * prose, 1)
        counts = Counter(kind for own in parts for kind in own if totals[kind] >= enough)
        most = max(counts.values(), default=0)
        return next((kind for kind in reversed(counts) if counts[kind] >= 0.9 * most), "")

    def without_byline(self, box: Element, nested: Container[Node] = ()) -> list[Node]:
        """For a template that puts the paragraphs beside the byline, with no box of their own."""
        children = [node for node in box if node not in nested and not self._is_frame(node)]
        return children if any(child.text.strip() for child in children) else []

    def _is_frame(self, node: Node) -> bool:
        if not isinstance(node, Element):
            return False
        is_byline = self._marks[node] > 0 or node.tag == "time" or bool(node.find("time"))
        return node in self._signatures or (is_byline and self.prose[node] < _SHORTEST_TEXT_CHARS)

    def opener(self, first: Post) -> Post | None:
        """The opening post where its markup differs: the last byline and text before `first`."""
        earlier = takewhile(lambda x: x != first.box, self._body.iter_elements())
        marks = [x for x in earlier if self._marks[x] and x not in self._holders]
        if not marks:
            return None
        shared = {first.box, *above(first.box)}
        box = widest_without(marks[-1], shared)
        # The text may stand after the byline's box and not inside it.
        following = takewhile(lambda x: x not in shared, box.next_siblings)
        places = [
            box,
            *(x for x in following if isinstance(x, Element) and _TEXT.search(kind_of(x))),
        ]
        inside = (x for place in places for x in [place, *place.select("div, td, section")])
        free = [x for x in inside if not self._marks[x] and not x.find("h1")]
        kinds = {kind_of(x) for x in first.body[:1] if isinstance(x, Element)} - {"div.", "td."}
        alike = [x for x in free if kind_of(x) in kinds]
        text = max(alike or free, key=lambda x: self.prose[x], default=None)
        if text is None or not (alike or self.prose[text] >= _SHORTEST_TEXT_CHARS):
            return None
        return Post(box, [text], "Post") if box != text else None


def _own(boxes: list[Element], amounts: Counter[Node]) -> dict[Element, int]:
    """Each box's amount, without that of the boxes inside it."""
    own = {box: amounts[box] for box in boxes}
    for box in boxes:
        if outer := next((x for x in above(box) if x in own), None):
            own[outer] -= amounts[box]
    return own


def _widen(posts: list[Post]) -> None:
    """Take in the wrappers that every post has to itself, where its date or its id may stand."""
    holders = holders_of(post.box for post in posts)
    children = Counter(x.parent for x in {*holders, *(post.box for post in posts)})
    shared = {x for x in holders if children[x] > 1 or x.tag == "body"} | {x.box for x in posts}
    wrappers = [[post.box, *above(post.box, shared)] for post in posts]
    level = min(map(len, wrappers), default=0) - 1
    if not any(post.box in holders for post in posts):
        for post, around in zip(posts, wrappers, strict=True):
            post.box = around[level]


def _link_replies(posts: list[Post]) -> None:
    """A reply stands inside the post that it answers, or after it with a deeper indent."""
    by_box = {post.box: post for post in posts}
    open_posts: list[tuple[int, Post]] = []
    for post in posts:
        kind = kind_of(post.box)
        post.parent = next((by_box.get(x) for x in above(post.box) if kind_of(x) == kind), None)
        indented = None if post.parent else post.box.select_one("[indent]")
        if indented and (depth := whole_number(indented.attr("indent"))) is not None:
            while open_posts and open_posts[-1][0] >= depth:
                open_posts.pop()
            post.parent = open_posts[-1][1] if open_posts else None
            open_posts.append((depth, post))
