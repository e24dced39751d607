"""The terms in which a generator's markup is described. Selectors are CSS."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from cssselect import HTMLTranslator
from lxml.etree import XPath
from lxml.html import HtmlElement

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


class Markup(NamedTuple):
    """One entry's elements. It reaches from the first of `parts` to the end of the last."""

    parts: Sequence[HtmlElement]
    name: Sequence[HtmlElement] = ()
    signature: Sequence[HtmlElement] = ()
    anchors: Sequence[str] = ()
    # The first and the last of several terms that share one description.
    first_term: HtmlElement | None = None
    last_term: HtmlElement | None = None


@dataclass(frozen=True)
class Generator:
    """`controls` are links, buttons, line numbers and tooltips, which nobody would miss."""

    name: str
    body: str
    entries: Callable[[HtmlElement], Iterable[Markup]]
    controls: str = ""
    deprecations: str = ""
    versions: str = ""
    code: str = "pre"
    # Inline elements that the style sheet shows on lines of their own.
    lines: str = ""


@cache
def _compiled(selector: str) -> XPath:
    return XPath(HTMLTranslator().css_to_xpath(selector))


def select(element: HtmlElement, selector: str) -> list[HtmlElement]:
    return list(_compiled(selector)(element)) if selector else []


def ids_of(elements: Iterable[HtmlElement]) -> list[str]:
    return [name for element in elements if (name := element.get("id") or element.get("name"))]


def with_following(
    element: HtmlElement, belongs: Callable[[HtmlElement], bool]
) -> list[HtmlElement]:
    return [element, *takewhile(belongs, element.itersiblings())]


def section_under(heading: HtmlElement) -> list[HtmlElement]:
    higher = HEADINGS[: HEADINGS.index(heading.tag) + 1]
    return with_following(heading, lambda sibling: sibling.tag not in higher)


def definition(term: HtmlElement, anchors: Sequence[str], is_signature: bool) -> Markup:
    before = takewhile(lambda sibling: sibling.tag == "dt", term.itersiblings(preceding=True))
    last = with_following(term, lambda sibling: sibling.tag == "dt")[-1]
    parts = [term, next(term.itersiblings("dd"), term)]
    name, signature = ([], [term]) if is_signature else ([term], [])
    return Markup(parts, name, signature, anchors, [term, *before][-1], last)
