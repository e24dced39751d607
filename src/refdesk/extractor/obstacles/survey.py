"""Separates what a page itself says from the menus, banners and scripts that its site adds."""

import re
from functools import cached_property

import turbohtml
from turbohtml import Element

from refdesk.common.document import Document
from refdesk.extractor.media import Media
from refdesk.extractor.obstacles.suspicion import without_addresses

_WORD = re.compile(r"\w+")
_UNSEEN = "script, style, template, noscript, noframes, title, svg, select, textarea"
_BANNERS = ":is(div, section, aside, dialog):is({})".format(
    ", ".join(
        f"[{name}*={word} i]"
        for name in ("id", "class")
        for word in ("cookie", "consent", "onetrust", "gdpr")
    )
)
# Some sites hide all their main content until a script has run.
_HIDDEN = (
    "dialog, [role=dialog], .modal, "
    ":is([hidden], [style*='display:none'], [style*='display: none']):not(main > div)"
)
_SURROUNDINGS = (
    "nav, aside, footer, header:not(main *, article *), [role=navigation], [role=banner], "
    "[role=contentinfo], [role=search], #header, #footer, #sidebar, .footer, .site-footer, "
    ".navbar, .sidebar"
)
_MAIN = "main, [role=main]"
_CONTROLS = "button, [role=button], input[type=submit], input[type=button]"
_INLINE = "b, i, em, strong, code, kbd, q, span"
_TRACKER = re.compile(
    r"analytics|gtag|googletagmanager|dataLayer|plausible|matomo|piwik|_paq|fathom|umami|hotjar"
    r"|goatcounter|cloudflareinsights|adsbygoogle|fbevents|clarity\.ms|/(?:stats|track\w*)\.js",
    re.I,
)
# A longer <noscript> is the page itself, and a longer script does more than count visits.
_MAX_NOTICE_CHARS = 1000
_LEAST_RECOVERED_CHARS = 60
_MOST_ELEMENTS = 200


class Survey:
    """The facts by which a page is judged. "Own" content is what its surroundings leave."""

    def __init__(self, media: Media, url: str, document: Document) -> None:
        page = turbohtml.parse(
            media.body,
            encoding=media.charset,
            detect_encoding=True,
            positions=False,
            scripting=True,
        )
        self.url, self.base_url, self.document = url, page.base_url(url), document
        self.page = page
        title = page.select_one("title")
        self.title = " ".join(title.text.split()) if title else ""
        self.scripts = page.select("script")
        self.noscripts = [
            one.text for one in page.select("noscript") if len(one.text) <= _MAX_NOTICE_CHARS
        ]
        page.remove(_UNSEEN)
        body = self._body = page.select_one("body") or Element("body")
        self.banner = _take(body, _BANNERS)
        _take(body, _HIDDEN)
        self._shown = [self.banner, *self.noscripts, *body.stripped_strings]
        body.remove(_SURROUNDINGS)
        self.own = body.select_one(_MAIN) or body
        self._read_own(self.own.html)

    @cached_property
    def chars_outside(self) -> int:
        """Of prose that is neither in the marked main content nor in its known surroundings."""
        rest = turbohtml.parse_fragment(self._body.html if self.own != self._body else "")
        return sum(map(len, rest.remove(f"{_MAIN}, a[href], {_CONTROLS}").stripped_strings))

    @cached_property
    def has_active_scripts(self) -> bool:
        """Whether any script does more than hold data or count visits."""
        return any(map(_may_write, self.scripts))

    @cached_property
    def has_recovered_text(self) -> bool:
        """Whether conversion found text that the markup does not show, as in embedded data."""
        converted = set(_WORD.findall(without_addresses(self.document.text)))
        unseen = converted.difference(_WORD.findall(" ".join(self._shown)))
        return sum(map(len, unseen)) >= _LEAST_RECOVERED_CHARS

    def select(self, selector: str) -> list[Element]:
        """The first elements of the own content that match."""
        return self.own.select(selector)[:_MOST_ELEMENTS]

    def _read_own(self, html: str) -> None:
        """From a copy, which is taken apart."""
        own = turbohtml.parse_fragment(html)
        own.strip_tags(_INLINE).normalize()
        self.lines = "\n".join(" ".join(line.split()) for line in own.stripped_strings)
        self.controls = [_label(one) for one in own.select(_CONTROLS)[:_MOST_ELEMENTS]]
        self.headings = [_label(one) for one in own.select("h1, h2, h3")[:_MOST_ELEMENTS]]
        own.remove(f"h1, h2, h3, h4, h5, h6, label, {_CONTROLS}")
        with_links = sum(map(len, own.stripped_strings))
        own.remove("a[href]")
        self.link_chars = with_links - sum(map(len, own.stripped_strings))
        self.prose = [" ".join(line.split()) for line in own.stripped_strings if _WORD.search(line)]
        self.prose_chars = sum(map(len, self.prose))


def _may_write(script: Element) -> bool:
    source = script.attr("src") or script.text
    is_tracker = len(source) <= _MAX_NOTICE_CHARS and _TRACKER.search(source)
    return not is_tracker and "json" not in (script.attr("type") or "").lower()


def _take(body: Element, selector: str) -> str:
    """Removes the elements that match, and returns their text."""
    texts: list[str] = []
    for element in body.select(selector)[:_MOST_ELEMENTS]:
        # A wrapper round the whole page may match too.
        if body in element.ancestors and element.select_one("main, article, h1") is None:
            texts += element.extract().stripped_strings
    return "\n".join(texts)


def _label(element: Element) -> str:
    text = element.attr("value") if element.tag == "input" else element.text
    return " ".join((text or "").split())
