"""Leave a sign of the frames, videos and diagrams that Markdown cannot show."""

import re

from turbohtml import Element, Node, Text

from refdesk.extractor.convert.normalise.body import Body
from refdesk.extractor.convert.tags import ADMONITION, child_elements, identity

_KINDS = {
    "iframe": "Embedded page",
    "object": "Embedded file",
    "embed": "Embedded file",
    "video": "Video",
    "audio": "Audio",
    "script": "Embedded code",
}
_EMBEDS = (
    "iframe, object, embed, video, audio, script[src^='https://gist.github.com/'], svg text, "
    "svg foreignObject"
)
_SOURCES = ("data-src", "data-lazy-src", "src", "data")
_UNWANTED = re.compile(
    r"doubleclick|googlesyndication|googletagmanager|adsystem|adservice|adserver|captcha|safeframe"
    r"|(?<![a-z])(?:ads?|advert\w*|pixel|tracker|beacon|sponsor\w*|subscribe|newsletter|nav)(?![a-z])"
    r"|facebook\.com/(?:tr|[\w./]{0,9}plugins/(?:like|share|page))|widgets\.wp\.com|ghbtns"
    r"|_button|disqus|giscus|utteranc|challenges\.cloudflare",
    re.I,
)
_NOT_SHOWN = (
    "[hidden], [aria-hidden=true], [width='0'], [width='1'], [height='0'], [height='1'], "
    "[style*='display:none'], [style*='display: none'], video[autoplay]:not([controls])"
)
_NO_PLACE = "a, button, pre, noscript, template, object, h1, h2, h3, h4, h5, h6"
_LEAST_LABELS = 2


def mark_embeds(body: Body) -> None:
    """Replace a frame or a video with a link to it, and an SVG diagram with its labels."""
    diagrams: dict[Element, list[str]] = {}
    for element in body.select(_EMBEDS):
        if element.tag in _KINDS:
            if element.matches("object[data$='.svg'], embed[src$='.svg']"):
                source = element.attr("data") or element.attr("src")
                element.replace_with(Element("img", {**identity(element), "src": source}))
            elif link := _link_to(element):
                _replace(element, link)
        elif (picture := element.closest("svg")) and _is_label(element):
            diagrams.setdefault(picture, []).append(" ".join(element.stripped_strings))
    for picture, texts in diagrams.items():
        labels = [text for text in texts if text]
        if len(labels) >= _LEAST_LABELS and not picture.matches(_NOT_SHOWN):
            _replace(picture, Text(f"Diagram (labels only): {' · '.join(labels)}"))


def _link_to(embed: Element) -> Element | None:
    files = [child for child in child_elements(embed) if child.tag == "source"]
    sources = (each.attr(name) or "" for each in (embed, *files) for name in _SOURCES)
    source = next((x for x in sources if x and not x.startswith(("about:", "data:", "blob:"))), "")
    if not source or source.startswith("javascript:") or embed.matches(_NOT_SHOWN):
        return None
    address = source.partition("?")[0]
    if _UNWANTED.search(f"{address} {embed.attr('class')} {embed.attr('id')}"):
        return None
    if embed.tag == "script":
        source = address.removesuffix(".js")
    title = " ".join((embed.attr("title") or embed.attr("aria-label") or "").split())
    if title.lower().startswith(("advertis", "3rd party ad")):
        return None
    label = f"{_KINDS[embed.tag]}: {title}" if title else _KINDS[embed.tag]
    return Element("a", {"href": source}, [Text(label)])


def _is_label(element: Element) -> bool:
    """A <switch> holds each label twice: as HTML, and then as text for programs without HTML."""
    parent = element.parent
    if not isinstance(parent, Element) or parent.closest("text, foreignObject, defs, symbol"):
        return False
    return parent.tag != "switch" or element.tag != "text" or element.previous_sibling is None


def _replace(embed: Element, sign: Node) -> None:
    """As an admonition, the sign is kept just when it stands among the main content."""
    parent = embed.parent
    if isinstance(parent, Element) and parent.closest(_NO_PLACE) is None:
        embed.replace_with(Element(ADMONITION, identity(embed), [sign]))
