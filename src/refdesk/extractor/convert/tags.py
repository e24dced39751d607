"""What the kinds of HTML element mean to every step of conversion."""

from turbohtml import Element, Text

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})

# The normalising steps leave their findings in the tree under these element and attribute names.
ADMONITION = "admonition-box"
NOTE = "foot-note"
NOTE_REFERENCE = "note-reference"
TEX = "tex-math"
CODE_LANGUAGE = "data-code-language"
NOTE_LABEL = "data-note-label"

# Elements that end the running line of text.
BLOCKS = HEADINGS | {
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details"),
    *("dialog", "dir", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form"),
    *("header", "hgroup", "hr", "legend", "li", "main", "menu", "nav", "noscript", "ol", "p"),
    *("pre", "search", "section", "summary", "table", "tbody", "td", "tfoot", "th", "thead"),
    *("tr", "ul", ADMONITION, NOTE),
}

_BREAKS = ("br", "div", "p", "li")


def plain_text(element: Element) -> str:
    """The text on one line, with a space for each line break."""
    if next(element.iter_elements(_BREAKS), None) is None:
        return " ".join(element.text.split())
    pieces = [
        node.data if isinstance(node, Text) else " "
        for node in element.descendants
        if isinstance(node, Text) or (isinstance(node, Element) and node.tag in _BREAKS)
    ]
    return " ".join("".join(pieces).split())


def classes(element: Element) -> list[str]:
    return (element.attr("class") or "").lower().split()
