"""Write a GitHub issue or pull request with its comments and reviews."""

from turbohtml import Element

from refdesk.common.document import Document, Metadata
from refdesk.extractor.convert.apis.bodies import from_html, from_markdown
from refdesk.extractor.convert.apis.markup import code_block, element, facts, finish, link
from refdesk.extractor.convert.apis.posts import new_post, thread
from refdesk.extractor.convert.apis.replies import Json, Replies, day, mapping, optional, string
from refdesk.extractor.convert.threads.post import Post, Role

# A hunk runs down to the line that the comment is on, from as far up as the top of a new file.
_HUNK_LINES = 4
_MOST_HUNK_LINES = 40


def write(replies: Replies, links: bool) -> Document:
    issue = replies.object("issue")
    comments, on_code = replies.items("comments"), replies.items("review comments")
    opener = _post("Post", issue, f"issue-{int(issue['id'])}")
    # Each group is a post with the replies that belong under it, and the time when it began.
    groups = [(string(x["created_at"]), [_comment(x)]) for x in comments]
    groups += [
        (string(review["submitted_at"]), [_review(review)])
        for review in replies.items("reviews")
        # A review without a verdict or a text only wraps comments on the code.
        if review.get("submitted_at") and (review["state"] != "COMMENTED" or review["body"])
    ]
    groups += _discussions(on_code)
    posts = [opener, *(x for _, group in sorted(groups, key=lambda x: x[0]) for x in group)]
    warnings = [
        f"This holds only {len(shown)} of the {total} {name}."
        for name, shown, total in (
            ("comments", comments, int(issue["comments"])),
            ("comments on the code", on_code, int(issue.get("review_comments", 0))),
        )
        if len(shown) < total
    ]
    title = f"{string(issue['title'])} (#{int(issue['number'])})"
    metadata = Metadata(title, opener.author, opener.date, url=string(issue["html_url"]))
    return finish([_about(issue), thread(posts)], metadata, links, warnings)


def body_of(item: Json) -> Element:
    """GitHub's own rendering has the links that `#12` and `@name` stand for."""
    if html := optional(item.get("body_html")):
        return from_html(html)
    return from_markdown(string(item["body"] or ""))


def _about(issue: Json) -> Element:
    state = "draft" if issue.get("draft") else string(issue["state"])
    if issue.get("merged"):
        state = f"merged on {day(issue['merged_at'])}"
    elif issue["state"] == "closed":
        reason = optional(issue.get("state_reason")).replace("_", " ")
        how = " without merging" if "merged" in issue else f" as {reason}" * bool(reason)
        state = f"closed{how} on {day(issue['closed_at'])}"
    about = [
        ("Pull request" if "merged" in issue else "Issue", state),
        ("Labels", ", ".join(optional(label, "name") for label in issue["labels"])),
        ("Milestone", optional(issue.get("milestone"), "title")),
    ]
    if "merged" not in issue:
        return facts(*about)
    size = f"{issue['changed_files']} changed, +{issue['additions']} -{issue['deletions']}"
    return facts(
        *about,
        ("Branch", f"{optional(issue['head'], 'label')} into {optional(issue['base'], 'label')}"),
        # Before the merge, this field names a trial commit.
        ("Merge commit", optional(issue["merge_commit_sha"]) if issue["merged"] else ""),
        ("Files", element("span", f"{size}, in ", link("the diff", string(issue["diff_url"])))),
    )


def _post(role: Role, item: Json, anchor: str, *lead: Element) -> Post:
    post = new_post(role, element("div", *lead, body_of(item)), anchor)
    post.author = optional(item.get("user"), "login")
    post.date = day(item.get("submitted_at") or item["created_at"])
    post.score = int(mapping(item.get("reactions")).get("+1", 0)) or None
    return post


def _comment(comment: Json) -> Post:
    lead = []
    if hidden := comment.get("minimized"):
        lead = [element("p", f"Hidden on GitHub ({optional(hidden, 'reason') or 'no reason'}).")]
    return _post("Reply", comment, f"issuecomment-{int(comment['id'])}", *lead)


def _review(review: Json) -> Post:
    verdict = element("p", f"Review: {string(review['state']).lower().replace('_', ' ')}.")
    return _post("Reply", review, f"pullrequestreview-{int(review['id'])}", verdict)


def _discussions(comments: list[Json]) -> list[tuple[str, list[Post]]]:
    groups: dict[int, tuple[str, list[Post]]] = {}
    for comment in comments:
        # Every reply names the first comment of its discussion.
        first = comment.get("in_reply_to_id") or comment["id"]
        _, posts = groups.setdefault(first, (string(comment["created_at"]), []))
        lead = [] if posts else _place_in_code(comment)
        posts.append(_post("Reply", comment, f"discussion_r{int(comment['id'])}", *lead))
        posts[-1].parent = posts[0] if len(posts) > 1 else None
    return list(groups.values())


def _place_in_code(comment: Json) -> list[Element]:
    line, start = comment.get("original_line"), comment.get("original_start_line")
    where = f", lines {start} to {line}" if start else f", line {line}" * bool(line)
    count = min(max(_HUNK_LINES, line - start + 1 if line and start else 0), _MOST_HUNK_LINES)
    hunk = "\n".join(string(comment["diff_hunk"]).split("\n")[-count:])
    place = element("p", "On ", element("code", string(comment["path"])), f"{where}:")
    return [place, code_block(hunk, "diff")]
