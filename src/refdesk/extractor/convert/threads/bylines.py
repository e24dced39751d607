"""Read a post's author, date, score and accepted mark from the frame around its text.

A frame also names editors and admirers, and gives the day that the author joined and their
reputation. So a part is read from the place where most of the thread's posts have it, and is left
out if its label or its class says that it is something else.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, pairwise

from turbohtml import Element, Node, Text

from refdesk.extractor.convert.metadata.dates import parse_date
from refdesk.extractor.convert.tags import plain_text
from refdesk.extractor.convert.threads.post import Post, above, kind_of, whole_number

_MAYBE_AUTHORS = (
    "[class*=uthor], [class*=ser], [class*=poster], [itemprop=author], [rel=author], "
    ".postleft dt, "
    "a[href*=user], a[href*=member], a[href*=profile], a[href*='/u/'], a[href*='/~']"
)
_AUTHOR_CLASS = re.compile(r"author|user[-_]?name|poster|(?<![\w-])(?:hn)?user(?![\w-])", re.I)
_USER_ADDRESS = re.compile(
    r"\b(?:u|users?|members?|memberlist|people|profile)[/?;.-]|viewprofile|/~", re.I
)
_ACCOUNT_ADDRESS = re.compile(r"log-?(?:in|out)|sign-?(?:in|up)|register|search|report", re.I)
_NOT_A_NAME = re.compile(
    r"^[@#]|^[\W\d]*$|:$|\d:\d\d|\bago$|^\d[\d,.]*k?(?: |$)"
    r"|\b(?:profile|posts?|author|reply|op|pm|message)$",
    re.I,
)
_OTHER_PERSON = re.compile(
    r"mention|quote|edit(?!or|able)|modified|like|thank|react|reply-?to", re.I
)
_PICTURE = re.compile(r"avatar|badge", re.I)
_OTHER_PERSON_LABEL = re.compile(
    r"\b(?:edited|modified|updated|liked|thanked|reply to|replying to|replied to)\b|@$", re.I
)
_OTHER_DATE = re.compile(
    r"edit(?!or|able)|modifi|updated|join|regist|since|founded|last.?(?:seen|visit|activ|online)",
    re.I,
)
_DATE_CLASS = re.compile(r"date|time|created|\bage\b", re.I)
_CLOCK = re.compile(r"\d:\d\d")
_SCORE_CLASS = re.compile(r"score|vote-?_?count|\bvotes\b|\bpoints\b", re.I)
_SCORE = re.compile(r"\(?\s*(?:score:?\s*)?([-+\u2212]?[\d,]+)(?: points?| votes?)?(?:$|, )", re.I)
_OTHER_SUBJECT = re.compile(r"user|author|profile|poster|member|reput|karma", re.I)
_ACCEPTED_CLASS = re.compile(
    r"(?:^|\s)(?:is-|\w+--)?(?:accepted(?:-answer|-solution)?|solution|best-?answer)(?!\S)", re.I
)
_DIGITS = re.compile(r"\d+")
_MOST_CANDIDATES = 30
_LONGEST_NAME_CHARS = 50
_LONGEST_LINE_CHARS = 100

# The first value that stands in each kind of place in a frame.
Findings = dict[str, str]


def author_marks(body: Element) -> dict[Element, str]:
    """The innermost elements that name a user, with the name."""
    marks: dict[Element, str] = {}
    for element in body.select(_MAYBE_AUTHORS):
        if not (
            _AUTHOR_CLASS.search(element.attr("class") or "")
            or _is_profile(element.attr("href") or "")
            or "author" in (element.attr("itemprop"), element.attr("rel"))
            or element.tag == "dt"
        ):
            continue
        pieces = list(islice(element.stripped_strings, 3))
        name = " ".join(pieces[0].split()).removeprefix("by ") if 0 < len(pieces) < 3 else ""
        is_name = 1 < len(name) <= _LONGEST_NAME_CHARS and name != "by" and not parse_date(name)
        if is_name and not _NOT_A_NAME.search(name) and not element.closest("blockquote, pre, nav"):
            marks[element] = name
    return marks


@lru_cache(maxsize=1024)
def _is_score_class(names: str) -> bool:
    """Every post of a thread has the same class names."""
    return _SCORE_CLASS.search(names) is not None


def _is_profile(address: str) -> bool:
    return bool(_USER_ADDRESS.search(address)) and not _ACCOUNT_ADDRESS.search(address)


def complete(posts: list[Post], marks: dict[Element, str]) -> None:
    """Fill in the parts that the posts still lack."""
    for post in posts:
        around = post.wrappers()
        post.author = post.author or _attribute(around, "data-author", "author", "data-username")
        post.date = post.date or parse_date(_attribute(around, "created-timestamp", "created"))
        post.is_accepted |= any(_ACCEPTED_CLASS.search(x.attr("class") or "") for x in around)
        if post.score is None:
            post.score = whole_number(_attribute(around, "data-score", "score"))
        if post.score is None and len(scores := set(_scores(post))) == 1:
            (post.score,) = scores
    if not all(post.author for post in posts):
        names = _from_usual_place([_authors(post, marks) for post in posts])
        for post, name in zip(posts, names, strict=True):
            post.author = post.author or name
    undated = [post for post in posts if not post.date]
    for post, date in zip(undated, _posting_dates(undated), strict=True):
        post.date = date


def _attribute(elements: list[Element], *names: str) -> str:
    return next(filter(None, (element.attr(name) for element in elements for name in names)), "")


def _from_usual_place(found: list[Findings]) -> list[str]:
    """For each post, its first value from a place that a good share of the posts use."""
    uses = Counter(place for findings in found for place in findings)
    fewest = sum(map(bool, found)) / 3
    return [next((x[place] for place in x if uses[place] > fewest), "") for x in found]


def _authors(post: Post, marks: dict[Element, str]) -> Findings:
    named = [node for node in post.frame if isinstance(node, Element) and node in marks]
    outer = {element for node in named for element in islice(above(node), 4)}
    shared = set(post.wrappers())
    found: Findings = {}
    for element in named[:_MOST_CANDIDATES]:
        is_other = (
            _PICTURE.search(element.attr("class") or "")
            or _OTHER_PERSON.search(_classes_around(element, shared, 3))
            or any(map(_OTHER_PERSON_LABEL.search, _labels(element, post, shared)))
        )
        if element not in outer and not is_other:
            # A guest's name is no link and a moderator's has a class of its own.
            place = "".join(map(kind_of, islice(above(element, shared), 1, 2)))
            found.setdefault(place, marks[element])
    return found


def _posting_dates(posts: list[Post]) -> list[str]:
    """A date that nothing marks as one counts only if the posts then stand in order of time."""
    found = [_dates(post) for post in posts]
    marked = _from_usual_place([each for each, _ in found])
    plain = _from_usual_place([each for _, each in found])
    is_ordered = all(a <= b for a, b in pairwise(filter(None, plain)))
    return plain if is_ordered and not any(marked) else marked


def _dates(post: Post) -> tuple[Findings, Findings]:
    """Those that a tag, a class or a time of day marks, and the others."""
    marked: Findings = {}
    plain: Findings = {}
    shared = set(post.wrappers())
    stamps = ((node, text) for node in post.frame if (text := _stamp(node)))
    dated = ((node, text, date) for node, text in stamps if (date := parse_date(text)))
    for node, text, date in islice(dated, _MOST_CANDIDATES):
        element = node if isinstance(node, Element) else next(above(node))
        names = f"{element.tag} {element.attr('itemprop')} {_classes_around(element, shared, 2)}"
        label = next(_labels(node, post, shared), "")
        label = "" if _DIGITS.search(label) else label
        if _OTHER_DATE.search(f"{names} {label} {text}") or element.closest("blockquote"):
            continue
        if _DATE_CLASS.search(names) or _CLOCK.search(text):
            marked.setdefault(kind_of(element), date)
        elif not _OTHER_SUBJECT.search(_classes_around(element, shared, 3)):
            plain.setdefault(kind_of(element), "" if element.closest("h1, h2, h3") else date)
    return marked, plain


def _stamp(node: Element | Text) -> str:
    if isinstance(node, Text):
        text = node.data.strip()
    else:
        text = node.attr("datetime") or node.attr("ts") or node.attr("title") or ""
    return text if 7 < len(text) < _LONGEST_LINE_CHARS else ""


def _scores(post: Post) -> Iterator[int | None]:
    for node in post.frame:
        if isinstance(node, Element) and _is_score_class((node.attr("class") or "")[:200]):
            # A page may hold the scores that the reader's own vote would lead to.
            is_other = node.matches(".likes, .dislikes") or node.select_one("div div")
            if is_other or _OTHER_SUBJECT.search(_classes_around(node, set(post.wrappers()), 4)):
                continue
            if found := _SCORE.match(plain_text(node)):
                yield whole_number(found[1])


def _classes_around(element: Element, shared: set[Element], levels: int) -> str:
    """Those of `element` and its wrappers, short of the `shared` ones that also wrap the text."""
    near = [] if element in shared else [element, *islice(above(element, shared), levels - 1)]
    return " ".join(each.attr("class") or "" for each in near)


def _labels(node: Node, post: Post, shared: set[Element]) -> Iterator[str]:
    """The few words that lead up to `node` in its own part of the frame, the nearest first."""
    for inner in [node, *islice(above(node, shared), 2)]:
        tag = inner.tag if isinstance(inner, Element) else ""
        if inner.parent in shared and tag in ("div", "p"):
            return
        for sibling in islice(inner.previous_siblings, 6):
            is_text = isinstance(sibling, Element | Text) and sibling != post.body[-1]
            if is_text and 0 < len(text := sibling.text.strip()) < _LONGEST_LINE_CHARS:
                yield text
        if tag in ("li", "dl", "td"):
            return
