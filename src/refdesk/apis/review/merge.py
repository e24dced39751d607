"""Makes one list from all the checks: in order, with nothing twice, and not too long."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import get_args

from refdesk.common.language_service import Finding, FindingSource, Severity

_SEVERITIES = get_args(Severity)
_SOURCES = get_args(FindingSource)
_ALWAYS_KEPT = ("compiler", "vet", "ty")
_SHARED_WORDS = 0.5
_MAX_FINDINGS = 100


def merged(
    findings: Iterable[Finding], twins: Mapping[str, str]
) -> tuple[tuple[Finding, ...], list[str]]:
    """The findings, and a warning if some were cut. `twins` gives a check's other name."""
    kept = _without_duplicates(findings, twins)
    if len(kept) <= _MAX_FINDINGS:
        return tuple(kept), []
    warning = f"Only the {_MAX_FINDINGS} most severe findings are shown, of {len(kept)}."
    worst = sorted(kept, key=lambda each: _SEVERITIES.index(each.severity))
    return tuple(_without_duplicates(worst[:_MAX_FINDINGS], twins)), [warning]


def _without_duplicates(findings: Iterable[Finding], twins: Mapping[str, str]) -> list[Finding]:
    """By file and line. Of two that say the same, the one from the surer source stays."""
    by_line: defaultdict[tuple[str | None, int], list[Finding]] = defaultdict(list)
    for finding in sorted(dict.fromkeys(findings), key=lambda each: _SOURCES.index(each.source)):
        kept = by_line[finding.file, finding.line_number]
        if finding.source in _ALWAYS_KEPT or not any(
            _repeats(finding, each, twins) for each in kept[:20]
        ):
            kept.append(finding)
    return sorted(
        (finding for kept in by_line.values() for finding in kept),
        key=lambda each: (each.file or "", each.line_number, _SEVERITIES.index(each.severity)),
    )


def _repeats(finding: Finding, earlier: Finding, twins: Mapping[str, str]) -> bool:
    if finding.source != "model":
        names = {finding.principle, earlier.principle}
        is_one_check = len({twins.get(name, name) for name in names}) == 1
        return is_one_check and (finding.source != earlier.source or len(names) > 1)
    ours, theirs = (set(re.findall(r"\w{4,}", each.comment.lower())) for each in (finding, earlier))
    return len(ours & theirs) >= _SHARED_WORDS * max(1, min(len(ours), len(theirs)))
