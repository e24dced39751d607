"""Write a Stack Exchange question with its answers and comments."""

from datetime import UTC, datetime
from html import unescape

from refdesk.common.document import Document, Metadata
from refdesk.extractor.convert.apis.bodies import from_html
from refdesk.extractor.convert.apis.markup import element, facts, finish, literal
from refdesk.extractor.convert.apis.posts import new_post, thread
from refdesk.extractor.convert.apis.replies import Json, Replies, mapping, optional, string
from refdesk.extractor.convert.threads.post import Post, Role


def write(replies: Replies, links: bool, linked_answer: int | None) -> Document:
    """The answer that the address names comes first, and the others follow by score."""
    (question,) = replies.items("question", "items")
    number = int(question["question_id"])
    answers = {int(x["answer_id"]): x for x in replies.items("answers", "items")}
    posts = {number: _post("Question", question, "question", str(number))}
    for key in sorted(answers, key=lambda key: (key != linked_answer, -answers[key]["score"])):
        posts[key] = _post("Answer", answers[key], f"answer-{key}", str(key))
    listed = replies.items("comments", "items")
    comments = {int(x["comment_id"]): x for x in listed}
    written = list(posts.values())
    for key, comment in sorted(comments.items()):
        written.append(_post("Comment", comment, f"comment{key}_{int(comment['post_id'])}"))
        written[-1].parent = posts[comment["post_id"]]
        written[-1].score = written[-1].score or None

    warnings = []
    if len(answers) < (total := int(question["answer_count"])):
        warnings.append(f"This holds only {len(answers)} of the question's {total} answers.")
    if len(comments) < len(listed):
        warnings.append("The comments changed order while they were read, so some may be missing.")
    if linked_answer and linked_answer not in answers:
        warnings.append("The answer that the address names is not here. It may have been deleted.")
    about = facts(
        ("Tags", ", ".join(unescape(string(tag)) for tag in question.get("tags", ()))),
        ("Closed", unescape(optional(question.get("closed_reason")))),
        ("Moved to", literal(_new_place(question))),
    )
    is_first = linked_answer in answers
    lead = [element("p", "The address names the first of these answers.")] * is_first
    title, opener = unescape(string(question["title"])), posts[number]
    metadata = Metadata(title, opener.author, opener.date, url=string(question["link"]))
    return finish([about, *lead, thread(written)], metadata, links, warnings)


def _post(role: Role, item: Json, *anchors: str) -> Post:
    post = new_post(role, from_html(string(item["body"])), *anchors)
    post.author = unescape(optional(item.get("owner"), "display_name"))
    post.date = datetime.fromtimestamp(item["creation_date"], UTC).date().isoformat()
    post.score = int(item["score"])
    post.is_accepted = item.get("is_accepted") is True
    return post


def _new_place(question: Json) -> str:
    move = mapping(question.get("migrated_to"))
    site = optional(move.get("other_site"), "site_url")
    return f"{site}/q/{int(move['question_id'])}" if site else ""
