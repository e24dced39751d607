"""Tell text that a layout repeats from text that is said again of something else."""

import numpy as np

from refdesk.extractor.convert.content.choice import Choice
from refdesk.extractor.convert.content.geometry import Array
from refdesk.extractor.convert.tags import HEADINGS

_SHORTEST_REPEATED_LAYOUT_CHARS = 400
_TITLES = HEADINGS | {"dt", "summary"}


def settle_repeats(choice: Choice) -> None:
    """Drop a second layout for another screen size, and keep what another section says again."""
    page = choice.geometry
    first = page.index - choice.columns["since_first_copy"]
    is_repeat = (first < page.index) & choice.keep[first]
    if not is_repeat.any():
        return
    subject = _subjects(choice)
    is_said_again = is_repeat & (subject > first) & (subject != subject[first])
    is_parallel = page.path[page.box] == page.path[page.box[first]]
    is_parallel &= page.path[page.box[subject]] == page.path[page.box[subject[first]]]
    is_said_again &= is_parallel
    size = page.box_size
    is_copy = page.per_box(page.size * (is_repeat & ~is_said_again)) == size
    is_copy &= (page.end - page.start > 2) & (size > _SHORTEST_REPEATED_LAYOUT_CHARS)
    choice.keep[choice.blocks_of(is_copy)] = False
    # The cards of a listing repeat their small print too, but their titles lead elsewhere.
    is_wanted = np.bincount(subject, choice.keep, page.count)[subject] > 0
    is_wanted &= (page.link_density[subject] < 0.5) & (page.link_density < 0.5)
    choice.keep[is_said_again & is_wanted] = True


def _subjects(choice: Choice) -> Array:
    """For each block, the last title before it that is not itself a common one, as "Errors" is."""
    page = choice.geometry
    is_tab = choice.is_directly_in(choice.layout.tab_labels)
    is_title = choice.is_directly_in(choice.layout.tagged(_TITLES)) & (
        choice.columns["copies"] == 1
    )
    subject: Array = np.maximum.accumulate(np.where(is_title | is_tab, page.index, 0))
    return subject
