"""Recognises HTML that is not the page that was asked for, or not all of it."""

from urllib.parse import unquote

from refdesk.common.document import Document
from refdesk.extractor.media import Format, Media
from refdesk.extractor.obstacles.challenges import find_challenge
from refdesk.extractor.obstacles.forwards import find_forward
from refdesk.extractor.obstacles.obstacle import Obstacle
from refdesk.extractor.obstacles.shells import find_shell
from refdesk.extractor.obstacles.survey import Survey
from refdesk.extractor.obstacles.suspicion import declares_paywall, is_suspect
from refdesk.extractor.obstacles.viewers import find_frames, find_specification
from refdesk.extractor.obstacles.walls import find_paywall, find_wall

__all__ = ["Obstacle", "find_obstacle"]

_UNSEEN_ROUTE = Obstacle(
    "possible shell", "Only the page's scripts can show its #route, so this may be another page."
)


def find_obstacle(
    media: Media, url: str, document: Document, route: str = "", rendered: bool = False
) -> Obstacle | None:
    """`document` is what conversion made of `media`, which a browser may have `rendered`.

    `route` is a fragment that may name another page than the one that the site has sent.
    """
    challenge = find_challenge(media.body, document)
    is_paid, is_short = declares_paywall(media.body, document), is_suspect(media.body, document)
    if not (challenge or is_short or is_paid or route) or media.format() is not Format.HTML:
        return None
    if challenge:
        return challenge
    survey = Survey(media, url, document)
    if is_short and (obstacle := _in_short_page(survey, rendered)):
        return obstacle
    if route and survey.has_active_scripts and not _has_anchor(document, route):
        return _UNSEEN_ROUTE
    return find_paywall(survey, is_paid) if is_short or is_paid else None


def _in_short_page(survey: Survey, rendered: bool) -> Obstacle | None:
    if obstacle := find_forward(survey):
        return obstacle
    if not rendered and (obstacle := find_specification(survey)):
        return obstacle
    shell = find_shell(survey, rendered)
    if shell and shell.kind == "shell":
        return shell
    return find_wall(survey) or find_frames(survey) or shell


def _has_anchor(document: Document, route: str) -> bool:
    return any(unquote(route) in heading.anchors for heading in document.headings)
