"""Use the posts that a page lists in JSON-LD.

Their text is often cut short or has lost its code, so it serves to find the visible post, and is
given only when the page shows none.
"""

from bisect import bisect_right
from collections import Counter
from itertools import accumulate
from typing import Any

from turbohtml import Element, Text

from refdesk.extractor.convert.declared_text import as_html, clean, letters_of
from refdesk.extractor.convert.metadata.dates import parse_date
from refdesk.extractor.convert.metadata.declarations import Declarations, listed
from refdesk.extractor.convert.threads.post import (
    Post,
    Role,
    holders_of,
    nodes_in,
    whole_number,
    widest_without,
)

_MOST_POSTS = 500
_OPENING_LETTERS = 60
_MOST_SHELL_LETTERS = 1000


def declared_opener(declared: Declarations) -> dict[str, Any]:
    """Empty for an FAQ or a list of topics, which have many."""
    questions = [] if "FAQPage" in declared.types else declared.things("Question")
    openers = questions or declared.things("DiscussionForumPosting")
    return openers[0] if len(openers) == 1 else {}


def declared_posts(declared: Declarations) -> list[Post]:
    """Each in a box that is not yet part of the page."""
    opener = declared_opener(declared)
    role: Role = "Question" if "Question" in listed(opener.get("@type")) else "Post"
    pending: list[tuple[Any, Role, bool, Post | None]] = [(opener, role, False, None)]
    posts: list[Post] = []
    while pending and len(posts) < _MOST_POSTS:
        thing, role, is_accepted, parent = pending.pop()
        if not isinstance(thing, dict):
            continue
        post = _post(declared, thing, role)
        post.is_accepted, post.parent = is_accepted, parent
        posts.append(post)
        reply: Role = "Reply" if role in ("Post", "Reply") else "Comment"
        replied = None if role == "Post" else post
        following = [(x, reply, False, replied) for x in listed(thing.get("comment"))]
        for key in ("acceptedAnswer", "suggestedAnswer"):
            answers = listed(thing.get(key))
            following += [(x, "Answer", key == "acceptedAnswer", None) for x in answers]
        pending += reversed(following)
    # The accepted answer may be among the suggested ones too.
    once = {(post.author, post.box.text): post for post in reversed(posts)}
    return [x for x in posts if x.box.text.strip() and once[x.author, x.box.text] is x]


def _post(declared: Declarations, thing: dict[str, Any], role: Role) -> Post:
    text = as_html(thing.get("text") or thing.get("articleBody"))
    anchor = clean(str(thing.get("url") or thing.get("@id"))).partition("#")[2]
    votes = whole_number(thing.get("upvoteCount"))
    return Post(
        Element("div", {"id": anchor} if anchor else None, [text]),
        [text],
        role,
        author=declared.name_of(next(iter(listed(thing.get("author"))), None)),
        date=parse_date(str(thing.get("datePublished") or thing.get("dateCreated"))),
        score=votes and votes - abs(whole_number(thing.get("downvoteCount")) or 0),
    )


def add_declared_parts(posts: list[Post], declared: list[Post]) -> None:
    """Complete each visible post from the declared one that starts with the same words."""
    twins = _by_opening(declared)
    for opening, post in _by_opening(posts).items() if twins else ():
        if twin := twins.get(opening):
            post.author, post.date = post.author or twin.author, post.date or twin.date
            post.score = twin.score if post.score is None else post.score
            post.is_accepted |= twin.is_accepted
            if twin.role in ("Question", "Post"):
                post.role = twin.role


def place_in_page(declared: list[Post], body: Element, total: int) -> tuple[list[Post], list[Post]]:
    """Move each post to the visible box that starts with its words.

    Returns all of the posts, and those that the page does not show. Both are empty if the page may
    show others besides, which would read as part of these. `total` is the number that it states.
    """
    texts = [x for x in nodes_in(body, set(body.select("h1, nav"))) if isinstance(x, Text)]
    letters = [letters_of(text.data) for text in texts]
    starts, page = [0, *accumulate(map(len, letters))], "".join(letters)
    found: dict[int, Post] = {}
    for opening, post in _by_opening(declared).items():
        if (offset := page.find(opening)) >= 0:
            found.setdefault(bisect_right(starts, offset) - 1, post)
    blocks = {texts[number].parent: found[number] for number in sorted(found)}
    counts = Counter(x for block in blocks if block for x in holders_of([block]))
    shared = {x for x, count in counts.items() if count > 1} | {
        body,
        *holders_of(body.select("h1")),
    }
    placed = []
    for block, post in blocks.items():
        if isinstance(block, Element) and block not in shared and block not in counts:
            post.box = widest_without(block, shared)
            post.body = list(post.box)
            placed.append(post)
    unseen = [post for post in declared if post not in placed]
    is_shell = not placed and len(page) < _MOST_SHELL_LETTERS
    return (placed + unseen, unseen) if is_shell or len(declared) >= max(total, 2) else ([], [])


def _by_opening(posts: list[Post]) -> dict[str, Post]:
    """Posts that start alike, as with the same quotation, cannot be told apart."""
    texts = ("".join(node.text for node in post.body) for post in posts)
    openings = [letters_of(text.strip()[:2000])[:_OPENING_LETTERS] for text in texts]
    counts = Counter(openings)
    return {x: post for x, post in zip(openings, posts, strict=True) if x and counts[x] == 1}
