"""Give the article that a page holds only in its JSON-LD data."""

import re
from html import unescape

from turbohtml import Element, Text

from refdesk.extractor.convert.content.threads import CERTAIN
from refdesk.extractor.convert.metadata.declarations import Declarations

_TAG = re.compile(r"</(?:p|div|li|pre|code|a|h\d)>|<br ?/?>")
_NOT_LETTERS = re.compile(r"[\W_]+")
_SHORTEST_ARTICLE_LETTERS = 100
_PROBES, _PROBE_LETTERS = 12, 20
_FROM_DATA = (
    "The article is not in the visible page, so its text comes from the page's JSON-LD data, "
    "where it may be cut short or have lost its formatting."
)


def add_declared_article(body: Element, declared: Declarations) -> tuple[str, ...]:
    """Add the page's `articleBody` if most of it is not visible, and return a warning if so."""
    source = declared.article_body()
    if not source:
        return ()
    article = as_html(source)
    letters = letters_of(article.text)
    # Some sites put a summary there, which a page with much more prose has no need of.
    prose_chars = sum(len(paragraph.text) for paragraph in body.iter_elements("p"))
    if len(letters) < max(_SHORTEST_ARTICLE_LETTERS, prose_chars / 4):
        return ()
    visible = letters_of(body.to_text())
    starts = range(0, len(letters) - _PROBE_LETTERS, len(letters) // _PROBES)
    if 2 * sum(letters[n : n + _PROBE_LETTERS] in visible for n in starts) >= len(starts):
        return ()
    body.append(Element("article", {CERTAIN: ""}, [article]))
    return (_FROM_DATA,)


def as_html(value: object) -> Element:
    """A text from JSON-LD, which may be HTML or plain lines."""
    source = clean(value) if isinstance(value, str) else ""
    box = Element("div")
    if _TAG.search(source):
        box.set_inner_html(source)
    else:
        lines = filter(str.strip, unescape(source).splitlines())
        box.extend(Element("p", None, [Text(line)]) for line in lines)
    return box


def clean(text: str) -> str:
    """JSON can spell NUL and half of a surrogate pair, which parsed HTML never holds."""
    return text.replace("\0", "").encode(errors="replace").decode()


def letters_of(text: str) -> str:
    """What two copies of a text share, whatever became of their spaces and punctuation."""
    return _NOT_LETTERS.sub("", text).lower()
