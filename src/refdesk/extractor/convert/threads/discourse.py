"""Read a Discourse topic from the data that its page carries for its scripts."""

import json
from typing import Any, NamedTuple

from turbohtml import Element

from refdesk.extractor.convert.declared_text import clean
from refdesk.extractor.convert.metadata.dates import parse_date
from refdesk.extractor.convert.threads.post import Post, whole_number

_LIKE = 2


class Topic(NamedTuple):
    """`total` counts the posts on all of the topic's pages."""

    title: str
    posts: list[Post]
    total: int


def read_topic(body: Element) -> Topic | None:
    holder = body.select_one("#data-preloaded")
    if holder is None:
        return None
    try:
        for key, value in json.loads(holder.attr("data-preloaded") or holder.text).items():
            if key.removeprefix("topic_").isdecimal():
                return _topic(json.loads(value) if isinstance(value, str) else value)
    except (ValueError, OverflowError, RecursionError, LookupError, TypeError, AttributeError):
        # The data is not as Discourse writes it, so the visible page is all that we have.
        return None
    return None


def _topic(topic: dict[str, Any]) -> Topic | None:
    entries = topic["post_stream"]["posts"]
    # Entries without text record events, such as the closing of the topic.
    written = [entry for entry in entries if entry["cooked"]]
    posts = {entry["post_number"]: _post(entry) for entry in written}
    for entry in written:
        posts[entry["post_number"]].parent = posts.get(entry.get("reply_to_post_number"))
    total = max(len(topic["post_stream"].get("stream", ())), topic.get("posts_count") or 0)
    unshown = max(int(total) - len(entries), 0)
    title = clean(topic.get("title") or "")
    return Topic(title, list(posts.values()), len(posts) + unshown) if posts else None


def _post(entry: dict[str, Any]) -> Post:
    text = Element("div")
    text.set_inner_html(clean(entry["cooked"]))
    # The name and size of a picture, which show when the pointer is over it.
    text.remove(".lightbox .meta")
    likes = (x.get("count") for x in entry.get("actions_summary") or () if x["id"] == _LIKE)
    return Post(
        Element("div", {"id": f"post_{int(entry['post_number'])}"}, [text]),
        [text],
        "Post" if entry["post_number"] == 1 else "Reply",
        author=str(entry.get("username") or ""),
        date=parse_date(entry.get("created_at") or ""),
        score=whole_number(entry.get("post_voting_vote_count", next(likes, None))),
        is_accepted=entry.get("accepted_answer") is True,
    )
