"""Mend the ranks of a changelog's headings, so that a release has its own notes and no others."""

from collections import Counter
from dataclasses import replace

from refdesk.common.document import Heading
from refdesk.common.releases import release_in


def ranked_by_release(headings: tuple[Heading, ...]) -> tuple[Heading, ...]:
    """Tools put "Bug Fixes" at the rank of its release, and 1.9.0 a rank above 1.8.4."""
    releases = {
        number: release
        for number, heading in enumerate(headings)
        if (release := release_in(heading.text)) and not release.goes_on and not heading.end
    }
    if len(releases) < 2:
        return headings
    ((usual, _),) = Counter(headings[number].level for number in releases).most_common(1)
    texts, last = Counter(heading.text for heading in headings), max(releases)
    ranked, is_in_release = list(headings), False
    for number, heading in enumerate(headings):
        if number in releases:
            # A heading such as "1.9" may stand over the releases of that series.
            if heading.level < usual and releases[number].name.count(".") > 1 and number:
                ranked[number] = replace(heading, level=usual)
            is_in_release = ranked[number].level == usual
        elif heading.level < usual or (number > last and texts[heading.text] == 1):
            is_in_release = is_in_release and heading.level > usual
        elif is_in_release and heading.level == usual:
            ranked[number] = replace(heading, level=usual + 1)
    return tuple(ranked)
