"""Measure the headings that threads get, on WCXB's pages."""

import argparse
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import turbohtml

from benchmarks.extraction.corpus import Page, load_pages, without_targets, words
from benchmarks.extraction.report import print_table
from refdesk.common.document import Document, Style
from refdesk.extractor.convert import convert

_HEADING = re.compile(
    r"(?:Question|Answer|Post|Reply)(?: by (?P<author>.+?))?(?:, (?P<date>\d{4}-\d\d-\d\d))?"
    r"(?: \((?:score -?\d+|accepted|score -?\d+, accepted)\))?"
)


class Template(NamedTuple):
    """Where one forum program puts each post, and in it the author, the time and the text."""

    post: str
    author: str
    time: str
    text: str


# The expected side. These are written for each program, and the converter knows none of them.
_TEMPLATES = {
    "Stack Exchange": Template(
        "#question, .answer",
        ".post-signature [itemprop=author] [itemprop=name]",
        ".post-signature:last-child .relativetime",
        ".js-post-body",
    ),
    "Discourse": Template(".crawler-post:has(.post)", ".creator a", "time", ".post"),
    "XenForo 2": Template(
        "article.js-post:has(.bbWrapper), .js-originalPostContainer",
        ".message-name, .MessageCard__user-info__name",
        ":is(.message-attribution, .MessageCard__date-created) time",
        ".message-body .bbWrapper",
    ),
    "XenForo 1": Template("li.message", ".userText a.username", "", ".messageText"),
    "Invision": Template("article[id^=elComment_]", "h3 a", "time", "[data-role=commentContent]"),
    "phpBB": Template(
        ".post:has(.postbody .content)",
        ".postprofile :is([class^=username], dt > a:not(:has(img)))",
        "",
        ".content",
    ),
    "vBulletin": Template(
        "[id^=edit]:has([id^=post_message_]), li.postbit",
        ".bigusername, a.username",
        "",
        "[id^=post_message_]",
    ),
    "FluxBB": Template(".blockpost", ".postleft dt", "", ".postmsg"),
    "SMF": Template(".post_wrapper", ".poster h4 a[href*=profile]", "", ".post"),
    "MyBB": Template(".post:has(.post_body)", ".largetext", "", ".post_body"),
    "NodeBB": Template(
        "[component=post]", "[itemprop=author] a[data-username]", "", "[component='post/content']"
    ),
    "Vanilla": Template(".ItemDiscussion, .ItemComment", ".Username", "time", ".Message"),
    "Old Reddit": Template(".comment > .entry", ".author", "time", ".md"),
    "Slashdot": Template(".cw", ".by > a", "", ".commentBody"),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.threads", description=__doc__)
    parser.add_argument("data", type=Path, help="WCXB's dev folder, with html/ and ground-truth/")
    parser.add_argument("--faults", action="store_true", help="name each page with a fault")
    arguments = parser.parse_args()
    pages: Counter[tuple[bool, bool]] = Counter()
    scores: dict[str, Counter[str]] = {name: Counter() for name in _TEMPLATES}
    for page in load_pages(arguments.data):
        document = convert(page.html().encode(), "text/html; charset=utf-8", page.url, Style())
        is_forum, has_posts = page.kind == "forum", bool(_post_headings(document))
        pages[is_forum, has_posts] += 1
        name, score = _score(page, document) if is_forum else ("", Counter())
        scores.get(name, Counter()).update(score)
        is_faulty = any(score[x] for x in ("wrong author", "wrong date", "lost words"))
        is_faulty |= score["pages"] != score["right count"] or is_forum != has_posts
        if arguments.faults and is_faulty:
            print(page.file.name, page.kind, name, dict(score))
    rows = [
        [name, pages[is_forum, True] + pages[is_forum, False], pages[is_forum, True]]
        for name, is_forum in (("Forum", True), ("Other", False))
    ]
    print_table("Pages with headings for posts", ["Label", "Pages", "With headings"], rows)
    scores["All"] = sum(scores.values(), Counter())
    columns = ["pages", "right count", "posts", "right author", "wrong author"]
    columns += ["right date", "wrong date", "words", "lost words"]
    rows = [[name, *(score[column] for column in columns)] for name, score in scores.items()]
    print_table("Posts, against each program's own markup", ["Program", *columns], rows)


def _post_headings(document: Document) -> list[re.Match[str]]:
    found = (_HEADING.fullmatch(x.text) for x in document.headings if x.level == 2)
    return [heading for heading in found if heading and heading[0] not in ("Question", "Answer")]


def _score(page: Page, document: Document) -> tuple[str, Counter[str]]:
    """Authors and dates are compared only on pages with the right number of posts."""
    tree = turbohtml.parse(page.html())
    tree.remove("script, style")
    name = next((name for name, x in _TEMPLATES.items() if tree.select_one(x.post)), "")
    if not name:
        return "", Counter()
    template, headings = _TEMPLATES[name], _post_headings(document)
    posts = [post for post in tree.select(template.post) if post.select_one(template.text)]
    score = Counter({"pages": 1, "right count": int(len(posts) == len(headings))})
    score["posts"] = len(posts)
    for post, heading in zip(posts, headings, strict=True) if score["right count"] else ():
        if heading["author"] and (author := post.select_one(template.author)):
            is_right = words(author.attr("content") or author.text) == words(heading["author"])
            score["right author" if is_right else "wrong author"] += 1
        if heading["date"] and template.time and (time := post.select_one(template.time)):
            is_right = (time.attr("datetime") or time.attr("title") or "")[:10] == heading["date"]
            score["right date" if is_right else "wrong date"] += 1
    given = "".join(words(without_targets(document.text)))
    for post in posts:
        text = post.select_one(template.text)
        text.remove(
            "blockquote blockquote, .bbCodeBlock--quote, .ipsQuote, .quote, button, [hidden], .meta"
        )
        for run in (x for x in map(words, text.stripped_strings) if len(x) > 3):
            score["words"] += len(run)
            score["lost words"] += 0 if "".join(run) in given else len(run)
    return name, score


if __name__ == "__main__":
    main()
