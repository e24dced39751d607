"""Notice when a page shows only a part of its thread."""

import re
from itertools import islice
from urllib.parse import quote, urljoin

from turbohtml import Element, Text

from refdesk.common.urls import MAX_URL_CHARS
from refdesk.extractor.convert.metadata.declarations import Declarations, listed
from refdesk.extractor.convert.threads.linked_data import declared_opener
from refdesk.extractor.convert.threads.microdata import Items
from refdesk.extractor.convert.threads.post import Post, whole_number

_FOLDED = re.compile(
    r"(?:(?:show|load|view|see) )?(?:\d+ )?(?:more|hidden|previous|earlier|remaining) "
    r"(?:comments?|repl(?:y|ies)|answers?|posts?|items?)|continue this thread",
    re.I,
)
_NEXT = "a:is([rel~=next], .morelink, [class*=pagination_next]), :is(.pagination, .pager) .next a"
_LONGEST_CONTROL_CHARS = 80


def folded_notices(post: Post) -> list[str]:
    """What the controls in a post's frame, such as "Show 5 more comments", stand for."""
    parents = dict.fromkeys(node.parent for node in post.frame if isinstance(node, Text))
    controls = dict.fromkeys(x.closest("a, button") for x in parents if isinstance(x, Element))
    return list(dict.fromkeys(filter(None, (_folded(x) for x in controls if x))))


def _folded(control: Element) -> str:
    text = " ".join(" ".join(islice(control.stripped_strings, 6)).split())
    found = _FOLDED.match(text) if len(text) < _LONGEST_CONTROL_CHARS else None
    return re.sub(r"(?i)^(?:show|load|view|see) ", "", found[0]) if found else ""


def stated_total(declared: Declarations, items: Items) -> int:
    """How many posts the page says that the thread has, not counting comments on answers."""
    opener = declared_opener(declared)
    counts = [opener.get("answerCount", opener.get("commentCount"))]
    counts.append(len(listed(opener.get("suggestedAnswer"))))
    for counter in listed(opener.get("interactionStatistic")):
        if isinstance(counter, dict) and "CommentAction" in str(counter.get("interactionType")):
            counts.append(counter.get("userInteractionCount"))
    for item, role in items.roles.items():
        if role in ("Question", "Post"):
            counts.append(
                items.value(item, "answerCount" if role == "Question" else "commentCount")
            )
    # Some forums count the opening post among the comments, so only a question is added.
    is_question = "answerCount" in opener or "Question" in items.roles.values()
    return max(whole_number(count) or 0 for count in counts) + is_question


def gap_warnings(
    body: Element, url: str, posts: list[Post], total: int, next_page: str = ""
) -> tuple[str, ...]:
    """`total` is the stated number of posts. `next_page` serves if the page links to none."""
    page = body.parent or body
    shown = sum(post.role != "Comment" for post in posts)
    addresses = {
        "next": _target(page.select_one("link[rel~=next]") or page.select_one(_NEXT))
        or (next_page if total > shown else ""),
        "previous": _target(page.select_one("link[rel~=prev]")),
    }
    ways = [f"The {x} page is {to} ." for x in addresses if (to := _absolute(url, addresses[x]))]
    warnings = []
    if total > shown or ways:
        part = f"{shown} of the thread's {total} posts" if total > shown else "a part of the thread"
        way = " ".join(ways) or "Look for links to the rest with prefer_readable_text: false."
        warnings.append(f"This page holds only {part}. {way}")
    if any(map(_folded, body.select("a, button"))):
        warnings.append(
            "The site loads some of this thread's comments only after a click, so they are "
            "missing. A post's own address or the site's API may give them."
        )
    return tuple(warnings)


def _target(link: Element | None) -> str:
    return (link.attr("href") or "").strip() if link else ""


def _absolute(url: str, target: str) -> str:
    try:
        address = urljoin(url, target)
    except ValueError:
        return ""
    is_usable = address.partition("#")[0] != url.partition("#")[0] and len(address) <= MAX_URL_CHARS
    return quote(address, safe="%/:?=&#;+,@~", errors="replace") if is_usable else ""
