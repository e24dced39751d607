"""Recognises a notice that is sent, with a status of success, in the place of the page."""

from refdesk.extractor.obstacles import phrases
from refdesk.extractor.obstacles.obstacle import Obstacle
from refdesk.extractor.obstacles.survey import Survey

_MISSING = Obstacle(
    "missing",
    'This looks like a "page not found" notice, although the site reported success. '
    "Check the URL, or search for where the page is now.",
)
_LOGIN = Obstacle(
    "login",
    "This looks like a request to sign in, and not the content behind it. "
    "refdesk cannot sign in, so use a public source.",
)
_CONSENT = Obstacle(
    "consent",
    "This looks like a request for consent to cookies, and not the content behind it. "
    "Try render: always, or use another source.",
)
_PAYWALL = Obstacle(
    "paywall",
    "The page seems to be for subscribers, so this may be only its beginning. "
    "Use another source for the rest.",
)

# One sign is enough on a page that says next to nothing else. A longer one needs a clearer sign.
_MAX_BRIEF_CHARS = 250
_MAX_NOTICE_CHARS = 600
_MAX_TEASER_CHARS = 1500
_WAYS_IN = (
    "input:is([type=password], [type=email], [autocomplete~=username]), "
    "a:is([href*='/authorize'], [href*='/oauth/'], [href*='/saml/'], [href*='/sso/'])"
)
_MISSING_MARKS = (
    "meta[name=prerender-status-code][content='404'], body.error404, "
    "link[rel=canonical]:is([href$='/404'], [href$='/404/'], [href$='/404.html'])"
)


def find_paywall(survey: Survey, is_declared: bool) -> Obstacle | None:
    """Any two of three signs: the declaration, a short text, and a request to pay."""
    is_short = survey.prose_chars <= _MAX_TEASER_CHARS and not survey.has_recovered_text
    signs = is_declared + is_short + bool(phrases.PAYWALL.search(survey.lines))
    return _PAYWALL if signs >= 2 else None


def find_wall(survey: Survey) -> Obstacle | None:
    # A page with code explains such a notice, or shows how to build one.
    if survey.select("pre"):
        return None
    names = phrases.names_in(survey.title, *survey.headings[:2])
    is_notice = survey.prose_chars <= _MAX_NOTICE_CHARS
    if is_notice and _is_missing(survey, names):
        return _MISSING
    if is_notice and _asks_to_sign_in(survey, names) and not survey.has_recovered_text:
        return _LOGIN
    return _CONSENT if _asks_for_consent(survey) and not survey.has_recovered_text else None


def _is_missing(survey: Survey, names: str) -> bool:
    is_named = phrases.MISSING_NAME.search(names) or phrases.MISSING.search(names)
    says_so = phrases.MISSING.search("\n".join(survey.prose))
    if survey.prose_chars <= _MAX_BRIEF_CHARS:
        says_so = says_so or phrases.MISSING.search(survey.lines)
        return bool(is_named or says_so or survey.page.select(_MISSING_MARKS))
    is_apology = says_so or phrases.MISSING.search(names)
    return bool((is_named and is_apology) or survey.page.select(_MISSING_MARKS))


def _asks_to_sign_in(survey: Survey, names: str) -> bool:
    has_password = bool(survey.select("input[type=password]"))
    says_so = bool(phrases.LOGIN.search(survey.lines))
    offers_to = survey.select("input[type=email]") and phrases.LOGIN_NAME.search(survey.lines)
    if survey.prose_chars <= _MAX_BRIEF_CHARS and (has_password or says_so or offers_to):
        return True
    can_sign_in = survey.select(_WAYS_IN) or phrases.LOGIN_NAME.search("\n".join(survey.controls))
    return bool(can_sign_in and (says_so or phrases.LOGIN_NAME.search(names)))


def _asks_for_consent(survey: Survey) -> bool:
    if not (survey.prose or survey.headings or survey.link_chars or survey.chars_outside):
        return bool(phrases.ACCEPT.search(survey.banner))
    if not phrases.ABOUT_CONSENT.search(survey.document.text):
        return False
    on_topic = sum(len(line) for line in survey.prose if phrases.ABOUT_CONSENT.search(line))
    return on_topic > survey.prose_chars / 2 and any(map(phrases.ACCEPT.search, survey.controls))
