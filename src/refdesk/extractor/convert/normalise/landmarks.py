"""Landmarks are a quarter of a typical page's elements, which later steps need not look at."""

from turbohtml import Element

_LANDMARKS = "nav, footer, [role=navigation], [role=contentinfo], [role=dialog], [role=alertdialog]"
_CONSENT_MANAGERS = (
    "#onetrust-consent-sdk, #CybotCookiebotDialog, #iubenda-cs-banner, #didomi-host, "
    "#cookie-law-info-bar, #cmplz-cookiebanner-container, .cky-consent-container, .cky-modal"
)
_CONTENT_OR_QUOTE = "main, article, [role=main], blockquote"
# Later steps read the labels of tabs, and a crate's version from rustdoc's sidebar.
_STILL_NEEDED = "[role=tablist], .nav-tabs, .tabs, .rustdoc > .sidebar"
_LONGEST_CHARS = 1500
_MOST_PARAGRAPH_SHARE = 0.5


def remove_landmarks(body: Element) -> None:
    """Remove what the page marks as navigation, footer, dialog or consent notice."""
    paragraph_chars = None
    for landmark in body.select(f"{_LANDMARKS}, {_CONSENT_MANAGERS}"):
        if landmark.tag in ("nav", "footer") and landmark.closest(_CONTENT_OR_QUOTE):
            continue
        if landmark.matches(_STILL_NEEDED):
            continue
        # An unclosed tag makes a landmark of the whole page, and some sites open posts in dialogs.
        if landmark.select_one("main, [role=main], h1, pre"):
            continue
        own = _paragraph_chars(landmark) if landmark.tag in ("nav", "footer") else 0
        if own > _LONGEST_CHARS:
            paragraph_chars = paragraph_chars or _paragraph_chars(body)
            if own > _MOST_PARAGRAPH_SHARE * paragraph_chars:
                continue
        landmark.extract()


def _paragraph_chars(element: Element) -> int:
    return sum(len(paragraph.text) for paragraph in element.iter_elements("p"))
