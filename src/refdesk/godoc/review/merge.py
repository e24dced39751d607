"""One list from all the checks: nothing twice, and no advice to use an API that does not exist."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import get_args

from refdesk.common.golang import Finding, FindingSource, Severity
from refdesk.godoc.packages.api import Package

_SEVERITIES = get_args(Severity)
_SOURCES = get_args(FindingSource)
# Checks that are one check under two names.
_TWINS = {
    "SA5009": "printf",
    "SA1006": "printf",
    "SA4018": "assign",
    "SA5008": "structtag",
    "SA2000": "waitgroup",
    "SA2002": "testinggoroutine",
    "SA1017": "sigchanyzer",
    "SA1014": "unmarshal",
    "SA4017": "unusedresult",
    "SA5001": "httpresponse",
    "SA5000": "SA5011",
    "nilness": "SA5011",
    "unusedwrite": "SA4005",
    "nilerr": "wrongerr",
    "nilnesserr": "wrongerr",
    "G701": "G202",
    "G201": "G202",
    "G702": "G204",
}
_SHARED_WORDS = 0.5


def without_duplicates(findings: Iterable[Finding]) -> list[Finding]:
    """By file and line. Of two that say the same, the one from the surer source stays."""
    by_line: defaultdict[tuple[str | None, int], list[Finding]] = defaultdict(list)
    for finding in sorted(dict.fromkeys(findings), key=lambda each: _SOURCES.index(each.source)):
        kept = by_line[finding.file, finding.line_number]
        if finding.source in ("compiler", "vet") or not any(
            _repeats(finding, each) for each in kept[:20]
        ):
            kept.append(finding)
    return sorted(
        (finding for kept in by_line.values() for finding in kept),
        key=lambda each: (each.file or "", each.line_number, _SEVERITIES.index(each.severity)),
    )


def _repeats(finding: Finding, earlier: Finding) -> bool:
    if finding.source != "model":
        names = {finding.principle, earlier.principle}
        is_one_check = len({_TWINS.get(name, name) for name in names}) == 1
        return is_one_check and (finding.source != earlier.source or len(names) > 1)
    ours, theirs = (set(re.findall(r"\w{4,}", each.comment.lower())) for each in (finding, earlier))
    return len(ours & theirs) >= _SHARED_WORDS * max(1, min(len(ours), len(theirs)))


def qualifiers_in(text: str) -> set[str]:
    return set(re.findall(r"(?<![\w.])([a-z]\w*)\.[A-Z]", text))


def with_real_advice(finding: Finding, packages: Mapping[str, list[Package]]) -> Finding:
    """Withdraws a suggestion that names something which none of the packages so named has."""
    for qualifier, name in re.findall(r"(?<![\w.])([a-z]\w*)\.([A-Z]\w*)", finding.suggestion):
        if packages.get(qualifier) and not any(
            name in each.by_name for each in packages[qualifier]
        ):
            notice = "The model's suggestion used an API that does not exist, and was withheld."
            return finding.model_copy(update={"suggestion": notice})
    return finding
