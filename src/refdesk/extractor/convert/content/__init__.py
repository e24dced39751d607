"""Choose a page's main content and remove the rest."""

from collections.abc import Callable

from turbohtml import Element

from refdesk.extractor.convert.content import repairs
from refdesk.extractor.convert.content.choice import choose
from refdesk.extractor.convert.content.fallback import fall_back_if_unsure
from refdesk.extractor.convert.content.manuals import keep_manual_whole
from refdesk.extractor.convert.content.model import Model, shipped_model
from refdesk.extractor.convert.content.omissions import warn_of_omissions
from refdesk.extractor.convert.content.page_features import PageFeatures
from refdesk.extractor.convert.content.pruning import prune
from refdesk.extractor.convert.content.repeats import settle_repeats
from refdesk.extractor.convert.content.threads import settle_replies
from refdesk.extractor.convert.metadata.declarations import Declarations

# The classifier judges blocks one by one. These steps then amend its choice, in this order.
STEPS = (
    fall_back_if_unsure,
    repairs.keep_short_page_whole,
    repairs.keep_titled_article,
    repairs.drop_consent_notices,
    settle_repeats,
    settle_replies,
    repairs.drop_related_boxes,
    repairs.drop_credits,
    keep_manual_whole,
    repairs.keep_structures_whole,
    repairs.keep_enclosed_prose,
    repairs.keep_enclosed_code,
    repairs.keep_cited_notes,
    repairs.keep_headings,
)


def keep_main_content(
    body: Element,
    declared: Declarations,
    title: str,
    model: Model | None,
    after_step: Callable[..., None],
) -> tuple[str, ...]:
    """Returns warnings about what was left out."""
    page = PageFeatures.of(body, declared, title)
    if page is None:
        return ()
    choice = choose(page, (model or shipped_model()).probabilities(page.columns))
    after_step(choose, choice)
    for step in STEPS:
        step(choice)
        after_step(step, choice)
    prune(choice)
    return warn_of_omissions(choice)
